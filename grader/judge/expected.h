/* What a solution produced on one case. */
#ifndef GRADER_JUDGE_EXPECTED_H
#define GRADER_JUDGE_EXPECTED_H

#include "grader/base/error.h"
#include "grader/base/memory.h"
#include "grader/base/text.h"
#include "grader/base/words.h"
#include "grader/course/typed_array.h"

struct expected_buffer {
    char *name;
    uint64_t offset;  /* of the values in their allocation */
    uint64_t skipped; /* bytes before them that reach the host too, but that no kernel wrote */
    bool is_given;    /* the solution's host has these values before any kernel runs */
    bool is_partial;  /* it has a value for each block */
    struct typed_array values;
};

/* Empty when zeroed. */
struct expected {
    ARRAY(struct expected_buffer) buffers;
    struct words lines; /* the printed lines whose numbers come from the kernels */
    int status;
    bool is_parallel;
};

/* As a file: a line of JSON, and then the values of each buffer. */
struct text expected_pack(const struct expected *expected);
/* False if it is not such a file. Free `expected` either way. */
bool expected_unpack(const struct text *file, struct expected *expected);
bool expected_read(const char *path, struct expected *expected, struct error *error);
/* Makes the folders above it. */
bool expected_write(const char *path, const struct expected *expected, struct error *error);
void expected_free(struct expected *expected);

#endif
