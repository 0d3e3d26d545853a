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
#include <unistd.h>

int main() {
    // The greetings go to a temporary file first, so that they can be counted.
    FILE *caught = tmpfile();
    int screen = dup(STDOUT_FILENO);
    dup2(fileno(caught), STDOUT_FILENO);
    hello(2, 3);
    fflush(stdout);
    dup2(screen, STDOUT_FILENO);

    rewind(caught);
    int lines = 0, seen = 0;
    char line[200];
    for (unsigned block, thread; fgets(line, sizeof line, caught); lines++) {
        printf("%s", line);
        if (sscanf(line, "Hello from block %u, thread %u", &block, &thread) == 2 && block < 2 &&
            thread < 3)
            seen |= 1 << (3 * block + thread);
    }
    bool right = lines == 6 && seen == 63;
    printf("%s\n", right ? "PASSED" : "FAILED");
    return right ? 0 : 1;
}
