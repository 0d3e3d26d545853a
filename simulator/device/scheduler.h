/* Choosing which block runs when, and on which host thread. */
#ifndef SIMULATOR_DEVICE_SCHEDULER_H
#define SIMULATOR_DEVICE_SCHEDULER_H

#include "simulator/device/state.h"

/* Returns true when every block is done or the launch has halted, and false when all that are left
 * have been waiting for a while. */
bool scheduler_run(struct launch *launch);

/* Gives back the blocks of a launch that did not finish. */
void scheduler_release(struct launch *launch);

#endif
