/* An answer to be checked, with the options of the check. */
#ifndef GRADER_JUDGE_REQUEST_H
#define GRADER_JUDGE_REQUEST_H

#include "grader/course/exercise.h"
#include "grader/process/watcher.h"
#include "grader/source/snapshot.h"
#include "grader/verdict/result.h"

struct sandbox;

struct check_request {
    const struct exercise *exercise;
    const struct snapshot *answer;
    uint64_t seed;                   /* the same seed gives the same cases */
    struct case_limits limits;       /* never for a verdict */
    bool waives_budgets;             /* never for a verdict either */
    const struct settings *settings; /* the back end among them; NULL for the defaults */
    const struct sandbox *sandbox;   /* NULL to compile and run as the user */
    struct watcher watcher;
    /* A folder in which a Slurm job is noted, so that remote_collect() finds it if this process
     * goes away; or NULL. */
    const char *tickets;
    const struct result *simulated; /* for a GPU: the simulator's result, if it is known already */
};

#endif
