/* An answer in, a verdict out. */
#ifndef GRADER_JUDGE_CHECK_H
#define GRADER_JUDGE_CHECK_H

#include "grader/build/snapshot.h"
#include "grader/judge/result.h"
#include "grader/run/watcher.h"

struct exercise;
struct sandbox;

struct check_request {
    const struct exercise *exercise;
    const struct snapshot *answer;
    uint64_t seed;                   /* the same seed gives the same cases */
    const struct settings *settings; /* the back end among them; NULL for the defaults */
    const struct sandbox *sandbox;   /* NULL to compile and run as the user */
    struct watcher watcher;
    /* A folder in which a Slurm job is noted, so that remote_collect() finds it if this process
     * goes away; or NULL. */
    const char *tickets;
    const struct result *simulated; /* for a GPU: the simulator's result, if it is known already */
};

/* Always gives a result, for the caller to free: trouble is the verdict VERDICT_ERROR. Leaves no
 * process and no temporary file, also when cancelled (grader/run/cancel.h). */
struct result check_answer(const struct check_request *request);

#endif
