/* A result in words. */
#include "grader/verdict/report.h"

#include "grader/base/file.h"
#include "grader/source/encoding.h"
#include "grader/verdict/layout.h"
#include "simulator/protocol/gpu.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { SOURCE_LIMIT = 4 << 20, OUTPUT_LINES = 12, COMPILER_LINES = 2000 };

static char *source_line(const struct layout *layout, const char *file, int line) {
    if (!file || line <= 0)
        return NULL;
    struct text bytes = {0}, clean = {0};
    const struct text *contents = &bytes;
    struct error ignored;
    if (layout->options.sources) {
        const struct snapshot_file *found = snapshot_find(layout->options.sources, file);
        contents = found ? &found->contents : contents;
    } else {
        file_read(file, SOURCE_LIMIT, &bytes, &ignored);
    }
    encoding_clean(contents->bytes, contents->length, &clean);
    char *text = text_line(clean.bytes, line);
    text_free(&clean);
    text_free(&bytes);
    return text;
}

/* The cells that the first `bytes` of a source line take, as layout_span() shows it. */
static int cells_before(const char *text, int bytes) {
    int cells = 0;
    for (int i = 0; i < bytes && text[i]; i++)
        cells += text[i] == '\t' ? 4 : (text[i] & 0xc0) != 0x80;
    return cells;
}

static bool is_inside_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

/* A caret cannot follow a line that wraps, so a long line is cut down to the part around it. */
static void add_pointed(struct layout *layout, const char *text, int pointed) {
    enum { GUTTER = 8, DOTS = 3 };
    int room = layout->options.width - GUTTER, first = 0, end = (int)strlen(text);
    if (cells_before(text, end) >= room) {
        room -= 2 * DOTS;
        for (first = pointed;
             first > 0 && (is_inside_character(text[first]) ||
                           cells_before(text + first, pointed - first) < room / 2);)
            first--;
        for (end = pointed; text[end] && (is_inside_character(text[end]) ||
                                          cells_before(text + first, end + 1 - first) < room);)
            end++;
    }
    layout_span(layout, REPORT_SOURCE, "%s%.*s%s", first ? "..." : "", end - first, text + first,
                text[end] ? "..." : "");
    layout_line(layout);
    layout_span(layout, REPORT_QUIET, "      | ");
    layout_span(layout, REPORT_ERROR, "%*s^",
                (first ? DOTS : 0) + cells_before(text + first, pointed - first), "");
}

static bool add_source(struct layout *layout, const char *file, int line, int column) {
    enum { LONGEST = 400 };
    char *text = source_line(layout, file, line);
    if (!text)
        return false;
    layout_line(layout);
    layout_span(layout, REPORT_QUIET, "%5d | ", line);
    if (column <= 0 || (size_t)column > strlen(text) + 1) {
        layout_span(layout, REPORT_SOURCE, "%.*s", LONGEST, text);
    } else {
        add_pointed(layout, text, column - 1);
    }
    free(text);
    return true;
}

static void add_heading(struct layout *layout, const struct finding *finding) {
    bool blames = finding->severity == SEVERITY_ERROR && finding->kind != FINDING_UNSUPPORTED;
    layout_line(layout);
    if (finding->file && finding->line)
        layout_span(layout, REPORT_PLACE, "%s:%d: ", finding->file, finding->line);
    else if (finding->file)
        layout_span(layout, REPORT_PLACE, "%s: ", finding->file);
    layout_span(layout, blames ? REPORT_ERROR : REPORT_WARNING, "%s%s",
                finding->severity == SEVERITY_WARNING ? "warning: " : "",
                finding_kind_title(finding->kind));
    if (finding->test_case && *finding->test_case)
        layout_span(layout, REPORT_PLAIN, ", with %s", finding->test_case);
}

static void add_related(struct layout *layout, const struct finding *finding,
                        const struct finding_related *place) {
    if (!place->file || !place->line)
        return;
    bool same_file = finding->file && strcmp(place->file, finding->file) == 0;
    if (same_file && place->line == finding->line)
        return;
    /* A message that names the line needs no more, unless the two lines are partners in a fault. */
    char *mention = text_format("line %d", place->line);
    bool named = same_file && strstr(finding->message, mention);
    free(mention);
    if (named && finding->kind != FINDING_RACE && finding->kind != FINDING_MISSING_SYNC)
        return;
    layout_line(layout);
    layout_span(layout, REPORT_QUIET, "  %s:%d: %s", place->file, place->line,
                place->note ? place->note : "see also");
    add_source(layout, place->file, place->line, 0);
}

static void add_finding(struct layout *layout, const struct finding *finding) {
    add_heading(layout, finding);
    /* A line table's column is only near the fault, so just the compiler's gets a caret. */
    add_source(layout, finding->file, finding->line,
               finding->kind == FINDING_COMPILE_ERROR ? finding->column : 0);
    layout_prose(layout, REPORT_PLAIN, 2, finding->message);
    if (finding->count > 1 && finding->has_thread && !strstr(finding->message, "more thread")) {
        layout_line(layout);
        layout_span(layout, REPORT_PLAIN, "  %" PRId64 " more thread%s did the same.",
                    finding->count - 1, finding->count == 2 ? "" : "s");
    }
    ARRAY_EACH(place, finding->related)
        add_related(layout, finding, place);
    layout_strip(layout, finding);
    if (finding->advice)
        layout_prose(layout, REPORT_ADVICE, 2, finding->advice);
}

static void add_verdict(struct layout *layout, const struct result *result) {
    layout_line(layout);
    if (result->verdict == VERDICT_PASS)
        layout_span(layout, REPORT_PASS, "PASS");
    else if (result->verdict == VERDICT_FAIL)
        layout_span(layout, REPORT_ERROR, "FAIL");
    else
        layout_span(layout, REPORT_WARNING, result->cancelled ? "CANCELLED" : "COULD NOT TELL");
    if (result->cases_total && result->verdict == VERDICT_PASS)
        layout_span(layout, REPORT_PLAIN, "  %d case%s", result->cases_total,
                    result->cases_total == 1 ? "" : "s");
    else if (result->device)
        layout_span(layout, REPORT_PLAIN, " ");
    if (result->device)
        layout_span(layout, REPORT_PLAIN, " on the %s", result->device);
}

/* Four significant digits, but all of the whole part, and enough to tell it from the limit. */
static int digits_for(double value, double limit) {
    enum { FEWEST = 4, MOST = 17 };
    int digits = FEWEST;
    while (digits < MOST &&
           (fabs(value) + 1 > pow(10, digits) ||
            (value != limit && fabs(value - limit) < fabs(value) * pow(10, 1 - digits))))
        digits++;
    return digits;
}

static void add_measure(struct layout *layout, const struct result_measure *measure) {
    struct text line = {0};
    text_add_format(&line, "%s: %s", measure->kept ? "kept" : "broken",
                    measure->rule ? measure->rule : "");
    double limit = isfinite(measure->most) ? measure->most : measure->least;
    if (isfinite(measure->value))
        text_add_format(&line, " (yours: %.*g; at %s %.*g", digits_for(measure->value, limit),
                        measure->value, isfinite(measure->most) ? "most" : "least",
                        digits_for(limit, measure->value), limit);
    if (measure->has_solution)
        text_add_format(&line, "; the solution's: %.*g", digits_for(measure->solution, limit),
                        measure->solution);
    text_add(&line, isfinite(measure->value) ? ")" : "");
    layout_prose(layout, measure->kept ? REPORT_PASS : REPORT_ERROR, 2, line.bytes);
    text_free(&line);
}

static void add_title(struct layout *layout, const char *title, const char *test_case) {
    bool has_case = test_case && *test_case;
    layout_gap(layout);
    layout_line(layout);
    layout_span(layout, REPORT_QUIET, "%s%s%s:", title, has_case ? ", with " : "",
                has_case ? test_case : "");
}

static void add_estimates(struct layout *layout, const timing_list *estimates) {
    if (!estimates->count)
        return;
    char *title = text_format("Estimated kernel time on an %s, typically off by %.0f%%",
                              gpu_mi210.name, 100 * gpu_mi210.typical_error);
    add_title(layout, title, NULL);
    layout_timings(layout, estimates);
    free(title);
}

static void add_details(struct layout *layout, const struct result *result) {
    if (result->measures.count)
        add_title(layout, "Rules", NULL);
    ARRAY_EACH(measure, result->measures)
        add_measure(layout, measure);
    if (result->timings.count)
        add_title(layout, "Kernel time", NULL);
    layout_timings(layout, &result->timings);
    add_estimates(layout, &result->estimates);
    add_estimates(layout, &result->comparison);
    if (result->output && !layout->options.findings_only) {
        add_title(layout, "Your program printed", result->output_case);
        layout_verbatim(layout, result->output, OUTPUT_LINES);
    }
    if (result->compiler_output && layout->options.compiler_output) {
        add_title(layout, "The compiler printed", NULL);
        layout_verbatim(layout, result->compiler_output, COMPILER_LINES);
    }
    if (result->notes.count)
        layout_gap(layout);
    ARRAY_EACH(note, result->notes)
        layout_prose(layout, REPORT_QUIET, 0, *note);
}

struct report report_make(const struct result *result, const struct report_options *options) {
    enum { USUAL_WIDTH = 80, LEAST_WIDTH = 20 };
    struct layout layout = {.options = *options, .finding = -1};
    if (options->width < LEAST_WIDTH)
        layout.options.width = options->width ? LEAST_WIDTH : USUAL_WIDTH;
    if (!options->findings_only)
        add_verdict(&layout, result);
    if (result->reason)
        layout_prose(&layout, REPORT_PLAIN, 0, result->reason);
    for (size_t i = 0; i < result->findings.count; i++) {
        layout_gap(&layout);
        layout.finding = (int)i;
        add_finding(&layout, &result->findings.items[i]);
        layout.finding = -1;
    }
    add_details(&layout, result);
    return layout.report;
}

void report_free(struct report *report) {
    ARRAY_EACH(line, report->lines) {
        ARRAY_EACH(span, line->spans)
            free(span->text);
        ARRAY_FREE(line->spans);
    }
    ARRAY_FREE(report->lines);
}
