/* How an exercise that is a folder of files is built and started. Its program is run as
 * `PROGRAM input.txt output.txt`, and the exercise's `entry` describes the numbers in those files.
 */
#ifndef GRADER_COURSE_PROJECT_H
#define GRADER_COURSE_PROJECT_H

#include "grader/course/exercise.h"

enum project_build {
    PROJECT_HIPCC, /* every source is compiled, Fortran with gfortran, and all are linked */
    PROJECT_MAKE,
    PROJECT_CMAKE,
};

struct project {
    enum project_build build;
    char *program;       /* the name of what is built */
    string_list given;   /* files that a check takes from the template, whatever the answer has */
    string_list watched; /* for make: a change to any of these must remake the program */
    bool cleans;         /* for make: `make clean` must remove what was built */
    char *ranks;         /* NULL, or the parameter that says how many MPI ranks to start */
    char *batch;         /* NULL, or the Slurm script that starts the program */
};

#endif
