// Sums each row without its extreme values, with hipCUB's routines for a block.
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <hip/hip_runtime.h>
#include <hipcub/hipcub.hpp>

// readings has rows rows of length values, where 2 * trim < length <= 1024. sums[r] is the sum of
// row r without its trim smallest and its trim largest values. The pointers are the host's.
void trimmed_sums(const int *readings, int *sums, int rows, int length, int trim) {}
