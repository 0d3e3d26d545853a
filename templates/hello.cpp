// Every thread says who it is.
#include <cstdio>
#include <hip/hip_runtime.h>

__global__ void greet() {
    // TODO 1: print "Hello from block B, thread T" and a newline, with this thread's numbers.
    // Copy each number into an int first.
}

void hello(int blocks, int threads) {
    // TODO 2: launch greet on `blocks` blocks of `threads` threads.

    // TODO 3: wait for it to finish.
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
int main() {
    hello(2, 3); // six lines, in any order
}
