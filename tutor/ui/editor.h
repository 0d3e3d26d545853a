/* The learner's own editor. */
#ifndef TUTOR_UI_EDITOR_H
#define TUTOR_UI_EDITOR_H

#include "grader/base/error.h"

/* Lends the terminal to $VISUAL, $EDITOR or nano until it ends. Editors that we know to understand
 * it are told the line, unless that is 0. */
bool editor_run(const char *path, int line, struct error *error);

#endif
