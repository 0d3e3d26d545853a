/* A class's progress, summed up from the students' own histories. All of it is their claim. */
#ifndef TUTOR_CLASSROOM_REVIEW_H
#define TUTOR_CLASSROOM_REVIEW_H

#include "tutor/classroom/choice.h"
#include "tutor/progress/history.h"

#define REVIEW_CAVEAT "This is each learner's own claim. `hiptutor grade` checks the source."

enum progress { PROGRESS_TODO, PROGRESS_TRYING, PROGRESS_STUCK, PROGRESS_PASS, PROGRESS_COUNT };

/* One student's work on one exercise. */
struct effort_cell {
    enum progress progress;
    int attempts, fails, hints;
    bool saw_solution;
    time_t last_attempt;            /* or 0 */
    enum finding_kind last_finding; /* of the last attempt, or FINDING_KIND_COUNT */
};

struct review_row {
    const struct student *student;
    char *repository; /* or NULL */
    char *problem;    /* NULL, or why their history is unknown or out of date */
    bool started;     /* any attempt, at any exercise */
    int passed;
    struct effort_cell *cells; /* one for each column */
};

struct common_finding {
    enum finding_kind kind;
    int students, attempts;
};

struct review_column {
    const struct exercise *exercise;
    int counts[PROGRESS_COUNT];
    bool touched;                                       /* by anyone */
    struct common_finding findings[FINDING_KIND_COUNT]; /* commonest first */
};

struct review {
    int stuck_after; /* failed attempts, with no pass */
    ARRAY(struct review_row) rows;
    ARRAY(struct review_column) columns;
    const struct intake *intake;
    /* Exercises of the records that the course lacks. Each has only an id, which is its title too.
     */
    ARRAY(struct exercise *) foreign;
};

/* With `any_course`, an exercise that the course lacks gets a column too, if a record has it. */
struct review review_read(struct intake *intake, const exercise_list *exercises, bool any_course,
                          int stuck_after);
/* For a closer look at one student. Free it with history_free(). */
bool review_history(const struct review_row *row, struct history *history, struct error *error);
bool review_never_started(const struct review_row *row);
/* "ada, grace". May be "". */
char *review_describe_never_started(const struct review *review);
/* A line for each student or file that was not read or not matched. */
struct words review_problems(const struct review *review);
/* As in JSON: "stuck". */
const char *progress_name(enum progress progress);
/* "5 attempts, last: race; 2 hints; saw the solution". */
char *review_describe(const struct effort_cell *cell);
/* "race (4 students), leak (1)": the three commonest. May be "". */
char *review_describe_findings(const struct review_column *column);
void review_free(struct review *review);

/* The whole review in other forms. */
json_t *review_json(const struct review *review);
char *review_csv(const struct review *review);
char *review_html(const struct review *review);
/* The start of any of our pages, up to its heading. The title is markup. */
void review_page_begin(struct text *out, const char *title);

#endif
