/* What a launch did, in numbers. README.md, beside this file, says what each means. */
#ifndef SIMULATOR_PROTOCOL_COUNTS_H
#define SIMULATOR_PROTOCOL_COUNTS_H

#include <stdint.h>

#define COUNTS(X)          \
    X(instructions)        \
    X(vector_instructions) \
    X(active_lanes)        \
    X(branches)            \
    X(divergent_branches)  \
    X(flops32)             \
    X(flops64)             \
    X(load_bytes)          \
    X(store_bytes)         \
    X(load_segments)       \
    X(store_segments)      \
    X(shared_loads)        \
    X(shared_stores)       \
    X(bank_conflicts)      \
    X(global_atomics) X(shared_atomics) X(barriers) X(shuffles) X(ballots) X(constant_loads)

struct counts {
#define X(name) uint64_t name;
    COUNTS(X)
#undef X
};

/* From AMD's description of the CDNA 2 compute unit: a line of the vector L1 cache, and the LDS. */
enum { SEGMENT_BYTES = 64, SHARED_BANKS = 32, BANK_BYTES = 4 };

#endif
