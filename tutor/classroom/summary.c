/* What the instructor is told when a grading ends. */
#include "tutor/classroom/summary.h"

#include "grader/base/due_time.h"
#include "tutor/classroom/score.h"
#include "tutor/sheet/table.h"

#include <math.h>

static void add_counts(struct table *table, const char *name, const size_t counts[MARK_COUNT]) {
    static const enum mark order[] = {MARK_PASS, MARK_FAIL, MARK_MISSING, MARK_ERROR};
    line_add(table_cell(table), counts ? ROLE_TEXT : ROLE_STRONG, name);
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (counts)
            line_add_format(table_cell(table), ROLE_TEXT, "%zu", counts[order[i]]);
        else
            line_add(table_cell(table), ROLE_STRONG, mark_name(order[i]));
}

static void add_table(struct sheet *sheet, const struct grading *grading) {
    struct table table = {.columns = 1 + MARK_COUNT,
                          .has_heading = true,
                          .right_aligned = {false, true, true, true, true}};
    size_t total = grading->exercises.count, passed;
    add_counts(&table, "Exercise", NULL);
    for (size_t i = 0; i < total + (grading->pass_mark < total); i++) {
        size_t counts[MARK_COUNT] = {0};
        ARRAY_EACH(student, grading->intake->students)
            counts[i < total ? grading_at(grading, student, i)->mark
                             : grading_overall(grading, student, &passed)]++;
        char *name = i < total ? text_copy(grading->exercises.items[i]->id)
                               : text_format("At least %zu of %zu", grading->pass_mark, total);
        add_counts(&table, name, counts);
        free(name);
    }
    table_finish(&table, sheet);
}

/* Empties `lines`. They are not wrapped, so that a path can be copied. A long list is cut short if
 * there is a `file` that holds all of it. */
static void add_list(struct sheet *sheet, const char *title, const char *file,
                     struct words *lines) {
    enum { MOST_LINES = 20 };
    if (lines->count > 0) {
        sheet_gap(sheet);
        sheet_say(sheet, ROLE_WARNING, "%s (%zu):", title, lines->count);
    }
    for (size_t i = 0; i < lines->count && (!file || i < MOST_LINES); i++)
        line_add_format(sheet_line(sheet), ROLE_TEXT, "  %s", lines->items[i]);
    if (file && lines->count > MOST_LINES)
        sheet_say(sheet, ROLE_QUIET, "  The rest are in %s.", file);
    words_free(lines);
}

static bool add_files(struct sheet *sheet, const struct grading *grading) {
    struct words refused = {0}, unmatched = {0};
    bool all_read = true;
    ARRAY_EACH(student, grading->intake->students)
        if (student->unmatched)
            words_add_format(&unmatched, "%s (%s) %s", student->label,
                             student->uploads.items[0].shown, student->unmatched);
    ARRAY_EACH(outcome, grading->file_outcomes) {
        bool is_refused = outcome->status == FILE_REFUSED;
        if (is_refused || outcome->status == FILE_UNMATCHED)
            words_add_format(is_refused ? &refused : &unmatched, "%s: %s", outcome->file,
                             outcome->note);
        all_read &= !is_refused || outcome->student;
    }
    add_list(sheet, "Refused", "files.csv", &refused);
    add_list(sheet, "Left unmatched", "files.csv", &unmatched);
    struct words doubts = {0};
    words_add_all(&doubts, &grading->intake->doubts);
    add_list(sheet, "Perhaps group work, for which --aliases names the members", NULL, &doubts);
    return all_read;
}

static bool add_grades(struct sheet *sheet, const struct grading *grading) {
    struct words errors = {0}, late = {0};
    ARRAY_EACH(student, grading->intake->students)
        for (size_t i = 0; i < grading->exercises.count; i++) {
            const struct grade *grade = grading_at(grading, student, i);
            const char *id = grading->exercises.items[i]->id;
            if (grade->mark == MARK_ERROR)
                words_add_format(&errors, "%s, %s: %s", student->label, id,
                                 grade->note ? grade->note : "");
            else if (isnan(score_total(grading, student).earned) &&
                     isnan(score_of(grading, grade, i).earned))
                words_add_format(
                    &errors,
                    "%s, %s: how late it is. Give its time from Canvas with --submitted WHO=TIME.",
                    student->label, id);
            if (grade->late)
                words_add_format(&late, "%s, %s: %s", student->label, id, grade->late);
        }
    bool all_told = errors.count == 0;
    add_list(sheet, "Late", "grades.csv", &late);
    add_list(sheet, "Could not tell", "grades.csv", &errors);
    return all_told;
}

static void add_changes(struct sheet *sheet, const struct changes *changes) {
    static const char *const titles[CHANGE_KIND_COUNT] = {
        [CHANGE_GRADE] = "Changed since the last run",
        [CHANGE_OVERWRITTEN] = "Filled cells that were overwritten, which --keep-filled prevents",
        [CHANGE_KEPT] = "Filled cells that were kept"};
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        struct words lines = {0};
        ARRAY_EACH(change, changes->list)
            if (change->kind == kind)
                words_add_format(&lines, "%s, %s: %s %s, %s %s", change->student, change->of,
                                 kind == CHANGE_KEPT ? "stays" : "was",
                                 *change->before ? change->before : "none",
                                 kind == CHANGE_KEPT ? "not" : "now",
                                 *change->after ? change->after : "none");
        add_list(sheet, titles[kind], CHANGES_FILE, &lines);
    }
}

enum status summary_add(struct sheet *sheet, const struct grading *grading,
                        const struct changes *changes, const struct words *warnings) {
    add_table(sheet, grading);
    bool complete = add_files(sheet, grading);
    complete &= add_grades(sheet, grading);
    add_changes(sheet, changes);
    sheet_gap(sheet);
    if (grading->due) {
        char *due = due_time_show(grading->due);
        sheet_say(sheet, ROLE_TEXT,
                  "Due %s. Repositories go by commit dates and files by their times, both of "
                  "which a student can set. A Canvas download goes by its LATE marks, a Blackboard "
                  "download by the times in its names, and a Moodle download %s.",
                  due,
                  grading->assignment ? "by the times in its grading worksheet, if that is the "
                                        "roster; else it counts as on time"
                                      : "counts as on time");
        free(due);
    }
    ARRAY_EACH(warning, *warnings)
        sheet_say(sheet, ROLE_WARNING, "%s", *warning);
    return complete ? STATUS_SUCCESS : STATUS_COULD_NOT_TELL;
}
