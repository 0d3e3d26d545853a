/* The buffers that a worker has touched in a launch, which also finds them quickly. */
#ifndef SIMULATOR_DEVICE_BUFFER_USE_H
#define SIMULATOR_DEVICE_BUFFER_USE_H

#include "simulator/device/state.h"

/* NULL unless one live allocation holds all of the range. */
struct buffer_use *buffer_search(struct worker *worker, uint64_t address, uint64_t size);

/* Likewise. An instruction mostly keeps to one buffer, so that is tried first. */
static inline struct buffer_use *buffer_holding(struct worker *worker, const struct step *step,
                                                uint64_t address, uint64_t size) {
    uint32_t *guess = &worker->guessed_buffers[step->offset / sizeof(uint64_t) % GUESSED_BUFFERS];
    if (*guess < worker->buffers.count &&
        memory_holds(worker->buffers.items[*guess].allocation, address, size))
        return &worker->buffers.items[*guess];
    struct buffer_use *found = buffer_search(worker, address, size);
    if (found)
        *guess = (uint32_t)(found - worker->buffers.items);
    return found;
}

/* So many lanes have touched it between these offsets. */
static inline void buffer_note_use(struct buffer_use *buffer, const struct race_access *access,
                                   uint64_t low, uint64_t end, unsigned lanes) {
    buffer->low = low < buffer->low ? low : buffer->low;
    buffer->high = end > buffer->high ? end : buffer->high;
    *(access->touch < TOUCH_ATOMIC ? &buffer->load_bytes : &buffer->store_bytes) +=
        lanes * access->bytes;
    if (!buffer->element_size || access->bytes < buffer->element_size)
        buffer->element_size = access->bytes;
}

#endif
