/* A course and a workspace together. Commands and screens are both views over these calls. */
#ifndef TUTOR_STUDY_STUDY_H
#define TUTOR_STUDY_STUDY_H

#include "grader/course/course.h"
#include "tutor/progress/history.h"

enum study_need {
    STUDY_COURSE_ALONE,
    STUDY_ANY_WORKSPACE, /* a workspace is optional, unless one was named */
    STUDY_WORKSPACE,
    STUDY_FIRST_USE, /* makes it, unless the folder holds other things */
    STUDY_INIT,      /* makes it wherever it is */
};

enum standing { STANDING_TODO, STANDING_FAIL, STANDING_PASS, STANDING_UNAVAILABLE };

struct study {
    struct course *course;
    struct workspace *workspace; /* NULL if there is none */
    const struct path *path;     /* the one that the learner follows, or NULL */
    struct history history;      /* a brief one, until study_read_all_events() */
    bool has_all_events;
    ARRAY(struct missing_tool {
        const struct exercise *exercise;
        char *missing;
    })
    missing_tools;
};

/* Either folder may be NULL. A workspace remembers the course that it was made for, and is given
 * that course's new exercises. Call study_close() whatever it returns. */
bool study_open(struct study *study, const char *workspace, const char *course,
                enum study_need need, struct error *error);
/* Reads the history again. Pointers into the old one become invalid. */
bool study_refresh(struct study *study, struct error *error);
/* Makes study->record hold every event from now on. Earlier pointers into it become invalid. */
bool study_read_all_events(struct study *study, struct error *error);
void study_close(struct study *study);

/* Finds an exercise by its id or its file's path. If there is none, the error suggests the nearest
 * id. */
const struct exercise *study_find(const struct study *study, const char *name, struct error *error);
/* The same, for work on the learner's files: a path must be the exercise's file in this workspace,
 * and not a copy with the same name. */
const struct exercise *study_find_own(const struct study *study, const char *name,
                                      struct error *error);
/* Whether that is the chapter's id or number. */
bool study_names_chapter(const char *name, const struct chapter *chapter);
/* The exercise whose file the learner saved last, or else the first that has not passed. */
const struct exercise *study_current(struct study *study, struct error *error);
/* The first exercise after `after` that is available and has not passed, wrapping round at the end
 * of the course; NULL if none. `after` may be NULL. */
const struct exercise *study_next_on(struct study *study, const struct path *path,
                                     const struct exercise *after);
/* The same on the learner's path, and once that is done, in the rest of the course. */
const struct exercise *study_next(struct study *study, const struct exercise *after);

/* A pass stays a pass, whatever the learner tries afterwards. */
enum standing study_standing(struct study *study, const struct exercise *exercise);
/* As in JSON: "todo". */
const char *standing_name(enum standing standing);
/* What to install before it can be checked, or NULL. */
const char *study_missing(struct study *study, const struct exercise *exercise);
/* Counts the graded exercises that are on a path and in a chapter. Either may be NULL. */
void study_count(struct study *study, const struct path *path, const struct chapter *chapter,
                 int *passed, int *total);

/* The exercise's place in a workspace, with no files yet. */
struct work study_work(const struct exercise *exercise);
/* The full path of one of the learner's files, or with NULL of the exercise itself. */
char *study_path(const struct study *study, const struct exercise *exercise, const char *name);
/* The learner's files as they are now. */
bool study_read(const struct study *study, const struct exercise *exercise, struct snapshot *files,
                struct error *error);

#endif
