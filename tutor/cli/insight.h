/* The flags with which `check` and `run` show what threads did. */
#ifndef TUTOR_CLI_INSIGHT_H
#define TUTOR_CLI_INSIGHT_H

#include "grader/insight/record.h"
#include "tutor/cli/command.h"
#include "tutor/sheet/sheet.h"

/* clang-format off */
#define INSIGHT_FLAGS \
    {FLAG_MAP, NULL, "Show which thread touched which element"}, \
    {FLAG_ELEMENT, "E", "In the map, the threads of an element such as 'out[5]'"}, \
    {FLAG_THREAD, "T", "In the map, the elements of thread T of the block; in a step, its lane"}, \
    {FLAG_COLUMNS, "N", "In the map, draw buffers as rows of N elements"}, \
    {FLAG_STEPS, NULL, "Go through one block, a source line at a time"}, \
    {FLAG_STEP, "N", "Show step N in full, with shared memory and instructions"}, \
    {FLAG_BLOCK, "X[,Y[,Z]]", "The block for --steps and --thread"}, \
    {FLAG_LAUNCH, "N", "The launch for --map and --steps, counting from 1"}, \
    {FLAG_PROFILE, NULL, "Show the counts of the optimised build, by source line"}, \
    {FLAG_TIMELINE, NULL, "Show copies and kernels by stream, and what may overlap"}
/* clang-format on */

/* What a command line asks to see. */
struct insight {
    struct record_wish wish; /* of all the parts together */
    bool profile, timeline;
    const char *element; /* or NULL */
    bool has_thread;
    int64_t thread[RECORDING_AXES];
    uint64_t columns, step; /* or 0 */
    json_t *against;        /* an earlier profile, or NULL */
    /* The views are added to whichever of these is not NULL. */
    struct sheet *sheet;
    json_t *json;
};

bool insight_parse(struct insight *insight, const struct invocation *invocation,
                   struct error *error);
bool insight_is_wanted(const struct insight *insight);
/* Adds the parts that `wish` recorded. `result` gives the budgets. */
void insight_show(const struct insight *insight, struct record_wish wish,
                  const struct recording *recording, const struct result *result);
/* Runs the cases that are asked for again, and adds them. With nothing asked for, a sheet gets a
 * preview of a wrong result. */
void insight_show_answer(const struct insight *insight, const struct check_request *request,
                         const struct result *result);

#endif
