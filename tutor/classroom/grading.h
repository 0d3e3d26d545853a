/* Grading a class: from what was handed in to a grade for each student and exercise. */
#ifndef TUTOR_CLASSROOM_GRADING_H
#define TUTOR_CLASSROOM_GRADING_H

#include "grader/course/assignment.h"
#include "tutor/classroom/choice.h"
#include "tutor/classroom/folder.h"

enum mark { MARK_MISSING, MARK_PASS, MARK_FAIL, MARK_ERROR, MARK_COUNT };

/* Any string may be NULL. */
struct grade {
    enum mark mark;    /* what counts */
    enum mark checked; /* before any override */
    struct task task;  /* its exercise is NULL where there was nothing to check */
    char *file;        /* that was graded */
    char *own_name;    /* of that file, or of a project's folder, among the student's files */
    char *kind;        /* of its first error */
    char *note;
    char *late;      /* a sentence, if work came after the due time */
    char *override;  /* the instructor's reason */
    bool has_points; /* the override is a number */
    double points;
    bool over_budget; /* it fails only by that */
    int days_late;
    bool lateness_unknown; /* it may be any number of days */
};

/* The instructor's own score for a student's whole assignment. */
struct total_override {
    char *reason; /* NULL if there is none */
    double points;
};

/* Why a file went into no grade. */
enum file_status { FILE_UNUSED, FILE_LATE, FILE_UNMATCHED, FILE_REFUSED };

/* What became of one file that was handed in: a row of files.csv. */
struct file_outcome {
    char *file;
    const struct student *student;   /* or NULL */
    const struct exercise *exercise; /* or NULL */
    const struct grade *grade;       /* that it went into, or NULL */
    enum file_status status;
    char *note; /* or NULL */
};

typedef ARRAY(struct task) task_list;

/* The caller fills in the first part, and zeroes the rest. */
struct grading {
    struct intake *intake;
    const struct folder *folder;
    exercise_list exercises;
    const struct settings *settings;
    bool own_course; /* not the built-in one */
    bool sandboxed;
    const struct assignment *assignment; /* or NULL. It has the same exercises, in order */
    double points;                       /* of a pass, without an assignment */
    time_t due;                          /* or 0 */
    size_t pass_mark;                    /* how many exercises pass the whole set */

    struct deadline *deadlines;    /* one for each student */
    struct total_override *totals; /* likewise */
    /* Then as many again for each day on which late work is taken, with the work as it was by the
     * end of that day. */
    struct grade *grades; /* student by student */
    ARRAY(struct file_outcome) file_outcomes;
    task_list tasks; /* the checks that have to be run */
    size_t reused;   /* those that an earlier run settled */
};

const char *mark_name(enum mark mark);
struct grade *grading_at(const struct grading *grading, const struct student *student,
                         size_t exercise);

/* Students times exercises. */
size_t grading_count(const struct grading *grading);
/* For which late work is taken. */
int grading_late_days(const struct grading *grading);
/* The grades, with a version of each for every late day. */
size_t grading_version_count(const struct grading *grading);
/* The same student's work on the same exercise, by the end of that late day. */
struct grade *grading_version(const struct grading *grading, struct grade *grade, int days);
struct total_override *grading_total_override(const struct grading *grading,
                                              const struct student *student);

/* Gives every student the due time, and no grade. */
void grading_start(struct grading *grading);
/* Finds each student's answers, puts them in the folder, and lists the tasks. */
bool grading_collect(struct grading *grading, struct error *error);
/* Takes in the results of the tasks. Of a student's versions, the one that earns most counts. */
void grading_conclude(struct grading *grading);
/* How the student stands against the pass mark: MARK_ERROR if the exercises that could not be
 * checked would decide it.
 */
enum mark grading_overall(const struct grading *grading, const struct student *student,
                          size_t *passed);
/* Whether there is work that may be theirs, or a file of theirs that fits no exercise. */
bool grading_may_have_more(const struct grading *grading, const struct student *student);
void grading_free(struct grading *grading);

#endif
