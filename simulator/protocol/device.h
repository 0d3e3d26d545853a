/* Plain values that the library and the device both speak of. */
#ifndef SIMULATOR_PROTOCOL_DEVICE_H
#define SIMULATOR_PROTOCOL_DEVICE_H

#include <stdbool.h>
#include <stdint.h>

/* Stands for one call that the host program made, such as a hipMalloc or a launch. The device only
 * keeps the number, and asks the host about it when a finding or a record needs its line. */
typedef uint64_t host_call;
enum { NO_HOST_CALL = 0 };

/* A program may see several GPUs, each known by its ordinal, which counts from 0. */
enum { MOST_DEVICES = 8 };
/* A bit for each ordinal. */
typedef uint32_t ordinal_set;

enum device_stream { DEVICE_STDOUT, DEVICE_STDERR };

/* The device's allocations lie between these. Linux gives a process nothing there, so a host access
 * faults with no need to reserve the range. */
#define DEVICE_FIRST_ADDRESS UINT64_C(0x200000000000)
#define DEVICE_LAST_ADDRESS UINT64_C(0x540000000000)

static inline bool is_device_address(uint64_t address) {
    return address >= DEVICE_FIRST_ADDRESS && address <= DEVICE_LAST_ADDRESS;
}

enum memory_kind {
    MEMORY_DEVICE,     /* the host faults at its address */
    MEMORY_PINNED,     /* the host maps the same pages at its address, and may protect them there */
    MEMORY_MANAGED,    /* likewise */
    MEMORY_REGISTERED, /* the host's own memory, at the host's address */
    MEMORY_IMAGE,      /* a code object, with its __device__ and __constant__ variables */
    MEMORY_INTERNAL,   /* kernel arguments and the like */
    MEMORY_HEAP,       /* from malloc() in a kernel */
};

/* Fresh memory holds this in every byte: a huge number of any type, so that it never looks right.
 */
enum { MEMORY_POISON = 0x7b };

static inline bool memory_is_host_visible(enum memory_kind kind) {
    return kind == MEMORY_PINNED || kind == MEMORY_MANAGED || kind == MEMORY_REGISTERED;
}

/* Whether a copy that reaches it has to cross the link between host and GPU. */
static inline bool memory_is_on_device(enum memory_kind kind) {
    return kind != MEMORY_PINNED && kind != MEMORY_REGISTERED;
}

/* Whether it belongs to one GPU, so that another needs peer access to it. */
static inline bool memory_has_owner(enum memory_kind kind) {
    return kind == MEMORY_DEVICE || kind == MEMORY_IMAGE || kind == MEMORY_HEAP;
}

/* The never-written bytes of a range, by their offsets in the allocation. */
struct unwritten {
    uint64_t count, first, last;
    uint64_t longest_run;
};

enum launch_state {
    LAUNCH_DONE,
    /* Its threads are polling memory. Let the host and other streams run, and then continue it. */
    LAUNCH_WAITING,
    LAUNCH_ABORTED, /* a failed assert, a trap or a memory fault, already reported */
    LAUNCH_STOPPED, /* a `hang` or `unsupported`, already reported: the program should end */
};

#endif
