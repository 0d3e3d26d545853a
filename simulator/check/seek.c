/* Finds the nearest block, after or before a given one, in which a debugger's goal is met. It sends
 * a `trace` record with that block's index and no steps, or none if there is no such block. */
#include "simulator/check/frames.h"
#include "simulator/check/launch_record.h"
#include "simulator/check/observers.h"

struct seek {
    struct goal goal;
    uint64_t from;
    bool backwards, is_found;
    uint64_t found;
    triple index;
    struct frames frames;
};

static enum interest on_launch_starts(const struct observer *self, struct launch *launch) {
    const struct trace_options *wanted = &launch->device->options.trace.value;
    const uint32_t *grid = launch->request.grid;
    if (wanted->launch != launch->number)
        return INTEREST_NONE;
    struct seek *seek = launch_state_of(self, launch);
    seek->goal = goal_parse(wanted->goal);
    seek->backwards = wanted->backwards;
    seek->from =
        ((uint64_t)wanted->block[2] * grid[1] + wanted->block[1]) * grid[0] + wanted->block[0];
    return INTEREST_IN_ORDER;
}

static bool watches_block(const struct observer *self, const struct block *block) {
    const struct seek *seek = launch_state_of(self, block->launch);
    return seek->backwards
               ? block->number < seek->from && (!seek->is_found || block->number > seek->found)
               : block->number > seek->from && (!seek->is_found || block->number < seek->found);
}

static void note_hit(const struct observer *self, const struct block *block) {
    struct seek *seek = launch_state_of(self, block->launch);
    if (!watches_block(self, block))
        return;
    seek->is_found = true;
    seek->found = block->number;
    memcpy(seek->index, block->index, sizeof seek->index);
}

/* Only a store can change a variable. */
static void on_instruction(const struct observer *self, struct wave *wave, struct decoded_op *op,
                           lane_mask exec) {
    struct seek *seek = launch_state_of(self, wave->launch);
    if (seek->goal.kind == GOAL_WRITE || !exec || !frames_can_change(wave, op))
        return;
    struct site *site = wave_site(wave, op);
    if (seek->goal.kind == GOAL_LINE) {
        if (site_place(site).line == seek->goal.number)
            note_hit(self, wave->block);
        return;
    }
    unsigned frame = frames_at(&seek->frames, wave, site);
    frames_catch_up(&seek->frames, wave, frame, NULL);
    struct wave_view view = frames_view(&seek->frames, wave, frame);
    if (seek->goal.kind == GOAL_CONDITION && goal_lanes(&seek->goal, &view, exec & wave->present))
        note_hit(self, wave->block);
}

static void on_global_access(const struct observer *self, const struct access_event *event) {
    const struct seek *seek = launch_state_of(self, event->wave->launch);
    if (seek->goal.kind != GOAL_WRITE || recorded_touch(event->touch) == MAP_READ)
        return;
    EACH_RUN(part, event) {
        int64_t first = part->offset / event->bytes;
        if (part->allocation->name && strcmp(part->allocation->name, seek->goal.name) == 0 &&
            seek->goal.number >= first &&
            seek->goal.number < first + (part->run.uniform ? 1 : part->run.count))
            note_hit(self, event->wave->block);
    }
}

static void on_launch_finishes(const struct observer *self, struct launch *launch) {
    const struct seek *seek = launch_state_of(self, launch);
    struct trace_record record = {.heading = launch_heading(launch)};
    memcpy(record.index, seek->index, sizeof record.index);
    if (seek->is_found)
        device_send(launch->device, trace_record_json(&record));
}

static void on_launch_ends(const struct observer *self, struct launch *launch) {
    struct seek *seek = launch_state_of(self, launch);
    frames_free(&seek->frames);
}

const struct observer_type seek_observer = {
    .state = {.launch = sizeof(struct seek)},
    .launch_starts = on_launch_starts,
    .launch_finishes = on_launch_finishes,
    .launch_ends = on_launch_ends,
    .watches_block = watches_block,
    .instruction = on_instruction,
    .access = {[GLOBAL_MEMORY] = on_global_access},
};
