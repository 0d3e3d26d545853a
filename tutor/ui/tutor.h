/* The tutor: the course in a terminal. */
#ifndef TUTOR_UI_TUTOR_H
#define TUTOR_UI_TUTOR_H

#include "grader/check/program_request.h"
#include "tutor/study/study.h"

/* Runs until the learner quits. The study has a workspace. */
bool tutor_run(struct study *study, const struct settings *settings, struct error *error);
/* Likewise, with the screens of one program and no course. */
bool tutor_open_program(const struct program_request *request, struct error *error);

#endif
