/* A lab: an exercise that is a whole program, with its own main and its own data. What it should
 * produce is what its solution does. */
#ifndef GRADER_COURSE_LAB_H
#define GRADER_COURSE_LAB_H

#include "grader/course/exercise.h"

/* How the program is started for one case. */
struct lab_run {
    string_list arguments;
    char *input; /* the name of one of the lab's files, or NULL */
};

/* The usual relative tolerances. The first is for printed numbers too. */
static const double LAB_FLOAT_TOLERANCE = 1e-5, LAB_DOUBLE_TOLERANCE = 1e-10;

struct lab {
    ARRAY(struct lab_run) runs;
    string_list defines; /* "N=1000" */
    char *files;         /* NULL, or a folder whose files lie where the program runs */
    bool compares_memory, compares_output;
    string_list ignored, unordered; /* buffers, by the names of the kernels' parameters */
    double relative, absolute;      /* the first is negative for the usual one */
};

#endif
