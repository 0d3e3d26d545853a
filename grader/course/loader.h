/* What the files that load a course share. */
#ifndef GRADER_COURSE_LOADER_H
#define GRADER_COURSE_LOADER_H

#include "grader/course/course.h"
#include "grader/course/declaration_cache.h"
#include "grader/course/lua/script.h"

struct loader {
    struct course *course;
    struct interpreter *interpreter;
    const char *root; /* holds the templates/ and kernels/ of the chapter being loaded */
    struct declaration_cache cache;
    struct error *error;
};

/* "03-indexing.lua" gives "indexing". */
char *loader_id(const char *name);
/* Runs a script that only declares things. `kind` is what it must return. */
json_t *loader_run(struct loader *loader, const struct script *script, const char *kind);
void loader_add_definitions(struct loader *loader, const struct chapter *chapter,
                            const json_t *declared);

/* Each adds to its parent even when it fails, so that freeing the course frees everything. */
bool lesson_load(struct loader *loader, struct chapter *chapter, const char *path);
bool exercise_load(struct loader *loader, struct lesson_part *part, const json_t *declared);
void lesson_free(struct lesson *lesson);
void exercise_free(struct exercise *exercise);
/* These add what course.lua declares, once the lessons are there. */
bool loader_add_assignments(struct loader *loader, const json_t *declared);
bool loader_add_paths(struct loader *loader, const json_t *declared);

#endif
