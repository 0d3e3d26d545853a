/* The profile and the budgets on a sheet. */
#include "tutor/sheet/profile_sheet.h"

#include "tutor/sheet/table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum column { INSTRUCTIONS, LANES, DIVERGENT, ASKED, MOVED, CONFLICTS, ATOMICS, COLUMNS };

static const struct {
    const char *top, *bottom;
    int width;
} headings[COLUMNS] = {
    [INSTRUCTIONS] = {"", "instrs", 7},
    [LANES] = {"lanes", "active", 7},
    [DIVERGENT] = {"divergent", "branches", 10},
    [ASKED] = {"bytes", "asked", 7},
    [MOVED] = {"bytes", "moved", 7},
    [CONFLICTS] = {"bank", "conflicts", 10},
    [ATOMICS] = {"", "atomics", 8},
};

static double figure_of(const struct gpu *gpu, const struct counts *counts, enum column column) {
    switch (column) {
    case INSTRUCTIONS: return (double)counts->instructions;
    case LANES: return counts->vector_instructions ? 100 * profile_utilisation(counts) : 0;
    case DIVERGENT: return (double)counts->divergent_branches;
    case ASKED: return profile_bytes_asked(counts);
    case MOVED: return profile_bytes_moved(gpu, counts);
    case CONFLICTS: return (double)counts->bank_conflicts;
    default: return (double)(counts->global_atomics + counts->shared_atomics);
    }
}

static bool stands_out(const struct gpu *gpu, const struct counts *counts, enum column column) {
    const double wasteful = 1.9, idle = 0.55;
    return (column == MOVED &&
            figure_of(gpu, counts, MOVED) > wasteful * figure_of(gpu, counts, ASKED)) ||
           (column == LANES && profile_utilisation(counts) < idle) ||
           (column == CONFLICTS && counts->bank_conflicts);
}

/* A column with nothing in it gives its room to the source. */
static bool is_shown(const struct profile_kernel *kernel, enum column column) {
    return figure_of(kernel->gpu, &kernel->counts, column) > 0;
}

static void add_figures(struct line *line, const struct profile_kernel *kernel,
                        const struct counts *counts) {
    for (enum column column = 0; column < COLUMNS; column++) {
        if (!is_shown(kernel, column))
            continue;
        double figure = figure_of(kernel->gpu, counts, column);
        bool notable = stands_out(kernel->gpu, counts, column);
        char *text =
            text_format("%s%s%s", notable ? "!" : "", figure > 0 ? excerpt_count(figure).text : "",
                        figure > 0 && column == LANES ? "%" : "");
        line_add_format(line, notable ? ROLE_WARNING : ROLE_TEXT, "%*s", headings[column].width,
                        text);
        free(text);
    }
}

static void add_headings(struct sheet *sheet, const struct profile_kernel *kernel) {
    for (int row = 0; row < 2; row++) {
        struct line *line = sheet_line(sheet);
        line_add(line, ROLE_QUIET, row ? " line" : "     ");
        for (enum column column = 0; column < COLUMNS; column++)
            if (is_shown(kernel, column))
                line_add_format(line, ROLE_QUIET, "%*s", headings[column].width,
                                row ? headings[column].bottom : headings[column].top);
    }
}

static void add_lines(struct sheet *sheet, const struct recording *recording,
                      const struct profile_kernel *kernel) {
    const char *file = kernel->shape.file;
    add_headings(sheet, kernel);
    ARRAY_EACH(row, kernel->lines) {
        if (*row->file && strcmp(row->file, file) != 0)
            sheet_say(sheet, ROLE_STRONG, "%s", file = row->file);
        struct line *line = sheet_line(sheet);
        line_add_format(line, ROLE_QUIET, "%5s", row->line ? excerpt_count(row->line).text : "");
        add_figures(line, kernel, &row->counts);
        line_add(line, ROLE_QUIET, row->line ? " │ " : " │ (no line of yours)");
        excerpt_add_code(line, recording, row->file, row->line);
        line_clip(line, sheet->width);
    }
    struct line *line = sheet_line(sheet);
    line_add(line, ROLE_STRONG, "  all");
    add_figures(line, kernel, &kernel->counts);
}

/* The line with the most of a column among those where it stands out, or NULL. */
static const struct profile_line *worst_line(const struct profile_kernel *kernel,
                                             enum column column, enum column weight) {
    const double noticeable = 0.05;
    const struct profile_line *worst = NULL;
    double most = noticeable * figure_of(kernel->gpu, &kernel->counts, weight);
    ARRAY_EACH(row, kernel->lines)
        if (row->line && stands_out(kernel->gpu, &row->counts, column) &&
            figure_of(kernel->gpu, &row->counts, weight) > most)
            most = figure_of(kernel->gpu, &(worst = row)->counts, weight);
    return worst;
}

static void add_remarks(struct sheet *sheet, const struct profile_kernel *kernel) {
    const struct profile_line *row = worst_line(kernel, MOVED, MOVED);
    if (row)
        sheet_say(sheet, ROLE_WARNING,
                  "! Line %d moves %.3g times the bytes that it asks for: its lanes use only part "
                  "of each %d-byte segment.",
                  row->line,
                  figure_of(kernel->gpu, &row->counts, MOVED) /
                      figure_of(kernel->gpu, &row->counts, ASKED),
                  (int)kernel->gpu->segment_bytes);
    if ((row = worst_line(kernel, CONFLICTS, CONFLICTS)))
        sheet_say(sheet, ROLE_WARNING,
                  "! Line %d loses %s cycles to lanes that share one of the %d banks.", row->line,
                  excerpt_count(figure_of(kernel->gpu, &row->counts, CONFLICTS)).text,
                  GPU_SHARED_BANKS);
    if ((row = worst_line(kernel, LANES, INSTRUCTIONS)))
        sheet_say(sheet, ROLE_WARNING, "! Line %d runs with %.0f of 64 lanes active, on average.",
                  row->line, RECORDING_LANES * profile_utilisation(&row->counts));
}

static void add_resources(struct sheet *sheet, const struct profile_kernel *kernel) {
    struct line *line = sheet_line(sheet);
    line_add(line, ROLE_QUIET, "Registers  ");
    line_add_format(line, ROLE_TEXT, "%" PRId64 " vector, %" PRId64 " scalar", kernel->vgprs,
                    kernel->sgprs);
    line_add(line, ROLE_QUIET, "   Scratch ");
    line_add_format(line, kernel->scratch_bytes ? ROLE_WARNING : ROLE_TEXT,
                    "%" PRId64 " B a thread", kernel->scratch_bytes);
    line_add(line, ROLE_QUIET, "   LDS ");
    line_add_format(line, ROLE_TEXT, "%" PRId64 " B", kernel->shared_bytes);
    line_add(line = sheet_line(sheet), ROLE_QUIET, "Occupancy  ");
    for (int slot = 0; slot < (int)kernel->gpu->waves_per_simd; slot++)
        line_add(line, slot < kernel->occupancy ? ROLE_ACCENT : ROLE_QUIET,
                 slot < kernel->occupancy ? "■" : "·");
    line_add_format(line, ROLE_TEXT, " %" PRId64 " of %d wavefronts a SIMD%s%s", kernel->occupancy,
                    (int)kernel->gpu->waves_per_simd,
                    *kernel->occupancy_limit ? ", limited by " : "", kernel->occupancy_limit);
}

void profile_sheet_add(struct sheet *sheet, const struct recording *recording,
                       const struct profile *profile) {
    if (!recording->optimised)
        sheet_say(sheet, ROLE_WARNING, "These are the counts of unoptimised code. Leave out -O0.");
    if (recording->cut)
        sheet_say(sheet, ROLE_WARNING, "There were too many launches: only the first are counted.");
    if (!profile->kernels.count)
        sheet_say(sheet, ROLE_TEXT, "No kernel ran to its end, so there is nothing to count.");
    ARRAY_EACH(kernel, profile->kernels) {
        char *right = kernel->launches > 1 ? text_format("%" PRId64 " launches", kernel->launches)
                                           : text_copy("");
        sheet_gap(sheet);
        excerpt_add_launch(sheet, recording, &kernel->shape, right);
        free(right);
        add_resources(sheet, kernel);
        estimate_sheet_add(sheet, recording, kernel);
        sheet_gap(sheet);
        add_lines(sheet, recording, kernel);
        sheet_gap(sheet);
        add_remarks(sheet, kernel);
        sheet_gap(sheet);
        roofline_sheet_add(sheet, kernel);
    }
}

static void add_number(struct line *line, enum role role, const char *before, double number) {
    line_add_format(line, role, number == floor(number) ? "%s%.0f" : "%s%.4g", before, number);
}

void profile_sheet_add_budgets(struct sheet *sheet, const struct result *result) {
    static const char *const titles[] = {"Budget", "Yours", "Limit", "Solution", ""};
    struct table table = {.columns = COUNT_OF(titles),
                          .right_aligned = {false, true, true, true},
                          .has_heading = true};
    ARRAY_EACH(measure, result->measures) {
        if (!isfinite(measure->value))
            continue;
        for (size_t i = table.cells.count; i < COUNT_OF(titles); i++)
            line_add(table_cell(&table), ROLE_HEADING, titles[i]);
        enum role role = measure->kept ? ROLE_PASS : ROLE_FAIL;
        line_add(table_cell(&table), ROLE_TEXT, measure->rule ? measure->rule : "");
        add_number(table_cell(&table), role, "", measure->value);
        add_number(table_cell(&table), ROLE_TEXT,
                   isfinite(measure->most) ? "at most " : "at least ",
                   isfinite(measure->most) ? measure->most : measure->least);
        struct line *solution = table_cell(&table);
        if (measure->has_solution)
            add_number(solution, ROLE_TEXT, "", measure->solution);
        line_add(table_cell(&table), role, measure->kept ? "kept" : "broken");
    }
    table_finish(&table, sheet);
}
