/* The monitor stands between a program and the HIP runtime, or with MONITOR_CUDA the CUDA runtime.
 * It needs neither's headers: the calls that it touches have one shape and one set of numbers in
 * both. exchange.h lists its modes. */
#ifndef GRADER_HARNESS_MONITOR_MONITOR_H
#define GRADER_HARNESS_MONITOR_MONITOR_H

#include "grader/harness/exchange.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef MONITOR_CUDA
#define API(name) cuda##name
#define API_NAME(name) "cuda" #name
#else
#define API(name) hip##name
#define API_NAME(name) "hip" #name
#endif
#define EXPORTED __attribute__((visibility("default")))

enum api_status {
    API_SUCCESS = 0,
    API_INVALID_VALUE = 1,
    API_OUT_OF_MEMORY = 2,
    API_INVALID_CONFIGURATION = 9,
    API_INVALID_DEVICE_POINTER = 17,
    API_ILLEGAL_ADDRESS = 700,
    API_OUT_OF_RESOURCES = 701,
    API_ASSERT = 710,
    API_FIRST_TRAP = 714,
    API_MISALIGNED = 716,
    API_LAUNCH_FAILURE = 719,
    API_COOPERATIVE_TOO_LARGE = 720,
};

enum copy_kind { COPY_H2H, COPY_H2D, COPY_D2H, COPY_D2D, COPY_DEFAULT };

struct dim3 {
    unsigned x, y, z;
};

struct stream;
struct event;

/* The runtime's own function of that name, with the type of our declaration of it. */
#define NEXT(function) NEXT_NAMED(function)
#define NEXT_NAMED(function) ((__typeof__(&function))monitor_next(#function))
void *monitor_next(const char *name);

int API(Malloc)(void **pointer, size_t bytes) EXPORTED;
int API(MallocManaged)(void **pointer, size_t bytes, unsigned flags) EXPORTED;
int API(Free)(void *pointer) EXPORTED;
int API(Memcpy)(void *to, const void *from, size_t bytes, enum copy_kind kind) EXPORTED;
int API(Memset)(void *to, int value, size_t bytes) EXPORTED;
int API(DeviceSynchronize)(void) EXPORTED;
int API(StreamSynchronize)(struct stream *stream);
#ifdef MONITOR_CUDA
#define HOST_MALLOC cudaHostAlloc
#define HOST_FREE cudaFreeHost
#define PUSH_CONFIGURATION __cudaPushCallConfiguration
#else
#define HOST_MALLOC hipHostMalloc
#define HOST_FREE hipHostFree
#define PUSH_CONFIGURATION __hipPushCallConfiguration
#endif
int HOST_MALLOC(void **pointer, size_t bytes, unsigned flags) EXPORTED;
int HOST_FREE(void *pointer) EXPORTED;

enum { SITE_DEPTH = 12 };

/* Where a call came from: return addresses as offsets into the program, innermost first. */
struct site {
    int depth;
    uintptr_t offsets[SITE_DEPTH];
};

enum memory_kind { MEMORY_DEVICE, MEMORY_MANAGED, MEMORY_PINNED };

struct allocation {
    struct allocation *next;
    uint64_t serial;
    enum memory_kind kind;
    unsigned char *start; /* as the program knows it */
    size_t bytes;
    bool freed;    /* by the program; we hold it back to catch later uses */
    bool reported; /* its guards are broken, and we have said so */
    bool watched;  /* probe_watch() has seen it */
    struct site site;
};

struct monitor {
    enum monitor_mode mode;
    uint64_t chosen_launch, chosen_allocation;
    uint64_t launches, allocations_made;
    struct allocation *allocations; /* the newest first */
    int captures; /* streams that are recording a graph, when we must not call the runtime */
    struct site last_launch;
    uint64_t unchecked_launches;
};

extern struct monitor monitor;

/* monitor.c. The lock is recursive, and guards `monitor`. */
void monitor_lock(void);
void monitor_unlock(void);
struct site monitor_site(void);
/* At the buffers that are left when the entry function returns, or the program ends. */
void monitor_last_look(void);
void monitor_record(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* `allocation` may be NULL. The message must need no escaping in JSON. */
void monitor_finding(const char *kind, const struct site *site, const struct allocation *allocation,
                     const char *format, ...) __attribute__((format(printf, 4, 5)));

/* guard.c */
enum { GUARD_ZONE = 64 << 10 };
/* Fills the zones on both sides of a new allocation, and poisons it. */
void guard_arm(struct allocation *allocation);
void guard_mark_freed(struct allocation *allocation);
/* Looks at what kernels have done, after a call that waited for them and gave `status`. Unless
 * `thorough`, a program that waits very often is looked at less often. */
void guard_inspect(int status, bool thorough);
/* These report what is wrong, and say whether the call may go ahead. */
bool guard_range(const void *start, size_t bytes, const char *verb);
bool guard_copy(const void *to, const void *from, size_t bytes, enum copy_kind kind);
/* Before the launch, since a fault can end the program before the call returns. */
void guard_note_launch(const struct site *site);
void guard_launch(int status, const struct site *site, struct dim3 grid, struct dim3 block,
                  size_t shared_bytes);

/* probe.c */
/* For a buffer that the program is done with. */
void probe_watch(struct allocation *allocation);
/* Before a launch. Says whether it is to happen. */
bool probe_launch(void);
void probe_time_begin(struct stream *stream);
void probe_time_end(struct stream *stream);
/* Whether the entry function is to be called once more. */
bool probe_report_time(void);

#endif
