/* Allocation that cannot fail. */
#include "grader/base/memory.h"

#include "grader/base/error.h"

#include <stdio.h>

static void *required(void *block) {
    if (!block) {
        fputs("hiptutor: out of memory. Close other programs and try again.\n", stderr);
        exit(STATUS_COULD_NOT_TELL);
    }
    return block;
}

void *memory_zeroed(size_t count, size_t size) {
    return required(calloc(count ? count : 1, size));
}

void *memory_resize(void *block, size_t count, size_t size) {
    return required(reallocarray(block, count ? count : 1, size));
}
