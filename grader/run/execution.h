/* One run of a built program under the checks, on the simulator or under the monitor. */
#ifndef GRADER_RUN_EXECUTION_H
#define GRADER_RUN_EXECUTION_H

#include "grader/compile/stage.h"
#include "grader/harness/exchange.h"
#include "grader/process/process.h"
#include "grader/process/watcher.h"
#include "grader/run/target.h"
#include "grader/verdict/result.h"
#include "simulator/protocol/options.h"
#include "simulator/protocol/records.h"

struct monitor_options {
    enum monitor_mode mode;
    uint64_t launch, allocation;
};

struct execution_request {
    /* Its command, limits and sandbox. The records and the mounts are seen to. */
    struct process_request process;
    enum target_kind target;
    const struct stage *stage; /* an open one: its sources are the learner's, if it has any */
    /* The built program, if the command only leads to it, as mpirun does; else NULL. */
    const char *program;
    /* The simulator's, or NULL for the usual ones. `report` and `sources` are seen to. */
    const struct options *options;
    /* Makes the simulated device inside the program's process, which is a little quicker. The
     * program can then say what it likes in the device's name, so this is never for a verdict. */
    bool device_in_process;
    bool keeps_findings; /* among the records too, with all that the simulator said of them */
    /* On a real GPU, MONITOR_OFF stands for MONITOR_GUARD. On the simulator there is no monitor,
     * and the device carries out the modes that are probes. */
    struct monitor_options monitor;
    int dumps; /* a descriptor for a probe to write to, or 0 */
    const struct watcher *watcher;
};

/* Sums over all launches, for which the simulator needs `counts`. */
struct launch_totals {
    uint64_t launches;
    double arithmetic;    /* floating-point operations and atomics */
    double bytes;         /* of global memory, that threads moved */
    double busiest_bytes; /* that each launch's busiest thread moved */
    double seconds;       /* that the time model estimates, with the option `timed` */
    double most_threads;  /* in one launch; the monitor gives this too */
};

struct execution {
    struct process_outcome outcome;
    struct findings findings; /* with the learner's names for files */
    json_t *records;          /* all but findings and progress, in order */
    bool records_cut;         /* there were too many to keep */
    struct launch_totals totals;
    bool checked; /* the simulator or the monitor was loaded */
    /* The caller may set it: the program was killed, or lay idle, on each of several tries, and the
     * machine gave no cause. */
    bool ends_so_always;
};

struct execution execution_run(const struct execution_request *request);
/* The first record of that kind, or NULL. */
const json_t *execution_record(const struct execution *execution, enum record_kind kind);
/* Adds to the execution's findings what its end means (a hang, a limit, a crash), or returns why
 * we cannot tell. An exit status is left for the caller to judge. */
struct trouble execution_explain_end(struct execution *execution, const struct limits *limits);
void execution_free(struct execution *execution);

#endif
