/* Which bytes of a memory have been written: a bit for each. Several threads may mark at once. */
#ifndef SIMULATOR_DEVICE_WRITTEN_H
#define SIMULATOR_DEVICE_WRITTEN_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { WRITTEN_WORD_BITS = 64 };

struct written_map {
    _Atomic uint64_t *words;
    uint64_t size;
    pthread_mutex_t lock; /* held while `whole` is turned into bits */
    bool has_one_user;    /* so marking needs no atomic instruction */
    atomic_bool whole;    /* everything is written, whatever `words` says */
};

struct written_map *written_new(uint64_t size);
void written_free(struct written_map *map);
/* Makes a map that was made for at least `size` bytes a fresh one of that size. */
void written_reset(struct written_map *map, uint64_t size);

/* These take a NULL map as one that is always whole. */
static inline void written_mark(struct written_map *map, uint64_t offset, uint64_t size);
void written_unmark(struct written_map *map, uint64_t offset, uint64_t size);
/* How many bytes from `offset` on, up to `size`, are all written, or else all unwritten. */
uint64_t written_run(const struct written_map *map, uint64_t offset, uint64_t size, bool written);

static inline bool written_is_whole(const struct written_map *map) {
    return !map || atomic_load_explicit(&map->whole, memory_order_acquire);
}

/* The bits of 64 bytes that begin inside the memory. */
static inline uint64_t written_word(const struct written_map *map, uint64_t index) {
    return written_is_whole(map) ? UINT64_MAX
                                 : atomic_load_explicit(&map->words[index], memory_order_relaxed);
}

/* A bit for each of up to 32 bytes, which is set if that byte is unwritten. */
static inline uint32_t written_gaps(const struct written_map *map, uint64_t offset, unsigned size) {
    const unsigned first = offset % WRITTEN_WORD_BITS;
    uint64_t gaps = ~written_word(map, offset / WRITTEN_WORD_BITS) >> first;
    if (first + size > WRITTEN_WORD_BITS)
        gaps |= ~written_word(map, offset / WRITTEN_WORD_BITS + 1) << (WRITTEN_WORD_BITS - first);
    return (uint32_t)(gaps & ((UINT64_C(1) << size) - 1));
}

/* These two take some of the bits of written_word(). */
static inline void written_mark_word(struct written_map *map, uint64_t index, uint64_t bits) {
    const uint64_t old = written_word(map, index);
    if (!(bits & ~old))
        return;
    if (bits == UINT64_MAX || map->has_one_user)
        atomic_store_explicit(&map->words[index], old | bits, memory_order_relaxed);
    else
        atomic_fetch_or_explicit(&map->words[index], bits, memory_order_relaxed);
}

void written_unmark_word(struct written_map *map, uint64_t index, uint64_t bits);

void written_mark_bits(struct written_map *map, uint64_t offset, uint64_t size);

static inline void written_mark(struct written_map *map, uint64_t offset, uint64_t size) {
    if (written_is_whole(map))
        return;
    if (size == map->size || (offset | size) % WRITTEN_WORD_BITS) {
        written_mark_bits(map, offset, size);
        return;
    }
    for (_Atomic uint64_t *word = &map->words[offset / WRITTEN_WORD_BITS],
                          *end = word + size / WRITTEN_WORD_BITS;
         word < end; word++)
        atomic_store_explicit(word, UINT64_MAX, memory_order_relaxed);
}

static inline bool written_covers(const struct written_map *map, uint64_t offset, uint64_t size) {
    return written_is_whole(map) || written_run(map, offset, size, true) == size;
}

#endif
