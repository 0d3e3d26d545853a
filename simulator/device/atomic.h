/* What atomic operations do to memory. */
#ifndef SIMULATOR_DEVICE_ATOMIC_H
#define SIMULATOR_DEVICE_ATOMIC_H

#include "simulator/isa/floats.h"
#include "simulator/isa/instruction.h"

static inline uint64_t atomic_add_floats(unsigned bytes, uint64_t one, uint64_t other) {
    return bytes == sizeof(double)
               ? f64_bits(f64_from_bits(one) + f64_from_bits(other))
               : f32_bits(f32_from_bits((uint32_t)one) + f32_from_bits((uint32_t)other));
}

/* Whether a float or a double, given by its highest dword, is so large that a wavefront's sum of
 * such could overflow. An infinity and a NaN are. */
static inline bool atomic_is_huge(unsigned bytes, uint32_t highest) {
    enum { HUGE_FLOAT = 0x78000000, HUGE_DOUBLE = 0x7f000000 };
    return (highest & INT32_MAX) >= (bytes == sizeof(double) ? HUGE_DOUBLE : HUGE_FLOAT);
}

/* The value that an atomic leaves in memory. */
uint64_t atomic_result(enum atomic_operation operation, unsigned bytes, uint64_t old, uint64_t data,
                       uint64_t data2);

/* The atomics of one instruction, on cells of `size` bytes at `bytes + offsets[lane]`. */
struct atomic_row {
    enum atomic_operation operation;
    unsigned size;
    uint8_t *bytes;
    const uint32_t *offsets;
    lane_mask lanes;
    uint32_t (*data)[LANES], (*data2)[LANES]; /* the second may be NULL */
    uint32_t (*result)[LANES];                /* NULL if the old values are not wanted */
    lane_mask updated; /* gets the lanes, less those whose compare-and-swap failed */
    unsigned changes;  /* gets the number of lanes that changed their cell's value */
    bool has_huge_sum; /* gets whether an addition of floats has found or left one */
};

/* Carries them out in order of lane. */
void atomic_update_row(struct atomic_row *row);

#endif
