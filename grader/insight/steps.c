/* Making a block's steps from the simulator's trace. */
#include "grader/insight/steps.h"

#include "grader/base/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* As many as the simulator keeps for one step. */
enum { MOST_INSTRUCTIONS = 200, WIDEST_ACCESS = 16 };

const char *step_space_name(enum step_space space) {
    static const char *const names[] = {"global", "shared", "constant", "variable"};
    return names[space];
}

static uint64_t lanes_of(const json_t *object) {
    return strtoull(json_key_string(object, "lanes"), NULL, 16);
}

/* Far enough for any buffer, and near enough that sums of them cannot overflow. */
static int64_t offset_of(const json_t *number) {
    const int64_t farthest = INT64_C(1) << 62, offset = json_integer_value(number);
    return offset < -farthest ? -farthest : offset > farthest ? farthest : offset;
}

static void name_access(struct step_access *access, const json_t *json, const char *source,
                        int line) {
    access->name = naming_target(source, line, (int)json_key_integer(json, "column"),
                                 access->space == STEP_VARIABLE);
    if (access->name)
        access->kind = naming_kind(source, line, access->name, access->space != STEP_VARIABLE);
    /* A pointer into a buffer is indexed from somewhere else than the buffer is. */
    if (access->space == STEP_GLOBAL)
        text_replace(&access->name, json_key_printable(json, "name"));
    if (access->name && !access->kind)
        access->kind = naming_kind(source, line, access->name, access->space != STEP_VARIABLE);
    if (!access->name && access->space == STEP_GLOBAL)
        access->name = text_format("buffer%" PRId64, access->allocation);
    bool fits = access->size <= (int)sizeof(double) &&
                (access->kind != VALUE_REAL || access->size >= (int)sizeof(float));
    if (!access->kind || !fits)
        access->kind = naming_guess(access->values, RECORDING_LANES, access->size);
}

static struct step_access read_access(const json_t *json, const char *source, int line) {
    int64_t size = json_key_integer(json, "size");
    struct step_access access = {.size = size < 1 || size > WIDEST_ACCESS ? 1 : (int)size,
                                 .allocation = json_key_integer(json, "allocation"),
                                 .bytes = offset_of(json_object_get(json, "bytes")),
                                 .lanes = lanes_of(json)};
    while (access.space < STEP_VARIABLE &&
           !json_key_is(json, "space", step_space_name(access.space)))
        access.space++;
    while (access.touch < MAP_ATOMIC && !json_key_is(json, "touch", map_touch_name(access.touch)))
        access.touch++;
    access.base = access.space == STEP_GLOBAL ? 0 : -1;
    for (size_t lane = 0, next = 0; lane < RECORDING_LANES; lane++) {
        if (!(access.lanes >> lane & 1))
            continue;
        access.offsets[lane] = offset_of(json_array_get(json_object_get(json, "offsets"), next));
        access.values[lane] =
            (uint64_t)json_integer_value(json_array_get(json_object_get(json, "values"), next++));
    }
    name_access(&access, json, source, line);
    return access;
}

static void add_instructions(struct block_step *step, const json_t *json, const json_t *code) {
    const json_t *offsets = json_object_get(json, "instructions"), *offset;
    size_t index;
    json_array_foreach(offsets, index, offset) {
        char key[sizeof "-9223372036854775808"];
        snprintf(key, sizeof key, "%lld", json_integer_value(offset));
        ARRAY_PUSH(step->instructions, json_key_string(code, key));
    }
    step->more_instructions |= json_array_size(offsets) >= MOST_INSTRUCTIONS;
}

/* A loop's header comes as two steps, its increment and its test. */
static bool continues(const struct block_step *last, const struct block_step *step,
                      const json_t *json) {
    return last && !last->release && last->then == STEP_GOES_ON && last->wave == step->wave &&
           last->line == step->line && last->lanes == step->lanes &&
           strcmp(last->file, step->file) == 0 && last->instructions.count < MOST_INSTRUCTIONS &&
           json_array_size(json_object_get(json, "accesses")) == 0;
}

static void add_step(struct steps *steps, const struct recording *recording, const json_t *json,
                     const json_t *code) {
    struct block_step *last = steps->list.count ? &steps->list.items[steps->list.count - 1] : NULL;
    struct block_step step = {
        .release = json_is_true(json_object_get(json, "release")),
        .wave = (int)((uint64_t)json_key_integer(json, "wave") % (uint64_t)steps->waves),
        .file = json_key_string(json, "file"),
        .line = (int)json_key_integer(json, "line"),
        .then = json_key_is(json, "then", "barrier") ? STEP_WAITS
                : json_key_is(json, "then", "end")   ? STEP_ENDS
                                                     : STEP_GOES_ON,
        .barriers = last ? last->barriers + last->release : 0};
    step.lanes = lanes_of(json) & steps_present(steps, step.wave);
    for (size_t i = steps->list.count; step.release && !step.line && i-- > 0;)
        if (steps->list.items[i].then == STEP_WAITS) {
            step.file = steps->list.items[i].file;
            step.line = steps->list.items[i].line;
        }
    if (!step.release && continues(last, &step, json)) {
        add_instructions(last, json, code);
        last->then = step.then;
        return;
    }
    add_instructions(&step, json, code);
    size_t index;
    const json_t *item;
    json_array_foreach(json_object_get(json, "accesses"), index, item) {
        struct step_access access =
            read_access(item, recording_source(recording, step.file), step.line);
        if (access.name || access.space != STEP_VARIABLE)
            ARRAY_PUSH(step.accesses, access);
    }
    ARRAY_PUSH(steps->list, step);
}

bool steps_make(const struct recording *recording, struct steps *steps, struct error *error) {
    const json_t *record = recording_record(recording, "trace", 0), *json;
    *steps = (struct steps){.shape = launch_shape_of(record),
                            .truncated = json_is_true(json_object_get(record, "truncated"))};
    if (!record)
        return error_refuse(error, "There are no steps to show: no such launch ran.");
    steps->block = position_number(json_object_get(record, "index"), steps->shape.grid);
    steps->waves = (int)(steps->shape.block_size + RECORDING_LANES - 1) / RECORDING_LANES;
    size_t index;
    json_array_foreach(json_object_get(record, "steps"), index, json)
        add_step(steps, recording, json, json_object_get(record, "code"));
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
    }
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
           access->offsets[lane] >= 0 && access->offsets[lane] <= STEPS_SHARED_BYTES - access->size;
}

/* The step in which the thread strays on that line, or else its first there. */
static bool find_step(const struct steps *steps, int64_t thread, int line, size_t *found) {
    bool any = false;
    int lane = (int)(thread % RECORDING_LANES);
    ARRAY_EACH(step, steps->list) {
        if (step->wave != thread / RECORDING_LANES || step->line != line ||
            !(step->lanes >> lane & 1))
            continue;
        bool strays = false;
        ARRAY_EACH(access, step->accesses)
            strays |= step_access_strays(access, lane);
        *found = strays || !any ? (size_t)(step - steps->list.items) : *found;
        any = true;
        if (strays)
            break;
    }
    return any;
}

size_t steps_notable(const struct steps *steps, const struct recording *recording, int *lane) {
    size_t index, step = 0;
    const json_t *record;
    *lane = 0;
    json_array_foreach(recording->records, index, record) {
        int64_t thread = position_number(json_object_get(record, "thread"), steps->shape.block);
        if (!json_key_is(record, "severity", "error") || !json_object_get(record, "block") ||
            json_key_integer(record, "launch") != steps->shape.number || thread < 0 ||
            position_number(json_object_get(record, "block"), steps->shape.grid) != steps->block ||
            !find_step(steps, thread, (int)json_key_integer(record, "line"), &step))
            continue;
        *lane = (int)(thread % RECORDING_LANES);
        /* A race borrows its message, so the pointer tells which record it came from. */
        ARRAY_EACH(race, steps->races)
            if (race->message == json_key_string(record, "message") && race->sides[1].recorded)
                return race->sides[1].step;
        break;
    }
    return step;
}
