/* Checks and runs through Slurm: the client's half, and the node's. */
#ifndef GRADER_CHECK_REMOTE_H
#define GRADER_CHECK_REMOTE_H

#include "grader/check/check.h"
#include "grader/check/program.h"
#include "grader/slurm/order.h"

/* `simulated` is the simulator's verdict on the answer, or NULL if it has given none. */
struct result remote_check(const struct check_request *request, const struct result *simulated);
/* The request has been found acceptable. With `built`, its one file is a program. */
struct result remote_run(const struct program_request *request, bool built);

/* On the node. The settings are the order's, with the back end that the job is to use. */
struct result remote_check_here(const struct order *order, const struct settings *settings);
struct result remote_run_here(const struct order *order, const struct settings *settings);

/* A check whose client went away, and whose job has since ended or is still going. */
struct orphan {
    const char *exercise, *job;
    const struct snapshot *answer;
    struct result *result; /* NULL while the job is still going */
    const char *state;     /* then, as Slurm has it; "" if it was not asked */
};

/* Says whether the orphan's result is safe, so that its folder may go. */
typedef bool remote_adopt(void *context, const struct orphan *orphan);

/* Offers each orphan among the `tickets` of check requests. Without `ask_slurm` it only looks at
 * files, which is cheap enough to do every few seconds. */
void remote_collect(const char *tickets, bool ask_slurm, remote_adopt *adopt, void *context);

#endif
