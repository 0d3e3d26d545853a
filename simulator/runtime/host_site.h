/* Where in the host program a call was made. Capturing is cheap; lines are found only when asked
 * for. */
#ifndef SIMULATOR_RUNTIME_HOST_SITE_H
#define SIMULATOR_RUNTIME_HOST_SITE_H

#include "simulator/protocol/records.h"

#include <stdbool.h>
#include <stddef.h>

/* A call stack, interned: equal stacks are one pointer, which lives as long as the process. */
struct host_site;

const struct host_site *host_site_capture(void);

/* Whether this thread is inside that function, which allocates. */
bool host_site_is_capturing(void);

/* Whether the instruction is the simulator's own. */
bool host_site_is_ours(uintptr_t address);

/* Call stacks are to leave out the library that holds this data, as they leave out our own. */
void host_site_leave_out(uintptr_t data);

/* The innermost line of it that is the learner's. NULL gives an unknown place. Any thread may call
 * it. */
struct place host_site_place(const struct host_site *site);

/* The site as seen from the innermost function that also led to `other`: for a line in a helper,
 * that is the call of the helper. */
const struct host_site *host_site_beside(const struct host_site *site,
                                         const struct host_site *other);

/* False if a header of the tools made the innermost call, and not a line of the learner's. */
bool host_site_is_direct(const struct host_site *site);
/* Whether a library such as rocBLAS or Thrust made it, in a call from the learner's line. */
bool host_site_is_in_library(const struct host_site *site);

/* Whether the function that starts at this address is certain not to have been running then, where
 * this thread is now. It can tell only if both are the program's first thread. */
bool host_site_is_outside(const struct host_site *site, uintptr_t function);

/* The return addresses on it, innermost first, from the first one outside the simulator. */
const uint8_t *host_site_return_address(const struct host_site *site, size_t depth);

#endif
