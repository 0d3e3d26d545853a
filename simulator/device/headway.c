/* How far each instruction of a watched block has reached. */
#include "simulator/device/headway.h"

void headway_note(const struct access_event *event) {
    if (!event->lanes)
        return;
    struct headway *headway = &event->wave->block->headway;
    const struct global_plan *plan = event->global;
    uint64_t offset = event->site->op->offset;
    struct reach *reach = &headway->reaches[offset / DWORD_BYTES % WATCHED_INSTRUCTIONS];
    if (!reach->end)
        *reach = (struct reach){offset, plan->low, plan->end};
    if (reach->offset != offset || (reach->low <= plan->low && plan->end <= reach->end))
        return;
    *reach = (struct reach){offset, LESSER(reach->low, plan->low), GREATER(reach->end, plan->end)};
    headway->is_new = true;
}

bool headway_review(struct block *block) {
    enum { UNWATCHED_PARTS = 64 };
    struct headway *headway = &block->headway;
    uint64_t budget = block->launch->budget;
    if (block->work > budget / UNWATCHED_PARTS && !headway->is_watched) {
        memset(headway->reaches, 0, sizeof headway->reaches);
        headway->is_watched = true;
    }
    if (headway->is_new)
        headway->last_work = block->work;
    headway->is_new = false;
    return block->work - headway->last_work <= budget;
}
