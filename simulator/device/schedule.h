/* How far an attempt at a launch has come. state.h has the rules for sharing it. */
#ifndef SIMULATOR_DEVICE_SCHEDULE_H
#define SIMULATOR_DEVICE_SCHEDULE_H

#include "simulator/support/heap.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct block_range {
    uint64_t first, end;
    struct block *begun; /* the first of them, if a worker had to put it aside */
};

enum halt { HALT_NONE, HALT_LAUNCH, HALT_PROGRAM };

/* Why a speculation has failed. */
enum lesson {
    LESSON_SAME_STORES, /* the buffer needs SHARING_SAME_STORES at least */
    LESSON_OWNERS,      /* it needs SHARING_OWNERS */
    LESSON_SHARED,      /* it needs SHARING_ANY */
    LESSON_NARROW,      /* it has elements of less than a dword */
    LESSON_SWAPS,       /* the program has compare-and-swap loops */
    LESSON_SIGNALS,     /* the kernel polls, or hears of fences */
    LESSON_FORGOTTEN,   /* an observer needs something that it did not keep */
    LESSON_ORDER,       /* the launch prints in blocks that ran side by side */
    LESSON_NEVER,       /* the kernel does what cannot be undone */
};

struct failure {
    struct allocation *allocation; /* NULL if the lesson is about none */
    enum lesson lesson;
};

/* See priority.h. */
struct priority {
    struct block *block; /* NULL if none has it */
    uint64_t turn;       /* that block's next */
    bool has_seen_wait;
};

/* livelock.c owns these two. Times are in work since the watch began. */
struct watch {
    struct novelty *novelty; /* NULL between watches */
    uint64_t work, news_at;
    uint64_t waits; /* turns in which a block polled */
    unsigned rounds, news_round;
};

struct stall {
    uint64_t number; /* counts a launch's stalls */
    uint64_t work, next_watch;
    uint64_t idle_work; /* since any block last did more than poll */
    struct watch watch;
};

/* scheduler.c owns it, and clears it to start again. */
struct block_schedule {
    uint32_t generation;
    bool parallel;  /* several workers are running now */
    bool ran_ahead; /* they have, so blocks did not run in order */
    atomic_bool needs_order;
    atomic_bool order_shows; /* an incident may depend on the order in which blocks ran */
    atomic_bool undoable;    /* it has changed nothing but memory, and that has been kept */
    _Atomic enum halt halt;
    /* speculation.c owns these. */
    bool speculates, expects_swaps;
    atomic_bool has_failed;
    ARRAY(struct failure) failures;
    uint64_t work_in_turn;               /* of the blocks that have run in order */
    ARRAY(struct block_range) unstarted; /* the next is last */
    ARRAY(struct block *) resident;      /* started, and waiting for their next turn */
    bool has_had_residents;
    _Atomic uint64_t blocks_done;
    struct priority priority;
    struct stall stall;
    uint64_t waited; /* since the last pause, or since any block did more than wait */
    uint64_t grid_round, grid_arrivals;
    bool has_fences, released_to_host;
    bool may_await_host;     /* it has polled memory that the host can write */
    bool communicates;       /* as one of its blocks does */
    atomic_bool clears_bits; /* it has run an atomicAnd */
    /* hostcall.c owns these. */
    bool owns_hostcalls; /* all that are unfinished are this attempt's */
    uint64_t messages;
    /* turn.c owns these. `turn` is the first block that has not finished. */
    bool takes_turns;
    bool needs_guesses; /* it has run a loop of swaps that was not one addition: see swap_loop.h */
    char apart[64];     /* from the fields above, which all workers keep reading */
    _Atomic uint64_t turn;
    _Atomic unsigned sleepers, sleeps;
};

/* Whether its blocks should run no further. */
static inline bool schedule_is_stopped(const struct block_schedule *schedule) {
    return atomic_load_explicit(&schedule->halt, memory_order_relaxed) ||
           atomic_load_explicit(&schedule->has_failed, memory_order_relaxed);
}

#endif
