/* Which bytes of a memory have been written. */
#include "simulator/device/written.h"

#include "simulator/support/heap.h"

#include <string.h>

enum { WORD_BITS = WRITTEN_WORD_BITS };

static size_t map_bytes(uint64_t size) {
    return (size / WORD_BITS + 1) * sizeof(uint64_t);
}

struct written_map *written_new(uint64_t size) {
    struct written_map *map = HEAP_NEW(struct written_map);
    map->size = size;
    pthread_mutex_init(&map->lock, NULL);
    map->words = heap_table(map_bytes(size));
    return map;
}

void written_free(struct written_map *map) {
    if (map)
        heap_free_table(map->words, map_bytes(map->size));
    free(map);
}

void written_reset(struct written_map *map, uint64_t size) {
    map->size = size;
    atomic_store_explicit(&map->whole, false, memory_order_relaxed);
    memset(map->words, 0, map_bytes(size));
}

/* The bits of the range that lie in the word of its first byte. */
static uint64_t bits_in_word(uint64_t offset, uint64_t end) {
    uint64_t from_first = UINT64_MAX << offset % WORD_BITS;
    return end / WORD_BITS > offset / WORD_BITS ? from_first
                                                : from_first & ~(UINT64_MAX << end % WORD_BITS);
}

void written_mark_bits(struct written_map *map, uint64_t offset, uint64_t size) {
    if (size == map->size) {
        atomic_store_explicit(&map->whole, true, memory_order_release);
        return;
    }
    for (uint64_t end = offset + size; offset < end; offset = (offset | (WORD_BITS - 1)) + 1)
        written_mark_word(map, offset / WORD_BITS, bits_in_word(offset, end));
}

static void expand(struct written_map *map) {
    pthread_mutex_lock(&map->lock);
    if (written_is_whole(map)) {
        memset(map->words, UINT8_MAX, map_bytes(map->size));
        atomic_store_explicit(&map->whole, false, memory_order_release);
    }
    pthread_mutex_unlock(&map->lock);
}

void written_unmark_word(struct written_map *map, uint64_t index, uint64_t bits) {
    if (!map || !(bits & written_word(map, index)))
        return;
    if (written_is_whole(map))
        expand(map);
    if (map->has_one_user)
        atomic_store_explicit(&map->words[index], written_word(map, index) & ~bits,
                              memory_order_relaxed);
    else
        atomic_fetch_and_explicit(&map->words[index], ~bits, memory_order_relaxed);
}

void written_unmark(struct written_map *map, uint64_t offset, uint64_t size) {
    for (uint64_t end = offset + size; offset < end; offset = (offset | (WORD_BITS - 1)) + 1)
        written_unmark_word(map, offset / WORD_BITS, bits_in_word(offset, end));
}

uint64_t written_run(const struct written_map *map, uint64_t offset, uint64_t size, bool written) {
    if (written_is_whole(map))
        return written ? size : 0;
    for (uint64_t at = offset, end = offset + size; at < end; at = (at | (WORD_BITS - 1)) + 1) {
        uint64_t word = atomic_load_explicit(&map->words[at / WORD_BITS], memory_order_relaxed);
        if (word == (written ? UINT64_MAX : 0))
            continue;
        uint64_t others = (written ? ~word : word) & bits_in_word(at, end);
        if (others)
            return at - at % WORD_BITS + (uint64_t)__builtin_ctzll(others) - offset;
    }
    return size;
}
