/* Child processes under limits. Every compile and every run starts here. */
#ifndef GRADER_PROCESS_PROCESS_H
#define GRADER_PROCESS_PROCESS_H

#include "grader/base/text.h"
#include "grader/base/words.h"
#include "grader/process/mounts.h"

#include <jansson.h>
#include <stdatomic.h>
#include <stdint.h>

struct sandbox;

/* For the process and all that it starts. 0 is no limit. */
struct limits {
    double cpu_seconds;       /* less `excused_seconds`, and not counting the companion */
    double total_cpu_seconds; /* with both */
    double wall_seconds;
    double idle_seconds; /* wall time in which nothing computes or waits for a core */
    size_t output_bytes, memory_bytes, file_bytes;
    int processes;
};

/* Where a child finds the channel for its records, and the files that it is handed. */
enum { PROCESS_RECORD_DESCRIPTOR = 200, PROCESS_FIRST_FILE = 201, PROCESS_MOST_FILES = 4 };

/* Borrows all that it points to. Only `command` is needed. */
struct process_request {
    const struct words *command;
    const char *folder;              /* to start in */
    const struct words *environment; /* changes to ours: "NAME=value", or "NAME" to unset it */
    struct limits limits;
    bool attached;     /* it uses our input and output; otherwise its output is collected */
    const char *input; /* unless it is attached: a file for it to read, or NULL */
    bool uncancelable; /* it goes on after cancel_requested(), as clearing up must */
    int files[PROCESS_MOST_FILES]; /* descriptors, up to the first 0 */
    /* Called with each JSON object that the child writes, one a line, to the record channel. */
    void (*on_record)(void *context, json_t *record);
    void *context;
    const double *excused_seconds; /* of CPU time so far, which `on_record` may raise; or NULL */
    /* A second process that serves this one, or NULL. It starts first, and shares the limits on
     * time and memory. Once this one has ended, the companion's record channel is shut as a sign
     * that it should finish, and it is waited for. Its `files` are closed, and set to 0, once it
     * has them. */
    struct process_request *companion;
    const atomic_bool *abandon; /* another thread sets it to cancel this process alone */
    const struct sandbox *sandbox;
    const struct mounts *mounts; /* ignored without a sandbox */
};

enum process_end {
    PROCESS_EXITED,      /* `code` is its status */
    PROCESS_SIGNALED,    /* `code` is the signal */
    PROCESS_NOT_STARTED, /* `errors` says why */
    PROCESS_CANCELLED,
    PROCESS_OUT_OF_CPU,
    PROCESS_OUT_OF_TOTAL_CPU,
    PROCESS_OUT_OF_TIME,
    PROCESS_IDLE,
    PROCESS_TOO_MUCH_OUTPUT,
    PROCESS_TOO_MUCH_MEMORY,
    PROCESS_TOO_MANY_PROCESSES,
    PROCESS_TOO_MANY_FILES, /* or too large together, in the writable folders of its sandbox */
};

struct process_ending {
    bool failed; /* it ended by itself, and not with status 0 */
    bool signaled;
    int code; /* its status, or the signal */
};

struct process_outcome {
    enum process_end end;
    int code;
    struct text output, errors;
    double host_seconds; /* as limits.cpu_seconds counts them, when last measured */
    struct process_ending companion;
    struct text companion_errors; /* all that it printed */
};

/* Returns once the process and all that it started are gone. Any thread may call it. */
struct process_outcome process_run(const struct process_request *request);
/* Runs one of the machine's own tools, for at most that long, and collects what it prints. */
struct process_outcome process_run_tool(const struct words *command, double seconds);
bool process_succeeded(const struct process_outcome *outcome);
/* Whether the machine ended it or never started it, so that its end says nothing of the program. */
bool process_was_disturbed(const struct process_outcome *outcome);
void process_outcome_free(struct process_outcome *outcome);

/* How many processes this machine has killed for want of memory so far, or 0 if it does not say. */
uint64_t process_memory_kills(void);
/* Seconds on a clock that never jumps. */
double process_clock(void);
/* The cores that this process may use. */
int process_cores(void);

#endif
