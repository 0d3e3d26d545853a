/* Filling in a struct error. */
#include "grader/base/error.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 3, 0))) static void fill(struct error *error, enum status status,
                                                       const char *format, va_list arguments) {
    struct error filled = {.status = status};
    vsnprintf(filled.message, sizeof filled.message, format, arguments);
    *error = filled;
}

bool error_refuse(struct error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill(error, STATUS_REFUSED, format, arguments);
    va_end(arguments);
    return false;
}

bool error_trouble(struct error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill(error, STATUS_COULD_NOT_TELL, format, arguments);
    va_end(arguments);
    return false;
}
