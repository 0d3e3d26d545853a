/* Adds lines, strips and bar charts to a report. */
#include "grader/verdict/layout.h"

#include "simulator/protocol/gpu.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

void layout_line(struct layout *layout) {
    ARRAY_PUSH(layout->report.lines, (struct report_line){.finding = layout->finding});
}

static struct report_line *last_line(const struct layout *layout) {
    return &layout->report.lines.items[layout->report.lines.count - 1];
}

void layout_gap(struct layout *layout) {
    if (layout->report.lines.count && last_line(layout)->spans.count)
        layout_line(layout);
}

static char *fit_for_span(const char *raw, bool ascii) {
    char *printable = text_printable(raw, strlen(raw));
    struct text text = {0};
    for (const char *at = printable; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte == '\t' || byte == '\n')
            text_add(&text, byte == '\t' ? "    " : " ");
        else if (!ascii || byte < 0x80)
            text_add_bytes(&text, at, 1);
        else if (byte >= 0xc0)
            text_add(&text, "?");
    }
    free(printable);
    return text_take(&text);
}

void layout_span(struct layout *layout, enum report_style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *raw = text_format_list(format, arguments);
    va_end(arguments);
    if (*raw)
        ARRAY_PUSH(last_line(layout)->spans,
                   (struct report_span){style, fit_for_span(raw, layout->options.ascii)});
    free(raw);
}

void layout_cells(struct layout *layout, enum report_style style, bool solid, int count) {
    const char *cell = layout->options.ascii ? (solid ? "#" : "x") : (solid ? "█" : "▒");
    struct text cells = {0};
    for (int i = 0; i < count; i++)
        text_add(&cells, cell);
    layout_span(layout, style, "%s", text_string(&cells));
    text_free(&cells);
}

/* How many bytes of the text go on a line of `room` characters. */
static size_t break_point(const char *text, int room) {
    size_t at = 0, space = 0;
    for (int used = 0; text[at] && text[at] != '\n'; at++) {
        if (text[at] == ' ' && at > 0 && text[at - 1] != ' ')
            space = at;
        if ((text[at] & 0xc0) != 0x80 && ++used > room)
            return space ? space : at;
    }
    return at;
}

void layout_prose(struct layout *layout, enum report_style style, int indent, const char *text) {
    while (*text) {
        size_t length = break_point(text, layout->options.width - indent);
        layout_line(layout);
        layout_span(layout, style, "%*s%.*s", length ? indent : 0, "", (int)length, text);
        text += length;
        text += *text == '\n' ? 1 : strspn(text, " ");
    }
}

void layout_verbatim(struct layout *layout, const char *text, int most) {
    int lines = 0;
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        if (++lines > most)
            continue;
        layout_line(layout);
        layout_span(layout, REPORT_SOURCE, "  %.*s", (int)length, text);
    }
    if (lines > most) {
        layout_line(layout);
        layout_span(layout, REPORT_QUIET, "  (and %d more line%s)", lines - most,
                    lines - most == 1 ? "" : "s");
    }
}

enum { BLOCK_CELLS = 8, STRIP_INDENT = 10, LEGEND_WIDTH = 31, MOST_BLOCKS = 4 };

/* The strip assumes that thread i of the grid takes element i. */
static bool fits_strip(const struct finding *finding) {
    const struct finding_range *range = &finding->range;
    const int64_t huge = INT64_C(1) << 31;
    return finding->has_thread && range->block_size > 0 && range->block_size <= GPU_LARGEST_BLOCK &&
           range->blocks > 0 && range->blocks < huge && range->elements > 0 &&
           range->elements < range->blocks * range->block_size && finding->block[0] >= 0 &&
           finding->block[0] < huge && finding->thread[0] >= 0 && finding->thread[0] < huge &&
           range->index == finding->block[0] * range->block_size + finding->thread[0];
}

static void add_block(struct layout *layout, const struct finding_range *range, int64_t block) {
    int64_t inside = range->elements - block * range->block_size;
    int solid = inside >= range->block_size ? BLOCK_CELLS
                : inside <= 0               ? 0
                                            : (int)(inside * BLOCK_CELLS / range->block_size);
    if (inside > 0 && solid == 0)
        solid = 1;
    layout_cells(layout, REPORT_GRAPH, true, solid);
    layout_cells(layout, REPORT_ERROR, false, BLOCK_CELLS - solid);
    layout_span(layout, REPORT_PLAIN, " ");
}

static void add_legend(struct layout *layout) {
    layout_cells(layout, REPORT_GRAPH, true, 1);
    layout_span(layout, REPORT_QUIET, " in range   ");
    layout_cells(layout, REPORT_ERROR, false, 1);
    layout_span(layout, REPORT_QUIET, " past the end");
}

void layout_strip(struct layout *layout, const struct finding *finding) {
    if (!fits_strip(finding))
        return;
    const struct finding_range *range = &finding->range;
    int64_t room = (layout->options.width - STRIP_INDENT) / (BLOCK_CELLS + 1);
    room = room < 1 ? 1 : room > MOST_BLOCKS ? MOST_BLOCKS : room;
    int64_t edge = range->elements / range->block_size;
    int64_t end = edge + (room > 2 ? 2 : 1);
    end = end > range->blocks ? range->blocks : end;
    int64_t first = end > room ? end - room : 0;

    layout_gap(layout);
    layout_line(layout);
    layout_span(layout, REPORT_QUIET, "  block   ");
    for (int64_t block = first; block < end; block++)
        layout_span(layout, REPORT_QUIET, "%-*" PRId64, block + 1 < end ? BLOCK_CELLS + 1 : 0,
                    block);
    layout_line(layout);
    layout_span(layout, REPORT_QUIET, "%*s", STRIP_INDENT, first ? "... " : "");
    for (int64_t block = first; block < end; block++)
        add_block(layout, range, block);
    if (STRIP_INDENT + (end - first) * (BLOCK_CELLS + 1) + LEGEND_WIDTH > layout->options.width) {
        layout_line(layout);
        layout_span(layout, REPORT_QUIET, "  ");
    } else {
        layout_span(layout, REPORT_QUIET, end < range->blocks ? "... " : "   ");
    }
    add_legend(layout);
    layout_line(layout);
}

void layout_timings(struct layout *layout, const timing_list *timings) {
    enum { FIGURES_WIDTH = 30, LONGEST_LABEL = 32 };
    double slowest = 0;
    int label_width = 0;
    ARRAY_EACH(timing, *timings) {
        int length = timing->label ? (int)strnlen(timing->label, LONGEST_LABEL) : 0;
        label_width = length > label_width ? length : label_width;
        slowest = fmax(slowest, timing->seconds);
    }
    int room = layout->options.width - label_width - FIGURES_WIDTH;
    ARRAY_EACH(timing, *timings) {
        if (!(timing->seconds > 0))
            continue;
        layout_line(layout);
        layout_span(layout, REPORT_PLAIN, "  %-*.*s %9.4f ms", label_width, label_width,
                    timing->label ? timing->label : "", timing->seconds * 1e3);
        if (timing->bytes > 0)
            layout_span(layout, REPORT_PLAIN, " %7.1f GB/s", timing->bytes / timing->seconds / 1e9);
        if (timings->count > 1 && room > 0) {
            layout_span(layout, REPORT_PLAIN, " ");
            layout_cells(layout, REPORT_GRAPH, true, (int)ceil(timing->seconds / slowest * room));
        }
    }
}
