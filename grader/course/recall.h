/* What a course's scripts declared the last time, so that each command need not run them all again.
 * A script can reach nothing, so the same text under the same hiptutor declares the same. */
#ifndef GRADER_COURSE_RECALL_H
#define GRADER_COURSE_RECALL_H

#include "grader/base/digest.h"

#include <jansson.h>

/* When zeroed it recalls nothing, and keeps nothing. */
struct recall {
    struct digest key;
    json_t *before, *now; /* by the digest of each script */
};

void recall_open(struct recall *recall, const char *course_folder);
/* A new reference, or NULL. */
json_t *recall_find(const struct recall *recall, const struct digest *script);
void recall_note(struct recall *recall, const struct digest *script, json_t *declared);
/* Keeps what was noted, if that differs from what was recalled. */
void recall_close(struct recall *recall);

#endif
