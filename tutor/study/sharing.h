/* A learner's part in a live workshop. Each who joins keeps one file up to date in a folder that
 * the class shares, so there is no server. docs/formats.md gives the layout. */
#ifndef TUTOR_STUDY_SHARING_H
#define TUTOR_STUDY_SHARING_H

#include "tutor/study/study.h"

#include "grader/verdict/result.h"

#define WORKSHOP_MARK "workshop.json"
#define WORKSHOP_CLASS "class"

bool sharing_is_workshop(const char *folder);
/* `name` may be NULL. */
bool sharing_join(struct study *study, const char *folder, const char *name, struct error *error);
/* Removes all that was shared. */
bool sharing_leave(const struct study *study, struct error *error);
bool sharing_ask_for_help(const struct study *study, bool asks, struct error *error);

enum sharing { SHARING_OFF, SHARING_ON, SHARING_ASKS };

enum sharing sharing_state(const struct study *study);

/* These do nothing unless the learner has joined. A failure holds nobody up. */
void sharing_tell_place(const struct study *study, const struct lesson_part *part);
void sharing_tell_attempt(struct study *study, const struct exercise *exercise,
                          const struct snapshot *answer, const struct result *result);

#endif
