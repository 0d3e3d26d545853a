/* An access is cut into runs of lanes, each of which is checked and moved as one range. */
#ifndef SIMULATOR_DEVICE_RUNS_H
#define SIMULATOR_DEVICE_RUNS_H

#include "simulator/device/undefined.h"
#include "simulator/isa/lanes.h"

enum { WIDEST_ACCESS = 16 };
#define EACH_ACCESS_SIZE(X) X(1) X(2) X(4) X(8) X(12) X(16)

/* What a run of lanes costs against the budget, in plain instructions. */
enum { RUN_WORK = 6 };

/* Lanes that follow one another and touch neighbouring elements, or all the same element. */
struct run {
    alignas(4) uint8_t lane; /* small enough to travel in one register */
    uint8_t count;
    bool uniform; /* all the same element */
};

static inline lane_mask run_lanes(struct run run) {
    return ALL_LANES >> (LANES - run.count) << run.lane;
}

static inline uint64_t run_bytes(struct run run, unsigned bytes) {
    return run.uniform ? bytes : (uint64_t)run.count * bytes;
}

/* The runs that runs_next() has yet to give. A lane is `continuing` if its element follows that of
 * the lane before, and `repeating` if it is the same one. */
struct runs {
    lane_mask left, continuing, repeating;
};

/* `low` plus `bias` is the lower half of each lane's address. `high` is the upper, and may be NULL.
 * Lanes with one address form a run only if they read. */
struct runs runs_find(const uint32_t *low, uint32_t bias, const uint32_t *high, lane_mask lanes,
                      unsigned bytes, enum touch touch);

static inline struct run runs_next(struct runs *runs) {
    struct run run = {.lane = (uint8_t)__builtin_ctzll(runs->left)};
    run.uniform = runs->repeating >> run.lane >> 1 & 1;
    run.count = 1 + (uint8_t)__builtin_ctzll(
                        ~((run.uniform ? runs->repeating : runs->continuing) >> run.lane >> 1));
    runs->left &= ~run_lanes(run);
    return run;
}

/* Between memory and the rows of registers that hold each lane's `bytes`. Less than a dword is
 * zero-extended. */
void run_read_any(struct run run, unsigned bytes, uint32_t (*rows)[LANES], const uint8_t *from);
void run_write_any(struct run run, unsigned bytes, uint32_t (*rows)[LANES], uint8_t *to);

static inline void run_read(struct run run, unsigned bytes, uint32_t (*rows)[LANES],
                            const uint8_t *from) {
    if (bytes == DWORD_BYTES && !run.uniform)
        lanes_copy((uint8_t *)&rows[0][run.lane], from, run.count * DWORD_BYTES);
    else
        run_read_any(run, bytes, rows, from);
}

static inline void run_write(struct run run, unsigned bytes, uint32_t (*rows)[LANES], uint8_t *to) {
    if (bytes == DWORD_BYTES)
        lanes_copy(to, (const uint8_t *)&rows[0][run.lane], run.count * DWORD_BYTES);
    else
        run_write_any(run, bytes, rows, to);
}

/* The bytes that a run of a store covers, from one place in memory to another. */
static inline void run_copy(struct run run, unsigned bytes, uint8_t *to, const uint8_t *from) {
    if (run.count * bytes == DWORD_BYTES)
        memcpy(to, from, DWORD_BYTES);
    else
        lanes_copy(to, from, run.count * bytes);
}

/* One lane's value of up to 8 bytes, or 0 if there are no rows. */
static inline uint64_t lane_value_in(uint32_t (*rows)[LANES], unsigned lane, unsigned bytes) {
    return !rows                 ? 0
           : bytes > DWORD_BYTES ? (uint64_t)rows[1][lane] << 32 | rows[0][lane]
                                 : rows[0][lane];
}

static inline uint32_t dword_at(const uint8_t *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline uint32_t part_at(const uint8_t *bytes, unsigned size) {
    return size == 1   ? bytes[0]
           : size == 2 ? (uint32_t)(bytes[0] | bytes[1] << 8)
                       : dword_at(bytes);
}

#endif
