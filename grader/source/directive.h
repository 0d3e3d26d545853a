/* Finds the preprocessor directives in C++ source, such as #include and #define, without running a
 * preprocessor. It evaluates no #if, so it may report directives that the compiler would skip. */
#ifndef GRADER_SOURCE_DIRECTIVE_H
#define GRADER_SOURCE_DIRECTIVE_H

#include <stdbool.h>
#include <stddef.h>

enum directive_kind {
    DIRECTIVE_SYSTEM_INCLUDE,   /* #include <name> */
    DIRECTIVE_QUOTED_INCLUDE,   /* #include "name" */
    DIRECTIVE_COMPUTED_INCLUDE, /* #include MACRO, which could lead anywhere */
    DIRECTIVE_DEFINE,           /* #define name ... */
    DIRECTIVE_LINE,             /* #line 100; its name is all of it */
    DIRECTIVE_OTHER,
};

struct directive {
    enum directive_kind kind;
    const char *name; /* points into the source, and has `length` bytes */
    int length;
};

/* Start one as {.at = source}. */
struct directive_scan {
    const char *at;
    bool passed_code; /* there may have been more than comments and directives so far */
};

/* False at the end of the source. */
bool directive_next(struct directive_scan *scan, struct directive *directive);

/* Turns each #line into spaces, so that lines are numbered as an editor shows them. */
void directive_blank_lines(char *source);

/* The length of the identifier that the text starts with. */
int directive_name_length(const char *text);

#endif
