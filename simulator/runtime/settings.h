/* What the program has set for the device as a whole. */
#ifndef SIMULATOR_RUNTIME_SETTINGS_H
#define SIMULATOR_RUNTIME_SETTINGS_H

#include <stdint.h>

/* hipLimitStackSize, or 0 if the program has not set it. */
uint64_t settings_stack_bytes(unsigned ordinal);

#endif
