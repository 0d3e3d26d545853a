/* Finding the steps at which a goal is met. */
#include "grader/insight/steps.h"

#include <math.h>
#include <string.h>

static uint64_t lanes_writing(const struct block_step *step, const struct goal *goal) {
    char *whole = text_format("%s[%lld]", goal->name, (long long)goal->number);
    uint64_t lanes = 0;
    ARRAY_EACH(access, step->accesses) {
        if (access->space == STEP_VARIABLE && strcmp(access->name, whole) == 0)
            lanes |= access->lanes;
        if (access->touch == MAP_READ || strcmp(access->name, goal->name) != 0)
            continue;
        for (int lane = 0; lane < RECORDING_LANES; lane++) {
            int64_t element;
            if (step_access_element(access, lane, &element) && element == goal->number)
                lanes |= access->lanes & UINT64_C(1) << lane;
        }
    }
    free(whole);
    return lanes;
}

uint64_t step_lanes_not_finite(const struct block_step *step, bool nan_only) {
    uint64_t lanes = 0;
    ARRAY_EACH(access, step->accesses)
        for (int lane = 0; access->kind == VALUE_REAL && lane < RECORDING_LANES; lane++) {
            double value = value_real(access->values[lane], access->size);
            if (nan_only ? isnan(value) : !isfinite(value))
                lanes |= access->lanes & UINT64_C(1) << lane;
        }
    return lanes;
}

static bool line_holds(const struct recording *recording, const struct block_step *step,
                       const char *wanted) {
    char *text = text_line(recording_source(recording, step->file), step->line);
    bool holds = text && strcasestr(text, wanted);
    free(text);
    return holds;
}

/* A condition is met where it becomes true, as a watchpoint is. */
static uint64_t lanes_turning(const struct steps *steps, const struct block_step *step,
                              const struct goal *goal, struct locals *locals, uint64_t *held) {
    step_apply_rows(step, locals);
    struct wave_view view = steps_wave_view(steps, step, locals);
    uint64_t now = goal_lanes(goal, &view, step->lanes), turning = now & ~*held;
    *held = (*held & ~step->lanes) | now;
    return turning;
}

struct step_hit steps_seek(const struct steps *steps, const struct recording *recording,
                           const char *wanted, int64_t from, int direction) {
    struct goal goal = goal_parse(wanted);
    struct locals locals[GPU_MOST_WAVES] = {0};
    uint64_t held[GPU_MOST_WAVES] = {0};
    struct step_hit hit = {0};
    for (int64_t at = 0; at < (direction > 0 ? (int64_t)steps->list.count : from) &&
                         at < (int64_t)steps->list.count;
         at++) {
        const struct block_step *step = &steps->list.items[at];
        uint64_t lanes = 0;
        switch (goal.kind) {
        case GOAL_TEXT: lanes = line_holds(recording, step, wanted) ? step->lanes : 0; break;
        case GOAL_LINE: lanes = step->line == goal.number ? step->lanes : 0; break;
        case GOAL_WRITE: lanes = lanes_writing(step, &goal); break;
        case GOAL_NAN: lanes = step_lanes_not_finite(step, true); break;
        case GOAL_CONDITION:
            lanes = lanes_turning(steps, step, &goal, &locals[step->wave], &held[step->wave]);
        }
        if (!lanes || (direction > 0 && at <= from))
            continue;
        hit = (struct step_hit){(size_t)at, lanes};
        if (direction > 0)
            break;
    }
    for (size_t wave = 0; wave < GPU_MOST_WAVES; wave++)
        ARRAY_FREE(locals[wave]);
    return hit;
}
