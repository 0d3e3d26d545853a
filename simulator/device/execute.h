/* Running one wavefront until it has to stop. */
#ifndef SIMULATOR_DEVICE_EXECUTE_H
#define SIMULATOR_DEVICE_EXECUTE_H

#include "simulator/device/state.h"

enum stop {
    STOP_NONE,
    STOP_STATE,       /* it ended or reached a barrier, as its state says */
    STOP_SLICE,       /* it has had its turn, and stands at the top of a loop or at an atomic */
    STOP_POLLING,     /* it is waiting for another thread to change memory */
    STOP_NEEDS_ORDER, /* its next instruction must wait until blocks run one at a time */
    STOP_HALTED,      /* the launch cannot go on */
};

/* The work that a wavefront usually gets for a turn. */
enum { SLICE = 100000 };

enum stop execute_wave(struct wave *wave, uint64_t slice);

/* Makes the wavefront wait at a barrier. */
enum stop execute_barrier(struct wave *wave, struct decoded_op *op);

/* Gives STOP_NONE or STOP_NEEDS_ORDER. */
enum stop execute_fence(struct wave *wave, enum scope scope);

/* Notes the incident at this instruction, for the active lanes, and halts. */
enum stop execute_halt(struct wave *wave, struct decoded_op *op, enum incident_type type,
                       const char *text);

#endif
