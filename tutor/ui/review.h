/* The instructor's screens: a class's progress. */
#ifndef TUTOR_UI_REVIEW_H
#define TUTOR_UI_REVIEW_H

#include "tutor/classroom/live.h"
#include "tutor/ui/display.h"

/* Runs until the instructor quits. The review has at least one row. */
bool review_run(const struct review *review, struct error *error);
/* Opens one student's exercises, and over them the attempts at `exercise` unless that is NULL. */
void student_view_open(struct display *display, const struct review *review,
                       const struct review_row *row, const struct exercise *exercise);
/* Takes the view over, and shows it until the instructor quits. */
bool review_run_view(struct view *view, const char *corner, struct error *error);

/* A grading folder's verdicts.json. */
bool verdicts_run(const char *folder, const json_t *list, struct error *error);
void verdicts_add_table(struct sheet *sheet, const json_t *list);

struct invocation;

/* How a class at work is read, and how often. */
struct live_source {
    presence_list (*read)(const struct invocation *invocation);
    const struct invocation *invocation;
    unsigned seconds;
};

bool live_run(struct live_source source, bool is_anonymous, struct error *error);

#endif
