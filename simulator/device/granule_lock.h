/* Locks on the granules of global memory, for stores while several workers run. */
#ifndef SIMULATOR_DEVICE_GRANULE_LOCK_H
#define SIMULATOR_DEVICE_GRANULE_LOCK_H

#include "simulator/device/observer.h"

/* An allocation's `stores` has one of these words for each granule:
 *
 *    31                                        3 2      1    0
 *   ┌───────────────────────────────────────────┬────────┬────────┐
 *   │ the last generation that stored to it     │  kept  │ locked │
 *   └───────────────────────────────────────────┴────────┴────────┘
 *
 * `kept` is an `enum kept` of undo.h. While workers run, only the holder changes the word. */
enum {
    STORES_LOCKED = 1,
    STORES_KEPT_SHIFT = 1,
    STORES_KEPT_MASK = 3,
    STORES_GENERATION_SHIFT = 3
};

/* No lane touches more than two granules. */
struct granule_locks {
    unsigned count;
    _Atomic uint32_t *words[2 * LANES];
};

/* Locks every granule of the runs that are neither `outside` nor speculated on. A worker never
 * waits while it holds one, so workers cannot deadlock. */
void granule_locks_take(struct granule_locks *held, const struct worker *worker,
                        const struct global_run *runs, unsigned count, lane_mask outside,
                        unsigned bytes);

static inline void granule_locks_drop(struct granule_locks *held) {
    for (unsigned i = 0; i < held->count; i++) {
        uint32_t word = atomic_load_explicit(held->words[i], memory_order_relaxed);
        atomic_store_explicit(held->words[i], word & ~(uint32_t)STORES_LOCKED,
                              memory_order_release);
    }
    held->count = 0;
}

#endif
