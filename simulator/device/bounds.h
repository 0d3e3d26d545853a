/* Holds each pointer in a strict build to the variable that it came from: a shared, per-thread,
 * __constant__ or __device__ one.
 *
 * Variables lie side by side, so an address alone cannot show that it has left one for the next.
 * But unoptimised code reaches every element by adding to a pointer, with a pair of instructions.
 * If the sum lies outside the variable that the pointer was in, it is a stray pointer (stray.h).
 * An access through one is an incident, and is not carried out. */
#ifndef SIMULATOR_DEVICE_BOUNDS_H
#define SIMULATOR_DEVICE_BOUNDS_H

#include "simulator/device/state.h"

/* Whether this could be the upper half of a pointer to a variable. */
static inline bool bounds_may_point_to_variable(const struct wave *wave, uint32_t high) {
    const struct allocation *image = wave->launch->image;
    return high == APERTURE_SHARED || high == APERTURE_PRIVATE ||
           high - (uint32_t)(image->address >> 32) <= (image->size + UINT32_MAX) >> 32;
}

/* Whether two instructions of ROLE_JOINS are near enough to make one sum. */
static inline bool bounds_joins_with(const struct decoded_op *first, const struct decoded_op *op) {
    return op->offset - first->offset - 1 < JOIN_REACH;
}

/* Whether all lanes' pointers, and the lower halves of their sums, lie in the first lane's
 * variable.
 */
bool bounds_sum_stays_inside(struct wave *wave, struct decoded_op *op, lane_mask lanes,
                             uint32_t high, const uint32_t *low, const uint32_t *sum);

/* The quick way, for an instruction that has a role, in a wavefront that holds no stray pointer.
 * Runs it, unless it could leave a variable. */
bool bounds_try_quickly(struct wave *wave, struct decoded_op *op, lane_mask lanes);

/* Whether the full way must call the functions below. */
static inline bool bounds_concern(const struct wave *wave, const struct decoded_op *op) {
    return op->role || wave->strays.count;
}

/* Before an arithmetic instruction. */
void bounds_follow(struct wave *wave, struct decoded_op *op, const struct instruction *instruction);
/* Before a flat access. Notes the lanes that leave their variable, and returns those that must not
 * go ahead. It may be called again for the same access. */
lane_mask bounds_check_access(struct wave *wave, struct decoded_op *op, enum touch touch,
                              lane_mask left);
/* Before a load from any memory overwrites its registers. */
void bounds_forget_result(struct wave *wave, const struct instruction *instruction);

#endif
