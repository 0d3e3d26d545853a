/* What a run changes. */
#include "tutor/classroom/changes.h"

#include "grader/base/file.h"
#include "grader/base/json.h"
#include "tutor/classroom/escape.h"
#include "tutor/classroom/gradebook.h"
#include "tutor/classroom/name.h"
#include "tutor/classroom/score.h"

#include <string.h>

#define HANDED_IN_FILE "handed-in.json"

static void add(struct changes *changes, enum change_kind kind, const char *student, const char *of,
                const char *before, const char *after) {
    ARRAY_PUSH(changes->list, (struct grade_change){kind, name_shown(student), name_shown(of),
                                                    name_shown(before), name_shown(after)});
}

static bool has_new_verdict(const struct changes *changes, const struct student *student) {
    for (size_t i = 0; i < changes->verdicts; i++)
        if (strcmp(changes->list.items[i].student, student->label) == 0)
            return true;
    return false;
}

/* grades.csv or totals.csv, as the last run left it. */
struct report_file {
    struct spreadsheet sheet;
    int student, exercise, verdict;
};

static int weigh(const struct spreadsheet *sheet, size_t row) {
    return spreadsheet_find(sheet, row, "student") >= 0 &&
           spreadsheet_find(sheet, row, "verdict") >= 0;
}

/* Free its sheet in any case. */
static bool open_report(struct report_file *report, const struct grading *grading, const char *name,
                        struct words *warnings) {
    char *path = folder_path(grading->folder, name);
    struct spreadsheet *sheet = &report->sheet;
    struct error error;
    *report = (struct report_file){0};
    bool exists = file_exists(path);
    bool read =
        exists && spreadsheet_read(sheet, path, weigh, "the columns student and verdict", &error);
    if (read) {
        report->student = spreadsheet_find(sheet, sheet->heading, "student");
        report->exercise = spreadsheet_find(sheet, sheet->heading, "exercise");
        report->verdict = spreadsheet_find(sheet, sheet->heading, "verdict");
    } else if (exists) {
        words_add_format(warnings, "Changes since the last run may be missing from the list. %s",
                         error.message);
    }
    free(path);
    return read;
}

static const char *cell_of(const struct report_file *report, size_t row, int column) {
    return escape_csv_undo(spreadsheet_cell(&report->sheet, row, column));
}

static void compare_row(struct changes *changes, const struct grading *grading,
                        const struct report_file *report, size_t row, bool *compared) {
    const char *name = cell_of(report, row, report->student),
               *id = cell_of(report, row, report->exercise);
    const char *before = cell_of(report, row, report->verdict);
    const struct student *student = intake_student(grading->intake, name);
    bool had_work = strcmp(before, mark_name(MARK_MISSING)) != 0;
    if (had_work && !words_has(&changes->handed_in, student ? student->label : name))
        words_add(&changes->handed_in, student ? student->label : name);
    for (size_t i = 0; student && i < grading->exercises.count; i++)
        if (strcmp(grading->exercises.items[i]->id, id) == 0) {
            const struct grade *grade = grading_at(grading, student, i);
            if (strcmp(before, mark_name(grade->mark)) != 0)
                add(changes, CHANGE_GRADE, student->label, id, before, mark_name(grade->mark));
            compared[grade - grading->grades] = true;
            return;
        }
    if (had_work)
        add(changes, CHANGE_GRADE, name, id, before, "");
}

static void compare_verdicts(struct changes *changes, const struct grading *grading,
                             struct words *warnings) {
    struct report_file report;
    size_t count = grading->exercises.count, total = grading->intake->students.count * count;
    bool *compared = memory_zeroed(total + 1, sizeof *compared);
    bool read = open_report(&report, grading, "grades.csv", warnings);
    for (size_t row = report.sheet.heading + 1; read && row < report.sheet.rows.count; row++)
        compare_row(changes, grading, &report, row, compared);
    for (size_t i = 0; read && i < total; i++)
        if (!compared[i] && grading->grades[i].mark != MARK_MISSING)
            add(changes, CHANGE_GRADE, grading->intake->students.items[i / count].label,
                grading->exercises.items[i % count]->id, "", mark_name(grading->grades[i].mark));
    spreadsheet_free(&report.sheet);
    free(compared);
}

/* A new pass mark or late policy changes these, and no verdict. */
static void compare_totals(struct changes *changes, const struct grading *grading,
                           struct words *warnings) {
    struct report_file report;
    bool read = open_report(&report, grading, "totals.csv", warnings);
    for (size_t row = report.sheet.heading + 1, passed; read && row < report.sheet.rows.count;
         row++) {
        const struct student *student =
            intake_student(grading->intake, cell_of(&report, row, report.student));
        const char *before = cell_of(&report, row, report.verdict);
        const char *after =
            student ? mark_name(grading_overall(grading, student, &passed)) : before;
        if (student && strcmp(before, after) != 0 && !has_new_verdict(changes, student))
            add(changes, CHANGE_GRADE, student->label, "the whole set", before, after);
        int column = spreadsheet_find(&report.sheet, report.sheet.heading, "score");
        if (!student || column < 0 || !grading->assignment)
            continue;
        char *score = score_text(score_settled(grading, student));
        if (strcmp(cell_of(&report, row, column), score) != 0)
            add(changes, CHANGE_GRADE, student->label, grading->assignment->id,
                cell_of(&report, row, column), score);
        free(score);
    }
    spreadsheet_free(&report.sheet);
}

void changes_compare(struct changes *changes, const struct grading *grading,
                     struct words *warnings) {
    char *path = folder_path(grading->folder, HANDED_IN_FILE);
    json_t *json = json_load_file(path, 0, NULL);
    changes->handed_in = json_key_words(json, "students");
    json_decref(json);
    compare_verdicts(changes, grading, warnings);
    changes->verdicts = changes->list.count;
    compare_totals(changes, grading, warnings);
    changes->verdicts = changes->list.count;
    text_replace(&path, folder_path(grading->folder, GRADEBOOK_FILE));
    struct error ignored;
    if (!roster_read(&changes->last_gradebook, path, &ignored)) {
        roster_free(&changes->last_gradebook);
        changes->last_gradebook = (struct roster){0};
    }
    free(path);
}

/* The cell as the last run's gradebook has it, or NULL. */
static const char *last_cell(const struct roster *last, const struct student *student,
                             const char *heading) {
    bool ambiguous = false;
    const struct member *member = roster_find(last, student->label, FIELDS_ANY, &ambiguous);
    for (int i = 0; member && i < (int)last->fields.count; i++)
        if (strcmp(spreadsheet_cell(&last->sheet, last->sheet.heading, i), heading) == 0)
            return spreadsheet_cell(&last->sheet, member->rows.items[0], i);
    return NULL;
}

void changes_note_cell(struct changes *changes, const struct roster *roster,
                       const struct student *student, int column, const char *value, bool kept) {
    const char *heading = spreadsheet_cell(&roster->sheet, roster->sheet.heading, column);
    const char *present = gradebook_filled(roster, student->member, column);
    if (value && present && !gradebook_same(present, value))
        add(changes, kept ? CHANGE_KEPT : CHANGE_OVERWRITTEN, student->label, heading, present,
            value);
    const char *before = last_cell(&changes->last_gradebook, student, heading);
    const char *after =
        value && !kept ? value
                       : spreadsheet_cell(&roster->sheet, student->member->rows.items[0], column);
    /* A new verdict is listed already, and says why the cell changed. */
    if (before && !gradebook_same(before, after) && !has_new_verdict(changes, student))
        add(changes, CHANGE_GRADE, student->label, heading, before, after);
}

bool changes_write(const struct changes *changes, const struct grading *grading,
                   struct error *error) {
    static const char *const kinds[CHANGE_KIND_COUNT] = {"grade", "overwritten", "kept"};
    struct text out = {0};
    ESCAPE_CSV_ROW(&out, "student", "change", "of", "before", "after");
    ARRAY_EACH(change, changes->list)
        ESCAPE_CSV_ROW(&out, change->student, kinds[change->kind], change->of, change->before,
                       change->after);
    json_t *students = json_printable_list((const char *const *)changes->handed_in.items);
    ARRAY_EACH(student, grading->intake->students)
        if (student->uploads.count > 0 && !words_has(&changes->handed_in, student->label))
            json_array_append_new(students, json_printable(student->label));
    bool done = folder_write_json(grading->folder, HANDED_IN_FILE,
                                  json_pack("{so}", "students", students), error);
    return folder_write(grading->folder, CHANGES_FILE, &out, error) && done;
}

void changes_free(struct changes *changes) {
    ARRAY_EACH(change, changes->list)
        free(change->student), free(change->of), free(change->before), free(change->after);
    ARRAY_FREE(changes->list);
    roster_free(&changes->last_gradebook);
    words_free(&changes->handed_in);
}
