/* What a concluded grading's work earns. */
#include "tutor/classroom/score.h"

#include <math.h>
#include <string.h>

static double rounded(double points) {
    return round(points * 100 + 1e-7) / 100;
}

static double share_earned(const struct grading *grading, const struct grade *grade) {
    const struct assignment *assignment = grading->assignment;
    if (grade->mark == MARK_ERROR)
        return NAN;
    double share = grade->mark == MARK_PASS;
    if (!assignment || grade->override)
        return share;
    if (grade->over_budget)
        share = assignment->over_budget;
    return share > 0 && grade->lateness_unknown
               ? NAN
               : share * fmax(0, 1 - assignment->penalty * grade->days_late);
}

struct score score_of(const struct grading *grading, const struct grade *grade, size_t exercise) {
    double possible = grading->assignment ? grading->assignment->exercises.items[exercise].points
                                          : grading->points;
    return (struct score){grade->has_points ? grade->points
                                            : rounded(possible * share_earned(grading, grade)),
                          possible};
}

struct score score_total(const struct grading *grading, const struct student *student) {
    struct score total = {0};
    for (size_t i = 0; i < grading->exercises.count; i++) {
        struct score score = score_of(grading, grading_at(grading, student, i), i);
        total.earned += score.earned;
        total.possible += score.possible;
    }
    const struct total_override *set = grading_total_override(grading, student);
    total.earned = set->reason ? set->points : rounded(total.earned);
    return total;
}

double score_settled(const struct grading *grading, const struct student *student) {
    bool may_be_more = !grading_total_override(grading, student)->reason &&
                       grading_may_have_more(grading, student);
    for (size_t i = 0; may_be_more && i < grading->exercises.count; i++)
        if (grading_at(grading, student, i)->mark == MARK_MISSING)
            return NAN;
    return score_total(grading, student).earned;
}

char *score_text(double points) {
    return isnan(points) ? text_copy("") : text_format("%.12g", rounded(points));
}

bool score_parse(const char *text, double *points) {
    char *copy = text_copy(text), *comma = strchr(copy, ','), *end;
    if (comma)
        *comma = '.';
    *points = strtod(copy, &end);
    bool is_number = end > copy && !*end && !copy[strspn(copy, "0123456789.")] && *points < 1e9;
    free(copy);
    return is_number;
}

char *score_describe(const struct grading *grading, const struct grade *grade, size_t exercise) {
    struct score score = score_of(grading, grade, exercise);
    struct text text = {0};
    if (isnan(score.earned))
        return text_copy("its points are not settled yet");
    text_add_format(&text, "%.12g of %.12g points", score.earned, score.possible);
    if (grade->over_budget && !grade->override)
        text_add(&text, "; the result is right, but misses a budget");
    if (grade->days_late && !grade->lateness_unknown && !grade->override)
        text_add_format(&text, "; %d day%s late", grade->days_late,
                        grade->days_late == 1 ? "" : "s");
    return text_take(&text);
}
