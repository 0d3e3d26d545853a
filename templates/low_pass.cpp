// Takes the high frequencies out of many signals, with hipFFT.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <hipfft/hipfft.h>

// signals, on the host, holds count signals of length samples, one after another. Each is replaced
// by what is left of it when only the frequencies from 0 to highest are kept.
void low_pass(float *signals, int count, int length, int highest) {}
