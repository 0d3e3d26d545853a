/* Whole files and folders. */
#ifndef GRADER_BASE_FILE_H
#define GRADER_BASE_FILE_H

#include "grader/base/error.h"
#include "grader/base/text.h"

/* Adds the file's bytes to `contents`. Refuses all but a regular file of at most `limit` bytes. */
bool file_read(const char *path, size_t limit, struct text *contents, struct error *error);
/* Replaces the file in one step, so that a reader or a crash finds the old bytes or the new. A
 * device, such as /dev/null or /dev/stdout, is written to instead. */
bool file_write(const char *path, const char *bytes, size_t length, struct error *error);
bool file_exists(const char *path);
bool file_is_folder(const char *path);
/* The last part of a path. */
const char *file_name(const char *path);
/* Whether `path` is that folder or lies below it, going by the names alone. */
bool file_lies_in(const char *path, const char *folder);
/* Makes the folder and any missing parents. */
bool file_make_folder(const char *path, struct error *error);
/* Removes a tree as far as it can, following no links. */
void file_remove_tree(const char *path);
/* A path below the folder that holds bin/, lib/ and share/, wherever that has been moved to. */
char *file_installed(const char *relative);
/* The folder that holds the path's last part: "." if it names none. */
char *file_folder(const char *path);
/* Where a shell would find the program, or NULL. */
char *file_find_program(const char *name);
/* Whether the path is "tame": it has no character that a shell treats specially, and cannot be
 * taken for a flag. */
bool file_is_tame(const char *path);
/* In scratch.c. A new private folder with a tame, absolute path, for the caller to remove. */
char *file_make_scratch(struct error *error);
void file_remove_scratch(const char *path);
/* A path below $`variable`, or below `fallback` in the home folder; NULL if there is neither. */
char *file_for_user(const char *variable, const char *fallback, const char *relative);

#endif
