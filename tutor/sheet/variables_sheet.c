/* A wavefront's call stack and variables on a sheet. */
#include "tutor/sheet/steps_sheet.h"

#include "grader/base/file.h"
#include "tutor/sheet/table.h"

#include <inttypes.h>
#include <string.h>

enum { WIDEST_VALUE = 14 };

static char *pointer_text(const struct steps *steps, const struct recorded_variable *variable,
                          uint64_t address) {
    ARRAY_EACH(buffer, steps->trace.buffers) {
        uint64_t offset = address - buffer->address;
        if (buffer->name && offset <= buffer->bytes && variable->pointee_size &&
            offset % variable->pointee_size == 0)
            return text_format("&%s[%" PRIu64 "]", buffer->name, offset / variable->pointee_size);
    }
    return address ? text_format("0x%" PRIx64, address) : text_copy("null");
}

static void add_value(struct line *line, enum role role, const struct steps *steps,
                      const struct wave_view *view, const struct recorded_variable *variable,
                      int lane, int width) {
    uint64_t bits;
    if (!wave_view_bits(view, variable, (unsigned)lane, &bits)) {
        line_add(line, ROLE_QUIET, "unset");
        return;
    }
    char *text = variable->kind == VALUE_POINTER
                     ? pointer_text(steps, variable, bits)
                     : value_format(bits, (int)variable->size, variable->kind, width);
    line_add(line, role, text);
    free(text);
}

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static bool is_set_in(const struct block_step *step, const struct recorded_variable *variable) {
    ARRAY_EACH(access, step->accesses)
        if (access->space == STEP_VARIABLE && strcmp(access->name, or_empty(variable->name)) == 0)
            return true;
    return false;
}

/* What the step has set comes first, and then the newest declarations. */
void variables_sheet_add_line(struct sheet *sheet, const struct step_position *moment,
                              const struct block_state *state) {
    const struct block_step *step = &moment->steps->list.items[moment->step];
    struct wave_view view = steps_wave_view(moment->steps, step, &state->locals);
    const struct recorded_frame *frame = wave_view_frame(&view, view.frame);
    struct line *line = sheet_line(sheet);
    size_t count = frame ? frame->variables.count : 0, shown = 0;
    for (size_t turn = 0; turn < 2 * count; turn++) {
        const struct recorded_variable *variable =
            &frame->variables.items[count - 1 - turn % count];
        if (is_set_in(step, variable) != (turn < count) || variable->kind == VALUE_POINTER)
            continue;
        if (shown++)
            line_add(line, ROLE_QUIET, ", ");
        else
            line_add_format(line, ROLE_QUIET, " lane %d has ", moment->lane);
        line_add(line, ROLE_CODE, or_empty(variable->name));
        line_add(line, ROLE_TEXT, " = ");
        add_value(line, ROLE_TEXT, moment->steps, &view, variable, moment->lane, WIDEST_VALUE);
    }
    line_clip(line, sheet->width);
}

static void add_all_lanes(struct sheet *sheet, const struct step_position *moment,
                          const struct wave_view *view, const struct recorded_variable *variable) {
    enum { IN_ROW = 8, LABEL = 5 };
    const struct block_step *step = &moment->steps->list.items[moment->step];
    int lanes = __builtin_popcountll(steps_present(moment->steps, step->wave));
    int width = (sheet->width - LABEL) / IN_ROW;
    width = width > WIDEST_VALUE ? WIDEST_VALUE : width;
    struct line *line = NULL;
    for (int lane = 0; lane < lanes; lane++) {
        if (lane % IN_ROW == 0)
            line_add_format(line = sheet_line(sheet), ROLE_QUIET, "%*d:", LABEL - 1, lane);
        struct line cell = {0};
        line_add(&cell, ROLE_KEY, lane == moment->lane ? ">" : "");
        add_value(&cell,
                  lane == moment->lane      ? ROLE_KEY
                  : step->lanes >> lane & 1 ? ROLE_TEXT
                                            : ROLE_QUIET,
                  moment->steps, view, variable, lane, width - 2);
        line_clip(&cell, width - 1);
        line_fill(line, ROLE_TEXT, " ", LABEL + (lane % IN_ROW + 1) * width - line_width(&cell));
        line_add_line(line, &cell);
        line_free(&cell);
    }
}

static void add_variable(struct sheet *sheet, const struct step_position *moment,
                         const struct wave_view *view, const struct recorded_variable *variable) {
    enum { NAME_END = 22, VALUE_END = 42 };
    struct line *line = sheet_line(sheet);
    line_add_format(line, ROLE_CODE, "  %s ", or_empty(variable->name));
    line_fill(line, ROLE_TEXT, " ", NAME_END);
    add_value(line, ROLE_TEXT, moment->steps, view, variable, moment->lane, WIDEST_VALUE);
    line_fill(line, ROLE_TEXT, " ", VALUE_END);
    line_add_format(line, ROLE_QUIET, " %s%s", or_empty(variable->type),
                    variable->is_parameter ? ", a parameter" : "");
    line_clip(line, sheet->width);
}

void variables_sheet_add(struct sheet *sheet, const struct step_position *moment, int chosen) {
    const struct block_step *step = &moment->steps->list.items[moment->step];
    struct block_state *state = block_state_after(moment->steps, moment->step);
    struct wave_view view = steps_wave_view(moment->steps, step, &state->locals);
    const struct recorded_frame *first = wave_view_frame(&view, view.frame);
    if (!first)
        sheet_say(sheet, ROLE_QUIET,
                  moment->recording->optimised ? "Optimised code has no variables to show."
                                               : "No function of yours runs in this step.");
    int item = 0;
    for (const struct recorded_frame *frame = first; frame;
         frame = wave_view_caller(&view, frame)) {
        excerpt_add_rule(sheet, "%s %s, %s:%d, lane %d", frame == first ? "In" : "Called from",
                         or_empty(frame->function), file_name(or_empty(frame->place.file)),
                         frame->place.line, moment->lane);
        ARRAY_EACH(variable, frame->variables) {
            size_t from = sheet->lines.count;
            add_variable(sheet, moment, &view, variable);
            if (chosen)
                sheet_mark(sheet, from, ++item);
            if (chosen && item == chosen)
                add_all_lanes(sheet, moment, &view, variable);
        }
        if (frame->more)
            sheet_say(sheet, ROLE_QUIET, "  and more elements, which are left out");
    }
    block_state_free(state);
}
