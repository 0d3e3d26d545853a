/* The library's view of the device's allocations. */
#ifndef SIMULATOR_RUNTIME_BUFFER_H
#define SIMULATOR_RUNTIME_BUFFER_H

#include "simulator/loader/code_object.h"
#include "simulator/runtime/hip.h"
#include "simulator/runtime/link.h"

/* A piece of advice, or a prefetch. */
struct buffer_hint {
    bool set;
    int device;
};

/* It outlives its memory, so that a later use can be explained. */
struct buffer {
    uint64_t address, size;
    enum memory_kind kind;
    uint32_t number;  /* counts from 1 */
    unsigned ordinal; /* of the device that was current when it was made */
    bool freed;
    bool exposed;   /* see buffer_expose() */
    bool pitched;   /* its rows have padding that nothing writes */
    bool permanent; /* a __managed__ variable, or a graph's: not the program's to free */
    bool is_signal; /* pinned, but from hipExtMallocWithFlags, for the host to use at any time */
    unsigned flags;
    const struct host_site *allocated_at, *freed_at;
    const char *call;           /* the HIP function that made it, or NULL */
    struct code_object *object; /* of a MEMORY_IMAGE */
    struct pool *pool;          /* that it came from, or NULL */
    struct buffer_hint hints[4];
    struct in_flight *in_flight;
    struct guard *guard;
};

/* False only if the address is certain to be plain host memory. It needs no lock. */
bool buffer_may_be_at(uint64_t address);

/* The rest need the lock, but for the signal handler that explains a crash. */

/* The buffer, live or freed, that the address is in or near. NULL for plain host memory. */
struct buffer *buffer_near(uint64_t address);
/* The live one that holds it, or NULL. */
struct buffer *buffer_holding(uint64_t address);
/* The buffer of an allocation that the device has told us of. */
struct buffer *buffer_of(const struct allocation_reply *allocation);

/* Whether the buffer is live and holds all of the range. */
static inline bool buffer_holds(const struct buffer *buffer, uint64_t address, uint64_t size) {
    uint64_t offset = address - buffer->address;
    return !buffer->freed && offset <= buffer->size && size <= buffer->size - offset;
}

static inline bool buffer_is_host_visible(const struct buffer *buffer) {
    return memory_is_host_visible(buffer->kind);
}
bool buffer_any_host_visible(void);
/* The size of the elements that kernels last used it by, or 0. */
unsigned buffer_element_size(const struct buffer *buffer);

/* For the current call. NULL if an MI210 has no room; past the `memory` option it ends the program.
 */
struct buffer *buffer_allocate(enum memory_kind kind, unsigned ordinal, uint64_t size);
/* NULL if the range overlaps another buffer. */
struct buffer *buffer_register(uint8_t *host, uint64_t size);
/* Lets the host see a live buffer of device memory from now on, as a GPU with a large PCIe window
 * does. False if that cannot be done now. */
bool buffer_expose(struct buffer *buffer);
void buffer_free(struct buffer *buffer, const struct host_site *site);
void buffer_free_all(unsigned ordinal);

uint64_t buffer_bytes_left(unsigned ordinal);
void buffer_report_leaks(void);

#endif
