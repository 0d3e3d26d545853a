/* The compile_flags.txt with which clangd understands a workspace's files. */
#ifndef TUTOR_STUDY_EDITOR_FLAGS_H
#define TUTOR_STUDY_EDITOR_FLAGS_H

#include "tutor/study/study.h"

/* Writes the file for this machine and hides it from git, unless the learner has one of their own.
 * One that we wrote is replaced only with `afresh`. A failure is ignored. */
void editor_flags_write(const struct study *study, bool afresh);

#endif
