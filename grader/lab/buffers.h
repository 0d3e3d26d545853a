/* Holds what a run's kernels delivered to the host against what the solution's did. */
#ifndef GRADER_LAB_BUFFERS_H
#define GRADER_LAB_BUFFERS_H

#include "grader/course/lab.h"
#include "grader/judge/case_run.h"
#include "grader/judge/expected.h"

/* Adds the buffers that a run of the solution delivered. */
void buffers_expect(const struct lab *lab, const struct case_run *run, struct expected *expected);
/* Adds a wrong-result finding for the first buffer that the run did not deliver. */
void buffers_compare(const struct test_case *test_case, const struct expected *expected,
                     const struct case_run *run, struct findings *findings);
/* Whether an allocation held these values in a run whose launches were skipped. */
bool buffers_hold(const struct lab *lab, const struct expected_buffer *buffer,
                  const struct case_run *skipped);

#endif
