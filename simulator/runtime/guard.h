/* Catching the host at memory that is in flight, by protecting its pages. */
#ifndef SIMULATOR_RUNTIME_GUARD_H
#define SIMULATOR_RUNTIME_GUARD_H

#include "simulator/runtime/buffer.h"

/* These three say what should be protected, and guard_apply() makes it so. Memory that the host
 * cannot reach is ignored. */
void guard_raise(struct buffer *buffer, uint64_t offset, uint64_t size, bool written);
void guard_lower(struct buffer *buffer);
/* Only the pages of a range of a guarded buffer, which it widens to them. */
void guard_lower_pages(struct buffer *buffer, uint64_t *offset, uint64_t *end);
void guard_apply(void);
void guard_forget(struct buffer *buffer);

/* Work reaches registered memory through the host's own pages, so they are open while work runs. */
void guard_suspend_registered(bool suspended);

/* The functions below take the lock themselves. */

enum guard_outcome {
    GUARD_NOT_OURS,
    GUARD_RETRY,
    GUARD_STEP, /* let one instruction run, then call guard_stepped() */
};
enum guard_outcome guard_fault(uint64_t address, bool written, bool atomic);
/* False if this thread was not stepping. */
bool guard_stepped(void);

/* Checks and opens a range that the host is about to hand to a system call, which would fail on a
 * protected page instead of faulting. */
void guard_open(const void *bytes, size_t size, bool written);

#endif
