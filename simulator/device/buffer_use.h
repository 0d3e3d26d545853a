/* Each worker lists the buffers that it has touched in a launch. The list is also the quickest way
 * to find the buffer that holds an address. */
#ifndef SIMULATOR_DEVICE_BUFFER_USE_H
#define SIMULATOR_DEVICE_BUFFER_USE_H

#include "simulator/device/state.h"

/* NULL unless one live allocation holds all of the range, and the launch may touch it. */
struct buffer_use *buffer_search(struct worker *worker, uint64_t address, uint64_t size);

/* Likewise. An instruction mostly keeps to one buffer, so that is tried first. */
static inline struct buffer_use *buffer_holding(struct worker *worker, const struct decoded_op *op,
                                                uint64_t address, uint64_t size) {
    uint32_t *guess = &worker->guessed_buffers[op->offset / sizeof(uint64_t) % GUESSED_BUFFERS];
    if (*guess < worker->buffers.count &&
        memory_holds(worker->buffers.items[*guess].allocation, address, size))
        return &worker->buffers.items[*guess];
    struct buffer_use *found = buffer_search(worker, address, size);
    if (found)
        *guess = (uint32_t)(found - worker->buffers.items);
    return found;
}

/* So many lanes have touched the buffer between these offsets. */
ALWAYS_INLINE void buffer_note_use(struct buffer_use *buffer, enum touch touch, unsigned bytes,
                                   unsigned lanes, uint64_t low, uint64_t end) {
    buffer->low = LESSER(buffer->low, low);
    buffer->high = GREATER(buffer->high, end);
    *(touch < TOUCH_ATOMIC ? &buffer->load_bytes : &buffer->store_bytes) += lanes * bytes;
    if (!buffer->element_size || bytes < buffer->element_size)
        buffer->element_size = bytes;
}

/* The uses of all the launch's workers together: one for each allocation, in order of allocation.
 * The caller frees the array. */
struct buffer_use *buffers_of(const struct launch *launch, size_t *count);

#endif
