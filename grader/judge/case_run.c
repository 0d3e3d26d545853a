/* One run of a built answer on one test case: what every kind of answer shares. */
#include "grader/judge/case_run.h"

#include "grader/base/json.h"
#include "grader/course/project.h"
#include "grader/judge/kind.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void read_dumps(int fd, struct text *dumps) {
    struct stat status;
    if (fstat(fd, &status) != 0 || status.st_size == 0 || status.st_size > CASE_RUN_LARGEST_FILE)
        return;
    dumps->capacity = (size_t)status.st_size + 1;
    dumps->bytes = memory_dense(dumps->capacity);
    ssize_t got = pread(fd, dumps->bytes, (size_t)status.st_size, 0);
    dumps->length = got > 0 ? (size_t)got : 0;
    dumps->bytes[dumps->length] = '\0';
}

static bool is_probe(const struct case_run_request *request) {
    return request->monitor.mode != MONITOR_OFF || request->alteration.mode != PROBE_OFF;
}

static struct options simulator_options(const struct case_run_request *request) {
    const struct case_plan *plan = &request->test_case->plan;
    struct options options = request->recording ? *request->recording : options_usual();
    options.build = request->answer->prebuilt                    ? PROGRAM_FOREIGN
                    : request->program.flavour == FLAVOUR_STRICT ? PROGRAM_STRICT
                                                                 : PROGRAM_PLAIN;
    options.counts = options.checks = !is_probe(request);
    options.probe = request->alteration;
    /* The excerpts of several ranks could not be told apart. */
    const struct exercise *exercise = request->test_case->exercise;
    if (options.checks && exercise->on_gpu && !(exercise->project && exercise->project->ranks))
        options.probe.mode = PROBE_EXCERPT;
    if (options.checks && exercise->lab)
        options.probe.mode = PROBE_DELIVERIES;
    options.devices = exercise->devices;
    options.timed |= options.checks && plan->large && (exercise->timed || exercise->compare_times);
    options.ignored_calls = options.checks && exercise->rules.count > 0;
    /* A project may be several processes, which share the cores. */
    if (!plan->large || request->answer->project)
        options.threads = 1;
    if (plan->warp_size) {
        options.compute_units = (unsigned)plan->compute_units;
        options.warp_size = (unsigned)plan->warp_size;
        options.skip_launches = true;
    }
    return options;
}

struct case_run case_run_not_started(const char *reason) {
    struct case_run run = {.execution.outcome.end = PROCESS_NOT_STARTED};
    text_add_format(&run.execution.outcome.errors, "Cannot set the case up: %s.", reason);
    return run;
}

struct case_run case_run_execute(const struct case_run_request *request,
                                 struct process_request process) {
    const struct staged_answer *answer = request->answer;
    int dump_file = memfd_create("dumps", MFD_CLOEXEC);
    if (dump_file < 0)
        return case_run_not_started(strerror(errno));
    process.sandbox = answer->request->sandbox;
    struct options options = simulator_options(request);
    struct case_run run = {.limits = process.limits};
    run.execution =
        execution_run(&(struct execution_request){.process = process,
                                                  .target = answer->target,
                                                  .stage = &answer->stage,
                                                  .program = request->program.path,
                                                  .options = &options,
                                                  .keeps_findings = request->recording != NULL,
                                                  .monitor = request->monitor,
                                                  .dumps = dump_file,
                                                  .watcher = &answer->request->watcher});
    read_dumps(dump_file, &run.dumps);
    close(dump_file);
    return run;
}

/* How often a run must end in this way before that is held against the answer; 0 for never. A real
 * GPU's driver has reasons of its own to kill or to stall, and under a probe a right answer may
 * wait for a kernel that was skipped. */
static int tries_to_blame(const struct case_run_request *request,
                          const struct process_outcome *outcome) {
    enum { KILLS = 3, SLEEPS = 2 };
    if (request->answer->target != TARGET_SIMULATOR)
        return 0;
    if (outcome->end == PROCESS_SIGNALED && outcome->code == SIGKILL)
        return KILLS;
    return outcome->end == PROCESS_IDLE && !is_probe(request) ? SLEEPS : 0;
}

struct case_run case_run_answer(const struct case_run_request *request) {
    struct case_run run = request->answer->kind->run_case(request);
    int tries = tries_to_blame(request, &run.execution.outcome);
    if (!tries)
        return run;
    uint64_t kills = process_memory_kills();
    for (int tried = 1; tried < tries; tried++) {
        case_run_free(&run);
        run = request->answer->kind->run_case(request);
        if (tries_to_blame(request, &run.execution.outcome) != tries)
            return run;
    }
    run.execution.ends_so_always =
        run.execution.outcome.end == PROCESS_IDLE || process_memory_kills() == kills;
    return run;
}

/* The simulator sees only a crash, at the right line. The driver knows whose guard was hit. */
static void explain_overrun(const json_t *overrun, const struct test_case *test_case,
                            struct findings *findings) {
    size_t slot = (size_t)json_key_integer(overrun, "argument");
    if (slot >= test_case->arguments.count || findings_find(findings, FINDING_OUT_OF_BOUNDS))
        return;
    const struct argument *argument = case_slot(test_case, slot);
    int64_t offset = json_key_integer(overrun, "offset");
    int64_t size = (int64_t)element_size(argument->value.type);
    struct finding *finding = findings_find(findings, FINDING_CRASH);
    if (!finding)
        finding = findings_add(findings, FINDING_CRASH, "%s", "");
    finding->kind = FINDING_OUT_OF_BOUNDS;
    const char *name = argument->parameter->name;
    text_replace(&finding->message,
                 text_format("The host touched %s[%" PRId64 "], but %s has %zu element%s.", name,
                             offset / size - (offset % size < 0), name, argument->value.count,
                             argument->value.count == 1 ? "" : "s"));
    text_replace(&finding->advice,
                 text_copy("Check the bounds of your host loops, and the size of each copy."));
}

static struct trouble explain_exit(const struct case_run *run, const struct test_case *test_case,
                                   struct findings *findings) {
    enum { LOADER_STATUS = 127 };
    const struct execution *execution = &run->execution;
    const char *said = text_string(&execution->outcome.errors);
    bool ready = execution_record(execution, RECORD_READY);
    const json_t *short_of = execution_record(execution, RECORD_OUT_OF_MEMORY);
    int status = execution->outcome.code;
    /* An answer may print anything, so words count only with the status that goes with them. */
    if (!execution->checked ||
        (!ready && (status == LOADER_STATUS || status == EXCHANGE_NO_CASE_STATUS)) ||
        (!run->returned && status == LOADER_STATUS && strstr(said, "symbol lookup error")))
        return trouble_because("The program could not run under the checks%s%.*s. Try `hiptutor "
                               "doctor`.",
                               *said ? ": " : "", (int)strcspn(said, "\n"), said);
    if (short_of && json_key_number(short_of, "bytes") < 1e9)
        return trouble_because("The GPU is out of memory. Is another program using it?");
    if (!run->returned)
        findings_add(findings, FINDING_CRASH,
                     "The program exited, with status %d, before %s returned.", status,
                     test_case->exercise->entry.name)
            ->advice = text_copy("If an error check ended it, see what it printed.");
    return (struct trouble){0};
}

struct trouble case_run_explain_end(struct case_run *run, const struct test_case *test_case) {
    struct execution *execution = &run->execution;
    struct findings *findings = &execution->findings;
    struct trouble trouble = execution_explain_end(execution, &run->limits);
    const json_t *overrun = execution_record(execution, RECORD_OVERRUN);
    if (overrun)
        explain_overrun(overrun, test_case, findings);
    if (execution->outcome.end == PROCESS_EXITED && !findings_fail(findings) &&
        !findings_find(findings, FINDING_UNSUPPORTED))
        trouble_add(&trouble, explain_exit(run, test_case, findings));
    return trouble;
}

bool case_run_solution(const struct case_run_request *request, const char *name,
                       struct case_run *run, struct error *error) {
    *run = case_run_answer(request);
    struct trouble trouble = case_run_explain_end(run, request->test_case);
    struct findings *findings = &run->execution.findings;
    findings_order(findings);
    bool clean = (run->returned && !trouble_happened(&trouble) && !findings_fail(findings)) ||
                 error_trouble(error, "%s does not run cleanly. %s", name,
                               trouble.reason    ? trouble.reason
                               : findings->count ? findings->items[0].message
                                                 : "It was stopped.");
    trouble_free(&trouble);
    return clean;
}

void case_run_free(struct case_run *run) {
    execution_free(&run->execution);
    ARRAY_EACH(output, run->outputs)
        typed_array_free(output);
    ARRAY_FREE(run->outputs);
    text_free(&run->dumps);
}
