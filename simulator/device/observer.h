/* How checkers, counters and recorders follow a launch.
 *
 * The engine carries an instruction out, and then tells the observers what happened. An observer
 * changes no register and no memory. It may keep state of its own, note an incident, charge the
 * wavefront for unusually costly work, and send records when the launch has finished.
 *
 * To add one, fill in a `struct observer_type` in a new file and pass it to device_add_observer().
 * check/barrier.c is a short example. */
#ifndef SIMULATOR_DEVICE_OBSERVER_H
#define SIMULATOR_DEVICE_OBSERVER_H

#include "simulator/device/pattern.h"

struct block;
struct observer;
struct worker;

enum __attribute__((packed)) memory { GLOBAL_MEMORY, SHARED_MEMORY, SCRATCH_MEMORY, MEMORIES };

/* A run of lanes in one allocation. The offset is that of its first lane. */
struct global_run {
    struct allocation *allocation;
    int64_t offset;
    struct run run;
    uint32_t buffer; /* the allocation's index in the worker's `buffers`, if the run is inside it */
};

/* Where the lanes of an access to global memory lie. */
struct global_plan {
    uint64_t low, end; /* all of its `lanes` lie between these addresses */
    uint64_t bits;     /* its size and all their offsets, ORed together */
    /* The launch speculates on each of its buffers (speculation.h). If this access is part of a
     * race, the launch runs again without doing so. */
    bool is_apart;
    /* Read these through EACH_RUN, since the runs of a row are listed only on request. */
    unsigned count;
    struct global_run runs[LANES];
    struct {
        struct allocation *allocation;
        uint32_t buffer;
        uint64_t base;
        int64_t stride; /* from each lane's element to the next one's, if that is even; else 0 */
        alignas(64) uint32_t offsets[LANES];
    } row;
};

/* One wavefront has accessed one memory. A flat instruction whose lanes point into several memories
 * gives an event for each. Kernel arguments and the driver's other structures give none. */
struct access_event {
    struct wave *wave;
    struct site *site;
    enum touch touch;
    uint8_t bytes;     /* for each lane */
    lane_mask lanes;   /* the lanes that made the access */
    lane_mask outside; /* the lanes that missed their buffer, or the block's shared memory */
    /* A row for each dword: what was loaded or stored. For an atomic it is the old value, or the
     * operand if the instruction returns nothing. */
    uint32_t (*values)[LANES];
    uint32_t (*operands)[LANES]; /* of an atomic */
    /* Of a store: the lanes that may have overwritten an earlier store of this launch. What lane i
     * overwrote is at `previous + i * bytes`. Global memory does not tell with `checks` off, or if
     * it `is_apart`. */
    lane_mask overwrote;
    const uint8_t *previous;
    /* Of an atomic: all of `lanes` but those whose compare-and-swap failed. */
    lane_mask updated;
    union {
        struct global_plan *global;
        /* Lane i touched offsets[i] + biases[0], and with two parts also offsets[i] + biases[1]. In
         * `lanes`, the pattern has those same offsets. */
        struct {
            const uint32_t *offsets;
            struct pattern *pattern;
            uint32_t biases[2]; /* equal, if there is one part */
            unsigned parts;
        } shared;
        struct {
            const uint32_t *offsets;
        } scratch;
    };
};

/* The end of the event's runs, which it lists if need be. */
const struct global_run *observers_end_of_runs(const struct access_event *event);

/* The runs of an event's `lanes` and `outside` in global memory, in order of lane. */
#define EACH_RUN(part, event)                                                \
    for (const struct global_run *part##_end = observers_end_of_runs(event), \
                                 *part = (event)->global->runs;              \
         part < part##_end; part++)

/* A floating-point instruction of the strict build has given a NaN or an infinity. */
struct float_event {
    struct wave *wave;
    struct decoded_op *op;
    lane_mask lanes;             /* that got one */
    uint32_t (*previous)[LANES]; /* what the destination held, since it may have been a source */
};

/* Which threads a fence speaks to. */
enum scope { SCOPE_BLOCK, SCOPE_DEVICE };

enum interest {
    INTEREST_NONE,      /* hear nothing more of this launch */
    INTEREST_ANY_ORDER, /* several workers may call the observer at once, each about its own block
                         */
    INTEREST_IN_ORDER,  /* run this launch's blocks one at a time */
};

/* The engine provides this much zeroed state. state.h has the functions that find it. */
struct state_sizes {
    size_t device, launch, worker, block, wave;
    /* Tables that cost too much to clear for every block. They are zero at first, and afterwards
     * hold whatever an earlier block left in them. */
    size_t block_tables;
    /* For every GRANULE_BYTES of every allocation but the driver's own. */
    size_t granule;
};

enum { GRANULE_SHIFT = 8, GRANULE_BYTES = 1 << GRANULE_SHIFT };

typedef void access_callback(const struct observer *self, const struct access_event *event);

/* Every callback may be NULL. A NULL `launch_starts` means INTEREST_ANY_ORDER. */
struct observer_type {
    struct state_sizes state;

    /* A launch that is undone ends without finishing, and starts again with fresh state. */
    enum interest (*launch_starts)(const struct observer *self, struct launch *launch);
    /* Its blocks are done, or it has halted. This is the time to send records. */
    void (*launch_finishes)(const struct observer *self, struct launch *launch);
    /* Free what the launch's and the workers' states point to. */
    void (*launch_ends)(const struct observer *self, struct launch *launch);

    /* If this is set, the observer hears only of the blocks for which it returns true. */
    bool (*watches_block)(const struct observer *self, const struct block *block);
    void (*block_starts)(const struct observer *self, struct block *block);
    /* The device is being freed. Free what the block's tables point to. */
    void (*block_tables_end)(const struct observer *self, struct block *block);
    void (*wave_ends)(const struct observer *self, struct wave *wave);

    /* After each instruction, but before a call or a return, so that the site is the caller's or
     * the callee's own. `exec` is the mask from before it. */
    void (*instruction)(const struct observer *self, struct wave *wave, struct decoded_op *op,
                        lane_mask exec);
    /* If set, `instruction` is called only after wave_hear_instructions(), which costs far less. */
    bool instructions_on_request;
    /* If set, a strict build may leave out the instructions that have no flops, and runs faster. */
    bool wants_only_flops_if_strict;
    /* `op` is the routine's first instruction, or its return. The call is on the stack for both.
     * `rows` has its arguments or its result, as the registers from v0 up would. */
    void (*routine_starts)(const struct observer *self, struct wave *wave, struct decoded_op *op,
                           uint32_t (*rows)[LANES]);
    void (*routine_returns)(const struct observer *self, struct wave *wave, struct decoded_op *op,
                            uint32_t (*rows)[LANES]);
    void (*not_finite)(const struct observer *self, const struct float_event *event);
    /* Lane i is about to get `values[sources[i]]`, unless that source is -1. */
    void (*shuffle)(const struct observer *self, struct wave *wave, struct decoded_op *op,
                    const int8_t sources[LANES], const uint32_t values[LANES]);
    /* Listening to scratch is slow, since it makes the block take no shortcuts. */
    access_callback *access[MEMORIES];

    /* `op` is an s_barrier, or a call of __syncthreads() that the device carries out itself. */
    void (*barrier_reached)(const struct observer *self, struct wave *wave, struct decoded_op *op);
    /* Every wavefront has arrived or ended, and those that wait are about to go on. */
    void (*barrier_opens)(const struct observer *self, struct block *block);
    /* Blocks are running one at a time at each of these three. One wavefront of each block reaches
     * a grid barrier, and it may be said to leave it more than once, also before it has opened. */
    void (*fence)(const struct observer *self, struct wave *wave, enum scope scope);
    void (*grid_barrier_reached)(const struct observer *self, struct wave *wave);
    void (*grid_barrier_left)(const struct observer *self, struct wave *wave);

    /* The host's call copies these bytes to the host. It comes between launches, or while one
     * waits. */
    void (*copied_to_host)(const struct observer *self, const struct allocation *from,
                           uint64_t offset, uint64_t size, host_call call);
};

/* An observer of one device. */
struct observer {
    struct observer_type on; /* a copy of *type, which saves a load on every event */
    const struct observer_type *type;
    unsigned number;
    struct state_sizes offsets; /* of its states among those of all observers */
    void *device_state;
};

/* Call it before anything is allocated on the device. Observers hear each event in the order in
 * which they were added. `type` must outlast the device. */
const struct observer *device_add_observer(struct device *device, const struct observer_type *type);
/* NULL if the device has none of this type. */
const struct observer *device_find_observer(const struct device *device,
                                            const struct observer_type *type);

/* Turns an observer's `instruction` callback on or off for one wavefront. Only one observer of a
 * device may have `instructions_on_request`. */
void wave_hear_instructions(const struct observer *self, struct wave *wave, bool hear);

/* The rest is for the engine. */

/* clang-format off */
#define OBSERVER_EVENTS(X) \
    X(launch_finishes) X(launch_ends) X(block_starts) X(wave_ends) X(instruction) \
    X(routine_starts) X(routine_returns) X(not_finite) X(shuffle) \
    X(barrier_reached) X(barrier_opens) X(fence) X(grid_barrier_reached) X(grid_barrier_left)
/* clang-format on */

/* For each event, the observers that have a callback for it. Each list ends with NULL. */
struct listeners {
#define X(event) const struct observer *event[MOST_OBSERVERS + 1];
    OBSERVER_EVENTS(X)
#undef X
    const struct observer *access[MEMORIES][MOST_OBSERVERS + 1];
    const struct observer *all[MOST_OBSERVERS + 1];
    bool choose_blocks; /* one of them has a `watches_block` */
};

#define NOTIFY(listeners, event, ...)                                            \
    for (const struct observer *const *each = (listeners)->event; *each; each++) \
    (*each)->on.event(*each, __VA_ARGS__)

/* Gives the launch its listeners and their states. Returns whether one needs the blocks in order.
 */
bool observers_start_launch(struct launch *launch);
void observers_end_launch(struct launch *launch);
/* Where the state of the launch's worker of this number lies. */
uint8_t *observers_worker_states(const struct launch *launch, unsigned worker);
/* The launch's listeners that watch this block. */
const struct listeners *observers_of_block(struct block *block);
void observers_see_copy_to_host(const struct allocation *from, uint64_t offset, uint64_t size,
                                host_call call);
void observers_free(struct device *device);

#endif
