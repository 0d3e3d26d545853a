/* Runs a function on one case, through the driver. */
#include "grader/judge/driver_run.h"

#include "grader/base/file.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SLOT_ALIGNMENT = 64, LIBRARY_SECONDS = 40 };

static const struct limits case_limits = {.cpu_seconds = 6,
                                          .wall_seconds = 900,
                                          .idle_seconds = 15,
                                          .output_bytes = 1 << 20,
                                          .memory_bytes = (size_t)3 << 30,
                                          .file_bytes = CASE_RUN_LARGEST_FILE,
                                          .processes = 32};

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

bool driver_left_alone(const struct argument *argument, const struct typed_array *output,
                       size_t index) {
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
    *layout = (struct exchange_case){.slot_count = case_slot_count(test_case)};
    for (size_t i = 0; i < layout->slot_count; i++) {
        const struct argument *argument = case_slot(test_case, i);
        size = (size + SLOT_ALIGNMENT - 1) / SLOT_ALIGNMENT * SLOT_ALIGNMENT;
        layout->slots[i] = (struct exchange_slot){size, typed_array_size(&argument->value),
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
                       typed_array_list *outputs) {
    bool done = ftruncate(fd, (off_t)lay_out(test_case, layout)) == 0 &&
                write_at(fd, (const unsigned char *)layout, sizeof *layout, 0);
    for (size_t i = 0; i < layout->slot_count; i++) {
        const struct argument *argument = case_slot(test_case, i);
        const struct typed_array *value = &argument->value;
        ARRAY_PUSH(
            *outputs,
            typed_array_new(value->type, argument->direction == DIRECTION_IN ? 0 : value->count));
        if (argument->direction == DIRECTION_OUT) {
            value = &outputs->items[i];
            poison(value->type, value->bytes, typed_array_size(value));
        }
        done = done && write_at(fd, value->bytes, typed_array_size(value), layout->slots[i].offset);
    }
    return done;
}

static bool read_outputs(int fd, const struct exchange_case *layout, struct case_run *run) {
    for (size_t i = 0; i < layout->slot_count; i++) {
        struct typed_array *output = &run->outputs.items[i];
        if (output->count &&
            pread(fd, output->bytes, typed_array_size(output), (off_t)layout->slots[i].offset) !=
                (ssize_t)typed_array_size(output))
            return false;
    }
    return true;
}

static bool links_library(const struct staged_answer *answer) {
    ARRAY_EACH(flag, answer->flags)
        if (text_starts_with(*flag, "-l"))
            return true;
    return false;
}

static struct limits limits_for(const struct case_run_request *request) {
    struct limits limits = case_limits;
    /* A real GPU's runtime is slow to start, and spins on the host while it waits for a kernel. */
    if (request->answer->target != TARGET_SIMULATOR) {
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
        size_t elements = case_size(request->test_case);
        limits.cpu_seconds += (double)elements * 2e-4;
        limits.output_bytes += elements * 64;
    }
    /* rocBLAS takes seconds to load its kernels, and rocFFT to compile its own. */
    if (links_library(request->answer)) {
        limits.cpu_seconds += LIBRARY_SECONDS;
        limits.idle_seconds += LIBRARY_SECONDS;
        limits.total_cpu_seconds += limits.total_cpu_seconds ? LIBRARY_SECONDS : 0;
        limits.memory_bytes *= 2;
    }
    return limits;
}

/* Rules see only records. */
static void record_returned_value(struct case_run *run) {
    const struct typed_array *value = &run->outputs.items[run->outputs.count - 1];
    json_t *record = record_new(RECORD_VALUE);
    if (value->count)
        json_object_set_new(record, "value", json_real(typed_array_real(value, 0)));
    json_array_append_new(run->execution.records, record);
}

static struct case_run execute(const struct case_run_request *request, int case_file) {
    const struct staged_answer *answer = request->answer;
    struct words command = {0};
    words_add(&command, request->program.path);
    /* What it writes to files stays in the scratch folder, or in the sandbox's own /tmp. */
    char *folder = answer->request->sandbox ? NULL : file_folder(request->program.path);
    struct case_run run =
        case_run_execute(request, (struct process_request){.command = &command,
                                                           .folder = folder,
                                                           .environment = &answer->environment,
                                                           .limits = limits_for(request),
                                                           .files = {case_file}});
    free(folder);
    words_free(&command);
    return run;
}

struct case_run driver_run(const struct case_run_request *request) {
    const struct test_case *test_case = request->test_case;
    if (case_slot_count(test_case) > EXCHANGE_MOST_SLOTS)
        return case_run_not_started(strerror(E2BIG));
    struct exchange_case layout;
    typed_array_list outputs = {0};
    int case_file = memfd_create("case", MFD_CLOEXEC);
    bool written = case_file >= 0 && write_case(case_file, test_case, &layout, &outputs);
    struct case_run run =
        written ? execute(request, case_file) : case_run_not_started(strerror(errno));
    run.outputs = outputs;
    run.returned = written && execution_record(&run.execution, RECORD_RETURNED) &&
                   read_outputs(case_file, &layout, &run);
    if (run.returned && test_case->exercise->entry.returns)
        record_returned_value(&run);
    close(case_file);
    return run;
}
