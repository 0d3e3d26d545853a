/* Compiled once for each libamdhip64.so.N. */
#include "simulator/runtime/hip.h"

#ifndef HIP_GENERATION
#define HIP_GENERATION 5
#endif

const int hip_generation = HIP_GENERATION;
