/* Memory pools. They keep count, but never hand out freed memory again. */
#ifndef SIMULATOR_RUNTIME_POOL_H
#define SIMULATOR_RUNTIME_POOL_H

#include "simulator/runtime/buffer.h"

/* The one that hipMallocAsync uses. */
struct pool *pool_current(unsigned ordinal);
void pool_join(struct pool *pool, struct buffer *buffer);
/* Does nothing for a buffer of no pool. */
void pool_leave(const struct buffer *buffer);

#endif
