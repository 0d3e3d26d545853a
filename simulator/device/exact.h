/* Arithmetic on rows of indices and addresses, which seldom overflows or carries. A superblock
 * checks that it has not, in place of the instructions that would find out. */
#ifndef SIMULATOR_DEVICE_EXACT_H
#define SIMULATOR_DEVICE_EXACT_H

#include "simulator/isa/bits.h"
#include "simulator/isa/lanes.h"

#include <math.h>

/* A small index is not negative, and can be scaled to an element of 16 bytes within a dword. */
enum { SMALL_INDEX_BITS = 28, LARGEST_SCALING = 32 - SMALL_INDEX_BITS };

enum exact {
    EXACT_SUM,        /* of signed numbers, without overflow */
    EXACT_DIFFERENCE, /* likewise */
    EXACT_PRODUCT,    /* of signed numbers, which is a small index */
    EXACT_ADDRESS,    /* a sum of unsigned numbers, without carry */
    EXACT_INDEX,      /* `a` is a small index; `b` and the result do not count */
};

/* Returns the lanes that are not exact. */
ALWAYS_INLINE lane_mask exact_compute(enum exact kind, const uint32_t *restrict a,
                                      const uint32_t *restrict b, uint32_t *restrict result) {
    alignas(64) uint32_t wrong[LANES]; /* in the top bit */
    switch (kind) {
    case EXACT_SUM:
        EACH_LANE(lane) {
            result[lane] = a[lane] + b[lane];
            wrong[lane] = (result[lane] ^ a[lane]) & (result[lane] ^ b[lane]);
        }
        break;
    case EXACT_DIFFERENCE:
        EACH_LANE(lane) {
            result[lane] = a[lane] - b[lane];
            wrong[lane] = (result[lane] ^ a[lane]) & (a[lane] ^ b[lane]);
        }
        break;
    case EXACT_PRODUCT:
        /* A rough product is enough to show that the dword has not wrapped. */
        EACH_LANE(lane) {
            float rough = (float)(int32_t)a[lane] * (float)(int32_t)b[lane];
            result[lane] = a[lane] * b[lane];
            wrong[lane] =
                -(uint32_t)((fabsf(rough) > 0x1p30f) | (result[lane] >> SMALL_INDEX_BITS != 0));
        }
        break;
    case EXACT_ADDRESS:
        EACH_LANE(lane) {
            result[lane] = a[lane] + b[lane];
            wrong[lane] = -(uint32_t)(result[lane] < a[lane]);
        }
        break;
    default:
        EACH_LANE(lane)
            wrong[lane] = -(uint32_t)(a[lane] >> SMALL_INDEX_BITS != 0);
        break;
    }
    return lanes_to_mask(wrong);
}

#endif
