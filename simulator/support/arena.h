/* Many small zeroed blocks that are all released together. For one thread at a time. */
#ifndef SIMULATOR_SUPPORT_ARENA_H
#define SIMULATOR_SUPPORT_ARENA_H

#include <stddef.h>
#include <stdint.h>

/* Empty when zeroed. */
struct arena {
    struct arena_chunk *first, *current;
    size_t used;
};

enum { ARENA_ALIGNMENT = 64 };

/* At most 8192 words, and a multiple of the alignment. */
uint64_t *arena_words(struct arena *arena, size_t count);
/* Releases every block, and keeps the memory for the next ones. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
