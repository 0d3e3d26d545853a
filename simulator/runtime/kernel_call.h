/* A launch as the program asks for it, checked against the MI210's limits. */
#ifndef SIMULATOR_RUNTIME_KERNEL_CALL_H
#define SIMULATOR_RUNTIME_KERNEL_CALL_H

#include "simulator/runtime/program.h"
#include "simulator/runtime/work.h"

struct kernel_call {
    const struct function *function; /* NULL if the program named no kernel */
    struct dim3 grid, block;
    size_t shared_bytes;
    void **arguments; /* a pointer to each */
    void **extra;     /* or HIP's list that names a buffer with them all */
    bool cooperative;
};

/* This thread's next launch was written with <<< and >>>, so its list of arguments is right. */
void kernel_call_expect_compilers(void);

/* Makes the work for that device, or reports `invalid-launch` and gives what ROCm would. */
enum hip_error kernel_call_prepare(const struct kernel_call *call, unsigned ordinal,
                                   struct work *work);
/* For the functions that take the grid in threads: makes `grid` a number of blocks, or reports
 * `invalid-launch` if they are not whole. */
enum hip_error kernel_call_count_blocks(struct kernel_call *call);

#endif
