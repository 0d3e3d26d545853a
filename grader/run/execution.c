/* One run of a built program under the checks. */
#include "grader/run/execution.h"

#include "grader/run/device_process.h"
#include "grader/run/environment.h"
#include "grader/run/listener.h"
#include "simulator/protocol/channel.h"

#include <signal.h>
#include <string.h>

_Static_assert((int)EXCHANGE_RECORD_DESCRIPTOR == PROCESS_RECORD_DESCRIPTOR &&
                   (int)EXCHANGE_CASE_DESCRIPTOR == PROCESS_FIRST_FILE,
               "the harness looks for its descriptors where they are put");

static enum probe_mode probe_for(enum monitor_mode mode) {
    return mode == MONITOR_SKIP    ? PROBE_SKIP
           : mode == MONITOR_SPOIL ? PROBE_SPOIL
           : mode == MONITOR_WATCH ? PROBE_WATCH
                                   : PROBE_OFF;
}

static struct options options_for(const struct execution_request *request) {
    struct options options = request->options ? *request->options : options_usual();
    const struct words *sources = &request->stage->sources;
    options.report = PROCESS_RECORD_DESCRIPTOR;
    options.sources =
        (struct string_array){.items = (const char **)sources->items, .count = sources->count};
    if (request->monitor.mode != MONITOR_OFF)
        options.probe = (struct probe_options){.mode = probe_for(request->monitor.mode),
                                               .launch = request->monitor.launch,
                                               .allocation = request->monitor.allocation};
    return options;
}

/* The device writes no file. It reads the learner's sources, to name a shared array. */
static bool add_device(const struct execution_request *request, const struct options *options,
                       struct device_process *device, struct process_request *process,
                       struct error *error) {
    const char *program = request->program ? request->program : process->command->items[0];
    if (!device_process_prepare(device, request->stage->scratch, options, program, request->dumps,
                                error))
        return false;
    words_add(&device->mounts.staged, request->stage->scratch);
    device->request.mounts = &device->mounts;
    device->request.folder = request->stage->folder;
    device->request.sandbox = process->sandbox;
    device->request.limits.processes = process->limits.processes;
    device->request.on_record = listener_take_devices;
    device->request.context = process->context;
    process->companion = &device->request;
    return true;
}

/* If the device died, nothing else in the run can be believed: what looks like the program's crash
 * may be only that its device had gone. With the status for a stop, a finding has said why. */
static void disown_if_device_died(struct execution *execution) {
    struct process_outcome *outcome = &execution->outcome;
    const struct process_ending *device = &outcome->companion;
    if (!device->failed || (!device->signaled && device->code == CHANNEL_STOPPED_STATUS) ||
        outcome->end == PROCESS_CANCELLED)
        return;
    const char *said = text_string(&outcome->companion_errors);
    findings_free(&execution->findings);
    outcome->end = PROCESS_NOT_STARTED;
    text_free(&outcome->errors);
    text_add_format(
        &outcome->errors,
        "The simulated GPU %s %d%s%.*s. That says nothing of the answer. Try again, and "
        "then `hiptutor doctor`.",
        device->signaled ? "died of signal" : "ended with status", device->code, *said ? ": " : "",
        (int)strcspn(said, "\n"), said);
}

struct execution execution_run(const struct execution_request *request) {
    struct execution execution = {.records = json_array()};
    struct listener listener = {.request = request, .execution = &execution};
    bool simulated = request->target == TARGET_SIMULATOR;
    struct mounts mounts = {.gpu = !simulated};
    words_add(&mounts.staged, request->stage->scratch);
    if (request->process.mounts)
        mounts_add(&mounts, request->process.mounts);
    struct process_request process = request->process;
    process.mounts = &mounts;
    process.on_record = listener_take_programs;
    process.context = &listener;
    if (simulated)
        process.excused_seconds = &listener.excused_seconds;
    /* The monitor looks for its file in the second place, so the first may not be empty. */
    if (!simulated && request->dumps) {
        process.files[0] = process.files[0] ? process.files[0] : request->dumps;
        process.files[1] = request->dumps;
    }
    struct options options = options_for(request);
    struct device_process device = {0};
    struct error error;
    if (!simulated || request->device_in_process ||
        add_device(request, &options, &device, &process, &error)) {
        struct words environment = environment_for(request, device.socket, &options);
        process.environment = &environment;
        execution.outcome = process_run(&process);
        disown_if_device_died(&execution);
        words_free(&environment);
    } else {
        execution.outcome.end = PROCESS_NOT_STARTED;
        text_add(&execution.outcome.errors, error.message);
    }
    device_process_free(&device);
    mounts_free(&mounts);
    return execution;
}

const json_t *execution_record(const struct execution *execution, enum record_kind kind) {
    size_t index;
    const json_t *record;
    json_array_foreach(execution->records, index, record)
        if (record_kind_of(record) == kind)
            return record;
    return NULL;
}

static bool has_fatal_finding(const struct execution *execution) {
    static const enum finding_kind fatal[] = {FINDING_HANG,      FINDING_UNSUPPORTED,
                                              FINDING_LIMIT,     FINDING_CRASH,
                                              FINDING_ASSERTION, FINDING_DEVICE_POINTER_ON_HOST};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        if (findings_find(&execution->findings, fatal[i]))
            return true;
    return execution_record(execution, RECORD_MONITOR) && findings_fail(&execution->findings);
}

static struct trouble explain_signal(struct execution *execution) {
    int number = execution->outcome.code;
    if (number == SIGKILL && !execution->ends_so_always)
        return trouble_because("Something outside killed the program. The machine may have run out "
                               "of memory: try again.");
    if (number == SIGKILL)
        findings_add(&execution->findings, FINDING_CRASH,
                     "The program died of signal %d (%s) on every try.", number, strsignal(number))
            ->advice =
            text_copy("The machine was not short of memory. Does the program kill itself?");
    else if (number == SIGXFSZ)
        findings_add(&execution->findings, FINDING_LIMIT, "The program wrote too large a file.");
    else if (!has_fatal_finding(execution))
        findings_add(&execution->findings, FINDING_CRASH, "The program died of signal %d (%s).",
                     number, strsignal(number));
    return (struct trouble){0};
}

static void add_limit(struct execution *execution, const struct limits *limits) {
    struct findings *findings = &execution->findings;
    if (execution->outcome.end == PROCESS_TOO_MUCH_OUTPUT)
        findings_add(findings, FINDING_LIMIT, "The program printed more than %zu KiB.",
                     limits->output_bytes >> 10)
            ->advice = text_copy("Is a printf left in a loop, or in every thread? The check also "
                                 "tries large sizes.");
    else if (execution->outcome.end == PROCESS_TOO_MANY_FILES)
        findings_add(findings, FINDING_LIMIT,
                     "The program wrote too many files, or too much in all.");
    else if (execution->outcome.end == PROCESS_TOO_MUCH_MEMORY)
        findings_add(findings, FINDING_LIMIT, "The program used more than %zu MiB of memory.",
                     limits->memory_bytes >> 20);
    else
        findings_add(findings, FINDING_LIMIT, "The program started more than %d processes.",
                     limits->processes);
}

struct trouble execution_explain_end(struct execution *execution, const struct limits *limits) {
    const struct process_outcome *outcome = &execution->outcome;
    switch (outcome->end) {
    case PROCESS_EXITED: break;
    case PROCESS_SIGNALED: return explain_signal(execution);
    case PROCESS_NOT_STARTED: return trouble_because("%s", outcome->errors.bytes);
    case PROCESS_CANCELLED: return (struct trouble){.cancelled = true};
    case PROCESS_OUT_OF_CPU:
        if (findings_find(&execution->findings, FINDING_HANG))
            break;
        findings_add(&execution->findings, FINDING_HANG,
                     "The program had not ended after its host code had run for %.0f s.",
                     limits->cpu_seconds)
            ->advice = text_copy("Look for a loop whose condition never turns false.");
        break;
    case PROCESS_OUT_OF_TOTAL_CPU:
        findings_add(&execution->findings, FINDING_HANG,
                     "The program was still launching kernels after %.0f s.",
                     limits->total_cpu_seconds)
            ->advice = text_copy("Look for a loop around a launch that never ends.");
        break;
    case PROCESS_OUT_OF_TIME:
        return trouble_because("The program had not ended after %.0f s. Is the machine overloaded?",
                               limits->wall_seconds);
    case PROCESS_IDLE:
        if (execution->ends_so_always) {
            findings_add(&execution->findings, FINDING_HANG,
                         "The program did nothing for %.0f s, on every try.", limits->idle_seconds)
                ->advice = text_copy("Is it asleep, or waiting for something that never comes?");
            break;
        }
        return trouble_because(
            "The program did nothing for %.0f s. Is it asleep, or waiting for something "
            "that never comes?%s",
            limits->idle_seconds,
            execution_record(execution, RECORD_WIDEST)
                ? " A kernel that never ends looks like this too, and --on sim finds it."
                : "");
    default: add_limit(execution, limits);
    }
    return (struct trouble){0};
}

void execution_free(struct execution *execution) {
    process_outcome_free(&execution->outcome);
    findings_free(&execution->findings);
    json_decref(execution->records);
    *execution = (struct execution){0};
}
