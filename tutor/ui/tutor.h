/* The tutor: the course in a terminal. */
#ifndef TUTOR_UI_TUTOR_H
#define TUTOR_UI_TUTOR_H

#include "grader/settings/settings.h"
#include "tutor/study/study.h"

/* Runs until the learner quits. The study has a workspace. */
bool tutor_run(struct study *study, const struct settings *settings, struct error *error);

#endif
