/* Following values that nothing wrote, from the load or shuffle that yields one to where it
 * matters. */
#ifndef SIMULATOR_DEVICE_UNDEFINED_H
#define SIMULATOR_DEVICE_UNDEFINED_H

#include "simulator/device/incident.h"

enum { DWORD_BYTES = 4, ALL_BYTES = (1 << DWORD_BYTES) - 1 };

/* The state of one register, or one dword of scratch, in all lanes. All zeros is a defined value.
 */
struct taint {
    lane_mask undefined[DWORD_BYTES]; /* for each byte, since a struct's padding is never written */
    lane_mask computed;               /* the lanes in which it is more than a plain copy */
    struct site *site; /* the load or shuffle; NULL in scratch that was never written */
    const struct allocation *allocation;
    enum origin origin;
    int32_t frame_offset; /* of a variable, in the frame of the site's function */
};

/* The lanes in which the whole dword is undefined. */
static inline lane_mask taint_whole(const struct taint *taint) {
    return taint->undefined[0] & taint->undefined[1] & taint->undefined[2] & taint->undefined[3];
}

static inline lane_mask taint_any(const struct taint *taint) {
    return taint->undefined[0] | taint->undefined[1] | taint->undefined[2] | taint->undefined[3];
}

/* Gives `lanes` of `to` the state of `from`; a NULL `from` is a defined value. */
void taint_assign(struct taint *to, const struct taint *from, lane_mask lanes);
/* Makes every byte of `lanes` undefined. */
void taint_spoil(struct taint *taint, lane_mask lanes);

/* For a wavefront that holds any undefined value: whether the instruction reads or overwrites one
 * in a register, or matters to a choice that was made on one. If not, it may go the quick way. */
bool undefined_concerns(const struct wave *wave, const struct instruction *instruction);
/* Whether it reads one. */
bool undefined_is_read(const struct wave *wave, const struct instruction *instruction);

/* Whether a load of a register that was spilled would get an undefined value from these lanes. */
static inline bool taint_is_spilled(const struct taint *in_scratch, lane_mask lanes) {
    return in_scratch->site && taint_any(in_scratch) & lanes;
}

/* Before an arithmetic instruction, in a wavefront that holds any undefined value. */
void undefined_flow(struct wave *wave, struct decoded_op *op,
                    const struct instruction *instruction);

/* Its part for FLOW_MATRIX. */
void undefined_flow_through_matrix(struct wave *wave, const struct instruction *instruction);

/* The lanes in which any dword of the operand is undefined, and that dword's state. */
lane_mask undefined_lanes(const struct wave *wave, const struct operand *operand,
                          const struct taint **which);

/* Notes an incident: these lanes have used the undefined value at this instruction. */
void undefined_report(struct wave *wave, struct decoded_op *op, const struct taint *taint,
                      lane_mask lanes, enum use use);

/* Some lanes have compared an undefined value. They may be spare threads whose results are thrown
 * away, so that is a mistake only if it affects a store, and it is remembered until then. */
struct undefined_choice {
    struct taint value;
    struct site *comparison;
    lane_mask lanes;
    bool is_guarding; /* those lanes are still switched off by the comparison */
    bool is_learners; /* the comparison is not inside a header's function */
};

/* When the wavefront ends or halts. */
void undefined_note_end(struct wave *wave);

/* Before these lanes store to shared or global memory. */
void undefined_note_store(struct wave *wave, lane_mask lanes);

/* Lane i of `to` takes the state of lane sources[i] of `from`. Where that is -1 it is left defined,
 * and in `idle` it becomes a value from an idle lane. */
void undefined_shuffle(struct wave *wave, struct decoded_op *op, const struct taint *from,
                       const int8_t sources[LANES], lane_mask idle, struct taint *to);

#endif
