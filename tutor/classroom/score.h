/* What a concluded grading's work earns. */
#ifndef TUTOR_CLASSROOM_SCORE_H
#define TUTOR_CLASSROOM_SCORE_H

#include "tutor/classroom/grading.h"

struct score {
    double earned; /* NaN while it cannot be told */
    double possible;
};

struct score score_of(const struct grading *grading, const struct grade *grade, size_t exercise);
struct score score_total(const struct grading *grading, const struct student *student);
/* What it earned, as totals.csv has it: NaN also while their missing work may be among the
 * unmatched. */
double score_settled(const struct grading *grading, const struct student *student);
/* To the hundredth, without trailing zeros: "7.5". It is "" for NaN. */
char *score_text(double points);
/* Takes "7.5" and "7,5". False if it is no such number. */
bool score_parse(const char *text, double *points);
/* "3.6 of 4 points: 1 day late". */
char *score_describe(const struct grading *grading, const struct grade *grade, size_t exercise);

#endif
