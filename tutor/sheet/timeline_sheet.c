/* The timeline on a sheet. */
#include "tutor/sheet/timeline_sheet.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The width of the streams' names, which may begin with their device's. */
static int label_width(const struct timeline *timeline) {
    enum { STREAM = 10, DEVICE = 6 };
    return STREAM + (timeline->has_several_devices ? DEVICE : 0);
}

static const struct {
    const char *sign, *words;
    enum role role;
} kinds[OPERATION_KINDS] = {
    [OPERATION_KERNEL] = {"■", "kernel", ROLE_ACCENT},
    [OPERATION_UPLOAD] = {"▶", "to the device", ROLE_ADDED},
    [OPERATION_DOWNLOAD] = {"◀", "to the host", ROLE_KEYWORD},
    [OPERATION_COPY] = {"=", "copied", ROLE_TYPE},
    [OPERATION_FILL] = {"~", "filled", ROLE_QUIET},
};

char *timeline_sheet_name(const struct timeline_operation *operation) {
    if (operation->kind == OPERATION_KERNEL)
        return text_copy(operation->kernel);
    return text_format("%s %s%s", excerpt_bytes((double)operation->bytes).text,
                       operation->peer ? "between GPUs" : kinds[operation->kind].words,
                       operation->pageable ? "*" : "");
}

static int column_at(const struct timeline *timeline, double seconds, int room) {
    double share = timeline->seconds > 0 ? seconds / timeline->seconds : 0;
    return (int)fmax(0, fmin(room, round(share * room)));
}

static void draw_operation(struct line *line, const struct timeline *timeline, size_t index,
                           size_t chosen, int room) {
    const struct timeline_operation *operation = &timeline->operations.items[index];
    int left = column_at(timeline, operation->start, room);
    left = left < room ? left : room - 1;
    int width = column_at(timeline, operation->end, room) - left;
    enum role role = index == chosen ? ROLE_SELECTED : kinds[operation->kind].role;
    struct line bar = {0};
    if (snprintf(NULL, 0, "%zu", index + 1) < width)
        line_add_format(&bar, role, "%zu", index + 1);
    line_fill(&bar, role, kinds[operation->kind].sign, width > 1 ? width : 1);
    memcpy(&line->cells.items[label_width(timeline) + left], bar.cells.items,
           bar.cells.count * sizeof *bar.cells.items);
    line_free(&bar);
}

static void add_lane(struct sheet *sheet, const struct timeline *timeline,
                     struct timeline_stream stream, size_t chosen) {
    struct line *line = sheet_line(sheet);
    int room = sheet->width - label_width(timeline);
    if (timeline->has_several_devices)
        line_add_format(line, ROLE_HEADING, "GPU %" PRId64 " ", stream.device);
    if (stream.number)
        line_add_format(line, ROLE_TEXT, "stream %" PRId64, stream.number);
    else
        line_add(line, ROLE_TEXT, "default");
    line_clip(line, label_width(timeline));
    line_fill(line, ROLE_TEXT, " ", label_width(timeline));
    line_fill(line, ROLE_QUIET, "·", sheet->width);
    for (size_t i = 0; i < timeline->operations.count; i++)
        if (timeline_streams_equal(timeline->operations.items[i].stream, stream))
            draw_operation(line, timeline, i, chosen, room);
    if (chosen != SIZE_MAX &&
        timeline_streams_equal(timeline->operations.items[chosen].stream, stream))
        draw_operation(line, timeline, chosen, chosen, room);
}

static void add_axis(struct sheet *sheet, const struct timeline *timeline) {
    struct line *line = sheet_line(sheet);
    char *end = text_format(" %s, estimated", excerpt_seconds(timeline->seconds).text);
    line_add_format(line, ROLE_QUIET, "%*s0 ", label_width(timeline), "");
    line_fill(line, ROLE_QUIET, "─", sheet->width - (int)strlen(end));
    line_add(line, ROLE_QUIET, end);
    free(end);
    line_fill(line = sheet_line(sheet), ROLE_TEXT, " ", label_width(timeline));
    for (enum operation_kind kind = 0; kind < OPERATION_KINDS; kind++) {
        bool used = false;
        ARRAY_EACH(operation, timeline->operations)
            used |= operation->kind == kind;
        if (!used)
            continue;
        line_add(line, kinds[kind].role, kinds[kind].sign);
        line_add_format(line, ROLE_QUIET, " %s  ", kinds[kind].words);
    }
}

static void add_summary(struct sheet *sheet, const struct timeline *timeline) {
    size_t count = timeline->operations.count, free_ones = 0;
    bool pageable = false;
    for (size_t i = 0; i < count; i++) {
        bool overlaps = false;
        for (size_t j = 0; j < count; j++)
            overlaps |= timeline_may_overlap(timeline, i, j);
        free_ones += overlaps;
        pageable |= timeline->operations.items[i].pageable;
    }
    if (free_ones)
        sheet_say(sheet, ROLE_TEXT,
                  "%zu of %zu operations may overlap another. End to end they would take about %s.",
                  free_ones, count, excerpt_seconds(timeline->busy_seconds).text);
    else
        sheet_say(sheet, ROLE_TEXT,
                  "Nothing can overlap: each operation waits for the one before.");
    if (pageable)
        sheet_say(sheet, ROLE_QUIET, "* The host's memory is not pinned.");
    if (timeline->left_out)
        sheet_say(sheet, ROLE_WARNING, "%zu later operations are left out.", timeline->left_out);
}

void timeline_sheet_add_chart(struct sheet *sheet, const struct recording *recording,
                              const struct timeline *timeline, size_t chosen, size_t most_streams) {
    struct line *line = sheet_line(sheet);
    line_add(line, ROLE_HEADING, "Copies and kernels by stream");
    if (*recording->test_case)
        line_add_format(line, ROLE_QUIET, ", with %s", recording->test_case);
    line_clip(line, sheet->width);
    if (!timeline->operations.count) {
        sheet_say(sheet, ROLE_TEXT, "Nothing was copied or launched.");
        return;
    }
    size_t first = 0;
    for (size_t i = 0; chosen != SIZE_MAX && i < timeline->streams.count; i++)
        if (timeline_streams_equal(timeline->streams.items[i],
                                   timeline->operations.items[chosen].stream))
            first = i < most_streams ? 0 : i + 1 - most_streams;
    sheet_gap(sheet);
    for (size_t i = first; i < timeline->streams.count && i - first < most_streams; i++)
        add_lane(sheet, timeline, timeline->streams.items[i], chosen);
    add_axis(sheet, timeline);
    sheet_gap(sheet);
    add_summary(sheet, timeline);
}

static void add_overlaps(struct line *line, const struct timeline *timeline, size_t index) {
    const char *comma = "";
    for (size_t i = 0; i < timeline->operations.count; i++) {
        if (!timeline_may_overlap(timeline, index, i))
            continue;
        size_t first = i;
        while (i + 1 < timeline->operations.count && timeline_may_overlap(timeline, index, i + 1))
            i++;
        line_add_format(line, ROLE_TEXT, "%s%zu", comma, first + 1);
        if (i > first)
            line_add_format(line, ROLE_TEXT, "-%zu", i + 1);
        comma = ", ";
    }
    line_add(line, ROLE_QUIET, *comma ? "" : "nothing");
}

void timeline_sheet_add_list(struct sheet *sheet, const struct timeline *timeline, size_t first,
                             size_t count, size_t chosen) {
    enum { NAME_END = 34, DEVICE_WIDTH = 4 };
    if (!timeline->operations.count)
        return;
    line_add_format(sheet_line(sheet), ROLE_QUIET, "%*s stream  line  estimate  may overlap",
                    NAME_END, timeline->has_several_devices ? "GPU" : "");
    for (size_t i = first; i < timeline->operations.count && i - first < count; i++) {
        const struct timeline_operation *operation = &timeline->operations.items[i];
        struct line *line = sheet_line(sheet);
        char *name = timeline_sheet_name(operation);
        line_add_format(line, ROLE_QUIET, "%3zu ", i + 1);
        line_add(line, kinds[operation->kind].role, kinds[operation->kind].sign);
        line_add_format(line, ROLE_TEXT, " %s", name);
        int name_end = NAME_END - (timeline->has_several_devices ? DEVICE_WIDTH : 0);
        line_clip(line, name_end);
        line_fill(line, ROLE_TEXT, " ", name_end);
        if (timeline->has_several_devices)
            line_add_format(line, ROLE_TEXT, "%*" PRId64, DEVICE_WIDTH, operation->stream.device);
        line_add_format(line, ROLE_TEXT, " %6" PRId64 " %5d %9s  ", operation->stream.number,
                        operation->line, excerpt_seconds(operation->end - operation->start).text);
        add_overlaps(line, timeline, i);
        line_clip(line, sheet->width);
        line->item = i == chosen;
        free(name);
    }
}
