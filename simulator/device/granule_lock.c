/* Taking the locks of all the granules that one store touches. */
#include "simulator/device/granule_lock.h"

#include "simulator/device/state.h"

static bool holds(const struct granule_locks *held, const _Atomic uint32_t *word) {
    for (unsigned i = held->count; i-- > 0;)
        if (held->words[i] == word)
            return true;
    return false;
}

static bool is_locked(const _Atomic uint32_t *word) {
    return atomic_load_explicit(word, memory_order_relaxed) & STORES_LOCKED;
}

/* Returns NULL if it has them all, and else the word that another worker holds. */
static _Atomic uint32_t *try_run(struct granule_locks *held, const struct global_run *part,
                                 unsigned bytes) {
    uint64_t first = (uint64_t)part->offset, last = first + run_bytes(part->run, bytes) - 1;
    _Atomic uint32_t *words = part->allocation->stores;
    for (_Atomic uint32_t *word = words + first / GRANULE_BYTES;
         word <= words + last / GRANULE_BYTES; word++) {
        if (is_locked(word) && holds(held, word))
            continue;
        if (atomic_fetch_or_explicit(word, STORES_LOCKED, memory_order_acquire) & STORES_LOCKED)
            return word;
        assert(held->count < sizeof held->words / sizeof *held->words);
        held->words[held->count++] = word;
    }
    return NULL;
}

void granule_locks_take(struct granule_locks *held, const struct worker *worker,
                        const struct global_run *runs, unsigned count, lane_mask outside,
                        unsigned bytes) {
    held->count = 0;
    for (unsigned i = 0; i < count;) {
        bool needs_none =
            outside >> runs[i].run.lane & 1 || worker->buffers.items[runs[i].buffer].touches;
        const _Atomic uint32_t *busy = needs_none ? NULL : try_run(held, &runs[i], bytes);
        i = busy ? 0 : i + 1;
        if (busy)
            granule_locks_drop(held);
        while (busy && is_locked(busy))
            _mm_pause();
    }
}
