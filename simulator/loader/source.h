/* The text of a program's source, for what its DWARF does not say. Any thread may call these. */
#ifndef SIMULATOR_LOADER_SOURCE_H
#define SIMULATOR_LOADER_SOURCE_H

#include <stdbool.h>
#include <stddef.h>

/* The line of this number, which the caller frees. NULL if it cannot be read. */
char *source_line(const char *path, int number);

bool source_is_in_name(char c);
/* From an operator back over any subscripts, to the start of the name before them; or "". */
const char *source_name_before(const char *line, const char *at);
/* The text from the name that a line table's column stands for, or "". A load's column is that of
 * its variable or of a `*` before it, and a store's that of its operator. */
const char *source_at_column(const char *line, int column);
/* Whether the identifier stands in the text as a whole word. A NULL text has none. */
bool source_mentions(const char *text, const char *name);
/* Moves on to the next identifier before any // comment, and gives its length; 0 if there is none.
 */
size_t source_next_name(char **text);

/* The function that the statement at this column calls, as in "hipblasSaxpy" or "thrust::sort". A
 * macro in capitals around the call is passed over. The name lives as long as the process. NULL if
 * the source shows none. */
const char *source_called_function(const char *path, int number, int column);
/* If `call` begins like `atomicAdd(&a[` or `atomicAdd(a +`, gives `a`; else "". The name lives as
 * long as the process. */
const char *source_indexed_argument(const char *call);
/* Whether `at` is the operator of `a + i` or `a[r] + 9`, or the name in `p = &a[i];`. Not for
 * `a + 9` or `&a[9]`, which the compiler makes one constant. */
bool source_makes_varying_pointer(const char *line, const char *at);
/* Whether a file mentions the array, but never as in `a + n` or `&a[n]`. */
bool source_never_offsets(const char *path, const char *name);

enum { MOST_EXTERN_ARRAYS = 16 };

/* Each name is there once, and lives as long as the process. */
struct extern_arrays {
    const char *names[MOST_EXTERN_ARRAYS];
    size_t count;
};

/* The extern __shared__ arrays that a file declares, in any function and under any #if. */
struct extern_arrays source_extern_arrays(const char *path);
/* The last line up to `before` that declares this one, or 0. */
int source_extern_array_line(const char *path, const char *name, int before);

#endif
