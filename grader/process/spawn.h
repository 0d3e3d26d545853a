/* Starts the child of a process request. For process.c alone. */
#ifndef GRADER_PROCESS_SPAWN_H
#define GRADER_PROCESS_SPAWN_H

#include "grader/base/error.h"
#include "grader/process/process.h"

#include <sys/types.h>

enum pipe_role { PIPE_OUTPUT, PIPE_ERRORS, PIPE_RECORDS, PIPE_COUNT };

struct child {
    pid_t pid;             /* unless it is attached, also its process group */
    int pipes[PIPE_COUNT]; /* our ends, which never block; -1 for one that it lacks */
};

bool spawn_child(const struct process_request *request, struct child *child, struct error *error);

#endif
