/* The values of a small case, and where a wrong one came from. */
#include "tutor/sheet/wrong_value_sheet.h"

#include "grader/base/json.h"
#include "tutor/sheet/markdown.h"
#include "tutor/sheet/steps_sheet.h"

#include <inttypes.h>
#include <string.h>

enum { LABEL = 21, COLUMN = 11 };

/* The elements that are shown of the arrays that are as long as the wrong one. */
struct window {
    size_t count, first, columns;
};

static void add_row(struct sheet *sheet, const char *role, const struct recorded_array *array,
                    const struct typed_array *values, const struct window *window) {
    size_t first = values->count == window->count ? window->first : 0;
    if (!values->count)
        return;
    struct line *line = sheet_line(sheet);
    line_add_format(line, ROLE_QUIET, "  %s", role);
    line_add(line, ROLE_CODE, array->name);
    if (first)
        line_add_format(line, ROLE_QUIET, "[%zu…]", first);
    line_clip(line, LABEL);
    line_fill(line, ROLE_TEXT, " ", LABEL);
    for (size_t i = first; i < values->count && i < first + window->columns; i++) {
        enum mark mark =
            values == &array->actual && i < array->marks.count ? array->marks.bytes[i] : MARK_RIGHT;
        double value = typed_array_real(values, i);
        char *text = mark == MARK_UNTOUCHED
                         ? text_copy("!unset")
                         : text_format(element_is_real(values->type) ? "%s%.4g" : "%s%.0f",
                                       mark ? "!" : "", value);
        line_add_format(line, mark ? ROLE_FAIL : ROLE_TEXT, " %*s", COLUMN - 1, text);
        free(text);
    }
    line_add(line, ROLE_QUIET, first + window->columns < values->count ? " …" : "");
    line_clip(line, sheet->width);
}

static void add_values(struct sheet *sheet, const struct recording *recording) {
    struct window window = {.columns = sheet->width > LABEL + 2 * COLUMN
                                           ? (size_t)(sheet->width - LABEL - 2) / COLUMN
                                           : 1};
    ARRAY_EACH(array, recording->arrays)
        for (size_t i = 0; !window.count && i < array->marks.count; i++)
            if (array->marks.bytes[i] != MARK_RIGHT) {
                window.count = array->count;
                window.first = i < window.columns ? 0 : i - window.columns / 2;
            }
    sheet_gap(sheet);
    sheet_say(sheet, ROLE_STRONG,
              "The smallest case that was found to fail%s%s:", *recording->test_case ? " has " : "",
              recording->test_case);
    ARRAY_EACH(array, recording->arrays)
        add_row(sheet, "", array, &array->given, &window);
    ARRAY_EACH(array, recording->arrays) {
        add_row(sheet, "expected ", array, &array->expected, &window);
        if (array->expected.count)
            add_row(sheet, "your ", array, &array->actual, &window);
    }
}

/* Adds the lane's last few reads up to that step, oldest first. */
static void add_reads(struct line *text, const struct steps *steps, size_t last, int lane) {
    enum { MOST_READS = 6, WIDEST_VALUE = 8 };
    const struct step_access *reads[MOST_READS + 1];
    size_t count = 0;
    for (size_t at = last + 1; at-- > 0 && count <= MOST_READS;) {
        const struct block_step *step = &steps->list.items[at];
        for (size_t i = step->accesses.count;
             step->wave == steps->list.items[last].wave && i-- > 0;) {
            const struct step_access *access = &step->accesses.items[i];
            if (count <= MOST_READS && access->touch == MAP_READ && access->lanes >> lane & 1)
                reads[count++] = access;
        }
    }
    line_add(text, ROLE_TEXT,
             !count               ? "It had read nothing"
             : count > MOST_READS ? "Its last reads were "
                                  : "It had read ");
    for (size_t i = count > MOST_READS ? MOST_READS : count; i-- > 0;) {
        char *address = steps_sheet_address(reads[i], lane, true);
        char *value =
            value_format(reads[i]->values[lane], reads[i]->size, reads[i]->kind, WIDEST_VALUE);
        line_add(text, ROLE_CODE, address);
        line_add_format(text, ROLE_TEXT, " = %s%s", value, i ? ", " : "");
        free(address), free(value);
    }
    line_add(text, ROLE_TEXT, ".");
}

static void add_feeding(struct sheet *sheet, const struct recording *recording) {
    const char *element = json_key_string(recording->json, "element");
    struct steps steps;
    struct error ignored;
    if (!*element || !steps_make(recording, &steps, &ignored))
        return;
    struct step_hit hit = steps_seek(&steps, recording, element, INT64_MAX, -1);
    if (hit.lanes) {
        const struct block_step *step = &steps.list.items[hit.step];
        int lane = __builtin_ctzll(hit.lanes);
        char *thread = position_name(step->wave * RECORDING_LANES + lane, steps.shape.block),
             *block = position_name(steps.block, steps.shape.grid);
        struct line label = {0}, text = {0};
        line_add(&label, ROLE_TEXT, "  ");
        line_add_format(&text, ROLE_TEXT, "Thread %s of block %s wrote %s on line %d. ", thread,
                        block, element, step->line);
        add_reads(&text, &steps, hit.step, lane);
        sheet_hang(sheet, &label, &text);
        free(thread), free(block);
    }
    steps_free(&steps);
}

void wrong_value_sheet_add(struct sheet *sheet, const struct recording *recording) {
    const char *question = json_key_string(recording->json, "question");
    if (json_object_get(recording->json, "smallest")) {
        struct recording smallest =
            recording_open(json_incref(json_object_get(recording->json, "smallest")));
        if (!*smallest.trouble) {
            add_values(sheet, &smallest);
            add_feeding(sheet, &smallest);
        }
        recording_free(&smallest);
    }
    if (!*question)
        return;
    sheet_gap(sheet);
    sheet_say(sheet, ROLE_STRONG, "A common mistake gives just the same output.");
    markdown_add_labelled(sheet, ROLE_TEXT, "  ", question);
}
