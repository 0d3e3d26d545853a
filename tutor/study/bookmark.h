/* Where the learner is in the course, and what they have read and answered. It belongs to one copy
 * of a workspace, and is no part of the history. */
#ifndef TUTOR_STUDY_BOOKMARK_H
#define TUTOR_STUDY_BOOKMARK_H

#include "tutor/study/study.h"

struct bookmark {
    char *path;
    json_t *json;
    bool is_own; /* another user's is not written */
};

/* A missing or faulty file is an empty bookmark, and a failure to write it is ignored.
 */
struct bookmark bookmark_open(const struct workspace *workspace);
void bookmark_close(struct bookmark *bookmark);

/* NULL on first use, and when the course no longer has that lesson. */
const struct lesson_part *bookmark_place(const struct bookmark *bookmark,
                                         const struct course *course);
void bookmark_move(struct bookmark *bookmark, const struct lesson_part *part);

/* NULL is the whole course. */
const struct path *bookmark_path(const struct bookmark *bookmark, const struct course *course);
void bookmark_choose_path(struct bookmark *bookmark, const struct path *path);

/* A page is done once it was shown, and a question once it was answered. */
void bookmark_finish(struct bookmark *bookmark, const struct lesson_part *part);
bool bookmark_is_finished(const struct bookmark *bookmark, const struct lesson_part *part);

/* A question is missed if its latest try began with a wrong answer, or with a look at the right
 * one. */
void bookmark_note_answer(struct bookmark *bookmark, const struct lesson_part *part, bool missed);
bool bookmark_is_missed(const struct bookmark *bookmark, const struct lesson_part *part);
/* The first missed question after that part, wrapping round; or NULL. `after` may be NULL. */
const struct lesson_part *bookmark_next_missed(const struct bookmark *bookmark,
                                               const struct course *course,
                                               const struct lesson_part *after, int *count);

#endif
