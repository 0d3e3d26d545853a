/* An assignment: exercises that are due together, and what they earn. */
#ifndef GRADER_COURSE_ASSIGNMENT_H
#define GRADER_COURSE_ASSIGNMENT_H

#include "grader/course/course.h"

#include <time.h>

struct assignment {
    char *id, *title;
    ARRAY(struct assigned {
        const struct exercise *exercise;
        double points;
    })
    exercises;
    time_t release, due; /* each may be 0 */
    int grace_minutes;
    int late_days;      /* for which late work is taken */
    double penalty;     /* the share of its points that each such day costs, once it has begun */
    double over_budget; /* the share that a right result earns if it misses a budget */
};

/* Refuses an id that the course lacks, naming those that it has. */
const struct assignment *course_assignment(const struct course *course, const char *id,
                                           struct error *error);
double assignment_points(const struct assignment *assignment);
/* The last moment at which work that is due at `due` is no more than that many days late. */
time_t assignment_deadline(const struct assignment *assignment, time_t due, int days);

#endif
