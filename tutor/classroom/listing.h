/* What lies in a folder that someone handed in. */
#ifndef TUTOR_CLASSROOM_LISTING_H
#define TUTOR_CLASSROOM_LISTING_H

#include "grader/base/words.h"

/* Adds the names in order, without hidden files and what systems leave behind. False if it is no
 * folder that can be read. */
bool listing_read(const char *folder, struct words *names);
bool listing_has(const char *folder, const char *name);

#endif
