/* The host program and its libraries, as files. Private to this folder. */
#ifndef SIMULATOR_RUNTIME_HOST_BINARY_H
#define SIMULATOR_RUNTIME_HOST_BINARY_H

#include "simulator/loader/line_table.h"

struct host_binary {
    uintptr_t base; /* what is added to the file's addresses */
    Elf *elf;       /* NULL if there is no file, or it cannot be read */
    struct line_table *lines;
    bool is_library; /* one of the system's or of ROCm's, and not one that the learner built */
    bool is_rocm;    /* one of ROCm's, such as rocBLAS */
};

/* The one that is mapped at the address. Any thread may call it. */
struct host_binary host_binary_at(uintptr_t address);

#endif
