/* When a stalled launch is watched, and what follows from that. */
#include "simulator/device/livelock.h"

#include "simulator/device/novelty.h"

/* A watch is this small a part of the stall before it, and the stall grows by this factor from one
 * watch to the next. So searching blocks spend little of their time on the slow way. */
enum { WATCH_PARTS = 32, STALL_GROWTH = 4 };
/* Of the patience: the shortest watch that finds a search, and the shortest that finds a hang. */
enum { SEARCH_PARTS = 6, QUIET_PARTS = 24 };
enum { SEARCH_ROUNDS = 8, QUIET_ROUNDS = 2 };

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

void livelock_note_work(struct block *block, uint64_t work) {
    struct watch *watch = &block->launch->schedule.stall.watch;
    if (!watch->novelty)
        return;
    watch->work += work;
    if (novelty_take_news(watch->novelty) || novelty_is_full(watch->novelty)) {
        stall_of(block)->news_at = watch->news_at = watch->work;
        watch->news_round = watch->rounds;
    }
}

void livelock_note_wait(struct block *block, uint64_t work, bool was_busy) {
    struct launch *launch = block->launch;
    struct block_stall *own = stall_of(block);
    livelock_note_work(block, work);
    /* A long wait for the host or for another stream is seldom a busy one. */
    launch->schedule.stall.work += was_busy && !launch->schedule.may_await_host ? 2 * work : work;
    own->work += work;
    own->was_busy = was_busy;
    if (own->is_searching && own->work > launch->budget)
        block_give_up(block, INCIDENT_ENDLESS);
}

/* A loop may repeat itself for as long as it took to show all its values, and then go on. */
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
            block_give_up(*block, INCIDENT_ENDLESS);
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

void livelock_review(struct launch *launch) {
    struct stall *stall = &launch->schedule.stall;
    struct watch *watch = &stall->watch;
    if (!watch->novelty) {
        if (stall->work > GREATER(stall->next_watch, patience(launch)))
            watch->novelty = novelty_begin(launch);
        return;
    }
    unsigned quiet_rounds = watch->rounds++ - watch->news_round;
    bool is_long =
        watch->rounds >= SEARCH_ROUNDS &&
        watch->work > GREATER(patience(launch) / SEARCH_PARTS, stall->work / WATCH_PARTS);
    if (quiet_rounds >= QUIET_ROUNDS && watch->work - watch->news_at > quiet_needed(launch)) {
        name_hang(launch);
    } else if (!quiet_rounds && (is_long || novelty_is_full(watch->novelty))) {
        mark_searchers(launch);
        stall->next_watch = STALL_GROWTH * stall->work;
        end_watch(stall);
    }
}
