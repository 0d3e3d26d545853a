/* Sharing the time among resident blocks. */
#include "simulator/device/priority.h"

#include "simulator/device/livelock.h"

/* Enough to see that a wait is not over, and to see what a watched block is doing. */
enum { SHORT_TURN = 4096, WATCHED_TURN = 512 };

/* With turns of one length, a block could be stopped each time just where it holds a lock. */
static uint64_t about(uint64_t work, const struct block *block) {
    return work / 2 + bits_mix(block->work) % work;
}

struct turn_length priority_turn_of(struct block *block) {
    const struct block_schedule *schedule = &block->launch->schedule;
    const struct priority *priority = &schedule->priority;
    if (livelock_is_watching(block->launch))
        return (struct turn_length){WATCHED_TURN, about(WATCHED_TURN, block), 0};
    if (!priority->block)
        return (struct turn_length){BLOCK_TURN,
                                    priority->has_seen_wait ? about(SHORT_TURN, block) : BLOCK_TURN,
                                    livelock_polling_turn(block)};
    if (block == priority->block)
        return (struct turn_length){GREATER(priority->turn, BLOCK_TURN), SHORT_TURN, 0};
    uint64_t share = BLOCK_TURN / (schedule->resident.count + 1);
    return (struct turn_length){share, share, 0};
}

void priority_note_turn(struct block *block, struct turn_length length, bool is_at_work) {
    struct priority *priority = &block->launch->schedule.priority;
    if (priority->block && priority->block != block)
        return;
    priority->block = is_at_work ? block : NULL;
    priority->turn = LESSER(2 * length.working, block->launch->budget);
}
