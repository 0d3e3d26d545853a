/* A block's shared memory on a sheet. */
#include "tutor/sheet/steps_sheet.h"

#include <inttypes.h>
#include <string.h>

enum { LABEL = 8, COLUMN = 8, MOST_ACROSS = 8 };

/* How the step touches the byte: -1 if it does not. `lanes` narrows it to some of them. */
static int touch_at(const struct block_step *step, int64_t offset, uint64_t lanes) {
    int touch = -1;
    ARRAY_EACH(access, step->accesses)
        for (int lane = 0; access->space == STEP_SHARED && lane < RECORDING_LANES; lane++)
            if ((access->lanes & lanes) >> lane & 1 && offset >= access->offsets[lane] &&
                offset - access->size < access->offsets[lane] && (int)access->touch > touch)
                touch = (int)access->touch;
    return touch;
}

/* The offset that the lane touches last in the array, or -1. */
static int64_t lane_offset(const struct step_position *moment, const struct shared_array *array) {
    int64_t found = -1;
    ARRAY_EACH(access, moment->steps->list.items[moment->step].accesses) {
        int64_t offset = access->offsets[moment->lane];
        if (access->space == STEP_SHARED && access->lanes >> moment->lane & 1 &&
            offset >= array->low && offset < array->high)
            found = offset;
    }
    return found;
}

static void add_cell(struct line *line, const struct step_position *moment,
                     const struct block_state *state, const struct shared_array *array,
                     int64_t offset) {
    const struct block_step *step = &moment->steps->list.items[moment->step];
    int touch = touch_at(step, offset, UINT64_MAX);
    uint64_t bits = 0;
    memcpy(&bits, &state->shared[offset],
           array->size < (int)sizeof bits ? (size_t)array->size : sizeof bits);
    char *text = state->known[offset] == SHARED_KNOWN
                     ? value_format(bits, array->size, array->kind, COLUMN - 2)
                     : text_copy(state->known[offset] == SHARED_UPDATED ? "?" : "-");
    enum role role = touch_at(step, offset, UINT64_C(1) << moment->lane) >= 0 ? ROLE_KEY
                     : touch > MAP_READ                                       ? ROLE_PASS
                     : state->known[offset]                                   ? ROLE_TEXT
                                                                              : ROLE_QUIET;
    line_add_format(line, role, "%*s", COLUMN - 1, text);
    line_add(line, ROLE_QUIET, touch > MAP_READ ? "w" : touch == MAP_READ ? "r" : " ");
    free(text);
}

static void add_array(struct sheet *sheet, const struct step_position *moment,
                      const struct block_state *state, const struct shared_array *array, int rows) {
    int64_t across = sheet->width >= LABEL + MOST_ACROSS * COLUMN ? MOST_ACROSS : MOST_ACROSS / 2;
    int64_t row_bytes = across * array->size;
    int64_t start = array->base >= 0 ? array->base : array->low, at = lane_offset(moment, array);
    int64_t total = (array->high - start + row_bytes - 1) / row_bytes;
    int64_t first = (at < 0 ? 0 : (at - start) / row_bytes) / rows * rows;
    excerpt_add_rule(sheet, "Shared %s (r read, w written here, - not yet)", array->name);
    for (int64_t row = first; row < total && row < first + rows; row++) {
        struct line *line = sheet_line(sheet);
        char *label = array->base >= 0 ? text_format("[%" PRId64 "]", row * across)
                                       : text_format("@%" PRId64, start + row * row_bytes);
        line_add_format(line, ROLE_QUIET, "%*s", LABEL, label);
        for (int64_t offset = start + row * row_bytes;
             offset < start + (row + 1) * row_bytes && offset + array->size <= array->high;
             offset += array->size)
            add_cell(line, moment, state, array, offset);
        free(label);
    }
}

void shared_sheet_add(struct sheet *sheet, const struct step_position *moment, int rows,
                      bool one_array) {
    const struct steps *steps = moment->steps;
    struct block_state *state = block_state_after(steps, moment->step);
    const struct shared_array *chosen = steps->shared.items;
    ARRAY_EACH(array, steps->shared)
        chosen = lane_offset(moment, array) >= 0 ? array : chosen;
    ARRAY_EACH(array, steps->shared)
        if (!one_array || array == chosen)
            add_array(sheet, moment, state, array, rows);
    block_state_free(state);
}
