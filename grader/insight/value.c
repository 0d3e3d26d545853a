/* Turning recorded bits into numbers and text. */
#include "grader/insight/value.h"

#include "grader/base/text.h"
#include "simulator/protocol/goal.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

double value_real(uint64_t bits, int size) {
    return value_number(bits, (unsigned)size, VALUE_REAL);
}

int64_t value_integer(uint64_t bits, int size, enum value_kind kind) {
    int spare = size >= (int)sizeof bits || kind != VALUE_SIGNED ? 0 : 64 - 8 * size;
    return (int64_t)(bits << spare) >> spare;
}

enum value_kind value_guess(const uint64_t *values, size_t count, int size) {
    const double smallest = 1e-20, largest = 1e20;
    if (size != sizeof(float) && size != sizeof(double))
        return size < (int)sizeof(float) ? VALUE_UNSIGNED : VALUE_UNKNOWN;
    for (size_t i = 0; i < count; i++) {
        double magnitude = fabs(value_real(values[i], size));
        if (magnitude != 0 && !(magnitude > smallest && magnitude < largest))
            return VALUE_SIGNED;
    }
    return VALUE_REAL;
}

static char *format_real(double value, int width) {
    enum { MOST_DIGITS = 7 };
    char *text = NULL;
    for (int digits = MOST_DIGITS; digits > 0 && (!text || (int)strlen(text) > width); digits--)
        text_replace(&text, text_format("%.*g", digits, value));
    return text;
}

char *value_format(uint64_t bits, int size, enum value_kind kind, int width) {
    if (kind == VALUE_POINTER)
        return text_copy(bits ? "pointer" : "null");
    if (kind == VALUE_UNKNOWN)
        return text_format("%d bytes", size);
    if (kind == VALUE_REAL)
        return format_real(value_real(bits, size), width);
    int64_t number = value_integer(bits, size, kind);
    char *text =
        kind == VALUE_SIGNED ? text_format("%" PRId64, number) : text_format("%" PRIu64, bits);
    if ((int)strlen(text) > width)
        text_replace(&text, kind == VALUE_SIGNED ? format_real((double)number, width)
                                                 : text_format("0x%" PRIx64, bits));
    return text;
}
