/* Typed arrays of numbers: what a case passes to an entry function, and what it expects back. */
#ifndef GRADER_COURSE_ARRAY_H
#define GRADER_COURSE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum element_type {
    ELEMENT_BOOL,
    ELEMENT_INT8,
    ELEMENT_UINT8,
    ELEMENT_INT16,
    ELEMENT_UINT16,
    ELEMENT_INT32,
    ELEMENT_UINT32,
    ELEMENT_INT64,
    ELEMENT_UINT64,
    ELEMENT_FLOAT,
    ELEMENT_DOUBLE,
    ELEMENT_TYPE_COUNT
};

size_t element_size(enum element_type type);
static inline bool element_is_real(enum element_type type) {
    return type == ELEMENT_FLOAT || type == ELEMENT_DOUBLE;
}
bool element_is_signed(enum element_type type);
/* As in "double" or "uint32". */
const char *element_name(enum element_type type);

/* `count` elements laid out as C lays them out. A scalar is an array of one. */
struct array {
    enum element_type type;
    size_t count;
    unsigned char *bytes;
};

/* Filled with zeros. */
struct array array_new(enum element_type type, size_t count);
struct array array_copy(const struct array *array);
void array_free(struct array *array);
size_t array_size(const struct array *array); /* in bytes */

/* Call array_real(), which needs no call for the two usual types. */
double array_any_as_real(const struct array *array, size_t index);
static inline double array_real(const struct array *array, size_t index) {
    return array->type == ELEMENT_DOUBLE  ? ((const double *)array->bytes)[index]
           : array->type == ELEMENT_FLOAT ? ((const float *)array->bytes)[index]
                                          : array_any_as_real(array, index);
}
/* For integer types. A uint64 keeps its bits. */
int64_t array_integer(const struct array *array, size_t index);
/* The first is for real types. The second takes any type, and wraps as a C cast does. */
static inline void array_set_real(struct array *array, size_t index, double value) {
    if (array->type == ELEMENT_FLOAT)
        ((float *)array->bytes)[index] = (float)value;
    else
        ((double *)array->bytes)[index] = value;
}
void array_set_integer(struct array *array, size_t index, int64_t value);
/* Ascending, with NaNs last. Two elements compare as -1, 0 or 1. */
int array_compare(const struct array *array, size_t one, size_t other);
void array_sort(struct array *array);
/* One element, with enough digits to tell it from its neighbours. */
char *array_format(const struct array *array, size_t index);

#endif
