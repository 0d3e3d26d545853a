/* The end of a grading: from the results of its checks to the grades that count. */
#include "tutor/classroom/grading.h"

#include "tutor/classroom/score.h"

#include <math.h>
#include <string.h>

static void take_result(const struct grading *grading, struct grade *grade) {
    static const enum mark marks[] = {
        [VERDICT_ERROR] = MARK_ERROR, [VERDICT_PASS] = MARK_PASS, [VERDICT_FAIL] = MARK_FAIL};
    struct result result = {0};
    if (!folder_get_result(grading->folder, &grade->task, &result))
        result_give_up(&result, "Its check left no result. Grade again to retry it.");
    const struct finding *first = result.verdict != VERDICT_PASS ? result.findings.items : NULL;
    if (first && result.findings.count > 0 && !result.reason)
        grade->kind = text_copy(finding_kind_name(first->kind));
    grade->over_budget =
        result.only_over_budget && grading->assignment && grading->assignment->over_budget > 0;
    grade->checked = marks[result.verdict];
    grade->note = text_copy(grade->kind ? first->message : result.reason);
    result_free(&result);
}

/* A score that cannot be told might be the full one, less the days that are known. */
static double best_hope(const struct grading *grading, const struct grade *version,
                        size_t exercise) {
    struct score score = score_of(grading, version, exercise);
    if (isnan(score.earned))
        return score.possible * (1 - grading->assignment->penalty *
                                         (version->lateness_unknown ? 0 : version->days_late));
    return version->file ? score.earned : -1;
}

static void note_late_choice(struct grading *grading, const struct grade *grade, size_t exercise) {
    ARRAY_EACH(outcome, grading->file_outcomes) {
        if (!outcome->student || grading_at(grading, outcome->student, exercise) != grade)
            continue;
        if (outcome->status == FILE_LATE && strcmp(outcome->file, grade->file) == 0) {
            outcome->grade = grade;
        } else if (outcome->grade == grade && download_is_source(outcome->file)) {
            outcome->grade = NULL;
            text_replace(&outcome->note, text_copy("another version was graded"));
        }
    }
}

/* Puts the version that earns most in the place of the one that was on time. */
static void choose_version(struct grading *grading, struct grade *grade, size_t exercise) {
    struct grade *best = grade, *last = grade;
    for (int days = 1; days <= grading_late_days(grading); days++) {
        struct grade *version = grading_version(grading, grade, days);
        last = version->file ? version : last;
        if (version->file &&
            best_hope(grading, version, exercise) > best_hope(grading, best, exercise))
            best = version;
    }
    if (best == grade) {
        if (grade->late && last != grade && !last->late)
            text_replace(&grade->late,
                         text_copy("A later version was checked too, and earns no more."));
        return;
    }
    struct grade on_time = *grade;
    *grade = *best;
    *best = on_time;
    text_replace(&grade->late,
                 grade->lateness_unknown
                     ? text_copy("Canvas marks it late, and its download does not say by how much.")
                     : text_format("It is %d day%s late.", grade->days_late,
                                   grade->days_late == 1 ? "" : "s"));
    note_late_choice(grading, grade, exercise);
}

void grading_conclude(struct grading *grading) {
    for (size_t i = 0; i < grading_version_count(grading); i++) {
        struct grade *grade = &grading->grades[i];
        if (grade->task.exercise)
            take_result(grading, grade);
        if (!grade->override)
            grade->mark = grade->checked;
    }
    for (size_t i = 0; i < grading_count(grading); i++) {
        struct grade *grade = &grading->grades[i];
        if (!grade->override)
            choose_version(grading, grade, i % grading->exercises.count);
        /* A number changes the points, and leaves a verdict that was reached. */
        if (grade->has_points && (grade->checked == MARK_PASS || grade->checked == MARK_FAIL))
            grade->mark = grade->checked;
    }
}

enum mark grading_overall(const struct grading *grading, const struct student *student,
                          size_t *passed) {
    size_t counts[MARK_COUNT] = {0};
    for (size_t i = 0; i < grading->exercises.count; i++)
        counts[grading_at(grading, student, i)->mark]++;
    *passed = counts[MARK_PASS];
    if (*passed >= grading->pass_mark)
        return MARK_PASS;
    if (*passed + counts[MARK_ERROR] >= grading->pass_mark)
        return MARK_ERROR;
    return counts[MARK_MISSING] == grading->exercises.count ? MARK_MISSING : MARK_FAIL;
}

bool grading_may_have_more(const struct grading *grading, const struct student *student) {
    ARRAY_EACH(outcome, grading->file_outcomes)
        if (outcome->student == student && outcome->status == FILE_UNMATCHED)
            return true;
    return intake_has_unmatched(grading->intake);
}
