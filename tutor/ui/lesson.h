/* What the screens of a lesson's steps share: their frame, and the way from one to the next. */
#ifndef TUTOR_UI_LESSON_H
#define TUTOR_UI_LESSON_H

#include "tutor/ui/ui.h"

extern const struct binding lesson_bindings[];

/* Puts the step's screen on top. */
void lesson_open(struct ui *ui, const struct step *step);
/* Starts the sheet with the step's place in its lesson. */
void lesson_add_heading(struct view *view, const char *what);
/* Acts on the requests that all steps have. The view may be freed if it returns true. */
bool lesson_request(struct view *view, enum request request);
/* Whether it was read, answered or passed. */
bool lesson_step_is_done(const struct ui *ui, const struct step *step);

/* Each makes the view for its kind of step, and puts it on top. */
void question_view_open(struct ui *ui, const struct step *step);
void figure_view_open(struct ui *ui, const struct step *step);
void exercise_view_open(struct ui *ui, const struct step *step);

#endif
