/* Finding runs of lanes, and moving their data. */
#include "simulator/device/runs.h"

struct runs runs_find(const uint32_t *low, uint32_t bias, const uint32_t *high, lane_mask lanes,
                      unsigned bytes, enum touch touch) {
    uint32_t before[LANES], continues[LANES], repeats[LANES];
    lanes_shift_up(before, low);
    EACH_LANE(lane) {
        /* An element just past a multiple of 2^32 does not follow its neighbour's low half. */
        continues[lane] =
            -(uint32_t)((low[lane] - before[lane] == bytes) &
                        (((low[lane] + bias) & (bytes - 1)) == 0) & (low[lane] >= bytes));
        repeats[lane] = -(uint32_t)(low[lane] == before[lane]);
    }
    lane_mask pairs = lanes & lanes << 1;
    if (high) {
        lane_mask alike = lanes_holding(high, high[__builtin_ctzll(lanes)]);
        pairs &= alike & alike << 1;
    }
    return (struct runs){.left = lanes,
                         .continuing = bytes & (bytes - 1) ? 0 : lanes_to_mask(continues) & pairs,
                         .repeating = touch < TOUCH_ATOMIC ? lanes_to_mask(repeats) & pairs : 0};
}

/* Each caller passes a constant size, so that the loops vectorise. */
__attribute__((always_inline)) static inline void unpack(uint32_t (*restrict rows)[LANES],
                                                         size_t lane, size_t count,
                                                         const uint8_t *restrict from,
                                                         unsigned bytes) {
    for (size_t i = 0; i < count; i++)
        for (unsigned at = 0; at < bytes; at += DWORD_BYTES)
            rows[at / DWORD_BYTES][lane + i] = part_at(from + i * bytes + at, bytes);
}

__attribute__((always_inline)) static inline void pack(uint8_t *restrict to,
                                                       uint32_t (*restrict rows)[LANES],
                                                       size_t lane, size_t count, unsigned bytes) {
    for (size_t i = 0; i < count; i++)
        for (unsigned at = 0; at < bytes; at += DWORD_BYTES)
            memcpy(to + i * bytes + at, &rows[at / DWORD_BYTES][lane + i],
                   bytes < DWORD_BYTES ? bytes : DWORD_BYTES);
}

void run_read_any(struct run run, unsigned bytes, uint32_t (*rows)[LANES], const uint8_t *from) {
    if (run.uniform) {
        for (unsigned at = 0; at < bytes; at += DWORD_BYTES) {
            uint32_t value = part_at(from + at, bytes), *to = &rows[at / DWORD_BYTES][run.lane];
            for (size_t i = 0; i < run.count; i++)
                to[i] = value;
        }
        return;
    }
    switch (bytes) {
#define X(size) \
    case size: unpack(rows, run.lane, run.count, from, size); break;
        EACH_ACCESS_SIZE(X)
#undef X
    }
}

void run_write_any(struct run run, unsigned bytes, uint32_t (*rows)[LANES], uint8_t *to) {
    switch (bytes) {
#define X(size) \
    case size: pack(to, rows, run.lane, run.count, size); break;
        EACH_ACCESS_SIZE(X)
#undef X
    }
}
