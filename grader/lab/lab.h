/* An answer to a lab: its row of the table of kinds. */
#ifndef GRADER_LAB_LAB_H
#define GRADER_LAB_LAB_H

#include "grader/course/lab.h"
#include "grader/judge/kind.h"

extern const struct answer_kind lab_kind;

/* Reads the lab's data files, if it has any, into an empty snapshot. */
bool lab_read_files(const struct lab *lab, struct snapshot *files, struct error *error);
/* Runs the case of `whole` again with every launch skipped. */
struct case_run lab_run_without_kernels(const struct case_run_request *request,
                                        const struct case_run *whole);

#endif
