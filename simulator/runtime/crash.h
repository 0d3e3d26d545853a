/* Findings about how the host code ended. They are made inside a signal handler. */
#ifndef SIMULATOR_RUNTIME_CRASH_H
#define SIMULATOR_RUNTIME_CRASH_H

#include <stdbool.h>
#include <stdint.h>

struct crash {
    int signal, code;
    uint64_t address, instruction, stack;
    bool written;
};

void crash_report(const struct crash *crash);
void crash_report_endless(void);

#endif
