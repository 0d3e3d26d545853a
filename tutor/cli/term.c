/* hiptutor term */
#include "grader/base/file.h"
#include "tutor/classroom/escape.h"
#include "tutor/classroom/score.h"
#include "tutor/cli/command.h"
#include "tutor/cli/output.h"

#include <math.h>
#include <string.h>

struct term {
    size_t folders;
    struct words headings;
    double *possible;
    ARRAY(struct term_row {
        char *student;
        double *scores; /* NaN where one is not settled */
    })
    rows;
};

static int weigh(const struct spreadsheet *sheet, size_t row) {
    return spreadsheet_find(sheet, row, "student") >= 0 &&
           spreadsheet_find(sheet, row, "score") >= 0;
}

static struct term_row *row_of(struct term *term, const char *student) {
    ARRAY_EACH(row, term->rows)
        if (strcmp(row->student, student) == 0)
            return row;
    return ARRAY_PUSH(term->rows, (struct term_row){text_copy(student),
                                                    memory_zeroed(term->folders, sizeof(double))});
}

static const char *cell_of(const struct spreadsheet *sheet, size_t row, const char *heading) {
    return escape_csv_undo(
        spreadsheet_cell(sheet, row, spreadsheet_find(sheet, sheet->heading, heading)));
}

static bool read_folder(struct term *term, const char *folder, struct error *error) {
    char *path = text_format("%s/totals.csv", folder);
    struct spreadsheet sheet;
    size_t index = term->headings.count;
    bool done =
        spreadsheet_read(&sheet, path, weigh, "a score", error) ||
        error_refuse(error, "%s has no scores. Grade into it with --assignment first.", folder);
    const char *id = done ? cell_of(&sheet, sheet.heading + 1, "assignment") : "";
    if (done && words_has(&term->headings, id))
        done = error_refuse(
            error, "Two of these folders are of the assignment %s. Name only one of them.", id);
    words_add(&term->headings, id);
    for (size_t row = sheet.heading + 1; done && row < sheet.rows.count; row++) {
        double *score = &row_of(term, cell_of(&sheet, row, "student"))->scores[index];
        if (!score_parse(cell_of(&sheet, row, "score"), score))
            *score = NAN;
        score_parse(cell_of(&sheet, row, "points"), &term->possible[index]);
    }
    spreadsheet_free(&sheet);
    free(path);
    return done;
}

static double sum(const double *scores, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += scores[i];
    return total;
}

static void add_row(struct text *out, const struct term *term, const char *name,
                    const double *scores) {
    struct words cells = {0};
    double total = sum(scores, term->folders);
    words_add(&cells, name);
    for (size_t i = 0; i < term->folders + 2; i++) {
        char *cell =
            score_text(i < term->folders    ? scores[i]
                       : i == term->folders ? total
                                            : 100 * total / sum(term->possible, term->folders));
        words_add(&cells, cell);
        free(cell);
    }
    escape_csv_row(out, (const char *const *)cells.items);
    words_free(&cells);
}

static enum status write_table(const struct term *term, const char *path, struct error *error) {
    struct words headings = {0};
    struct text out = {0};
    size_t unsettled = 0;
    words_add(&headings, "student");
    words_add_all(&headings, &term->headings);
    WORDS_ADD(&headings, "total", "percent");
    escape_csv_row(&out, (const char *const *)headings.items);
    add_row(&out, term, "Points possible", term->possible);
    ARRAY_EACH(row, term->rows) {
        add_row(&out, term, row->student, row->scores);
        unsettled += isnan(sum(row->scores, term->folders)) != 0;
    }
    bool done = path && strcmp(path, "-") != 0 ? file_write(path, out.bytes, out.length, error)
                                               : fputs(out.bytes, stdout) >= 0;
    if (done && unsettled)
        done = error_trouble(error,
                             "Totals left empty, because a score is not settled: %zu. Grade those "
                             "folders again to see why.",
                             unsettled);
    words_free(&headings);
    text_free(&out);
    return done ? STATUS_SUCCESS : error->status;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    size_t count = invocation->operands.count;
    struct term term = {.folders = count, .possible = memory_zeroed(count, sizeof(double))};
    bool done = true;
    ARRAY_EACH(folder, invocation->operands)
        done = done && read_folder(&term, *folder, error);
    enum status status =
        done ? write_table(&term, invocation_value(invocation, FLAG_CSV), error) : error->status;
    ARRAY_EACH(row, term.rows)
        free(row->student), free(row->scores);
    ARRAY_FREE(term.rows);
    words_free(&term.headings);
    free(term.possible);
    return status;
}

const struct command command_term = {
    .name = "term",
    .operands = "DIR...",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "Sum the scores of several assignments in one table",
    .details = "Each DIR is the grading folder of one assignment. A student who is not in one has "
               "0 for it.",
    .flags = (const struct flag[]){{FLAG_CSV, "F", "Write the table to F, not to stdout"}, {0}},
    .run = run,
};
