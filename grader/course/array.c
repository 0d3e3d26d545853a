/* Typed arrays of numbers. */
#include "grader/course/array.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "grader/base/memory.h"
#include "grader/base/text.h"

/* X(constant, C type, name) */
#define ELEMENT_TYPES(X)          \
    X(BOOL, uint8_t, "bool")      \
    X(INT8, int8_t, "int8")       \
    X(UINT8, uint8_t, "uint8")    \
    X(INT16, int16_t, "int16")    \
    X(UINT16, uint16_t, "uint16") \
    X(INT32, int32_t, "int32")    \
    X(UINT32, uint32_t, "uint32") \
    X(INT64, int64_t, "int64")    \
    X(UINT64, uint64_t, "uint64") \
    X(FLOAT, float, "float")      \
    X(DOUBLE, double, "double")

/* A NaN sorts last. */
#define X(constant, type, name)                                          \
    static int compare_##constant(const void *left, const void *right) { \
        type a = *(const type *)left, b = *(const type *)right;          \
        if (isnan((double)a) || isnan((double)b))                        \
            return !!isnan((double)a) - !!isnan((double)b);              \
        return (a > b) - (a < b);                                        \
    }
ELEMENT_TYPES(X)
#undef X

static const struct {
    const char *name;
    size_t size;
    int (*compare)(const void *, const void *);
} elements[] = {
#define X(constant, type, name) [ELEMENT_##constant] = {name, sizeof(type), compare_##constant},
    ELEMENT_TYPES(X)
#undef X
};

size_t element_size(enum element_type type) {
    return elements[type].size;
}

bool element_is_signed(enum element_type type) {
    return type != ELEMENT_BOOL && elements[type].name[0] != 'u';
}

const char *element_name(enum element_type type) {
    return elements[type].name;
}

struct array array_new(enum element_type type, size_t count) {
    size_t size = count * element_size(type);
    return (struct array){type, count, memset(memory_dense(size), 0, size)};
}

struct array array_copy(const struct array *array) {
    struct array copy = {array->type, array->count, memory_dense(array_size(array))};
    if (array->count)
        memcpy(copy.bytes, array->bytes, array_size(array));
    return copy;
}

void array_free(struct array *array) {
    free(array->bytes);
    array->bytes = NULL;
    array->count = 0;
}

size_t array_size(const struct array *array) {
    return array->count * element_size(array->type);
}

double array_any_as_real(const struct array *array, size_t index) {
    switch (array->type) {
#define X(constant, type, name) \
    case ELEMENT_##constant: return (double)((const type *)array->bytes)[index];
        ELEMENT_TYPES(X)
#undef X
    default: return 0;
    }
}

int64_t array_integer(const struct array *array, size_t index) {
    switch (array->type) {
#define X(constant, type, name) \
    case ELEMENT_##constant: return (int64_t)((const type *)array->bytes)[index];
        ELEMENT_TYPES(X)
#undef X
    default: return 0;
    }
}

void array_set_integer(struct array *array, size_t index, int64_t value) {
    if (array->type == ELEMENT_BOOL)
        value = value != 0;
    switch (array->type) {
#define X(constant, type, name) \
    case ELEMENT_##constant: ((type *)array->bytes)[index] = (type)value; break;
        ELEMENT_TYPES(X)
#undef X
    default: break;
    }
}

int array_compare(const struct array *array, size_t one, size_t other) {
    size_t size = element_size(array->type);
    return elements[array->type].compare(array->bytes + one * size, array->bytes + other * size);
}

void array_sort(struct array *array) {
    if (array->count)
        qsort(array->bytes, array->count, element_size(array->type), elements[array->type].compare);
}

static char *format_real(double value, bool single) {
    for (int digits = single ? 6 : 15;; digits++) {
        char *text = text_format("%.*g", digits, value);
        double read = single ? strtof(text, NULL) : strtod(text, NULL);
        if (read == value || digits == 17)
            return text;
        free(text);
    }
}

char *array_format(const struct array *array, size_t index) {
    if (element_is_real(array->type))
        return format_real(array_real(array, index), array->type == ELEMENT_FLOAT);
    if (array->type == ELEMENT_UINT64)
        return text_format("%" PRIu64, (uint64_t)array_integer(array, index));
    return text_format("%" PRId64, array_integer(array, index));
}
