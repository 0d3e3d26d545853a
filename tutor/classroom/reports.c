/* The files that a grading leaves. */
#include "tutor/classroom/reports.h"

#include "grader/base/file.h"
#include "tutor/classroom/escape.h"
#include "tutor/classroom/moodle_return.h"
#include "tutor/classroom/name.h"
#include "tutor/classroom/score.h"
#include "tutor/classroom/verdicts.h"

#include <math.h>

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static const char *roster_word(const struct student *student) {
    return student->member ? "matched" : student->unmatched ? "unmatched" : "";
}

static bool write_grades(const struct grading *grading, struct error *error) {
    struct text out = {0};
    ESCAPE_CSV_ROW(&out, "student", "exercise", "verdict", "roster", "finding", "late", "override",
                   "file", "note", grading->assignment ? "score" : NULL, "points", "days_late");
    ARRAY_EACH(student, grading->intake->students)
        for (size_t i = 0; i < grading->exercises.count; i++) {
            const struct grade *grade = grading_at(grading, student, i);
            /* A message may hold addresses or counts that vary, so a finding gives only its kind.
             */
            const char *note = grade->kind && grade->checked == MARK_FAIL ? NULL : grade->note;
            struct score score = score_of(grading, grade, i);
            char *earned = score_text(score.earned), *possible = score_text(score.possible),
                 *days = score_text(grade->lateness_unknown ? NAN : grade->days_late);
            ESCAPE_CSV_ROW(&out, student->label, grading->exercises.items[i]->id,
                           mark_name(grade->mark), roster_word(student), or_empty(grade->kind),
                           grade->late ? "late" : "", or_empty(grade->override),
                           or_empty(grade->file), or_empty(note ? note : grade->late),
                           grading->assignment ? earned : NULL, possible, days);
            free(earned), free(possible), free(days);
        }
    return folder_write(grading->folder, "grades.csv", &out, error);
}

static bool write_totals(const struct grading *grading, struct error *error) {
    struct text out = {0};
    ESCAPE_CSV_ROW(&out, "student", "passed", "exercises", "verdict",
                   grading->assignment ? "assignment" : NULL, "score", "points");
    ARRAY_EACH(student, grading->intake->students) {
        size_t passed;
        enum mark mark = grading_overall(grading, student, &passed);
        char *count = text_format("%zu", passed),
             *total = text_format("%zu", grading->exercises.count);
        struct score score = score_total(grading, student);
        char *earned = score_text(score_settled(grading, student)),
             *possible = score_text(score.possible);
        ESCAPE_CSV_ROW(&out, student->label, count, total, mark_name(mark),
                       grading->assignment ? grading->assignment->id : NULL, earned, possible);
        free(count), free(total), free(earned), free(possible);
    }
    return folder_write(grading->folder, "totals.csv", &out, error);
}

static bool write_accounts(const struct grading *grading, struct error *error) {
    static const char *const statuses[] = {[FILE_UNUSED] = "unused",
                                           [FILE_LATE] = "late",
                                           [FILE_UNMATCHED] = "unmatched",
                                           [FILE_REFUSED] = "refused"};
    struct text out = {0};
    ESCAPE_CSV_ROW(&out, "file", "student", "exercise", "status", "note");
    ARRAY_EACH(outcome, grading->file_outcomes) {
        const char *unmatched = outcome->grade ? outcome->student->unmatched : NULL;
        char *note = unmatched ? text_format("the student %s", unmatched) : NULL;
        ESCAPE_CSV_ROW(&out, outcome->file, outcome->student ? outcome->student->label : "",
                       outcome->exercise ? outcome->exercise->id : "",
                       unmatched        ? statuses[FILE_UNMATCHED]
                       : outcome->grade ? mark_name(outcome->grade->mark)
                                        : statuses[outcome->status],
                       or_empty(note ? note : outcome->note));
        free(note);
    }
    return folder_write(grading->folder, "files.csv", &out, error);
}

/* What is written of one student, in the three forms. */
struct dossier {
    struct text feedback, cases;
    json_t *tests;
    double earned;
    size_t counts[MARK_COUNT];
};

static void add_junit_case(struct text *out, const struct student *student, const char *id,
                           const struct grade *grade, const char *feedback) {
    static const char *const elements[MARK_COUNT] = {
        [MARK_MISSING] = "skipped", [MARK_FAIL] = "failure", [MARK_ERROR] = "error"};
    const char *element = elements[grade->mark];
    text_add(out, "  <testcase classname=\"");
    escape_markup(out, student->label);
    text_add_format(out, "\" name=\"%s\">", id);
    if (element) {
        text_add_format(out, "<%s message=\"%s\">", element,
                        grade->kind ? grade->kind : mark_name(grade->mark));
        escape_markup(out, feedback);
        text_add_format(out, "</%s>", element);
    }
    text_add(out, "</testcase>\n");
}

static json_t *gradescope_test(const struct exercise *exercise, const struct grade *grade,
                               const char *feedback, struct score score) {
    bool passed = grade->mark == MARK_PASS;
    return json_pack("{ss sf sf ss ss ss ss}", "name", exercise->id, "score",
                     isnan(score.earned) ? 0.0 : score.earned, "max_score", score.possible,
                     "status", passed ? "passed" : "failed", "output", feedback, "output_format",
                     "text", "visibility", "visible");
}

static void add_exercise(struct dossier *dossier, const struct grading *grading,
                         const struct student *student, size_t index) {
    const struct exercise *exercise = grading->exercises.items[index];
    const struct grade *grade = grading_at(grading, student, index);
    char *feedback = feedback_text(grading, grade);
    struct score score = score_of(grading, grade, index);
    if (grading->assignment || grade->has_points) {
        char *points = score_describe(grading, grade, index);
        text_replace(&feedback, text_format("Score: %s.\n%s", points, feedback));
        free(points);
    }
    dossier->counts[grade->mark]++;
    text_add_format(&dossier->feedback, "\n== %s: %s ==\n%s", exercise->id, mark_name(grade->mark),
                    feedback);
    add_junit_case(&dossier->cases, student, exercise->id, grade, feedback);
    json_array_append_new(dossier->tests, gradescope_test(exercise, grade, feedback, score));
    dossier->earned += isnan(score.earned) ? 0 : score.earned;
    free(feedback);
}

static bool write_gradescope(const struct grading *grading, const char *name,
                             const struct dossier *dossier, struct error *error) {
    json_t *json = json_pack("{sf so}", "score", dossier->earned, "tests", dossier->tests);
    if (dossier->counts[MARK_ERROR])
        json_object_set_new(
            json, "output",
            json_string("Some exercises could not be checked. That is not your fault, and "
                        "this score is not final: tell your instructor."));
    char *dumped = json_dumps(json, JSON_INDENT(1)),
         *path = text_format("gradescope/%s/results.json", name);
    struct text out = {0};
    text_add_format(&out, "%s\n", dumped);
    bool done = folder_write(grading->folder, path, &out, error);
    free(path), free(dumped);
    json_decref(json);
    return done;
}

static bool write_student(const struct grading *grading, const struct student *student,
                          struct text *junit, struct error *error) {
    struct dossier dossier = {.tests = json_array()};
    size_t passed, total = grading->exercises.count;
    enum mark overall = grading_overall(grading, student, &passed);
    text_add_format(&dossier.feedback, "%s: %zu of %zu passed.\n", student->label, passed, total);
    if (grading->pass_mark < total)
        text_add_format(&dossier.feedback, "The set needs %zu, so it is: %s.\n", grading->pass_mark,
                        mark_name(overall));
    for (size_t i = 0; i < total; i++)
        add_exercise(&dossier, grading, student, i);
    const struct total_override *set = grading_total_override(grading, student);
    struct score score = score_total(grading, student);
    dossier.earned = isnan(score.earned) ? dossier.earned : score.earned;
    if (grading->assignment && !isnan(score.earned))
        text_add_format(&dossier.feedback, "\n%s: %.12g of %.12g points.\n",
                        grading->assignment->title, score.earned, score.possible);
    if (set->reason)
        text_add_format(&dossier.feedback, "The instructor set that score: %s\n", set->reason);
    text_add(junit, " <testsuite name=\"");
    escape_markup(junit, student->label);
    text_add_format(
        junit,
        "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n%s </testsuite>\n",
        total, dossier.counts[MARK_FAIL], dossier.counts[MARK_ERROR], dossier.counts[MARK_MISSING],
        text_string(&dossier.cases));
    text_free(&dossier.cases);
    char *name = name_for_file(student->label), *path = text_format("feedback/%s.txt", name);
    bool done = write_gradescope(grading, name, &dossier, error);
    done = folder_write(grading->folder, path, &dossier.feedback, error) && done;
    free(path), free(name);
    return done;
}

bool reports_write(const struct grading *grading, struct error *error) {
    static const char *const renewed[] = {"feedback", "gradescope"};
    for (size_t i = 0; i < COUNT_OF(renewed); i++) {
        char *path = folder_path(grading->folder, renewed[i]);
        file_remove_tree(path);
        free(path);
    }
    struct text junit = {0};
    text_add(&junit,
             "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"hiptutor\">\n");
    bool done = write_grades(grading, error) && write_totals(grading, error) &&
                write_accounts(grading, error);
    ARRAY_EACH(student, grading->intake->students)
        done = done && write_student(grading, student, &junit, error);
    text_add(&junit, "</testsuites>\n");
    done = done && folder_write(grading->folder, "junit.xml", &junit, error) &&
           moodle_return_files(grading, error) && verdicts_write(grading, error);
    text_free(&junit);
    return done;
}
