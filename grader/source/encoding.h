/* Source files as editors really save them. */
#ifndef GRADER_SOURCE_ENCODING_H
#define GRADER_SOURCE_ENCODING_H

#include "grader/base/text.h"

/* Adds the bytes to `clean` as UTF-8 with plain newlines and no byte-order mark, on the same line
 * numbers. They may be UTF-8, UTF-16, UTF-32 or Windows-1252 (so Latin-1), with any line ending. */
void encoding_clean(const char *bytes, size_t length, struct text *clean);

#endif
