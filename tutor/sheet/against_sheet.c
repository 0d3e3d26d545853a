/* Two profiles side by side. */
#include "grader/base/json.h"
#include "tutor/sheet/profile_sheet.h"
#include "tutor/sheet/table.h"

#include <math.h>
#include <string.h>

enum unit { UNIT_SECONDS, UNIT_BYTES, UNIT_COUNT, UNIT_SHARE, UNIT_WORD };

static const struct figure {
    const char *title, *key;
    enum unit unit;
    bool is_count; /* it lies in the kernel's `counts` */
} figures[] = {
    {"Estimated time", "estimated_seconds", UNIT_SECONDS, false},
    {"Bottleneck", "bottleneck", UNIT_WORD, false},
    {"Launches", "launches", UNIT_COUNT, false},
    {"Read from memory", "memory_bytes_read", UNIT_BYTES, false},
    {"Written to memory", "memory_bytes_written", UNIT_BYTES, false},
    {"L1 hits", "l1_hit_rate", UNIT_SHARE, false},
    {"L2 hits", "l2_hit_rate", UNIT_SHARE, false},
    {"Instructions", "instructions", UNIT_COUNT, true},
    {"Active lanes", "lane_utilisation", UNIT_SHARE, true},
    {"Bank conflicts", "bank_conflicts", UNIT_COUNT, true},
    {"Global atomics", "global_atomics", UNIT_COUNT, true},
    {"Compute units used", "compute_units_used", UNIT_COUNT, false},
    {"Occupancy", "occupancy", UNIT_COUNT, false},
    {"Vector registers", "vgprs", UNIT_COUNT, false},
    {"Scratch", "scratch_bytes", UNIT_BYTES, false},
};

static const json_t *value_of(const json_t *kernel, const struct figure *figure) {
    return json_object_get(figure->is_count ? json_object_get(kernel, "counts") : kernel,
                           figure->key);
}

static void add_value(struct line *cell, const json_t *value, enum unit unit) {
    double number = json_number_value(value);
    if (json_is_string(value))
        line_add(cell, ROLE_TEXT, json_string_value(value));
    else if (json_is_number(value) && unit == UNIT_SHARE)
        line_add_format(cell, ROLE_TEXT, "%.0f%%", 100 * number);
    else if (json_is_number(value))
        line_add(cell, ROLE_TEXT,
                 (unit == UNIT_SECONDS ? excerpt_seconds(number)
                  : unit == UNIT_BYTES ? excerpt_bytes(number)
                                       : excerpt_count(number))
                     .text);
}

static void add_change(struct line *cell, double before, double now) {
    const double noticeable = 1.02;
    if (!(before > 0 && now > 0))
        return;
    if (before > noticeable * now)
        line_add_format(cell, ROLE_PASS, "%.2f times as fast", before / now);
    else if (now > noticeable * before)
        line_add_format(cell, ROLE_WARNING, "%.2f times as slow", now / before);
    else
        line_add(cell, ROLE_QUIET, "the same");
}

static void add_row(struct table *table, const struct figure *figure, const json_t *before,
                    const json_t *now) {
    if (figure->unit != UNIT_WORD && !json_number_value(before) && !json_number_value(now))
        return;
    line_add(table_cell(table), ROLE_TEXT, figure->title);
    add_value(table_cell(table), before, figure->unit);
    add_value(table_cell(table), now, figure->unit);
    struct line *change = table_cell(table);
    if (figure->unit == UNIT_SECONDS)
        add_change(change, json_number_value(before), json_number_value(now));
}

static struct table start_table(const char *title) {
    const char *const titles[] = {title, "Before", "Now", ""};
    struct table table = {
        .columns = COUNT_OF(titles), .right_aligned = {false, true, true}, .has_heading = true};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        line_add(table_cell(&table), ROLE_HEADING, titles[i]);
    return table;
}

/* Lines move between versions, so a kernel is known by its name, and by how many of that name come
 * before it. */
static const json_t *counterpart(const json_t *these, size_t index, const json_t *those) {
    const char *name = json_key_string(json_array_get(these, index), "kernel");
    size_t earlier = 0;
    for (size_t i = 0; i < index; i++)
        earlier += json_key_is(json_array_get(these, i), "kernel", name);
    for (size_t i = 0; i < json_array_size(those); i++)
        if (json_key_is(json_array_get(those, i), "kernel", name) && earlier-- == 0)
            return json_array_get(those, i);
    return NULL;
}

static void add_pair(struct sheet *sheet, const json_t *before, const json_t *now) {
    struct table table = start_table(json_key_string(now ? now : before, "kernel"));
    for (const struct figure *figure = figures; figure < figures + COUNT_OF(figures); figure++)
        add_row(&table, figure, value_of(before, figure), value_of(now, figure));
    sheet_gap(sheet);
    table_finish(&table, sheet);
}

static json_t *total_seconds(const json_t *kernels) {
    double seconds = 0;
    for (size_t i = 0; i < json_array_size(kernels); i++)
        seconds += json_key_number(json_array_get(kernels, i), "estimated_seconds");
    return json_real(seconds);
}

void against_sheet_add(struct sheet *sheet, const json_t *before, const json_t *now) {
    const json_t *old = json_object_get(before, "kernels"), *new = json_object_get(now, "kernels");
    size_t tables = json_array_size(new);
    sheet_section(sheet, ROLE_HEADING, "Against the earlier version");
    if (!json_object_get(before, "typical_error"))
        sheet_say(sheet, ROLE_WARNING,
                  "The earlier report is from a release that estimated time in another way. Make "
                  "it again before you compare the times.");
    for (size_t i = 0; i < json_array_size(new); i++)
        add_pair(sheet, counterpart(new, i, old), json_array_get(new, i));
    for (size_t i = 0; i < json_array_size(old); i++)
        if (!counterpart(old, i, new)) {
            add_pair(sheet, json_array_get(old, i), NULL);
            tables++;
        }
    if (tables < 2)
        return;
    struct table table = start_table("All kernels");
    json_t *totals[] = {total_seconds(old), total_seconds(new)};
    add_row(&table, &figures[0], totals[0], totals[1]);
    json_decref(totals[0]);
    json_decref(totals[1]);
    sheet_gap(sheet);
    table_finish(&table, sheet);
}
