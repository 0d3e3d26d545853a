/* A line of /proc/PID/stat, in which a program chooses its own name. */
#ifndef GRADER_PROCESS_STATUS_H
#define GRADER_PROCESS_STATUS_H

#include <stdbool.h>
#include <sys/types.h>

struct process_status {
    pid_t parent, group;
    char state;
    double ticks; /* of CPU time, with that of the children that it has waited for */
    long long pages, threads;
};

bool process_status_parse(const char *line, struct process_status *status);

#endif
