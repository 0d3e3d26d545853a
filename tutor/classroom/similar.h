/* Answers that are the same but for names and layout. That is something to look at, and never a
 * verdict: a short exercise has few ways to be right. */
#ifndef TUTOR_CLASSROOM_SIMILAR_H
#define TUTOR_CLASSROOM_SIMILAR_H

#include "grader/base/digest.h"
#include "grader/source/snapshot.h"

/* Of the source without comments, spaces and #include lines, and with its names numbered as they
 * first appear. Unless the answer `is_program`, its main and what follows are left out too. */
struct digest similar_digest(const struct snapshot *answer, bool is_program);

#endif
