/* One moment of a block on a sheet. */
#include "tutor/sheet/steps_sheet.h"

#include <inttypes.h>
#include <string.h>

enum { LANE_GROUP = 8, LANES_INDENT = 7 };

static const struct block_step *step_of(const struct step_position *moment) {
    return &moment->steps->list.items[moment->step];
}

const char *steps_sheet_verb(const struct step_access *access) {
    return access->space == STEP_VARIABLE ? "set" : map_touch_name(access->touch);
}

char *steps_sheet_address(const struct step_access *access, int lane, bool with_name) {
    int64_t element;
    const char *name = with_name ? access->name : "";
    if (access->space == STEP_VARIABLE || access->space == STEP_CONSTANT)
        return text_copy(name);
    return step_access_element(access, lane, &element)
               ? text_format("%s[%" PRId64 "]", name, element)
               : text_format("%s@%" PRId64, name, access->offsets[lane]);
}

void steps_sheet_add_lanes(struct line *line, const struct steps *steps,
                           const struct block_step *step) {
    uint64_t present = steps_present(steps, step->wave);
    for (int lane = 0; lane < RECORDING_LANES; lane++) {
        bool strays = false, active = step->lanes >> lane & 1;
        ARRAY_EACH(access, step->accesses)
            strays |= step_access_strays(access, lane);
        line_add(line, ROLE_TEXT, lane && lane % LANE_GROUP == 0 ? " " : "");
        line_add(line,
                 strays   ? ROLE_FAIL
                 : active ? ROLE_ACCENT
                          : ROLE_QUIET,
                 strays                ? "×"
                 : active              ? "●"
                 : present >> lane & 1 ? "·"
                                       : " ");
    }
}

static void add_head(struct sheet *sheet, const struct step_position *moment) {
    char *right = text_format("step %zu of %zu%s", moment->step + 1, moment->steps->list.count,
                              moment->steps->truncated ? "+" : "");
    excerpt_add_launch(sheet, moment->recording, &moment->steps->shape, right);
    free(right);
}

/* The last wavefront of a block may have lanes that are no thread. */
static char *describe_lane(const struct step_position *moment) {
    const struct block_step *step = step_of(moment);
    if (!(steps_present(moment->steps, step->wave) >> moment->lane & 1))
        return text_format("lane %d, no thread", moment->lane);
    char *thread =
        position_name(step->wave * RECORDING_LANES + moment->lane, moment->steps->shape.block);
    char *label = text_format("lane %d, thread %s%s", moment->lane, thread,
                              step->lanes >> moment->lane & 1 ? "" : ", idle");
    free(thread);
    return label;
}

static void add_wavefront(struct sheet *sheet, const struct step_position *moment) {
    const struct steps *steps = moment->steps;
    const struct block_step *step = step_of(moment);
    char *block = position_name(steps->block, steps->shape.grid);
    if (step->release)
        excerpt_add_rule(sheet, "Block %s: the barrier opens", block);
    else
        excerpt_add_rule(sheet, "Block %s, wavefront %d: %d of %d lanes active", block, step->wave,
                         __builtin_popcountll(step->lanes),
                         __builtin_popcountll(steps_present(steps, step->wave)));
    free(block);
    if (step->release) {
        sheet_say(sheet, ROLE_TEXT,
                  "  Every wavefront has come to the barrier, or has ended. Now all go on.");
        return;
    }
    struct line *line = sheet_line(sheet);
    line_add_format(line, ROLE_QUIET, "%-*s", LANES_INDENT, " lanes");
    steps_sheet_add_lanes(line, steps, step);
    int place = LANES_INDENT + moment->lane + moment->lane / LANE_GROUP;
    line->cells.items[place].role = ROLE_SELECTED;
    char *label = describe_lane(moment);
    bool on_left = place + (int)strlen(label) + 2 > sheet->width;
    line = sheet_line(sheet);
    line_fill(line, ROLE_TEXT, " ", on_left ? place - (int)strlen(label) - 1 : place);
    line_add_format(line, ROLE_KEY, on_left ? "%s ▲" : "▲ %s", label);
    free(label);
}

enum { LABEL = 15, COLUMN = 10 };

static void add_label(struct line *line, const struct step_access *access) {
    line_add_format(line, ROLE_STRONG, " %s ", steps_sheet_verb(access));
    line_add(line, ROLE_CODE, access->name);
    line_clip(line, LABEL);
    line_fill(line, ROLE_TEXT, " ", LABEL);
}

static void add_access_row(struct line *line, const struct step_access *access, bool addresses,
                           int first, int count, int chosen) {
    for (int lane = first; lane < first + count; lane++) {
        bool strays = step_access_strays(access, lane), active = access->lanes >> lane & 1;
        char *text =
            !active     ? text_copy(addresses ? "·" : "")
            : addresses ? steps_sheet_address(access, lane, false)
            : strays    ? text_copy("outside")
                     : value_format(access->values[lane], access->size, access->kind, COLUMN - 1);
        struct line cell = {0};
        line_add(&cell,
                 strays                 ? ROLE_FAIL
                 : addresses || !active ? ROLE_QUIET
                 : lane == chosen       ? ROLE_KEY
                                        : ROLE_TEXT,
                 text);
        line_clip(&cell, COLUMN - 1);
        line_fill(line, ROLE_TEXT, " ", LABEL + (lane - first + 1) * COLUMN - line_width(&cell));
        line_add_line(line, &cell);
        line_free(&cell);
        free(text);
    }
}

static void add_accesses(struct sheet *sheet, const struct step_position *moment, int rows) {
    const struct block_step *step = step_of(moment);
    int count = (sheet->width - LABEL) / COLUMN;
    count = count < 1 ? 1 : count;
    int first = moment->lane / count * count;
    first = first + count > RECORDING_LANES ? RECORDING_LANES - count : first;
    if (!step->accesses.count)
        return;
    struct line *line = sheet_line(sheet);
    line_add_format(line, ROLE_QUIET, "%-*s", LABEL, " lane");
    for (int lane = first; lane < first + count; lane++)
        line_add_format(line, lane == moment->lane ? ROLE_KEY : ROLE_QUIET, "%*d", COLUMN, lane);
    size_t end = sheet->lines.count + (size_t)rows;
    ARRAY_EACH(access, step->accesses) {
        bool has_address = access->space == STEP_GLOBAL || access->space == STEP_SHARED;
        size_t left = step->accesses.count - (size_t)(access - step->accesses.items);
        if (sheet->lines.count + has_address + 1 + (left > 1) > end) {
            sheet_say(sheet, ROLE_QUIET, " and %zu more, which a taller window shows", left);
            return;
        }
        add_label(line = sheet_line(sheet), access);
        add_access_row(line, access, has_address, first, count, moment->lane);
        if (has_address)
            add_access_row(sheet_line(sheet), access, false, first, count, moment->lane);
    }
}

static bool are_alike(const struct wave_state *one, const struct wave_state *other) {
    return one->started == other->started && one->at == other->at &&
           (one->line == other->line || one->at == STEP_ENDS);
}

static void add_standing(struct line *line, const struct wave_state *wave, bool several) {
    if (!wave->started)
        line_add(line, ROLE_QUIET, "not begun");
    else if (wave->at == STEP_ENDS)
        line_add(line, ROLE_QUIET, "ended");
    else if (wave->at == STEP_WAITS)
        line_add_format(line, ROLE_WARNING, "%s at the barrier on line %d",
                        several ? "wait" : "waits", wave->line);
    else
        line_add_format(line, ROLE_TEXT, "at line %d", wave->line);
}

static void add_waves(struct sheet *sheet, const struct steps *steps,
                      const struct block_state *state) {
    struct line text = {0}, label = {0};
    for (int wave = 0, last = 0; wave < steps->waves; wave = ++last) {
        while (last + 1 < steps->waves && are_alike(&state->waves[wave], &state->waves[last + 1]))
            last++;
        line_add_format(&text, ROLE_STRONG, "%s%d", wave ? "  " : "", wave);
        if (last > wave)
            line_add_format(&text, ROLE_STRONG, "-%d", last);
        line_add(&text, ROLE_TEXT, ": ");
        add_standing(&text, &state->waves[wave], last > wave);
    }
    line_add(&label, ROLE_QUIET, " wavefronts ");
    sheet_hang(sheet, &label, &text);
}

void steps_sheet_add_moment(struct sheet *sheet, const struct step_position *moment, int height,
                            bool with_shared) {
    enum { LEAST_SOURCE = 5, LEAST_HEIGHT = 21 };
    const struct block_step *step = step_of(moment);
    struct block_state *state = block_state_after(moment->steps, moment->step);
    struct sheet foot = {.width = sheet->width};
    if (!step->release)
        variables_sheet_add_line(&foot, moment, state);
    add_waves(&foot, moment->steps, state);
    if (with_shared)
        shared_sheet_add(&foot, moment, 1, true);
    size_t end = sheet->lines.count + (size_t)height - foot.lines.count;
    add_head(sheet, moment);
    int line = step->line, spare = height > LEAST_HEIGHT ? height - LEAST_HEIGHT : 0;
    excerpt_add(sheet, moment->recording, step->file, &(line_numbers){&line, 1, 1},
                LEAST_SOURCE + spare * 2 / 3 +
                    (moment->steps->shared.count && with_shared ? 0 : 2));
    add_wavefront(sheet, moment);
    add_accesses(sheet, moment, (int)end - (int)sheet->lines.count - 1);
    while (sheet->lines.count < end)
        sheet_line(sheet);
    sheet_nest(sheet, NULL, NULL, &foot);
    block_state_free(state);
}

void steps_sheet_add_instructions(struct sheet *sheet, const struct step_position *moment) {
    const struct block_step *step = step_of(moment);
    excerpt_add_rule(sheet, "gfx90a instructions of line %d, %s", step->line,
                     moment->recording->optimised ? "optimised" : "unoptimised");
    ARRAY_EACH(instruction, step->instructions) {
        static const char *const of_memory[] = {"flat_", "global_", "ds_", "s_barrier"};
        enum role role = text_starts_with(*instruction, "v_") ? ROLE_TYPE : ROLE_QUIET;
        for (size_t i = 0; i < COUNT_OF(of_memory); i++)
            role = text_starts_with(*instruction, of_memory[i]) ? ROLE_GPU_WORD : role;
        size_t length = strcspn(*instruction, " ");
        struct line *line = sheet_line(sheet);
        line_add_format(line, role, "  %-22.*s", (int)length, *instruction);
        line_add(line, ROLE_TEXT, *instruction + length);
        line_clip(line, sheet->width);
    }
    if (step->more_instructions || !step->instructions.count)
        sheet_say(sheet, ROLE_QUIET, step->more_instructions ? "  and more" : "  None.");
}
