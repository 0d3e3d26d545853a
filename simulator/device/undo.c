/* Keeping what a launch overwrites, and putting it back. */
#include "simulator/device/undo.h"

#include "simulator/device/buffer_use.h"
#include "simulator/device/speculation.h"
#include "simulator/device/written.h"

enum { WORDS = GRANULE_BYTES / WRITTEN_WORD_BITS };

static const size_t MOST_KEPT = (size_t)2 << 30;

struct kept_granule {
    uint8_t bytes[GRANULE_BYTES];
    uint64_t written[WORDS];
};

static size_t room_for(const struct allocation *allocation) {
    return (allocation->size / GRANULE_BYTES + 1) * sizeof(struct kept_granule);
}

/* It lasts as long as the allocation, since the next launch will probably need it again. A launch
 * that speculates must stay undoable until it has stopped, which it does soon. */
static struct kept_granule *make_room(struct launch *launch, struct allocation *allocation) {
    size_t bytes = room_for(allocation);
    struct device *device = allocation->device;
    pthread_mutex_lock(&device->lock);
    bool must = launch->schedule.speculates, fits = device->undo_bytes + bytes <= MOST_KEPT;
    if (!allocation->kept && (fits || must)) {
        allocation->kept = must ? heap_table(bytes) : heap_try_table(bytes);
        device->undo_bytes += allocation->kept ? bytes : 0;
    }
    bool is_over = device->undo_bytes > MOST_KEPT;
    pthread_mutex_unlock(&device->lock);
    if (is_over)
        speculation_give_up(launch);
    return allocation->kept;
}

void undo_forget(struct allocation *allocation) {
    if (!allocation->kept)
        return;
    allocation->device->undo_bytes -= room_for(allocation);
    heap_free_table(allocation->kept, room_for(allocation));
    allocation->kept = NULL;
}

void undo_note_use(const struct launch *launch, struct allocation *allocation) {
    /* Undoing then resets all of it between its first use and its last. */
    enum { LARGEST_RESET = 256 << 20 };
    bool may_reset = allocation->kind == MEMORY_DEVICE && !written_is_whole(allocation->written) &&
                     allocation->size <= LARGEST_RESET;
    uint32_t unused = 0;
    atomic_compare_exchange_strong(&allocation->fresh_in, &unused,
                                   may_reset && speculation_on(launch, allocation) != SHARING_ANY
                                       ? launch->schedule.generation
                                       : NO_LONGER_FRESH);
}

static size_t size_at(const struct allocation *allocation, uint64_t offset) {
    return allocation->size - offset < GRANULE_BYTES ? allocation->size - offset : GRANULE_BYTES;
}

enum kept undo_keep(struct launch *launch, struct allocation *allocation, uint64_t offset) {
    size_t size = size_at(allocation, offset);
    uint64_t written[WORDS] = {0}, any = 0, all = UINT64_MAX;
    for (size_t i = 0; i * WRITTEN_WORD_BITS < size; i++) {
        written[i] = written_word(allocation->written, offset / WRITTEN_WORD_BITS + i);
        any |= written[i];
        all &= written[i];
    }
    if (!any)
        return KEPT_AS_FRESH;
    static const uint32_t zeros[LANES];
    if (size == GRANULE_BYTES && all == UINT64_MAX &&
        lanes_equal((const uint32_t *)(allocation->bytes + offset), zeros))
        return KEPT_AS_ZEROS;
    struct kept_granule *kept = allocation->kept ? allocation->kept : make_room(launch, allocation);
    if (!kept) {
        launch->schedule.undoable = false;
        return KEPT_NOTHING;
    }
    lanes_copy(kept[offset / GRANULE_BYTES].bytes, allocation->bytes + offset, size);
    memcpy(kept[offset / GRANULE_BYTES].written, written, sizeof written);
    return KEPT_AS_COPY;
}

void undo_keep_unlocked(struct launch *launch, struct allocation *allocation, uint64_t offset,
                        uint64_t size) {
    for (uint64_t index = offset / GRANULE_BYTES; index <= (offset + size - 1) / GRANULE_BYTES;
         index++) {
        _Atomic uint32_t *place = &allocation->stores[index];
        uint32_t word = atomic_load_explicit(place, memory_order_acquire);
        while (launch->schedule.parallel && !undo_is_this_launchs(launch, word) &&
               (word & STORES_LOCKED ||
                !atomic_compare_exchange_weak(place, &word, word | STORES_LOCKED))) {
            _mm_pause();
            word = atomic_load_explicit(place, memory_order_acquire);
        }
        if (!undo_is_this_launchs(launch, word))
            atomic_store_explicit(
                place, undo_word(launch, undo_keep(launch, allocation, index * GRANULE_BYTES)),
                memory_order_release);
    }
}

static void put_back(struct allocation *allocation, uint64_t offset, enum kept how) {
    assert(how != KEPT_NOTHING);
    size_t size = size_at(allocation, offset);
    if (how == KEPT_AS_FRESH) {
        memset(allocation->bytes + offset, memory_fresh_byte(allocation), size);
        written_unmark(allocation->written, offset, size);
        return;
    }
    if (how == KEPT_AS_ZEROS) {
        memset(allocation->bytes + offset, 0, size);
        written_mark(allocation->written, offset, size);
        return;
    }
    const struct kept_granule *kept = &allocation->kept[offset / GRANULE_BYTES];
    memcpy(allocation->bytes + offset, kept->bytes, size);
    written_mark(allocation->written, offset, size);
    for (size_t word = 0; word < WORDS; word++)
        EACH_LANE_IN(bit, ~kept->written[word])
            if (word * WRITTEN_WORD_BITS + bit < size)
                written_unmark(allocation->written, offset + word * WRITTEN_WORD_BITS + bit, 1);
}

void undo_launch(const struct launch *launch) {
    assert(launch->schedule.undoable && !launch->schedule.parallel);
    size_t count;
    struct buffer_use *buffers = buffers_of(launch, &count);
    for (const struct buffer_use *use = buffers; use && use < buffers + count; use++)
        for (uint64_t index = use->low / GRANULE_BYTES; index * GRANULE_BYTES < use->high;
             index++) {
            uint32_t word = use->allocation->stores[index];
            if (use->allocation->fresh_in == launch->schedule.generation)
                put_back(use->allocation, index * GRANULE_BYTES, KEPT_AS_FRESH);
            else if (undo_is_this_launchs(launch, word))
                put_back(use->allocation, index * GRANULE_BYTES,
                         word >> STORES_KEPT_SHIFT & STORES_KEPT_MASK);
        }
    for (size_t i = 0; i < count && launch->device->undo_bytes > MOST_KEPT; i++)
        undo_forget(buffers[i].allocation);
    free(buffers);
}
