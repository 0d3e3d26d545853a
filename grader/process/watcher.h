/* How a slow piece of work says what it is doing. */
#ifndef GRADER_PROCESS_WATCHER_H
#define GRADER_PROCESS_WATCHER_H

enum watcher_stage {
    WATCHER_COMPILING,
    WATCHER_RUNNING,
    WATCHER_SLOW_KERNEL, /* about once a second while one launch goes on */
    WATCHER_JOB,         /* a Slurm job's id, state and reason have changed */
};

/* Silent when zeroed. `text` is one printable line: "Running n = 1000 (case 5 of 7)". */
struct watcher {
    void (*tell)(void *context, enum watcher_stage stage, const char *text);
    void *context;
};

void watcher_tell(const struct watcher *watcher, enum watcher_stage stage, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
