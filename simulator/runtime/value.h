/* Streams that write a value to memory, or wait for one. Callers hold the lock. */
#ifndef SIMULATOR_RUNTIME_VALUE_H
#define SIMULATOR_RUNTIME_VALUE_H

#include "simulator/runtime/work.h"

/* For WORK_WAIT_VALUE: true once the value is there. */
bool value_advance_wait(struct operation *operation);
/* Ends the program with a `hang`, since the host waits for this wait. */
_Noreturn void value_give_up(const struct operation *operation);

/* Before a stream writes a value. */
void value_note_write(const struct operation *operation);
/* After any operation. */
void value_note_end(const struct operation *operation);
/* The host touches this address. If a stream has written a value there, the host now knows that the
 * stream has got that far, and this gives true. */
bool value_note_host_access(uint64_t address);

/* What a wait comes after is known only when it ends, by which time later clocks have been made.
 * This adds it to a clock that covers such a wait. */
void value_follow_waits(struct clock *clock);

#endif
