/* A program for `hiptutor run`, and how to run it. */
#ifndef GRADER_CHECK_PROGRAM_REQUEST_H
#define GRADER_CHECK_PROGRAM_REQUEST_H

#include "grader/process/watcher.h"
#include "grader/verdict/result.h"
#include "simulator/protocol/options.h"

struct execution;
struct stage;

/* For looking at a run on the simulator. Unused when zeroed. */
struct program_observer {
    struct options options; /* the simulator's that say what to record */
    void (*see)(void *context, const struct stage *stage, const struct execution *execution,
                bool optimised);
    void *context;
};

struct program_request {
    /* Each list ends with NULL, and NULL stands for an empty one. */
    const char *const *files;     /* sources, objects and archives; or one built program */
    const char *const *flags;     /* for the compiler, a word each: "-DN=4", "-Iinclude", "-lm" */
    const char *const *arguments; /* for the program */
    double budget;                /* multiplies the limits behind `hang`; 0 stands for 1 */
    int threads;                  /* the simulator's; 0 for all cores */
    unsigned devices;             /* simulated ones; 0 stands for 1 */
    const struct settings *settings; /* the back end among them; NULL for the defaults */
    struct watcher watcher;
    bool prefers_plain; /* the plain build, unless a flag says otherwise */
    bool detached;      /* what it prints goes into the result, and it reads `input` */
    const char *input;  /* a file, or NULL */
    struct program_observer observer;
};

#endif
