/* Making a block's steps from the simulator's trace. */
#include "grader/insight/steps.h"

#include <inttypes.h>
#include <string.h>

enum { WIDEST_ACCESS = 16 };

/* Far enough for any buffer, and near enough that sums of them cannot overflow. */
static int64_t bounded(int64_t offset) {
    const int64_t farthest = INT64_C(1) << 62;
    return offset < -farthest ? -farthest : offset > farthest ? farthest : offset;
}

static uint64_t item_or_zero(const struct number_array *numbers, size_t index) {
    return index < numbers->count ? numbers->items[index] : 0;
}

static struct step_access read_access(const struct recorded_access *recorded) {
    bool global = recorded->space == STEP_GLOBAL;
    struct step_access access = {
        .space = recorded->space,
        .touch = recorded->touch,
        .name = recording_printable(recorded->name),
        .kind = recorded->kind,
        .size = recorded->size < 1 || recorded->size > WIDEST_ACCESS ? 1 : (int)recorded->size,
        .allocation = recorded->allocation,
        .bytes = bounded(recorded->bytes),
        .base = global ? 0 : -1,
        .lanes = recorded->lanes};
    if (!access.name && global)
        access.name = text_format("buffer%" PRId64, access.allocation);
    for (size_t lane = 0, next = 0; lane < RECORDING_LANES; lane++) {
        if (!(access.lanes >> lane & 1))
            continue;
        access.offsets[lane] = bounded((int64_t)item_or_zero(&recorded->offsets, next));
        access.values[lane] = item_or_zero(&recorded->values, next++);
    }
    return access;
}

static void add_contents(struct block_step *step, const struct recorded_step *recorded,
                         const struct string_array *code) {
    ARRAY_EACH(index, recorded->instructions)
        ARRAY_PUSH(step->instructions,
                   *index < code->count && code->items[*index] ? code->items[*index] : "");
    step->frame = recorded->frame ? recorded->frame : step->frame;
    ARRAY_EACH(row, recorded->rows)
        ARRAY_PUSH(step->rows, row);
    step->more_instructions |= recorded->instructions.count >= TRACE_MOST_INSTRUCTIONS_IN_STEP;
}

/* A loop's header comes as two steps, its increment and its test. */
static bool continues(const struct block_step *last, const struct block_step *step,
                      const struct recorded_step *recorded) {
    return last && !last->release && last->then == STEP_GOES_ON && last->wave == step->wave &&
           last->line == step->line && last->lanes == step->lanes &&
           strcmp(last->file, step->file) == 0 &&
           last->instructions.count < TRACE_MOST_INSTRUCTIONS_IN_STEP &&
           recorded->accesses.count == 0;
}

static void add_step(struct steps *steps, const struct recorded_step *recorded,
                     const struct string_array *code) {
    struct block_step *last = steps->list.count ? &steps->list.items[steps->list.count - 1] : NULL;
    struct block_step step = {.release = recorded->release,
                              .wave = (int)(recorded->wave % (unsigned)steps->waves),
                              .file = recorded->place.file ? recorded->place.file : "",
                              .line = recorded->place.line,
                              .then = recorded->then,
                              .barriers = last ? last->barriers + last->release : 0};
    step.lanes = recorded->lanes & steps_present(steps, step.wave);
    for (size_t i = steps->list.count; step.release && !step.line && i-- > 0;)
        if (steps->list.items[i].then == STEP_WAITS) {
            step.file = steps->list.items[i].file;
            step.line = steps->list.items[i].line;
        }
    /* A step that only waits or ends has no frame of its own. */
    for (size_t i = steps->list.count; !recorded->frame && !step.release && i-- > 0;)
        if (!steps->list.items[i].release && steps->list.items[i].wave == step.wave) {
            step.frame = steps->list.items[i].frame;
            break;
        }
    if (!step.release && continues(last, &step, recorded)) {
        add_contents(last, recorded, code);
        last->then = step.then;
        return;
    }
    add_contents(&step, recorded, code);
    ARRAY_EACH(access, recorded->accesses)
        ARRAY_PUSH(step.accesses, read_access(access));
    ARRAY_PUSH(steps->list, step);
}

bool steps_make(const struct recording *recording, struct steps *steps, struct error *error) {
    const json_t *record = recording_record(recording, RECORD_TRACE, 0);
    struct trace_record trace = {0};
    trace_record_read(record, &trace);
    *steps = (struct steps){
        .trace = trace, .shape = launch_shape_of(&trace.heading), .truncated = trace.truncated};
    if (!record)
        return error_refuse(error, "There are no steps to show: no such launch ran.");
    steps->block = position_number(trace.index, steps->shape.grid);
    steps->waves = (int)(steps->shape.block_size + RECORDING_LANES - 1) / RECORDING_LANES;
    ARRAY_EACH(step, trace.steps)
        add_step(steps, step, &trace.code);
    steps_guess_kinds(steps);
    steps_survey_shared(steps);
    steps_find_races(steps, recording);
    if (steps->list.count)
        return true;
    char *name = launch_shape_name(&steps->shape);
    error_refuse(
        error, steps->block < 0 ? "%s has no such block." : "%s stopped before that block.", name);
    free(name);
    steps_free(steps);
    return false;
}

void steps_free(struct steps *steps) {
    ARRAY_EACH(step, steps->list) {
        ARRAY_EACH(access, step->accesses)
            free(access->name);
        ARRAY_FREE(step->accesses);
        ARRAY_FREE(step->instructions);
        ARRAY_FREE(step->rows);
    }
    trace_record_release(&steps->trace);
    steps->trace = (struct trace_record){0};
    ARRAY_FREE(steps->list);
    ARRAY_FREE(steps->shared);
    ARRAY_FREE(steps->races);
}

uint64_t steps_present(const struct steps *steps, int wave) {
    int64_t threads = steps->shape.block_size - (int64_t)wave * RECORDING_LANES;
    return threads >= RECORDING_LANES ? UINT64_MAX : (UINT64_C(1) << threads) - 1;
}

bool step_access_element(const struct step_access *access, int lane, int64_t *element) {
    int64_t offset = access->offsets[lane] - access->base;
    *element = offset / access->size;
    return access->base >= 0 && offset % access->size == 0;
}

bool step_access_strays(const struct step_access *access, int lane) {
    return access->space == STEP_GLOBAL && access->lanes >> lane & 1 &&
           (access->offsets[lane] < 0 || access->offsets[lane] > access->bytes - access->size);
}

bool step_access_in_shared(const struct step_access *access, int lane) {
    return access->space == STEP_SHARED && access->lanes >> lane & 1 &&
           access->offsets[lane] >= 0 && access->offsets[lane] <= GPU_LARGEST_SHARED - access->size;
}

bool steps_find_line(const struct steps *steps, int64_t thread, int line, size_t *found) {
    bool any = false;
    int lane = (int)(thread % RECORDING_LANES);
    ARRAY_EACH(step, steps->list) {
        if (step->wave != thread / RECORDING_LANES || step->line != line ||
            !(step->lanes >> lane & 1))
            continue;
        bool strays = step_lanes_not_finite(step, false) >> lane & 1;
        ARRAY_EACH(access, step->accesses)
            strays |= step_access_strays(access, lane);
        *found = strays || !any ? (size_t)(step - steps->list.items) : *found;
        any = true;
        if (strays)
            break;
    }
    return any;
}

static bool find_notable(const struct steps *steps, const struct recording *recording,
                         enum severity severity, size_t *step, int *lane) {
    ARRAY_EACH(finding, recording->findings) {
        int64_t thread = position_number(finding->thread.value, steps->shape.block);
        if (finding->severity != severity || !finding->block.present ||
            finding->launch.value != steps->shape.number || thread < 0 ||
            position_number(finding->block.value, steps->shape.grid) != steps->block ||
            !steps_find_line(steps, thread, finding->place.line, step))
            continue;
        *lane = (int)(thread % RECORDING_LANES);
        /* A race borrows its message, so the pointer tells which finding it came from. */
        ARRAY_EACH(race, steps->races)
            if (race->message == finding->message && race->sides[1].recorded)
                *step = race->sides[1].step;
        return true;
    }
    return false;
}

size_t steps_notable(const struct steps *steps, const struct recording *recording, int *lane) {
    size_t step = 0;
    *lane = 0;
    if (!find_notable(steps, recording, SEVERITY_ERROR, &step, lane))
        find_notable(steps, recording, SEVERITY_WARNING, &step, lane);
    return step;
}
