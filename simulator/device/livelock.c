/* When a stalled launch is watched, and what follows from that. */
#include "simulator/device/livelock.h"

#include "simulator/device/novelty.h"

/* A watch is this small a part of the stall before it, and the stall grows by this factor from one
 * watch to the next. So searching blocks spend little of their time on the slow way. */
enum { WATCH_PARTS = 32, STALL_GROWTH = 4 };
/* Of the patience: the shortest watch that finds a search, and the shortest that finds a hang. */
enum { SEARCH_PARTS = 6, QUIET_PARTS = 24 };
enum { LONGEST_WATCH = 3 }; /* times the patience, unless the stall has been far longer */
enum { SEARCH_POLLS = 8, QUIET_ROUNDS = 2 };

/* The work that blocks may spend on waiting before they are watched. The host may have much to do
 * before it answers. */
static uint64_t patience(const struct launch *launch) {
    enum { HOSTS_FACTOR = 6 };
    uint64_t work = launch->budget / (launch->strict ? 6 : 3);
    return launch->schedule.may_await_host ? HOSTS_FACTOR * work : work;
}

static void end_watch(struct stall *stall) {
    if (stall->watch.novelty)
        novelty_end(stall->watch.novelty);
    stall->watch = (struct watch){0};
}

void livelock_note_move(struct launch *launch) {
    struct stall *stall = &launch->schedule.stall;
    end_watch(stall);
    *stall = (struct stall){.number = stall->number + 1};
}

static struct block_stall *stall_of(struct block *block) {
    uint64_t number = block->launch->schedule.stall.number;
    if (block->stall.number != number)
        block->stall = (struct block_stall){.number = number};
    return &block->stall;
}

static void begin_watch(struct launch *launch) {
    ARRAY_EACH(block, launch->schedule.resident)
        stall_of(*block)->has_slept = stall_of(*block)->had_idle_news = false;
    launch->schedule.stall.watch.novelty = novelty_begin(launch);
}

uint64_t livelock_polling_turn(struct block *block) {
    enum { WORK_OF_A_POLL = 200 };
    const struct launch *launch = block->launch;
    const struct block_stall *own = stall_of(block);
    return own->is_searching && own->had_idle_news && !own->has_slept &&
                   !livelock_is_watching(launch)
               ? launch->schedule.resident.count * launch->waves_per_block * WORK_OF_A_POLL
               : 0;
}

static void note_watched_work(struct block *block, uint64_t work, bool only_polled) {
    struct watch *watch = &block->launch->schedule.stall.watch;
    if (!watch->novelty)
        return;
    watch->work += work;
    if (novelty_take_news(watch->novelty)) {
        stall_of(block)->news_at = watch->news_at = watch->work;
        watch->news_round = watch->rounds;
        stall_of(block)->had_idle_news = only_polled;
    }
}

void livelock_note_work(struct block *block, uint64_t work) {
    note_watched_work(block, work, false);
    block->launch->schedule.stall.idle_work = 0;
}

/* Where no block does anything but poll, a count of its tries is likelier than a search. A block
 * that sleeps is surely waiting. */
static bool has_idled_too_long(const struct block *block) {
    enum { SEARCHING_BUDGETS = 3 };
    const struct launch *launch = block->launch;
    return launch->schedule.stall.idle_work >
           2 * patience(launch) + (block->stall.has_slept ? 0 : SEARCHING_BUDGETS * launch->budget);
}

void livelock_note_wait(struct block *block, uint64_t work, enum block_outcome outcome) {
    struct launch *launch = block->launch;
    struct stall *stall = &launch->schedule.stall;
    struct block_stall *own = stall_of(block);
    note_watched_work(block, work, outcome == BLOCK_STUCK);
    own->was_busy = outcome == BLOCK_BUSY;
    own->work += work;
    stall->watch.waits += livelock_is_watching(launch);
    /* A long wait for the host or for another stream is seldom a busy one. */
    stall->work += own->was_busy && !launch->schedule.may_await_host ? 2 * work : work;
    stall->idle_work = outcome == BLOCK_STUCK ? stall->idle_work + work : 0;
    if (own->is_searching && (own->work > launch->budget || has_idled_too_long(block)))
        block_give_up(block, block->stall.has_slept ? INCIDENT_DEADLOCK : INCIDENT_ENDLESS);
}

/* A loop may repeat itself for as long as it took to show all its states, and then go on. */
static uint64_t quiet_needed(const struct launch *launch) {
    return GREATER(launch->schedule.stall.watch.news_at, patience(launch) / QUIET_PARTS);
}

bool livelock_is_likely(const struct launch *launch) {
    const struct watch *watch = &launch->schedule.stall.watch;
    return watch->rounds > watch->news_round + 1 &&
           watch->work - watch->news_at > quiet_needed(launch) / 4;
}

static void name_hang(struct launch *launch) {
    ARRAY_EACH(block, launch->schedule.resident)
        if (stall_of(*block)->was_busy) {
            block_give_up(*block, INCIDENT_LIVELOCK);
            return;
        }
    block_give_up(launch->schedule.resident.items[0], INCIDENT_DEADLOCK);
}

/* At the start of a watch, everything is new. */
static void mark_searchers(struct launch *launch) {
    ARRAY_EACH(block, launch->schedule.resident) {
        struct block_stall *own = stall_of(*block);
        own->is_searching = own->news_at > launch->schedule.stall.watch.work / 2;
        own->news_at = 0;
    }
}

/* A loop has to come round to its poll a few times before it can be seen to repeat itself. */
static bool has_watched_enough(const struct launch *launch) {
    const struct stall *stall = &launch->schedule.stall;
    uint64_t least = stall->watch.waits >= SEARCH_POLLS * launch->schedule.resident.count
                         ? patience(launch) / SEARCH_PARTS
                         : patience(launch) * LONGEST_WATCH;
    return novelty_is_full(stall->watch.novelty) ||
           stall->watch.work > GREATER(least, stall->work / WATCH_PARTS);
}

void livelock_review(struct launch *launch) {
    struct stall *stall = &launch->schedule.stall;
    struct watch *watch = &stall->watch;
    if (!watch->novelty) {
        if (stall->work > GREATER(stall->next_watch, patience(launch)))
            begin_watch(launch);
        return;
    }
    unsigned quiet_rounds = watch->rounds++ - watch->news_round;
    if (quiet_rounds >= QUIET_ROUNDS && watch->work - watch->news_at > quiet_needed(launch)) {
        name_hang(launch);
    } else if (!quiet_rounds && has_watched_enough(launch)) {
        mark_searchers(launch);
        stall->next_watch = STALL_GROWTH * stall->work;
        end_watch(stall);
    }
}
