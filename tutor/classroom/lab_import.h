/* Makes an exercise from a whole program with gaps, and its solution. */
#ifndef TUTOR_CLASSROOM_LAB_IMPORT_H
#define TUTOR_CLASSROOM_LAB_IMPORT_H

#include "grader/base/words.h"
#include "grader/verdict/result.h"

struct lab_import {
    const char *course, *id, *template, *solution;
    const char *input, *compare; /* each may be NULL */
    double tolerance;            /* relative; negative for the usual one */
    struct words files, arguments;
    struct words defines; /* "N=1000". One macro may have several values. */
};

struct lab_imported {
    char *lesson;           /* its path */
    char *compared;         /* what the check will compare, in words */
    struct result solution; /* of its check */
    struct words warnings;
};

/* The course is made if its folder is empty or missing. Unless the solution passes and the template
 * fails, the course is left as it was. Free `imported` either way. */
bool lab_import(const struct lab_import *wanted, struct lab_imported *imported,
                struct error *error);
void lab_imported_free(struct lab_imported *imported);

#endif
