/* What the decoder needs from scalar arithmetic, beyond the table. */
#ifndef SIMULATOR_ISA_SCALAR_H
#define SIMULATOR_ISA_SCALAR_H

#include "simulator/isa/instruction.h"

/* The number in s_getreg and s_setreg names a field of a hardware register. */
struct hardware_field {
    unsigned id, first, width;
};

static inline struct hardware_field hardware_field_of(int32_t number) {
    return (struct hardware_field){number & 63, number >> 6 & 31, (number >> 11 & 31) + 1};
}

bool scalar_models_hardware_register(unsigned id, bool written);

/* The handler of any scalar instruction with scc, vccz or execz as a source. */
instruction_handler scalar_execute_with_state;

#endif
