/* Writing a zip file. The first failure is kept for zip_finish() to report. */
#ifndef TUTOR_CLASSROOM_ZIP_H
#define TUTOR_CLASSROOM_ZIP_H

#include "grader/base/error.h"

struct zip;

struct zip *zip_create(const char *path);
void zip_add_script(struct zip *zip, const char *name, const char *script);
/* A file, or all below a folder but its hidden files. Links are followed. */
void zip_add_path(struct zip *zip, const char *name, const char *path);
/* Frees it. The file is replaced only if all went well. */
bool zip_finish(struct zip *zip, struct error *error);

#endif
