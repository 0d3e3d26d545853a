/* An answer as it stood at one moment: the bytes of its files, exactly as they were saved. */
#ifndef GRADER_SOURCE_SNAPSHOT_H
#define GRADER_SOURCE_SNAPSHOT_H

#include "grader/base/error.h"
#include "grader/base/memory.h"
#include "grader/base/text.h"

struct snapshot_file {
    char *name; /* relative, as findings name it: "vector_scale.cpp", "src/heat.cpp" */
    struct text contents;
};

/* Empty when zeroed. The first file is the one with the entry function. */
struct snapshot {
    ARRAY(struct snapshot_file) files;
};

/* Adds a file under its own name, with the headers beside it that it includes in quotes. Of a
 * folder, adds the text files below it in the order of their names, without hidden files, links and
 * `build` folders. Refuses what is missing or too large to be an answer. */
bool snapshot_read(struct snapshot *snapshot, const char *path, struct error *error);
/* Adds a copy of the bytes, or replaces the file of that name. */
void snapshot_add(struct snapshot *snapshot, const char *name, const char *bytes, size_t length);
/* NULL if there is no such file. */
const struct snapshot_file *snapshot_find(const struct snapshot *snapshot, const char *name);
/* Writes the files below `folder` as a compiler wants them: in UTF-8, with plain newlines. Refuses
 * a name that would leave the folder. */
bool snapshot_write(const struct snapshot *snapshot, const char *folder, struct error *error);
void snapshot_free(struct snapshot *snapshot);

#endif
