/* Noticing that the learner has saved an exercise. It polls, and reads the bytes: a network mount
 * sends no events, and its timestamps lag. */
#ifndef TUTOR_STUDY_SAVES_H
#define TUTOR_STUDY_SAVES_H

#include "tutor/study/study.h"

struct saves {
    const struct exercise *exercise;
    uint64_t known, last; /* digests: of the files as last reported, and as last read */
};

/* Starts watching. The files as they are now do not count as a change. */
struct saves saves_start(const struct study *study, const struct exercise *exercise);
/* True once for each change, when two looks in a row agree: an editor may write in steps. */
bool saves_poll(struct saves *saves, const struct study *study);
/* The same, for any files, given their digest as they are now; or 0 if they cannot be read. */
bool saves_note(struct saves *saves, uint64_t now);
/* Equal files have equal digests, and none is 0. */
uint64_t saves_digest(const struct snapshot *files);

#endif
