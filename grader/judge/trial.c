/* One run of a built answer on one case, through the driver. */
#include "grader/judge/trial.h"

#include "grader/base/file.h"
#include "grader/base/json.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SLOT_ALIGNMENT = 64, DUMP_LIMIT = 256 << 20 };

static const struct limits case_limits = {.cpu_seconds = 6,
                                          .wall_seconds = 900,
                                          .idle_seconds = 15,
                                          .output_bytes = 1 << 20,
                                          .memory_bytes = (size_t)3 << 30,
                                          .file_bytes = DUMP_LIMIT,
                                          .processes = 32};

size_t trial_slots(const struct test_case *test_case) {
    return test_case->arguments.count + test_case->exercise->entry.returns;
}

const struct argument *trial_slot(const struct test_case *test_case, size_t index) {
    return index < test_case->arguments.count ? &test_case->arguments.items[index]
                                              : &test_case->result;
}

size_t trial_size(const struct test_case *test_case) {
    size_t size = test_case->printed.count;
    ARRAY_EACH(argument, test_case->arguments)
        size = argument->value.count > size ? argument->value.count : size;
    return size;
}

/* With its top byte set, a real number becomes a NaN. */
static unsigned char poison_of(enum element_type type) {
    return element_is_real(type) ? 0xfd : 0xa5;
}

static void poison(enum element_type type, unsigned char *bytes, size_t size) {
    size_t step = element_size(type);
    memset(bytes, poison_of(type), size);
    for (size_t end = step; element_is_real(type) && end <= size; end += step)
        bytes[end - 1] = 0xff;
}

bool trial_left_alone(const struct argument *argument, const struct array *output, size_t index) {
    size_t size = element_size(output->type);
    unsigned char before[sizeof(uint64_t)];
    if (argument->direction == DIRECTION_OUT)
        poison(output->type, before, size);
    else
        memcpy(before, argument->value.bytes + index * size, size);
    return memcmp(output->bytes + index * size, before, size) == 0;
}

static size_t lay_out(const struct test_case *test_case, struct exchange_case *layout) {
    size_t size = sizeof *layout;
    *layout = (struct exchange_case){.slot_count = trial_slots(test_case)};
    for (size_t i = 0; i < layout->slot_count; i++) {
        const struct argument *argument = trial_slot(test_case, i);
        size = (size + SLOT_ALIGNMENT - 1) / SLOT_ALIGNMENT * SLOT_ALIGNMENT;
        layout->slots[i] = (struct exchange_slot){size, array_size(&argument->value),
                                                  argument->direction != DIRECTION_IN};
        size += layout->slots[i].bytes;
    }
    return size;
}

static bool write_at(int fd, const unsigned char *bytes, size_t size, size_t offset) {
    return size == 0 || pwrite(fd, bytes, size, (off_t)offset) == (ssize_t)size;
}

/* The outputs' arrays are made here, holding the poison that goes in. */
static bool write_case(int fd, const struct test_case *test_case, struct exchange_case *layout,
                       struct trial *trial) {
    bool done = ftruncate(fd, (off_t)lay_out(test_case, layout)) == 0 &&
                write_at(fd, (const unsigned char *)layout, sizeof *layout, 0);
    for (size_t i = 0; i < layout->slot_count; i++) {
        const struct argument *argument = trial_slot(test_case, i);
        const struct array *value = &argument->value;
        ARRAY_PUSH(trial->outputs,
                   array_new(value->type, argument->direction == DIRECTION_IN ? 0 : value->count));
        if (argument->direction == DIRECTION_OUT) {
            value = &trial->outputs.items[i];
            poison(value->type, value->bytes, array_size(value));
        }
        done = done && write_at(fd, value->bytes, array_size(value), layout->slots[i].offset);
    }
    return done;
}

static bool read_outputs(int fd, const struct exchange_case *layout, struct trial *trial) {
    for (size_t i = 0; i < layout->slot_count; i++) {
        struct array *output = &trial->outputs.items[i];
        if (output->count && pread(fd, output->bytes, array_size(output),
                                   (off_t)layout->slots[i].offset) != (ssize_t)array_size(output))
            return false;
    }
    return true;
}

static void read_dumps(int fd, struct text *dumps) {
    struct stat status;
    if (fstat(fd, &status) != 0 || status.st_size == 0 || status.st_size > DUMP_LIMIT)
        return;
    dumps->capacity = (size_t)status.st_size + 1;
    dumps->bytes = memory_dense(dumps->capacity);
    ssize_t got = pread(fd, dumps->bytes, (size_t)status.st_size, 0);
    dumps->length = got > 0 ? (size_t)got : 0;
    dumps->bytes[dumps->length] = '\0';
}

static json_t *simulator_options(const struct trial_request *request) {
    enum monitor_mode mode = request->monitor.mode;
    json_t *options = json_pack(
        "{sssbsbsb}", "build", request->flavour == FLAVOUR_STRICT ? "strict" : "plain", "counts",
        mode == MONITOR_OFF, "checks", mode == MONITOR_OFF, "skip_launches", mode == MONITOR_SKIP);
    if (!request->test_case->plan.large)
        json_object_set_new(options, "threads", json_integer(1));
    const struct case_plan *plan = &request->test_case->plan;
    if (plan->warp_size)
        json_object_update_new(options,
                               json_pack("{sisisb}", "compute_units", plan->compute_units,
                                         "warp_size", plan->warp_size, "skip_launches", true));
    if (request->options)
        json_object_update(options, (json_t *)request->options);
    return options;
}

static struct limits limits_for(const struct trial_request *request) {
    struct limits limits = case_limits;
    /* A real GPU's runtime is slow to start, and spins on the host while it waits for a kernel. */
    if (request->bench->target != TARGET_SIMULATOR) {
        limits.cpu_seconds = 30;
        limits.idle_seconds = 60;
        limits.memory_bytes *= 4;
    } else if (request->monitor.mode == MONITOR_SKIP) {
        /* Enough for a host that computes the result itself, however slowly it did so before. */
        limits.cpu_seconds = 3 + 2 * request->host_seconds;
        limits.idle_seconds = 3;
    } else if (!request->test_case->plan.large) {
        limits.total_cpu_seconds = 60;
    } else {
        /* A launch, or a printed line, for each row is poor style but no endless loop. */
        size_t elements = trial_size(request->test_case);
        limits.cpu_seconds += (double)elements * 2e-4;
        limits.output_bytes += elements * 64;
    }
    return limits;
}

static void execute(const struct trial_request *request, int case_file, int dump_file,
                    struct trial *trial) {
    const struct bench *bench = request->bench;
    struct words command = {0};
    words_add(&command, request->program);
    json_t *options = simulator_options(request);
    /* What it writes to files stays in the scratch folder, or in the sandbox's own /tmp. */
    char *folder = bench->sandbox ? NULL : file_folder(request->program);
    trial->execution =
        execution_run(&(struct execution_request){.process = {.command = &command,
                                                              .folder = folder,
                                                              .environment = bench->environment,
                                                              .limits = trial->limits,
                                                              .files = {case_file, dump_file},
                                                              .sandbox = bench->sandbox},
                                                  .target = bench->target,
                                                  .stage = bench->stage,
                                                  .options = options,
                                                  .keeps_findings = request->keeps_findings,
                                                  .monitor = request->monitor,
                                                  .watcher = bench->watcher});
    free(folder);
    json_decref(options);
    words_free(&command);
}

/* Rules see only records. */
static void record_returned_value(struct trial *trial) {
    const struct array *value = &trial->outputs.items[trial->outputs.count - 1];
    json_t *record = json_pack("{ssso?}", "record", "value", "value",
                               value->count ? json_real(array_real(value, 0)) : NULL);
    json_array_append_new(trial->execution.records, record);
}

struct trial trial_run(const struct trial_request *request) {
    if (request->bench->run)
        return request->bench->run(request);
    struct trial trial = {.limits = limits_for(request)};
    struct exchange_case layout;
    int case_file = memfd_create("case", MFD_CLOEXEC),
        dump_file = memfd_create("dumps", MFD_CLOEXEC);
    errno = trial_slots(request->test_case) > EXCHANGE_MOST_SLOTS ? E2BIG : 0;
    if (errno || case_file < 0 || dump_file < 0 ||
        !write_case(case_file, request->test_case, &layout, &trial)) {
        trial.execution.outcome.end = PROCESS_NOT_STARTED;
        text_add_format(&trial.execution.outcome.errors, "Cannot set the case up: %s.",
                        strerror(errno));
    } else {
        execute(request, case_file, dump_file, &trial);
        trial.returned = execution_record(&trial.execution, "returned") &&
                         read_outputs(case_file, &layout, &trial);
        read_dumps(dump_file, &trial.dumps);
        if (trial.returned && request->test_case->exercise->entry.returns)
            record_returned_value(&trial);
    }
    close(case_file);
    close(dump_file);
    return trial;
}

/* The simulator sees only a crash, at the right line. The driver knows whose guard was hit. */
static void explain_overrun(const json_t *overrun, const struct test_case *test_case,
                            struct findings *findings) {
    size_t slot = (size_t)json_key_integer(overrun, "argument");
    if (slot >= test_case->arguments.count || findings_find(findings, FINDING_OUT_OF_BOUNDS))
        return;
    const struct argument *argument = trial_slot(test_case, slot);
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

static void explain_leaving(const struct trial *trial, const struct test_case *test_case,
                            struct findings *findings, struct result *result) {
    enum { LOADER_STATUS = 127 };
    const struct execution *execution = &trial->execution;
    const char *said = text_string(&execution->outcome.errors);
    bool ready = execution_record(execution, "ready");
    const json_t *short_of = execution_record(execution, "out-of-memory");
    int status = execution->outcome.code;
    /* An answer may print anything, so words count only with the status that goes with them. */
    if (!execution->checked ||
        (!ready && (status == LOADER_STATUS || status == EXCHANGE_NO_CASE_STATUS)) ||
        (!trial->returned && status == LOADER_STATUS && strstr(said, "symbol lookup error")))
        result_give_up(result,
                       "The program could not run under the checks%s%.*s. Try `hiptutor "
                       "doctor`.",
                       *said ? ": " : "", (int)strcspn(said, "\n"), said);
    else if (short_of && json_key_number(short_of, "bytes") < 1e9)
        result_give_up(result, "The GPU is out of memory. Is another program using it?");
    else if (!trial->returned)
        findings_add(findings, FINDING_CRASH,
                     "The program exited, with status %d, before %s returned.", status,
                     test_case->exercise->entry.name)
            ->advice = text_copy("If an error check ended it, see what it printed.");
}

void trial_explain_end(struct trial *trial, const struct test_case *test_case,
                       struct result *result) {
    struct execution *execution = &trial->execution;
    struct findings *findings = &execution->findings;
    execution_explain_end(execution, &trial->limits, result);
    const json_t *overrun = execution_record(execution, "overrun");
    if (overrun)
        explain_overrun(overrun, test_case, findings);
    if (execution->outcome.end == PROCESS_EXITED && !findings_fail(findings) &&
        !findings_find(findings, FINDING_UNSUPPORTED))
        explain_leaving(trial, test_case, findings, result);
}

void trial_free(struct trial *trial) {
    execution_free(&trial->execution);
    ARRAY_EACH(output, trial->outputs)
        array_free(output);
    ARRAY_FREE(trial->outputs);
    text_free(&trial->dumps);
}
