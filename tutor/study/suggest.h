/* The name that a mistyped one was probably meant to be. */
#ifndef TUTOR_STUDY_SUGGEST_H
#define TUTOR_STUDY_SUGGEST_H

#include "grader/base/error.h"

#include <stddef.h>

/* Zero it, set `typed`, and offer it each name. */
struct suggestion {
    const char *typed;
    const char *best; /* NULL while none is near */
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *name);
/* Refuses with "There is no `kind` 'typed'. Did you mean 'best'? `advice`". Returns false. */
bool suggestion_refuse(const struct suggestion *suggestion, const char *kind, const char *advice,
                       struct error *error);

#endif
