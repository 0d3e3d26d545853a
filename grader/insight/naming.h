/* What the source says of a recorded access. Machine code has neither names nor types. */
#ifndef GRADER_INSIGHT_NAMING_H
#define GRADER_INSIGHT_NAMING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum value_kind { VALUE_UNKNOWN, VALUE_SIGNED, VALUE_UNSIGNED, VALUE_REAL, VALUE_POINTER };

/* The array or variable that is accessed at that place, where the compiler points at its name or at
 * the operator that changes it. NULL if there is none. With `assigned`, a name counts only if it is
 * being given a value: the compiler also stores the arguments of calls. */
char *naming_target(const char *source, int line, int column, bool assigned);
/* What the nearest declaration of `name` at or before that line makes of it, or with `element` of
 * its elements. */
enum value_kind naming_kind(const char *source, int line, const char *name, bool element);
/* For want of a declaration: as a real number a small integer is absurdly small or no number. */
enum value_kind naming_guess(const uint64_t *values, size_t count, int size);

/* `bits` holds the first 8 of the value's `size` bytes. */
double naming_real(uint64_t bits, int size);
int64_t naming_integer(uint64_t bits, int size, enum value_kind kind);
/* In at most `width` characters, if it can be. */
char *naming_format(uint64_t bits, int size, enum value_kind kind, int width);

#endif
