/* The host's side of the calls that kernels make through memory, which is how they print.
 *
 * The atomics and fences of a call are not the program's, and order nothing for it. A launch that
 * has printed can still be undone if its blocks have run strictly one after another. The next
 * attempt then comes to the same messages in the same order, and leaves out those. */
#ifndef SIMULATOR_DEVICE_HOSTCALL_H
#define SIMULATOR_DEVICE_HOSTCALL_H

#include "simulator/device/access.h"

#include <stdio.h>

/* The device address of the buffer, which all launches share. */
uint64_t hostcall_buffer(struct device *device);
void hostcall_free(struct device *device);

bool hostcall_buffer_holds(const struct device *device, uint64_t address);
/* Before an atomic or a coherent read of the buffer. False if it must wait until blocks run one at
 * a time. */
bool hostcall_may_run(struct launch *launch);
/* Carries out a run of an access to the buffer, other than a plain read. */
void hostcall_access(struct access *access, struct run run, uint64_t address);
/* Answers every call that is waiting, when the wavefront rings the doorbell. */
enum stop hostcall_serve(struct wave *wave, struct decoded_op *op);
/* Drops the calls that an attempt leaves unfinished. */
void hostcall_undo(const struct launch *launch);

/* Formats a printf message: the format and then each argument, all padded to whole words. */
void hostcall_format(FILE *to, const uint64_t *words, size_t count);

#endif
