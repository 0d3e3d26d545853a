/* Whose source file is this? A finding names only the learner's lines. */
#ifndef SIMULATOR_PROTOCOL_LEARNERS_FILE_H
#define SIMULATOR_PROTOCOL_LEARNERS_FILE_H

#include "simulator/protocol/schema.h"

/* True for a path that ends with one of `sources`, and for any other that is not a header of the
 * system's, of a ROCm library's, or of ours, nor compiled into an installed library (see
 * line_table_mark_library). False for NULL. */
bool is_learners_file(const struct string_array *sources, const char *file);
/* For a file that is not the learner's: whether it belongs to a library such as rocPRIM, and not to
 * HIP or C++ itself. */
bool is_library_file(const char *file);

#endif
