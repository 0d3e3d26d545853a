/* The device's memory. Callers of this and of launch.h take turns: nothing here locks. */
#ifndef SIMULATOR_DEVICE_MEMORY_H
#define SIMULATOR_DEVICE_MEMORY_H

#include "simulator/device/device.h"

#include <stdbool.h>
#include <stdint.h>

enum { MOST_OBSERVERS = 16 };

/* How a kernel's threads share a buffer. Each way costs more to check than the one before. */
enum __attribute__((packed)) sharing {
    SHARING_NONE,        /* a cell is only read, or only updated by atomics, or written once */
    SHARING_SAME_STORES, /* or written again and again, but never with another value */
    SHARING_OWNERS,      /* or else one block keeps it, and one thread of it between two barriers */
    SHARING_ANY,         /* only the race checker's shadow can tell */
};

enum { REMEMBERED_SHARERS = 8 };

/* What launches that speculated have learnt about a buffer. See speculation.h. */
struct buffer_habits {
    const struct kernel *sharers[REMEMBERED_SHARERS];
    enum sharing sharings[REMEMBERED_SHARERS];
    uint8_t next_sharer;
    bool has_narrow_elements;
};

/* No launch has this generation. */
#define NO_LONGER_FRESH UINT32_MAX

/* It outlives its memory, so that a later use can be explained. */
struct allocation {
    struct device *device;
    uint64_t address, size;
    uint8_t *bytes; /* the simulator's view, never protected; NULL once freed */
    enum memory_kind kind;
    uint32_t number;  /* counts from 1 */
    uint32_t ordinal; /* of the GPU that it was allocated on */
    bool freed;
    bool exposed;   /* see memory_expose() */
    int descriptor; /* see memory_take_descriptor() */
    host_call allocated_at, freed_at;
    const char *name;            /* the kernel parameter that last pointed to it, or NULL */
    struct written_map *written; /* NULL when every byte counts as written */
    /* These are NULL in the driver's own memory, and once it is freed. */
    void *shadows[MOST_OBSERVERS];      /* for each observer that asks for one */
    _Atomic uint32_t *stores;           /* see granule_lock.h; NULL with `checks` off */
    struct kept_granule *_Atomic kept;  /* see undo.h; NULL until it is needed */
    _Atomic uint32_t fresh_in;          /* see undo_note_use() */
    struct touch_map **touch_maps;      /* one for each worker; likewise */
    struct touched_cells *touch_tables; /* of those maps, if they were made together; or NULL */
    struct buffer_habits habits;
    uint8_t element_size;
    const struct kernel *first_writer; /* of the finished launches; NULL if none has stored to it */
    struct site
        *_Atomic leftovers; /* the read of unwritten values that a kernel first copied into it */
};

/* Addresses are far apart, page-aligned and not reused. NULL if the host has no room. */
struct allocation *memory_allocate(struct device *device, enum memory_kind kind, uint64_t size,
                                   host_call call);
/* Makes `bytes`, which stay the caller's, appear at an address of the host's. */
struct allocation *memory_register(struct device *device, uint64_t address, uint8_t *bytes,
                                   uint64_t size, host_call call);
/* Memory that the host can see is a file, for the host to map at the allocation's address. This
 * hands over its descriptor, once, and the offset of the first byte. Otherwise it gives -1. */
int memory_take_descriptor(struct allocation *allocation, uint64_t *offset);
/* A registered allocation is forgotten; any other is kept, as freed. */
void memory_free(struct allocation *allocation, host_call call);
/* For device_free(). */
void memory_free_all(struct device *device);

/* Lets the host see a live MEMORY_DEVICE allocation from now on, as a GPU with a large PCIe window
 * does. All of it then counts as written. No launch may be under way. False if there is no room. */
bool memory_expose(struct allocation *allocation);

/* The allocation, live or freed, that holds the address or has it in its surrounding gap; else
 * NULL. */
struct allocation *memory_near(const struct device *device, uint64_t address);
/* Whether the allocation is live and holds all of the range. */
static inline bool memory_holds(const struct allocation *allocation, uint64_t address,
                                uint64_t size) {
    uint64_t offset = address - allocation->address;
    return !allocation->freed && offset <= allocation->size && size <= allocation->size - offset;
}

/* Whether no transfer has written to it, no launch has touched it, and the host cannot see it. */
static inline bool memory_is_unused(const struct allocation *allocation) {
    return allocation->kind == MEMORY_DEVICE && !allocation->exposed && !allocation->fresh_in;
}

/* That, or zero in an allocation that is too large to fill. */
uint8_t memory_fresh_byte(const struct allocation *allocation);

/* With `checks` off, this many bytes on both sides of `bytes` can be read and written. */
enum { MEMORY_SLACK = 1 << 20 };

/* Transfers keep track of what is written. Their ranges must lie inside live allocations. */
/* Gives the bytes, for the caller to fill. */
uint8_t *memory_overwrite(struct allocation *to, uint64_t offset, uint64_t size);
void memory_fill(struct allocation *to, uint64_t offset, const uint8_t *pattern,
                 unsigned pattern_size, uint64_t size);
void memory_copy(struct allocation *to, uint64_t to_offset, const struct allocation *from,
                 uint64_t from_offset, uint64_t size);

struct unwritten memory_unwritten(const struct allocation *allocation, uint64_t offset,
                                  uint64_t size);
/* Where a kernel read the unwritten values that it copied into the allocation, if one did. */
struct place memory_leftovers(const struct allocation *allocation);
/* The size of the elements that kernels last used it by, or 0. */
unsigned memory_element_size(const struct allocation *allocation);

#endif
