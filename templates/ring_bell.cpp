// The sound of a struck bell at each time t[i]: the sum over its tones k of
// exp(-decay[k] * t[i]) * sin(pitch[k] * t[i]).
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

void ring_bell(const float *t, const float *decay, const float *pitch, float *sound, int n,
               int tones) {}
