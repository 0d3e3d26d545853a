/* The buffers that a launch touched, over all its workers. */
#ifndef SIMULATOR_CHECK_BUFFERS_H
#define SIMULATOR_CHECK_BUFFERS_H

#include "simulator/device/state.h"

/* One for each allocation, in order of allocation. The caller frees the array. */
struct buffer_use *buffers_of(const struct launch *launch, size_t *count);

#endif
