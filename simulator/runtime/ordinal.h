/* The program's GPUs: which is current, and whose memory each may touch. Callers hold the lock. */
#ifndef SIMULATOR_RUNTIME_ORDINAL_H
#define SIMULATOR_RUNTIME_ORDINAL_H

#include "simulator/protocol/device.h"
#include "simulator/runtime/hip.h"

bool ordinal_is_valid(int device);
/* As hipSetDevice has left it for this thread. */
unsigned ordinal_current(void);
/* The others to which this one has enabled peer access. */
ordinal_set ordinal_peers(unsigned ordinal);
void ordinal_forget_peers(unsigned ordinal);

/* Evaluates `status` only for a device that exists. */
#define ON_DEVICE(device, status) (ordinal_is_valid(device) ? (status) : hipErrorInvalidDevice)

#endif
