/* What a learner does to an exercise. Each action is recorded, and refreshes study->record. */
#ifndef TUTOR_STUDY_ACTIONS_H
#define TUTOR_STUDY_ACTIONS_H

#include "grader/check/check.h"
#include "tutor/progress/journal.h"
#include "tutor/study/study.h"

/* A fresh seed, short enough to type. */
uint64_t action_seed(void);

/* Records the result of checking `files`, with a note in it if the attempt could not go on the
 * learner's branch. The result must not be a cancelled one. */
bool action_record(struct study *study, const struct exercise *exercise,
                   const struct snapshot *files, struct result *result, struct receipt *receipt,
                   struct error *error);

/* How many of its hints the learner has been shown. */
size_t action_hints_shown(const struct study *study, const struct exercise *exercise);
/* Shows one more, if there is one. */
bool action_hint(struct study *study, const struct exercise *exercise, struct error *error);
/* Whether a look at the solution goes unnoted: it has been seen, or the exercise passed. */
bool action_solution_is_free(const struct study *study, const struct exercise *exercise);
/* Adds the solution's files, and otherwise notes that they were seen. */
bool action_solution(struct study *study, const struct exercise *exercise, struct snapshot *files,
                     struct error *error);

/* `saved` names the entry that holds what these replaced, if they replaced anything. */
bool action_reset(struct study *study, const struct exercise *exercise, struct receipt *saved,
                  struct error *error);
/* `key` is as for history_find(), or a commit. */
bool action_restore(struct study *study, const struct exercise *exercise, const char *key,
                    struct receipt *saved, struct error *error);

#endif
