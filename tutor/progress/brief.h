/* The tallies of a record's older shelves, kept so that each command need not read them again. The
 * file belongs to one copy of a workspace, and may be deleted. Internal to this folder. */
#ifndef TUTOR_PROGRESS_BRIEF_H
#define TUTOR_PROGRESS_BRIEF_H

#include "grader/base/digest.h"
#include "tutor/progress/record.h"

/* `key` stands for the shelves that the record was read from, and `newest` is their last stamp. A
 * brief that cannot be written is only not kept. */
void brief_save(const char *path, const struct digest *key, const struct record *record,
                uint64_t newest);
/* Gives an empty record its tallies' counts, and each one's first pass and last attempt as numbered
 * events in no order. False unless the file is whole and has that key; free the record then. */
bool brief_load(const char *path, const struct digest *key, struct record *record,
                uint64_t *newest);

#endif
