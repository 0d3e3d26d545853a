/* The race checker's state. Two accesses race if they touch one byte, at least one changes it, and
 * nothing puts them in order. That is found whichever of them happened to run first.
 *
 *   race.c           the observer: turns the engine's events into calls of the four below
 *   race_shadow.c    remembers who last touched each byte, and finds the conflicts
 *   race_log.c       spares the shadow most accesses to shared memory
 *   race_owners.c    spares it the rest of them, while the launch speculates
 *   race_order.c     the block's clock, and the order that fences and atomics give
 *   race_verdict.c   tells the races that matter from those that are written on purpose
 *   race_footprint.c reads back from the shadow which bytes a launch touched */
#ifndef SIMULATOR_CHECK_RACE_H
#define SIMULATOR_CHECK_RACE_H

#include "simulator/check/result_fate.h"
#include "simulator/device/state.h"
#include "simulator/support/vector_clock.h"

/* Who made an access, and when. It is never zero.
 *
 *    63   block_shift         28     27     26      12 11   10 9      0
 *   ┌─────────┬─────────────────┬─────────┬───────────┬───────┬────────┐
 *   │  block  │  block's clock  │ rewrite │   site    │ touch │ thread │
 *   └─────────┴─────────────────┴─────────┴───────────┴───────┴────────┘
 *
 * The block's number takes as many bits as the launch needs. Within a block, a stamp with an
 * earlier time is the smaller number. `rewrite` marks a write that changed what an earlier one had
 * left. */
typedef uint64_t stamp;
enum {
    STAMP_THREAD_BITS = 10,
    STAMP_TOUCH_BITS = 2,
    STAMP_SITE_BITS = 15,
    STAMP_SITE_SHIFT = STAMP_THREAD_BITS + STAMP_TOUCH_BITS,
    STAMP_REWRITE_SHIFT = STAMP_SITE_SHIFT + STAMP_SITE_BITS,
    STAMP_CLOCK_SHIFT
};
#define STAMP_TICK ((stamp)1 << STAMP_CLOCK_SHIFT)
static_assert(1 << STAMP_THREAD_BITS >= GPU_LARGEST_BLOCK, "a stamp holds any thread of a block");

static inline unsigned stamp_thread(stamp one) {
    return one & ((1u << STAMP_THREAD_BITS) - 1);
}
static inline enum touch stamp_touch(stamp one) {
    return (enum touch)(one >> STAMP_THREAD_BITS & ((1u << STAMP_TOUCH_BITS) - 1));
}
/* 0 if the site's number was too large to fit. */
static inline uint32_t stamp_site(stamp one) {
    return one >> STAMP_SITE_SHIFT & ((1u << STAMP_SITE_BITS) - 1);
}

/* Each byte remembers its last write, and two reads or atomics by threads that are as far apart as
 * any. Whoever writes next then differs from at least one of the two readers. */
enum slot { SLOT_WRITE, SLOT_READ, SLOT_OTHER_READ, SLOTS };

/* The shadow of 256 bytes. While neighbouring threads touch neighbouring elements, each slot is one
 * span: bytes `first` to `last`, with the thread rising by one every 1 << shift bytes. Any other
 * pattern expands the granule into a table for each slot, with a stamp for each cell of
 * 1 << cell_shift bytes. */
struct granule {
    union {
        stamp spans[SLOTS];
        stamp *tables[SLOTS];
    };
    _Atomic uint64_t settled;    /* dwords that only reads have touched, from two blocks or more */
    _Atomic uint32_t generation; /* any but the current one means untouched */
    uint8_t first[SLOTS], last[SLOTS], shift[SLOTS];
    uint8_t cell_shift;
    bool expanded;
    atomic_bool locked;
};

struct last_join {
    struct vector_clock *before, *other, *result;
};
enum { JOIN_STORED, JOIN_HEARD, JOIN_PASSED_ON, JOIN_RELEASED, JOINS };

/* Only the worker that holds the turn (device/turn.h) changes it, or looks at its clocks. */
struct race_launch {
    unsigned block_shift, waves_per_block;
    uint64_t blocks;
    bool has_fences;
    /* race_order.c owns the rest. */
    struct vector_clock *fenced;                     /* all that any fence has released */
    void *signals;                                   /* a tree, by cell */
    struct release_history **histories;              /* by wavefront; NULL until there is one */
    struct release_history *last_history;            /* they also form a list */
    struct vector_clock *grid_arrived, *grid_passed; /* at this grid barrier, and at the last */
    uint64_t grid_arrivals;
    struct last_join last_joins[JOINS];
};

/* What a site has done in this launch. */
struct site_notes {
    /* Of a plain read: an atomic with which its wavefront went on to change the same memory. Of a
     * store or an atomic: the plain read of the same memory that came just before it. Of a coherent
     * read: another with which its wavefront had just looked at the same cell. */
    struct site *partner;
    uint64_t value; /* what it has written after such a read, unless that `varies` */
    bool varies;
    bool reads_a_row; /* its lanes have read several cells of volatile shared memory */
    /* Of a global atomic with a result: its cells lie between these addresses, or `end` is 0. */
    uint64_t low, end;
    bool has_updated; /* it is not a compare-and-swap that has always failed */
};

/* The outcome does not depend on the order of the calls. */
static inline void site_notes_add(struct site_notes *notes, struct site *partner, uint64_t value,
                                  bool varies) {
    notes->varies |= varies || (notes->partner && notes->value != value);
    notes->value = value;
    if (notes->partner != partner &&
        (!notes->partner || notes->partner->op->offset < partner->op->offset))
        notes->partner = partner;
}

struct race_worker {
    struct arena tables;            /* of the granules of global memory that it expanded */
    ARRAY(struct site_notes) notes; /* by the site's number */
};

/* An access to shared memory, or a pair of reads that differ only in their bias. */
struct logged_access {
    struct race_wave *wave;
    struct site *site;
    struct pattern *pattern;
    lane_mask lanes;
    uint32_t biases[2];
    uint8_t bytes;
    enum touch touch;
};

/* Every entry is compared with each write, so writes are logged only while there are few entries.
 */
enum { LOG_ENTRIES = 2048, LOG_ENTRIES_WITH_WRITES = 96 };

/* Between two barriers, most accesses to shared memory plainly cannot race: they only read, or lie
 * apart, or each thread keeps to its own cells. Such accesses are only logged. At the first of any
 * other kind, the log is flushed into the shadow, which then takes the rest as they come. */
struct access_log {
    unsigned count, room; /* there is no room after a flush */
    bool has_writes;
    /* While the launch speculates, atomics are left out, and only their extent is kept. Any other
     * access to it fails the speculation. */
    struct extent forgotten;
    unsigned measured; /* the entries whose extents are known */
    struct extent extents[LOG_ENTRIES_WITH_WRITES][2];
    struct logged_access entries[LOG_ENTRIES + 1]; /* there is always a free one */
};

struct race_block {
    struct race_launch *launch;
    unsigned block_shift; /* the launch's */
    /* The block's number and its clock, as in a stamp: at its start, at its last barrier, and now.
     * The clock ticks at barriers and fences. */
    stamp first_time, barrier_time, time;
    /* A barrier orders all earlier accesses to shared memory, so it begins a new generation. */
    uint32_t generation;
    bool has_listened; /* one of its wavefronts has */
    unsigned waves_left;
    struct race_wave *waves[MOST_WAVES];
    struct arena tables; /* of the expanded granules */
    struct access_log log;
    uint32_t owners[GPU_LARGEST_SHARED / DWORD_BYTES];
    struct granule shadow[GPU_LARGEST_SHARED / GRANULE_BYTES];
};

enum { REMEMBERED_READS = 4 };

/* A plain read of the flat addresses from `low` up to `end`. Side by side, those two would be
 * copied by one load, which stalls after a store to each. */
struct recent_read {
    uint64_t low;
    struct site *site;
    uint64_t end;
};

struct race_wave {
    struct wave *wave;
    struct race_block *block;
    /* Its last coherent read or atomic with a result, or its block's before a barrier; or NULL. */
    struct site *listened;
    uint64_t listened_at; /* the lowest flat address of its own last one */
    bool listened_since_barrier;
    lane_mask last_writers; /* the active lanes of the store before this one */
    /* race_order.c explains these. */
    struct vector_clock *released, *heard, *acquired;
    stamp fence_time;
    bool release_is_new; /* no store has carried `released` yet */
    unsigned next_read;
    struct recent_read reads[REMEMBERED_READS];
};

/* race_shadow.c */

/* What stays the same through one instruction's accesses to one memory. */
struct race_access {
    struct race_wave *by;
    struct site *site;
    const struct allocation *allocation; /* NULL for shared memory */
    struct granule *shadow;
    struct arena *tables; /* it lasts as long as the generation */
    /* Of a write: the lanes that may have changed an earlier write's value, and lane i's bytes
     * before and after it, at i * bytes. */
    lane_mask overwrote;
    const uint8_t *before, *after;
    uint32_t generation;
    unsigned bytes;
    enum touch touch;
    bool doubtful; /* a read that the optimiser may have invented */
    bool locking;  /* other workers are using this shadow */
};

/* Notes `count` lanes from `lane` on, which touch neighbouring elements from `offset` on, and any
 * race that they complete. If there are several, they are aligned and a power of two in size. */
void race_shadow_note(const struct race_access *access, unsigned lane, unsigned count,
                      uint64_t offset);

/* Likewise, for a run of a load or a store. */
ALWAYS_INLINE void race_shadow_note_run(const struct race_access *access, struct run run,
                                        uint64_t offset) {
    race_shadow_note(access, run.lane, run.uniform ? 1 : run.count, offset);
    /* Of lanes that all read one element, two are enough: any writer differs from one of them. */
    if (run.uniform)
        race_shadow_note(access, run.lane + run.count - 1, 1, offset);
}

/* race_log.c */

static inline void race_log_clear(struct access_log *log, bool goes_on) {
    log->count = log->measured = 0;
    log->has_writes = false;
    log->room = goes_on ? LOG_ENTRIES : 0;
}

/* Where a read may be logged with no further test, or NULL. */
static inline struct logged_access *race_log_place_for_read(struct access_log *log) {
    return !log->has_writes && log->count < log->room ? &log->entries[log->count++] : NULL;
}

/* Logs the access that has been put in the first free entry, if it cannot race with itself or with
 * any other. If it can, flushes the log and returns false. */
bool race_log_admit(struct access_log *log);
/* Whether the atomic in the first free entry can be left out of the log and of the shadow. */
bool race_log_forget(struct access_log *log);
/* Whether the access in the first free entry touches what was left out. */
bool race_log_needs_forgotten(const struct access_log *log);
/* Notes every entry in the shadow, and logs no more until the next barrier. */
void race_log_flush(struct access_log *log);
/* Notes a read in the shadow, or a write as one that changed no value. While the launch speculates,
 * it takes any access, and notes it among the owners. */
void race_log_note_in_shadow(const struct logged_access *access);
/* What the shadow must be told of an access to shared memory. */
struct race_access race_log_access(const struct logged_access *access);

/* race_owners.c */

enum { OWNER_GENERATION_SHIFT = 12 };

/* In place of the shadow, for one part of an access. Only if speculation_may_forget(). */
void race_owners_note(const struct logged_access *access, uint32_t bias);

/* race_order.c */

/* Whether an atomic or a coherent read tells its thread anything. Without optimisation every atomic
 * returns a value. */
static inline bool race_listens(const struct launch *launch, struct site *site) {
    const struct instruction *instruction = &site->op->instruction;
    return instruction->dst.kind == OPERAND_VECTOR &&
           (instruction->action == ACTION_LOAD || !launch->strict ||
            result_fate(site) != FATE_DROPPED);
}

/* Advances the block's clock, so that later accesses can be told from earlier ones. */
void race_order_tick(struct race_block *block);
void race_order_fence(struct race_wave *wave, enum scope scope);
void race_order_barrier(struct race_block *block);
void race_order_reach_grid_barrier(struct race_wave *wave);
void race_order_leave_grid_barrier(struct race_wave *wave);
/* Needed only if the wavefront's `release_is_new`. */
void race_order_before_store(struct race_wave *wave);
/* An atomic or a coherent read of the cell at this offset, which `writer` last stored to. Needed
 * only if the launch `has_fences`. */
void race_order_meet(const struct race_access *access, uint64_t offset, stamp writer);

/* A stale read comes later, but no fence has emptied the reader's cache. */
enum ordering { UNORDERED, ORDERED_BUT_STALE, ORDERED };

/* Whether fences and atomics put the earlier access before the one that the wavefront makes now. */
enum ordering race_order_of(const struct race_wave *wave, stamp earlier, enum touch now);
/* Whether a fence came before the store, so that it can be a flag. */
bool race_order_follows_fence(const struct race_wave *wave, stamp store);
/* Whether a fence that reaches the wavefront came after the access, heard of or not. */
bool race_order_was_fenced(const struct race_wave *wave, stamp earlier);

void race_order_end_block(struct race_block *block);
void race_order_end_launch(struct race_launch *launch);

#endif
