/* Functions that the device recognises by name and carries out itself: the marks of a strict build,
 * the device heap, and some of HIP's own that take hundreds of instructions at -O0. */
#ifndef SIMULATOR_DEVICE_BUILTIN_H
#define SIMULATOR_DEVICE_BUILTIN_H

#include "simulator/device/execute.h"

/* Marks the first instruction of a function, if its symbol is one of these. */
void builtin_recognise(const char *symbol, struct decoded_op *first);

enum stop builtin_call(struct wave *wave, struct decoded_op *call, const struct decoded_op *callee);

/* What threadIdx, blockIdx, blockDim or gridDim gives each lane on this axis. */
void builtin_find_coordinate(const struct wave *wave, enum builtin builtin, unsigned axis,
                             uint32_t values[LANES]);

#endif
