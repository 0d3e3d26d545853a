/* A real GPU's part in a verdict. */
#ifndef GRADER_JUDGE_HARDWARE_H
#define GRADER_JUDGE_HARDWARE_H

#include "grader/judge/result.h"
#include "grader/run/target.h"

/* Fills in and concludes an empty result. */
typedef void hardware_work(const void *work, const struct target *target, bool simulated_first,
                           struct result *result);

/* Does the work on the simulator, where that can run, and unless it fails there, on this machine's
 * GPU. Without a GPU it does neither. */
void hardware_after_simulator(hardware_work *perform, const void *work,
                              const struct settings *settings, struct result *result);

/* Completes a GPU's result with what the simulator found before it, or says what went unchecked.
 * `simulated` is NULL if the simulator was not tried. */
void hardware_add_simulated(struct result *result, struct result *simulated);

#endif
