/* Many small zeroed blocks that are all released together. */
#include "simulator/support/arena.h"

#include "simulator/support/heap.h"

#include <stdalign.h>
#include <string.h>

enum { CHUNK_WORDS = 8192 };

struct arena_chunk {
    struct arena_chunk *next;
    alignas(ARENA_ALIGNMENT) uint64_t words[CHUNK_WORDS];
};

uint64_t *arena_words(struct arena *arena, size_t count) {
    if (!arena->current || arena->used + count > CHUNK_WORDS) {
        struct arena_chunk **next = arena->current ? &arena->current->next : &arena->first;
        if (!*next) {
            *next = heap_aligned(ARENA_ALIGNMENT, sizeof **next);
            (*next)->next = NULL;
        }
        arena->current = *next;
        arena->used = 0;
    }
    uint64_t *words = arena->current->words + arena->used;
    arena->used += count;
    return memset(words, 0, count * sizeof *words);
}

void arena_reset(struct arena *arena) {
    arena->current = NULL;
}

void arena_free(struct arena *arena) {
    for (struct arena_chunk *chunk = arena->first, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (struct arena){0};
}
