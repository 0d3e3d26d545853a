// The balance of each account after each day: a running sum down the columns of `change`.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

void daily_balances(const float *change, float *balance, int days, int accounts) {}
