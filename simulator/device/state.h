/* The state of a device and of its running launches. The engine changes it; observers read it.
 *
 *   device ── launch ── worker   one host thread's share of the launch
 *                  └─── block ── wave ── registers, scratch
 *                           └─── shared memory
 *
 * Who may touch what
 *
 * The callers of a device take turns, so at most one launch is running at any time, though others
 * may be waiting. That launch runs its blocks on one worker, except while `schedule.parallel` is
 * set. A block and its wavefronts belong to the one worker that is running it, and need no lock.
 *
 * While workers run side by side, they share only these: global memory with its written bits and
 * shadows; decoded code, sites and superblocks, which never change once they are published; the
 * atomic fields of the launch; and what stands under the device's lock. Nothing is allocated or
 * freed on the device then. Global atomics, coherent reads and fences take turns (turn.h). If the
 * workers are taking none, such an instruction does not run then at all, and nor does printf or
 * malloc: it stops its wavefront with STOP_NEEDS_ORDER, having changed nothing, and runs once the
 * blocks go one at a time again.
 *
 * Why the findings do not depend on the number of cores
 *
 * One worker runs the blocks in order, and gives their wavefronts turns of a fixed amount of
 * `work`, so such a run repeats exactly. Blocks that run side by side cannot affect each other
 * unless they race. An incident that could have come out otherwise in another order sets
 * `order_shows`. If the launch is still `undoable`, its stores are then undone and it starts again,
 * in order, under a new generation. `undoable` never returns to true within one generation, and
 * while it is true, every granule that the launch has stored to has its old contents kept (undo.h).
 *
 * A worker that stores to global memory while others run holds the locks of those granules until
 * the observers have heard of the store. So they hear the stores to any one byte in the order in
 * which those were made. A buffer that the launch speculates on needs no locks, since two workers
 * that store different values to one byte of it end the attempt (speculation.h).
 *
 * Generations
 *
 * Tables that describe memory are never cleared between launches. Each entry holds the generation
 * that wrote it, and counts as empty in any other. A launch gets a new generation whenever it
 * starts, and none is 0.
 *
 * The quick way and the full way
 *
 * shortcut_run() takes an instruction only if nothing unusual can come of it. Otherwise it leaves
 * the wavefront as it found it, and the full way takes the same instruction. Both ways end in the
 * same tail for each memory, which gives the observers their event. If `history.tainted` is false,
 * every entry of the wavefront's `taints` and `scalar_undefined` is zero. If it is true, the quick
 * way takes only instructions whose own entries are, though a superblock may overwrite others.
 *
 * What the program cannot break
 *
 * The code object and all values come from the learner. Whatever they do wrong becomes an incident.
 * An assert here is only ever about the simulator's own logic. */
#ifndef SIMULATOR_DEVICE_STATE_H
#define SIMULATOR_DEVICE_STATE_H

#include "simulator/device/observer.h"
#include "simulator/device/schedule.h"
#include "simulator/device/stray.h"
#include "simulator/support/arena.h"
#include "simulator/support/heap.h"

#include <assert.h>
#include <pthread.h>

/* Every allocation that a device has made. */
struct address_space {
    /* Those at addresses of the device's choosing, in order of address. The table never moves,
     * since a signal handler may be reading it. */
    struct allocation **table;
    _Atomic size_t count;
    ARRAY(struct allocation *) registered, unregistered;
    uint32_t last_number;
    /* The pages of the last freed buffer, if the next of its size will be filled with poison
     * anyway. */
    uint8_t *spare_backing;
    size_t spare_size;
    size_t prefaulted; /* how many of the table have been made ready for their first launch */
};

/* The CPU time spent on running kernels, and when the grader was last told of it. */
struct progress {
    double resumed_at, device_seconds, told_seconds;
    double running_since, told_at;
};

struct observers {
    struct observer items[MOST_OBSERVERS];
    unsigned count;
    struct state_sizes sizes; /* of all their states together */
    bool hear_instructions;   /* one has, in some launch, so decoded code keeps its waits */
};

struct device {
    struct gpu gpu;
    struct options options;
    struct device_sink *sink;

    struct observers observers;
    struct address_space memory;
    ARRAY(struct module *) modules;
    struct hostcalls *hostcalls; /* NULL until a kernel may print */
    ARRAY(const struct allocation *) spare_dispatch_slots;
    uint64_t launches;
    uint32_t last_generation;
    struct progress progress;
    _Atomic unsigned
        unused_agprs; /* so many of the first have no decoded instruction to write them */
    bool has_swapped; /* a launch that speculated has met a compare-and-swap */

    /* Workers share what follows, under this lock. */
    pthread_mutex_t lock;
    pthread_cond_t turn_changed; /* see turn.h */
    ARRAY(struct site *) sites;
    struct block *spare_blocks;
    struct superblock *superblocks;
    struct owner_table **owner_tables; /* by worker: see touch_owners.h */
    size_t undo_bytes;                 /* reserved for copies of what launches overwrite */
};

static inline struct place device_place_of(const struct device *device, host_call call) {
    return call == NO_HOST_CALL ? (struct place){0} : device->sink->place_of(device->sink, call);
}

static inline void device_send(const struct device *device, json_t *record) {
    device->sink->record(device->sink, record);
}

/* Per-thread memory, laid out as on the hardware: a row of all lanes for each dword. */
struct scratch {
    uint32_t (*rows)[LANES];
    struct taint *taints;
    uint32_t used, capacity; /* in rows; those from `used` on are fresh */
};

enum wave_state { WAVE_READY, WAVE_AT_BARRIER, WAVE_AT_GRID_BARRIER, WAVE_ENDED };

enum hostcall_stage { HOSTCALL_NONE, HOSTCALL_SEEKS_PACKET, HOSTCALL_HAS_PACKET };

enum { REMEMBERED_POLLS = 4, REMEMBERED_PATTERNS = 8, RECENT_AREAS = 2 };

/* What an atomic or a coherent read last saw. */
struct poll {
    const struct decoded_op *op;
    uint64_t address, value, effects;
};

/* The part of a wavefront that is zero when it starts. */
struct wave_history {
    enum wave_state state;
    bool tainted; /* it holds, or has held, an undefined value */
    bool halted;  /* an access has found that it cannot go on */
    bool next_store_is_atomic;
    bool has_clean_rows; /* it ran in one superblock, and so wrote no vector register */
    bool polled;         /* it has just looked at memory again and found no change */
    /* The busy counters lie apart, or the compiler would load two at once, which stalls after a
     * store to one. */
    uint64_t instructions, grid_round;
    uint64_t work; /* instructions, with a surcharge for costly ones */
    uint64_t clock_reads;
    uint64_t effects;     /* rises with every access that shows that it is not merely waiting */
    struct site *barrier; /* the last that it reached */
    bool has_addends;     /* `float_addends` are for its next compare-and-swap */
    bool has_stale_guess; /* it has read that swap's cell out of turn */
    bool retries_swap;    /* lanes of its atomicAdd() have to try again */
    enum hostcall_stage hostcall;
    struct undefined_choice choice;
    struct poll polls[REMEMBERED_POLLS];
    struct area recent_areas[RECENT_AREAS]; /* that its pointers were in, outside the stack */
};

/* The lower halves that a 64-bit addition began with. bounds.c owns it. */
struct addition {
    alignas(64) uint32_t addends[2][LANES];
    const struct instruction *lower; /* which added them; NULL before the first */
    /* The last OR, if its source `side` was the shared aperture; else NULL. */
    const struct decoded_op *join;
    unsigned side;
};

struct wave {
    struct launch *launch;
    struct block *block;
    struct worker *worker;
    const struct listeners *listeners;
    uint8_t *observer_states;
    struct decoded_op *op; /* the next to run. The quick way does not keep it up to date. */
    unsigned first_thread;
    unsigned cleared_vgprs, cleared_agprs; /* when it last started */
    uint32_t messages_end;                 /* hostcall.c owns it */
    lane_mask present;                     /* the lanes that have a thread */
    struct wave_history history;
    ARRAY(struct decoded_op *) calls; /* those that it is in, outermost first */
    ARRAY(uint32_t) caller_frames;    /* wave_frame() at each of them */
    struct scratch scratch;
    bool scalar_undefined[SCALAR_REGISTERS];
    struct taint scalar_taint; /* where those came from */
    struct pattern patterns[REMEMBERED_PATTERNS];
    struct strays strays;
    struct trail *trail; /* NULL unless novelty.c is watching */
    struct addition addition;
    alignas(64) uint32_t float_addends[2][2][LANES]; /* by side and dword: see swap_loop.h */
    struct registers registers;
    struct taint taints[VECTOR_REGISTERS];
};

struct shared_memory {
    uint8_t *bytes;
    struct written_map *written;
    bool was_stored_to; /* since the last barrier */
    /* A pattern whose `kept_in` equals this must not change, so new ones come from the arena. */
    uint64_t keeping;
    struct arena spare_patterns;
};

/* Between which addresses the instruction at this offset has accessed global memory. */
struct reach {
    uint64_t offset, low, end;
};

enum { WATCHED_INSTRUCTIONS = 127 };

/* See headway.h. */
struct headway {
    bool is_watched, is_new;
    uint64_t last_work; /* the block's, when it last made any */
    struct reach reaches[WATCHED_INSTRUCTIONS];
};

/* A block's part in a stall: see livelock.h. */
struct block_stall {
    uint64_t number, work, news_at;
    bool is_searching, was_busy;
    /* Since the last watch began: it has brought news while it only polled, and it has slept. */
    bool had_idle_news, has_slept;
};

enum { OPENING_SGPRS = 16 };

/* The scalar state after the kernel's opening: see shortcut.h. */
struct opening {
    struct decoded_op *end; /* NULL until a wavefront has run it */
    uint32_t instructions;
    bool scc;
    uint32_t sgpr[OPENING_SGPRS];
};

struct block {
    struct launch *launch;
    uint64_t number;
    uint32_t index[3];
    struct wave *waves[MOST_WAVES];
    uint64_t work, barriers;
    bool communicates;   /* it has used a fence, a coherent read or the result of a global atomic */
    bool may_be_waiting; /* in this turn it has used a fence, or looked at memory and not changed it
                          */
    bool needs_turn;
    uint64_t work_before_turn; /* of its wavefronts, when it first did */
    bool takes_shortcuts;
    struct block *next; /* among the device's spare ones */
    struct opening opening;
    struct shared_memory shared;
    struct superblock_registers *superblock_registers; /* NULL until it runs one */
    const struct listeners *listeners;
    struct listeners own_listeners; /* in use if they differ from block to block */
    bool has_listeners_on_request;  /* the next two are filled in: see wave_hear_instructions() */
    struct listeners listeners_on_request;
    struct observer observer_on_request;
    struct headway headway;
    struct block_stall stall;
    uint8_t *observer_states; /* the block's, and then those of each wavefront */
    alignas(64) uint8_t observer_tables[];
};

/* How one worker, or a whole launch, has used an allocation. `low` and `high` are offsets. */
struct buffer_use {
    struct allocation *allocation;
    uint64_t low, high, load_bytes, store_bytes;
    unsigned element_size;
    struct touch_map *touches; /* the worker's; NULL unless the launch speculates on it */
};

/* An incident with its repeats. `seen` has the threads of `last_block` that were counted. */
struct noted_incident {
    struct incident incident;
    uint64_t last_block;
    lane_mask seen[MOST_WAVES];
};

/* An instruction whose atomics wait for their worker's turn. */
struct logged_atomic {
    enum atomic_operation operation;
    uint8_t size;
    uint8_t *bytes;
    lane_mask lanes;
    alignas(64) uint32_t offsets[LANES];
    uint32_t operands[2][LANES];
};

enum { GUESSED_BUFFERS = 64 };

/* What one host thread gathers. */
struct worker {
    alignas(64) struct launch *launch;
    uint8_t *observer_states;
    ARRAY(struct noted_incident) incidents;
    ARRAY(struct buffer_use) buffers;          /* an allocation may stand here more than once */
    uint32_t guessed_buffers[GUESSED_BUFFERS]; /* by instruction */
    uint64_t work, work_at_last_look;
    uint64_t instructions, atomics; /* the second counts those that are atomics in global memory */
    /* turn.c owns these. `share` is the first of the blocks that it is running. */
    uint64_t share;
    bool holds_turn;
    struct {
        struct logged_atomic *items;
        size_t count;
    } log;
};

enum { MOST_USER_SGPRS = 32 };

/* What the driver gives a kernel to start with. dispatch.c owns it. */
struct dispatch {
    const struct allocation *slot; /* holds the packet and the arguments */
    uint64_t address;
    uint8_t *bytes;
    uint32_t size;
    uint64_t largest_buffer; /* the size of that among its arguments */
    uint32_t user_sgprs[MOST_USER_SGPRS];
    uint32_t thread_ids[MOST_WAVES][LANES]; /* v0, for each wavefront of a block */
};

struct launch {
    /* launch_begin() sets these, and they never change. */
    struct device *device;
    struct launch_request request;
    uint64_t number; /* counts from 0 */
    uint64_t blocks;
    unsigned block_size, waves_per_block, shared_bytes, scratch_rows, vgprs, agprs;
    bool checks, shortcuts, strict;
    uint64_t budget; /* the work that one block may do */
    struct decoded_op *entry;
    const struct allocation *image; /* of the kernel's module */
    struct worker *workers;
    unsigned worker_count;

    struct block_schedule schedule;
    /* What its earlier attempts have shown. */
    bool needs_one_worker;
    unsigned failures, late_failures;
    uint64_t messages_printed;

    /* observer.c owns these. */
    struct listeners listeners;
    uint8_t *observer_states; /* the launch's, and then those of each worker */

    /* How it ended. */
    bool finished;
    char *assert_message;          /* the first thing that the kernel printed to stderr */
    _Atomic uint64_t faulted_page; /* with `checks` off, its last byte; or 0 */

    struct dispatch dispatch;
};

static inline bool launch_reaches(const struct launch *launch,
                                  const struct allocation *allocation) {
    return allocation->ordinal == launch->image->ordinal || !memory_has_owner(allocation->kind) ||
           launch->request.peers >> allocation->ordinal & 1;
}

/* The instruction, together with the calls that the wavefront is in. */
static inline struct site *wave_site(const struct wave *wave, struct decoded_op *op) {
    struct site *site = atomic_load_explicit(&op->sites, memory_order_acquire);
    return site && !site->caller && !wave->calls.count
               ? site
               : site_reached(wave->calls.items, wave->calls.count, op);
}

/* The calling convention's registers. They count the bytes of all lanes together. */
enum { SGPR_STACK_POINTER = 32, SGPR_FRAME_POINTER = 33 };

/* Where in each thread's scratch the frame of the running function begins. The kernel's is at 0. It
 * is right only in unoptimised code, where every function keeps a frame pointer. */
static inline uint32_t wave_frame(const struct wave *wave) {
    return wave->calls.count ? wave->registers.sgpr[SGPR_FRAME_POINTER] / LANES : 0;
}

static inline uint64_t block_work_of_waves(const struct block *block) {
    uint64_t work = 0;
    for (unsigned i = 0; i < block->launch->waves_per_block; i++)
        work += block->waves[i]->history.work;
    return work;
}

/* On several cores, the rest of the block would have to wait for its worker's turn. */
static inline void block_note_need_of_turn(struct block *block) {
    if (!block->needs_turn)
        block->work_before_turn = block_work_of_waves(block);
    block->needs_turn = true;
}

static inline void block_note_talk(struct block *block) {
    block_note_need_of_turn(block);
    block->communicates = true;
}

/* For what can only be done while blocks run one at a time, as they will from now on. */
static inline void block_note_need_of_order(struct block *block) {
    assert(!block->launch->schedule.parallel);
    block->launch->schedule.needs_order = block->may_be_waiting = true;
    block_note_talk(block);
}

static inline void wave_charge(struct wave *wave, uint64_t instructions) {
    wave->history.instructions += instructions;
    wave->history.work += instructions;
}

/* Work that is no instruction. It counts towards the budget, so that an endless loop which is
 * costly to simulate is still stopped within seconds. */
static inline void wave_charge_runs(struct wave *wave, unsigned runs) {
    wave->history.work += runs * RUN_WORK;
}

/* An access costs the same whichever way it is carried out, so that the turns of the wavefronts do
 * not depend on that. */
static inline unsigned runs_charged_for(lane_mask lanes) {
    enum { LANES_IN_A_RUN = 8 };
    return 1 + (unsigned)__builtin_popcountll(lanes) / LANES_IN_A_RUN;
}

static inline void wave_charge_access(struct wave *wave, lane_mask lanes) {
    wave_charge_runs(wave, runs_charged_for(lanes));
}

/* The pattern of a shared access stays as it is until the block's next barrier, or until
 * block_release_patterns(). Only one observer of a device may use this pair. */
static inline void block_keep_pattern(const struct block *block, struct pattern *pattern) {
    pattern->kept_in = block->shared.keeping;
}

static inline void block_release_patterns(struct block *block) {
    block->shared.keeping++;
    arena_reset(&block->shared.spare_patterns);
}

/* An observer's own states, of the sizes that its type asks for. */

static inline void *launch_state_of(const struct observer *self, const struct launch *launch) {
    return launch->observer_states + self->offsets.launch;
}

static inline void *worker_state_of(const struct observer *self, const struct worker *worker) {
    return worker->observer_states + self->offsets.worker;
}

static inline void *block_state_of(const struct observer *self, const struct block *block) {
    return block->observer_states + self->offsets.block;
}

static inline void *block_tables_of(const struct observer *self, struct block *block) {
    return block->observer_tables + self->offsets.block_tables;
}

static inline void *wave_state_of(const struct observer *self, const struct wave *wave) {
    return wave->observer_states + self->offsets.wave;
}

/* An array with an entry for each granule; NULL once the allocation is freed. */
static inline void *shadow_of(const struct observer *self, const struct allocation *allocation) {
    return allocation->shadows[self->number];
}

/* For the engine. */
ALWAYS_INLINE void notify_sited_access(enum memory memory, const struct access_event *event) {
    for (const struct observer *const *each = event->wave->listeners->access[memory]; *each; each++)
        (*each)->on.access[memory](*each, event);
}

/* Likewise, but it fills in the event's site, if anyone listens. */
ALWAYS_INLINE void notify_access(enum memory memory, struct decoded_op *op,
                                 struct access_event *event) {
    if (!event->wave->listeners->access[memory][0])
        return;
    event->site = wave_site(event->wave, op);
    notify_sited_access(memory, event);
}

#endif
