/* What a stream or a graph node can be asked to do. */
#ifndef SIMULATOR_RUNTIME_WORK_H
#define SIMULATOR_RUNTIME_WORK_H

#include "simulator/runtime/clock.h"
#include "simulator/runtime/host_site.h"
#include "simulator/runtime/link.h"
#include "simulator/runtime/program.h"

/* A copy or a fill. */
struct transfer {
    struct transfer_shape shape;
    enum hip_copy_kind kind;
    bool asynchronous; /* as the program asked */
    bool is_signal;    /* of hipStreamWriteValue32 or 64 */
    bool recheck;      /* time has passed since it was checked, and its memory may be gone */
};

struct kernel_work {
    const struct function *function;
    struct kernel_launch launch;
    uint8_t *arguments; /* owned: kernarg_size bytes, with the explicit ones at their offsets */
};

/* One of the two functions is set. */
struct callback {
    hip_host_function *plain;
    hip_stream_callback *with_status;
    hip_handle stream;
    void *data;
};

enum work_kind {
    WORK_NOTHING,
    WORK_LAUNCH,
    WORK_TRANSFER,
    WORK_CALLBACK,
    WORK_WAIT_VALUE,
    WORK_ALLOCATE,
    WORK_FREE
};

struct work {
    enum work_kind kind;
    const char *call;
    const struct host_site *site;
    uint64_t graph_launch; /* of a node: which launch of a graph it is in, counting from 1 */
    union {
        struct kernel_work launch;
        struct transfer transfer;
        struct callback callback;
        struct value_test test;
        uint64_t address; /* that is allocated or freed */
    };
};

/* Work that belongs to the current call. */
struct work work_new(enum work_kind kind);
struct work work_copy(const struct work *work);
void work_release(struct work *work);

/* Work that has its place in a stream. */
struct operation {
    struct work work;
    uint64_t serial, stream_number;
    size_t stream_index;
    unsigned ordinal;
    struct clock clock;        /* all that it waits for, and itself */
    struct number_array after; /* with `counts` */
    bool alone;                /* no other stream can run beside it */
    bool polled;               /* it has had to wait for another's write */
    bool signals;     /* the host may learn from memory, without a HIP call, that it is done */
    uint64_t waiting; /* the number by which the device continues its launch, or 0 */
    enum { CALLBACK_NOT_STARTED, CALLBACK_RUNNING, CALLBACK_OVER } callback_state;
};

/* What a request says of its place in the streams: its start, and the payload `after`. */
struct slot operation_slot(const struct operation *operation, double start);
struct payload operation_after(const struct operation *operation);

/* Carries it on; true once it is over, with its estimated end in its clock. */
bool work_advance(struct operation *operation);

/* The program has recorded an event that can tell the time, so launches need estimates from now on.
 */
void work_start_timing(void);
/* Starts to track what the last kernel touched, since a new stream may run beside it. */
void work_track_last_kernel(void);
/* Lets go of the last kernel if the host has waited for it. */
void work_retire(void);

#endif
