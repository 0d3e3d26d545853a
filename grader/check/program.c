/* Any HIP program under the checks. */
#include "grader/check/program.h"

#include "grader/base/file.h"
#include "grader/check/hardware.h"
#include "grader/check/remote_run.h"
#include "grader/compile/build.h"
#include "grader/course/exercise.h"
#include "grader/run/binary.h"
#include "grader/run/execution.h"
#include "simulator/protocol/channel.h"
#include "simulator/protocol/gpu.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { HOST_SECONDS = 20, MOST_PROCESSES = 512, MOST_OUTPUT = 64 << 20, SHOWN_OUTPUT = 64 << 10 };

struct program {
    const struct program_request *request;
    const struct target *target;
    struct stage stage;
    struct words flags;
    enum flavour flavour;
    char *built; /* if the user brought it */
};

static const char *const flags_with_value[] = {"-D", "-U",       "-I",      "-L",
                                               "-l", "-isystem", "-include"};

bool program_is_flag(const char *word, bool *takes_value) {
    static const char *const starts[] = {
        "-D", "-U", "-I",    "-L",       "-l",       "-O",       "-W",
        "-f", "-m", "-std=", "-pthread", "-isystem", "-include", "-g"};
    *takes_value = false;
    for (size_t i = 0; i < COUNT_OF(flags_with_value); i++)
        *takes_value |= strcmp(word, flags_with_value[i]) == 0;
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(word, starts[i]))
            return true;
    return strcmp(word, "-w") == 0 || text_starts_with(word, "--offload-arch=");
}

static bool add_flag(struct program *program, const char *flag, const char *value,
                     struct error *error) {
    if (text_starts_with(flag, "-O"))
        program->flavour = strcmp(flag, "-O0") == 0 ? FLAVOUR_STRICT : FLAVOUR_PLAIN;
    /* We choose the architecture and the debugging information. */
    if (text_starts_with(flag, "--offload-arch=") || text_starts_with(flag, "-g"))
        return true;
    if (strcmp(flag, "-isystem") == 0 || strcmp(flag, "-include") == 0) {
        char *tame = stage_tame(&program->stage, value);
        words_add_format(&program->flags, "%s%s", flag, tame);
        free(tame);
        return true;
    }
    words_add_format(&program->flags, "%s%s", flag, value);
    const char *joined = program->flags.items[program->flags.count - 1];
    if (strchr("DIL", flag[1]) ? strchr(joined, '\n') : strpbrk(joined, " \t\n\"'`$\\;&|<>()*?"))
        return error_refuse(error, "The flag %s holds a character that hipcc cannot pass on.",
                            joined);
    return true;
}

static bool take_flags(struct program *program, struct error *error) {
    for (const char *const *flag = program->request->flags; flag && *flag; flag++) {
        bool takes_value;
        if (!program_is_flag(*flag, &takes_value) || (takes_value && !flag[1]))
            return error_refuse(error, "%s is not a whole compiler flag that run knows.", *flag);
        if (!add_flag(program, flag[0], takes_value ? flag[1] : "", error))
            return false;
        flag += takes_value;
    }
    return true;
}

static bool take_built(struct program *program, const char *path, enum binary_kind kind,
                       struct error *error) {
    const struct program_request *request = program->request;
    if (kind == BINARY_FOREIGN)
        return error_refuse(error, "%s is damaged, or is not a program for this processor.", path);
    if (request->files[1] || (request->flags && *request->flags))
        return error_refuse(error,
                            "%s is built already, so it takes no other files or compiler flags. "
                            "Its own arguments go after --.",
                            path);
    if (access(path, X_OK) != 0)
        return error_refuse(error, "%s is not marked executable. Use chmod +x on it.", path);
    program->built = text_format("%s%s", strchr(path, '/') ? "" : "./", path);
    return true;
}

static bool take_files(struct program *program, struct error *error) {
    const char *const *files = program->request->files;
    if (!files || !*files)
        return error_refuse(error, "Name a source file, or a built program, to run.");
    enum binary_kind kind = binary_inspect(*files).kind;
    if (kind != BINARY_NONE && !text_ends_with(*files, ".so"))
        return take_built(program, *files, kind, error);
    for (; *files; files++)
        if (!stage_file(&program->stage, *files, error))
            return false;
    return true;
}

static struct options simulator_options(const struct program *program) {
    const struct program_request *request = program->request;
    struct options options = request->observer.see ? request->observer.options : options_usual();
    options.build = program->built                       ? PROGRAM_FOREIGN
                    : program->flavour == FLAVOUR_STRICT ? PROGRAM_STRICT
                                                         : PROGRAM_PLAIN;
    options.budget = request->budget > 0 ? request->budget : options.budget;
    options.threads = (unsigned)request->threads;
    options.devices = request->devices;
    return options;
}

static struct limits limits_for(const struct program *program) {
    double budget = program->request->budget > 0 ? program->request->budget : 1;
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    /* On hardware the host spins while kernels run, so its time tells nothing. */
    return (struct limits){
        .cpu_seconds = program->target->kind == TARGET_SIMULATOR ? HOST_SECONDS * budget : 0,
        .memory_bytes = memory / 10 * 9,
        .output_bytes = program->request->detached ? MOST_OUTPUT : 0,
        .processes = MOST_PROCESSES};
}

/* So that a library from a -L folder is found at run time too. */
static struct words library_path(const struct program *program) {
    struct text path = {0};
    const char *before = getenv("LD_LIBRARY_PATH");
    text_add(&path, before ? before : "");
    ARRAY_EACH(flag, program->flags)
        if (text_starts_with(*flag, "-L"))
            text_add_format(&path, "%s%s", path.length ? ":" : "", *flag + 2);
    struct words environment = {0};
    if (path.length)
        words_add_format(&environment, "LD_LIBRARY_PATH=%s", path.bytes);
    text_free(&path);
    return environment;
}

static void judge_exit(const char *path, const struct execution *execution, struct result *result) {
    enum { LOADER_STATUS = 127 };
    int status = execution->outcome.code;
    bool stopped = status == CHANNEL_STOPPED_STATUS && execution->findings.count;
    result->exited = !stopped;
    result->exit_status = stopped ? 0 : status;
    if (result->exit_status && execution->checked)
        result_note(result, "The program exited with status %d.", status);
    if (execution->checked)
        return;
    struct binary binary = binary_inspect(path);
    if (status == LOADER_STATUS || *binary.hip_library)
        result_give_up(result, "The program could not start under the checks. The line above may "
                               "name a library or a function that is missing.");
    else
        result_note(result, "The program did not use the HIP runtime, so nothing was checked.");
}

static void note_estimates(const struct program *program, const struct execution *execution,
                           struct result *result) {
    if (program->target->kind != TARGET_SIMULATOR || !execution_record(execution, RECORD_TIMING))
        return;
    if (program->built || program->flavour == FLAVOUR_PLAIN)
        result_note(result,
                    "The times between events are estimates for an %s, typically off by "
                    "%.0f%%.",
                    gpu_mi210.name, 100 * gpu_mi210.typical_error);
    else
        result_note(result,
                    "The times between events are rough estimates for an %s. Add -O2 for "
                    "better ones.",
                    gpu_mi210.name);
}

static void keep_output(const struct process_outcome *outcome, struct result *result) {
    char *both = text_format("%.*s%.*s", SHOWN_OUTPUT, text_string(&outcome->output), SHOWN_OUTPUT,
                             text_string(&outcome->errors));
    if (*both && outcome->end != PROCESS_NOT_STARTED)
        result->output = text_printable(both, strlen(both));
    free(both);
}

static void execute(const struct program *program, const char *path, struct result *result) {
    struct words command = {0}, environment = library_path(program);
    words_add(&command, path);
    words_add_list(&command, program->request->arguments);
    struct options options = simulator_options(program);
    struct limits limits = limits_for(program);
    const struct program_observer *observer = &program->request->observer;
    watcher_tell(&program->request->watcher, WATCHER_RUNNING, "Running");
    struct execution execution = execution_run(
        &(struct execution_request){.process = {.command = &command,
                                                .environment = &environment,
                                                .limits = limits,
                                                .input = program->request->input,
                                                .attached = !program->request->detached},
                                    .target = program->target->kind,
                                    .stage = &program->stage,
                                    .options = &options,
                                    .device_in_process = true,
                                    .keeps_findings = observer->see != NULL,
                                    .watcher = &program->request->watcher});
    /* Whoever reads its output, such as head, has seen enough. */
    if (execution.outcome.end == PROCESS_SIGNALED && execution.outcome.code == SIGPIPE)
        result_give_up(result, "The program was stopped because its output was closed.");
    else
        result_add_trouble(result, execution_explain_end(&execution, &limits));
    if (execution.outcome.end == PROCESS_EXITED)
        judge_exit(path, &execution, result);
    if (findings_find(&execution.findings, FINDING_HANG))
        result_note(result, "If it is only slow, raise the limits: --budget 10 allows ten times as "
                            "much.");
    note_estimates(program, &execution, result);
    keep_output(&execution.outcome, result);
    if (observer->see)
        observer->see(observer->context, &program->stage, &execution,
                      program->built || program->flavour == FLAVOUR_PLAIN);
    findings_absorb(&result->findings, &execution.findings);
    execution_free(&execution);
    words_free(&environment);
    words_free(&command);
}

/* Most machines lack hipBLAS, and a program from its lesson should still run. */
static void provide_blas(struct program *program, struct result *result) {
    struct provision provision = {0};
    if (program->target->kind == TARGET_NVIDIA || !words_has(&program->flags, "-lhipblas"))
        return;
    need_provide(&(struct need){.header = "hipblas/hipblas.h", .library = "hipblas"}, &provision);
    struct words flags = {0};
    ARRAY_EACH(flag, program->flags)
        if (strcmp(*flag, "-lhipblas") != 0)
            words_add(&flags, *flag);
    /* A -L says that the user has the library somewhere that we do not look. */
    bool own = provision.missing;
    ARRAY_EACH(flag, flags)
        own |= text_starts_with(*flag, "-L") && !provision.link_flags.count;
    if (!own) {
        ARRAY_EACH(flag, provision.compile_flags)
            words_add(&flags, *flag);
        ARRAY_EACH(flag, provision.link_flags)
            words_add(&flags, *flag);
        result_note(result, "%s", provision.note);
        words_free(&program->flags);
        words_add_all(&program->flags, &flags);
    }
    words_free(&flags);
    provision_free(&provision);
}

static void build_and_execute(struct program *program, struct result *result) {
    struct toolchain toolchain;
    struct error error;
    if (!target_toolchain(program->target, program->request->settings, &toolchain, &error)) {
        result_give_up(result, "%s", error.message);
        return;
    }
    provide_blas(program, result);
    bool guarded = program->flavour == FLAVOUR_STRICT && program->target->kind != TARGET_SIMULATOR;
    watcher_tell(&program->request->watcher, WATCHER_COMPILING, "Compiling");
    struct build *build = build_start(
        &(struct build_request){.toolchain = &toolchain,
                                .stage = &program->stage,
                                .flags = &program->flags,
                                .flavours = {guarded ? FLAVOUR_GUARDED : program->flavour},
                                .flavour_count = 1});
    const char *path = build_wait(build, 0, result);
    if (path && build_flavour(build, 0) == FLAVOUR_PLAIN)
        program->flavour = FLAVOUR_PLAIN;
    if (path)
        execute(program, path, result);
    build_free(build);
    toolchain_free(&toolchain);
}

/* Unlike an answer, a program does not meet the simulator first: it may read its input, or write
 * files, and so must run only once. */
static void run_here(struct program *program, bool on_gpu, struct result *result) {
    struct target target = on_gpu ? (struct target){0} : target_simulator();
    struct error error;
    program->target = &target;
    if (on_gpu && !target_find_gpu(program->request->settings, &target, &error))
        result_give_up(result, "%s", error.message);
    else if (program->built)
        execute(program, program->built, result);
    else
        build_and_execute(program, result);
    result->device = text_copy(target.device);
    result_conclude(result);
    if (on_gpu)
        hardware_complete(result, NULL);
    program->target = NULL;
    target_free(&target);
}

bool program_run(const struct program_request *request, struct result *result,
                 struct error *error) {
    enum backend backend = request->settings ? request->settings->backend : BACKEND_SIM;
    struct program program = {.request = request,
                              .flavour = request->prefers_plain ? FLAVOUR_PLAIN : FLAVOUR_STRICT};
    *result = (struct result){0};
    bool accepted = stage_open(&program.stage, error) && take_files(&program, error) &&
                    take_flags(&program, error);
    if (accepted && backend == BACKEND_SLURM)
        *result = remote_run(request, program.built != NULL);
    else if (accepted)
        run_here(&program, backend == BACKEND_GPU, result);
    result->backend = backend;
    free(program.built);
    words_free(&program.flags);
    stage_free(&program.stage);
    return accepted;
}
