/* Proving that nothing reads what an atomic returns. Without optimisation every atomic returns a
 * value, even if the program drops it. */
#ifndef SIMULATOR_DEVICE_UNUSED_RESULT_H
#define SIMULATOR_DEVICE_UNUSED_RESULT_H

#include "simulator/device/site.h"

/* For the compare-and-swap of a float's atomicAdd(), it is about what that function returns.
 * False where it cannot be proved. Any thread may call it. */
bool unused_result_at(struct site *site);

#endif
