/* Reading /proc/PID/stat. */
#include "grader/process/status.h"

#include <stdlib.h>
#include <string.h>

/* Numbered as in proc(5). */
enum {
    PARENT = 4,
    GROUP = 5,
    USER_TIME = 14,
    CHILDREN_SYSTEM_TIME = 17,
    THREADS = 20,
    RESIDENT = 24
};

bool process_status_parse(const char *line, struct process_status *status) {
    char *at = strrchr(line, ')');
    if (!at || strlen(at) <= strlen(") R"))
        return false;
    *status = (struct process_status){.state = at[strlen(") ")]};
    long long fields[RESIDENT + 1] = {0};
    at += strlen(") R");
    for (int i = PARENT; i <= RESIDENT; i++)
        fields[i] = strtoll(at, &at, 10);
    for (int i = USER_TIME; i <= CHILDREN_SYSTEM_TIME; i++)
        status->ticks += (double)fields[i];
    status->parent = (pid_t)fields[PARENT];
    status->group = (pid_t)fields[GROUP];
    status->pages = fields[RESIDENT];
    status->threads = fields[THREADS];
    return true;
}
