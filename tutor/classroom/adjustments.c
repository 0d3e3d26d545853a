/* Extensions, times of submission and overrides. */
#include "tutor/classroom/adjustments.h"

#include "grader/base/file.h"
#include "tutor/classroom/escape.h"
#include "tutor/classroom/name.h"
#include "tutor/classroom/score.h"
#include "tutor/classroom/sheet_time.h"

#include <string.h>

enum { MOST_COLUMNS = 4 };

/* A row of either file. */
struct ruling {
    const char *cells[MOST_COLUMNS + 1];
    enum date_order order; /* of the file's dates */
};

struct register_kind {
    const char *file;
    const char *headings[MOST_COLUMNS + 1]; /* the student first */
    bool (*apply)(struct grading *grading, const struct student *student,
                  const struct ruling *ruling, struct error *error);
};

static struct deadline *deadline_of(const struct grading *grading, const struct student *student) {
    return &grading->deadlines[student - grading->intake->students.items];
}

static bool extend(struct grading *grading, const struct student *student,
                   const struct ruling *ruling, struct error *error) {
    time_t due;
    if (!sheet_time_parse(ruling->cells[1], ruling->order, &due, error))
        return false;
    if (student && grading->due) {
        deadline_of(grading, student)->due = due;
        deadline_of(grading, student)->extended = true;
    }
    return true;
}

static bool date_submission(struct grading *grading, const struct student *student,
                            const struct ruling *ruling, struct error *error) {
    time_t submitted;
    if (!sheet_time_parse(ruling->cells[1], ruling->order, &submitted, error))
        return false;
    if (student)
        deadline_of(grading, student)->submitted = submitted;
    return true;
}

static bool override(struct grading *grading, const struct student *student,
                     const struct ruling *ruling, struct error *error) {
    const char *const *cells = ruling->cells;
    const struct exercise *exercise = course_exercise(grading->intake->course, cells[1]);
    bool passes = strcasecmp(cells[2], "pass") == 0;
    double points = 0;
    bool is_number = score_parse(cells[2], &points);
    bool is_total =
        grading->assignment && !exercise && strcmp(cells[1], grading->assignment->id) == 0;
    if (is_total && !is_number)
        return error_refuse(
            error, "An override of a whole assignment is a number of points, not '%s'.", cells[2]);
    if (!exercise && !is_total)
        return error_refuse(error, "There is no exercise '%s'. `hiptutor list` names them all.",
                            cells[1]);
    if (!passes && !is_number && strcasecmp(cells[2], "fail") != 0)
        return error_refuse(
            error, "An override's verdict is pass or fail, or a number of points, not '%s'.",
            cells[2]);
    if (!*cells[3])
        return error_refuse(error, "An override needs a reason: STUDENT,EXERCISE,VERDICT,REASON.");
    if (is_total && student) {
        grading_total_override(grading, student)->points = points;
        text_replace(&grading_total_override(grading, student)->reason, name_shown(cells[3]));
    }
    for (size_t i = 0; student && i < grading->exercises.count; i++)
        if (grading->exercises.items[i] == exercise) {
            struct grade *grade = grading_at(grading, student, i);
            grade->has_points = is_number;
            grade->points = points;
            grade->mark = passes || (is_number && points >= score_of(grading, grade, i).possible)
                              ? MARK_PASS
                              : MARK_FAIL;
            text_replace(&grade->override, name_shown(cells[3]));
        }
    return true;
}

static const struct register_kind extensions = {"extensions.csv", {"student", "due"}, extend};
static const struct register_kind submissions = {
    "submitted.csv", {"student", "submitted"}, date_submission};
static const struct register_kind overrides = {
    "overrides.csv", {"student", "exercise", "verdict", "reason"}, override};

static int weigh(const struct spreadsheet *sheet, size_t row) {
    return spreadsheet_find(sheet, row, "student") >= 0 ? (int)sheet->rows.items[row].cells.count
                                                        : 0;
}

/* The sheet has no rows if there is no such file. */
static bool open_register(const struct grading *grading, const struct register_kind *kind,
                          struct spreadsheet *sheet, int columns[MOST_COLUMNS],
                          struct error *error) {
    char *path = folder_path(grading->folder, kind->file);
    *sheet = (struct spreadsheet){0};
    bool done =
        !file_exists(path) || spreadsheet_read(sheet, path, weigh, "a column named student", error);
    for (size_t i = 0; done && sheet->path && kind->headings[i]; i++)
        if ((columns[i] = spreadsheet_find(sheet, sheet->heading, kind->headings[i])) < 0)
            done =
                error_refuse(error, "%s has no column named %s. Add it.", path, kind->headings[i]);
    free(path);
    return done;
}

static void read_row(const struct register_kind *kind, const struct spreadsheet *sheet, size_t row,
                     const int *columns, const char *cells[MOST_COLUMNS + 1]) {
    for (size_t i = 0; kind->headings[i]; i++)
        cells[i] = escape_csv_undo(spreadsheet_cell(sheet, row, columns[i]));
}

/* A spreadsheet writes a whole column one way, so one "14/3/2026" settles the others. */
static enum date_order order_of(const struct spreadsheet *sheet, int column) {
    enum date_order order = ORDER_UNKNOWN;
    for (size_t row = sheet->heading + 1; row < sheet->rows.count; row++)
        order |= sheet_time_order(spreadsheet_cell(sheet, row, column));
    return order;
}

static bool apply_register(struct grading *grading, const struct register_kind *kind,
                           struct words *warnings, struct error *error) {
    struct spreadsheet sheet;
    int columns[MOST_COLUMNS];
    bool done = open_register(grading, kind, &sheet, columns, error);
    struct ruling ruling = {.order =
                                done && sheet.path ? order_of(&sheet, columns[1]) : ORDER_UNKNOWN};
    const char **cells = ruling.cells;
    for (size_t row = sheet.heading + 1; done && row < sheet.rows.count; row++) {
        read_row(kind, &sheet, row, columns, cells);
        const struct student *student = intake_student(grading->intake, cells[0]);
        int line = sheet.rows.items[row].line;
        if (!student && !grading->intake->only)
            words_add_format(warnings, "%s:%d: '%s' is not one of these students.", sheet.path,
                             line, cells[0]);
        done = kind->apply(grading, student, &ruling, error) ||
               error_refuse(error, "%s:%d: %s", sheet.path, line, error->message);
    }
    spreadsheet_free(&sheet);
    return done;
}

/* Moodle's grading worksheet has the times that its download lacks. */
static bool date_by_roster(struct grading *grading, struct error *error) {
    const struct spreadsheet *sheet = &grading->intake->roster->sheet;
    int column = grading->assignment && sheet->rows.count
                     ? spreadsheet_find(sheet, sheet->heading, "lastmodifiedsubmission")
                     : -1;
    struct ruling ruling = {.order = order_of(sheet, column)};
    ARRAY_EACH(student, grading->intake->students) {
        if (column < 0 || !student->member || deadline_of(grading, student)->submitted)
            continue;
        size_t row = student->member->rows.items[0];
        ruling.cells[1] = spreadsheet_cell(sheet, row, column);
        if (strpbrk(ruling.cells[1], "0123456789") &&
            !date_submission(grading, student, &ruling, error))
            return error_refuse(error, "%s:%d: %s", sheet->path, sheet->rows.items[row].line,
                                error->message);
    }
    return true;
}

bool adjustments_apply(struct grading *grading, struct words *warnings, struct error *error) {
    return apply_register(grading, &extensions, warnings, error) &&
           apply_register(grading, &submissions, warnings, error) &&
           date_by_roster(grading, error) && apply_register(grading, &overrides, warnings, error);
}

static void add_rows(struct text *text, const struct spreadsheet *sheet) {
    ARRAY_EACH(row, sheet->rows) {
        struct words cells = {0};
        ARRAY_EACH(cell, row->cells)
            words_add(&cells, cell->value);
        escape_csv_row(text, (const char *const *)cells.items);
        words_free(&cells);
    }
}

static void add_in_order(struct text *text, const struct register_kind *kind, const int *columns,
                         size_t width, const char *const *cells) {
    struct words row = {0};
    for (int column = 0; column < (int)width; column++) {
        const char *cell = "";
        for (size_t i = 0; kind->headings[i]; i++)
            cell = columns[i] == column ? cells[i] : cell;
        words_add(&row, cell);
    }
    escape_csv_row(text, (const char *const *)row.items);
    words_free(&row);
}

/* Adds the row in the order of the file's columns, unless it is the last there. */
static bool append(const struct grading *grading, const struct register_kind *kind,
                   const char *const *cells, struct error *error) {
    struct spreadsheet sheet;
    int columns[MOST_COLUMNS];
    if (!open_register(grading, kind, &sheet, columns, error)) {
        spreadsheet_free(&sheet);
        return false;
    }
    struct text text = {0}, whole_line = {0};
    text_add(&whole_line, "\n");
    if (sheet.path) {
        add_rows(&text, &sheet);
        add_in_order(&whole_line, kind, columns, sheet.rows.items[sheet.heading].cells.count,
                     cells);
    } else {
        escape_csv_row(&text, kind->headings);
        escape_csv_row(&whole_line, cells);
    }
    if (!text_ends_with(text.bytes, whole_line.bytes))
        text_add(&text, whole_line.bytes + 1);
    text_free(&whole_line);
    spreadsheet_free(&sheet);
    return folder_write(grading->folder, kind->file, &text, error);
}

static bool add(struct grading *grading, const struct register_kind *kind, const char *given,
                const char *separator, struct error *error) {
    char *copy = text_copy(given), *rest = copy;
    struct ruling ruling = {0};
    const char **cells = ruling.cells;
    for (size_t i = 0; kind->headings[i]; i++) {
        const char *cell = !rest ? "" : kind->headings[i + 1] ? strsep(&rest, separator) : rest;
        cells[i] = cell + strspn(cell, " ");
    }
    const struct student *student = intake_student(grading->intake, cells[0]);
    bool done =
        student
            ? kind->apply(grading, student, &ruling, error) && append(grading, kind, cells, error)
            : error_refuse(error,
                           "'%s' is not one of these students. Name them as grades.csv does.",
                           cells[0]);
    free(copy);
    return done;
}

bool adjustments_add_extension(struct grading *grading, const char *given, struct error *error) {
    return add(grading, &extensions, given, "=", error);
}

bool adjustments_add_submitted(struct grading *grading, const char *given, struct error *error) {
    return add(grading, &submissions, given, "=", error);
}

bool adjustments_add_override(struct grading *grading, const char *given, struct error *error) {
    return add(grading, &overrides, given, ",", error);
}
