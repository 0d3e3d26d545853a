/* A course: a folder with lessons/, templates/ and kernels/. docs/writing-lessons.md describes it.
 *
 * A loaded course never changes, and each call into a script gets a Lua state of its own, so every
 * function under grader/course may be called from any thread, and in a forked child. */
#ifndef GRADER_COURSE_COURSE_H
#define GRADER_COURSE_COURSE_H

#include "grader/course/exercise.h"

struct assignment;
struct chapter;
struct course;
struct script;

enum part_kind { PART_PAGE, PART_QUESTION, PART_EXERCISE, PART_FIGURE };

/* A parameter of a live figure. */
struct knob {
    char *name;
    int64_t initial, least, most, stride;
    ARRAY(int64_t) values; /* when not empty, the only values that it takes, ascending */
};

struct lesson_part {
    const struct lesson *lesson;
    size_t index;
    enum part_kind kind;
    char *text;                /* Markdown: a page, or a figure's caption; else "" */
    struct exercise *exercise; /* of a PART_EXERCISE */
    ARRAY(struct knob) knobs;  /* of a PART_FIGURE */
};

struct lesson {
    const struct chapter *chapter;
    char *id; /* "first-hour/global-index": its folder and file, less their numbers */
    char *title;
    char *path;
    ARRAY(struct lesson_part) parts;
    finding_set teaches;
    struct script *script;
};

struct chapter {
    const struct course *course;
    int number; /* from 1 */
    char *id;   /* "first-hour" */
    char *title, *summary;
    char *folder;
    ARRAY(struct lesson *) lessons;
};

/* An entry of the glossary or of the quick reference. */
struct definition {
    char *name;
    char *text; /* Markdown */
    const struct chapter *chapter;
};

typedef ARRAY(struct definition) definition_list;

/* A choice of lessons for one aim. NULL stands for the whole course. */
struct path {
    char *id, *title, *summary;
    ARRAY(const struct lesson *) lessons; /* in the course's order */
};

#define WHOLE_COURSE "all"

struct course {
    char *folder; /* absolute */
    char *title;
    ARRAY(struct chapter *) chapters;
    ARRAY(struct lesson *) lessons;     /* all of them, in order */
    ARRAY(struct exercise *) exercises; /* the graded ones, in order */
    ARRAY(struct exercise *) examples;  /* the worked ones, which can be checked too */
    ARRAY(struct path) paths;
    ARRAY(struct assignment *) assignments;
    definition_list glossary;  /* in alphabetical order */
    definition_list reference; /* in the order of the chapters */
};

/* NULL loads the built-in course. A fault in a script is refused with its file and line. */
struct course *course_load(const char *folder, struct error *error);
void course_free(struct course *course);

/* Each gives NULL when there is none. The first finds worked examples too. */
const struct exercise *course_exercise(const struct course *course, const char *id);
const struct lesson *course_lesson(const struct course *course, const char *id);
const struct lesson *course_lesson_teaching(const struct course *course, enum finding_kind kind);
const struct path *course_path(const struct course *course, const char *id);
bool path_has(const struct path *path, const struct lesson *lesson);

#endif
