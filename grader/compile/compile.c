/* The flags of each flavour, and the slow path: one call of hipcc or nvcc. */
#include "grader/compile/compile.h"

#include "grader/base/file.h"
#include "grader/compile/host_checks.h"
#include "grader/compile/probe.h"
#include "grader/process/sandbox.h"

#include <string.h>

#define INDEX_CHECKS "array-bounds,signed-integer-overflow"
#define STRICT_CHECKS INDEX_CHECKS ",shift-exponent,integer-divide-by-zero"

static const struct limits answer_limits = {.cpu_seconds = 120,
                                            .wall_seconds = 1200,
                                            .idle_seconds = 30,
                                            .output_bytes = 4 << 20,
                                            .memory_bytes = (size_t)3 << 30,
                                            .file_bytes = 256 << 20,
                                            .processes = 64};
static const struct limits own_limits = {.output_bytes = 64 << 20};

struct process_outcome compile_step(const struct compile *compile, const struct words *command,
                                    const char *also_readable) {
    const struct build_request *request = &compile->request;
    struct words environment = {0};
    words_add_all(&environment, &request->toolchain->environment);
    /* So that a compiler which is killed leaves nothing behind. */
    words_add_format(&environment, "TMPDIR=%s", compile->folder);
    struct mounts mounts = {0};
    mounts_add(&mounts, &compile->mounts);
    WORDS_ADD(&mounts.readable, also_readable);
    struct process_outcome outcome = process_run(
        &(struct process_request){.command = command,
                                  .folder = request->stage->folder,
                                  .environment = &environment,
                                  .limits = request->stage->folder ? answer_limits : own_limits,
                                  .abandon = &compile->abandon,
                                  .sandbox = request->sandbox,
                                  .mounts = &mounts});
    text_add_bytes(&outcome.errors, outcome.output.bytes, outcome.output.length);
    mounts_free(&mounts);
    words_free(&environment);
    return outcome;
}

static void add_amd_flags(const struct compile *compile, enum flavour flavour,
                          struct words *command) {
    words_add_format(command, "--offload-arch=%s", compile->request.toolchain->architecture);
    words_add_all(command, &compile->request.toolchain->flags);
    /* HIP marks every call nodiscard. The simulator says which ignored call really failed. */
    WORDS_ADD(command, "-std=c++17", flavour == FLAVOUR_PLAIN ? "-O2" : "-O0", "-gline-tables-only",
              "-fno-discard-value-names", "-Wno-unused-result", "-Wno-unused-value",
              "-Wshorten-64-to-32", "-fno-color-diagnostics");
    /* A call that ends a function would otherwise lose its line. */
    if (flavour == FLAVOUR_PLAIN)
        WORDS_ADD(command, "-Xarch_host", "-fno-optimize-sibling-calls");
    if (flavour == FLAVOUR_PLAIN)
        return;
    /* The simulator names variables by their DWARF, which adds no time to such a build. */
    if (flavour == FLAVOUR_STRICT)
        WORDS_ADD(command, "-Xarch_device", "-g");
    const char *checks = flavour == FLAVOUR_STRICT ? STRICT_CHECKS : INDEX_CHECKS;
    words_add(command, "-Xclang");
    words_add_format(command, "-fsanitize=%s", checks);
    words_add(command, "-Xclang");
    words_add_format(command, "-fsanitize-recover=%s", checks);
    words_add(command, "-include");
    words_add_format(command, "%s/%s", compile->harness,
                     flavour == FLAVOUR_STRICT ? "marks.h" : "index_checks.h");
}

/* The host code is not optimised, so that the monitor's calls can be traced to their lines. */
static void add_nvidia_flags(const struct compile *compile, struct words *command) {
    const struct toolchain *toolchain = compile->request.toolchain;
    words_add_format(command, "-arch=%s", toolchain->architecture);
    WORDS_ADD(command, "-std=c++17", "-cudart=shared", "--expt-relaxed-constexpr",
              "--extended-lambda", "-Wno-deprecated-gpu-targets", "-Xcompiler=-g1");
    if (toolchain->compiler == COMPILER_NVCC) {
        words_add_format(command, "-I%s/nvidia", compile->harness);
        WORDS_ADD(command, "-D__HIP_PLATFORM_NVIDIA__", "-D__HIPCC__");
    }
    char *nvcc = toolchain->compiler == COMPILER_NVCC ? realpath(toolchain->program, NULL) : NULL;
    char *bin = nvcc ? file_folder(nvcc) : NULL;
    if (bin && file_is_tame(bin))
        words_add_format(command, "-Xlinker=-rpath=%s/../lib64:%s/../lib", bin, bin);
    free(bin);
    free(nvcc);
}

static void add_flag_for_nvcc(const char *flag, struct words *command) {
    if (strcmp(flag, "-fgpu-rdc") == 0)
        words_add(command, "-rdc=true");
    else if (strcmp(flag, "-ffast-math") == 0)
        words_add(command, "--use_fast_math");
    else if (text_starts_with(flag, "-iquote"))
        words_add_format(command, "-I%s", flag + strlen("-iquote"));
    else if (text_starts_with(flag, "-std=") || strcmp(flag, "-w") == 0)
        words_add(command, flag);
    else if (strcmp(flag, "-fopenmp") == 0 || strcmp(flag, "-pthread") == 0)
        words_add_format(command, "-Xcompiler=%s", flag);
    else if (text_starts_with(flag, "-Wl,"))
        words_add_format(command, "-Xlinker=%s", flag + strlen("-Wl,"));
}

void compile_add_flags(const struct compile *compile, enum flavour flavour, struct words *command) {
    if (compile->request.toolchain->compiler == COMPILER_HIPCC) {
        add_amd_flags(compile, flavour, command);
        if (host_checks_apply(compile, flavour))
            words_add_list(command, host_checks_flags);
        words_add_all(command, &compile->other);
        return;
    }
    add_nvidia_flags(compile, command);
    ARRAY_EACH(flag, compile->other)
        add_flag_for_nvcc(*flag, command);
}

void compile_add_libraries(const struct compile *compile, struct words *command) {
    static const char *const on_nvidia[][2] = {{"-lhipblas", "-lcublas"},
                                               {"-lhiprand", "-lcurand"}};
    bool nvidia = compile->request.toolchain->compiler != COMPILER_HIPCC;
    ARRAY_EACH(flag, compile->libraries) {
        const char *library = *flag;
        for (size_t i = 0; nvidia && i < COUNT_OF(on_nvidia); i++)
            if (strcmp(library, on_nvidia[i][0]) == 0)
                library = on_nvidia[i][1];
        words_add(command, library);
    }
    words_add(command, "-ldl");
}

void compile_read_depends(const char *rule_path, const char *here, struct words *paths) {
    enum { RULE_LIMIT = 16 << 20 };
    struct text rule = {0}, path = {0};
    struct error ignored;
    file_read(rule_path, RULE_LIMIT, &rule, &ignored);
    text_add(&rule, "\n");
    for (const char *at = rule.bytes; *at; at++) {
        bool escaped =
            (*at == '\\' && (at[1] == ' ' || at[1] == '#')) || (*at == '$' && at[1] == '$');
        if (escaped || !strchr(" \n\\", *at)) {
            at += escaped;
            text_add_bytes(&path, at, 1);
        } else if (path.length) {
            char *full = *path.bytes == '/' ? text_copy(path.bytes)
                         : here             ? text_format("%s/%s", here, path.bytes)
                                            : NULL;
            if (full && !text_ends_with(full, ":") && !words_has(paths, full))
                words_add(paths, full);
            free(full);
            path.length = 0;
        }
    }
    text_free(&path);
    text_free(&rule);
}

static bool survives_shell(const char *flag) {
    for (const char *at = flag; *at; at++)
        if (*at != '=' && !file_is_tame((char[]){'_', *at, '\0'}))
            return false;
    return true;
}

/* A definition with spaces or quotes goes into a header, out of the shell's reach. */
static void add_preprocessor_flags(const struct compile *compile, const char *program,
                                   struct words *command) {
    struct text header = {0};
    ARRAY_EACH(flag, compile->preprocessor) {
        const char *name = *flag + 2, *value = strchr(name, '=');
        if (text_starts_with(*flag, "-iquote") &&
            compile->request.toolchain->compiler != COMPILER_HIPCC)
            add_flag_for_nvcc(*flag, command);
        else if (survives_shell(*flag))
            words_add(command, *flag);
        else if (text_starts_with(*flag, "-D"))
            text_add_format(&header, "#define %.*s %s\n", (int)strcspn(name, "="), name,
                            value ? value + 1 : "1");
    }
    char *path = text_format("%s-defines.h", program);
    struct error ignored;
    if (header.length) {
        file_write(path, header.bytes, header.length, &ignored);
        WORDS_ADD(command, "-include", path);
    }
    free(path);
    text_free(&header);
}

/* nvcc goes by a file's ending, and its -x would take the objects for sources too. */
static void add_sources_for_nvcc(const struct compile *compile, const char *program,
                                 struct words *command) {
    const struct stage *stage = compile->request.stage;
    for (size_t i = 0; i < stage->sources.count; i++) {
        char *path = text_format("%s-%zu.cu", program, i);
        char *text = text_format("#include \"%s\"\n", stage->sources.items[i]);
        struct error ignored;
        file_write(path, text, strlen(text), &ignored);
        words_add(command,
                  text_ends_with(stage->sources.items[i], ".c") ? stage->sources.items[i] : path);
        free(text);
        free(path);
    }
    words_add(command, "-I.");
}

struct process_outcome compile_whole(const struct compile *compile, enum flavour flavour,
                                     const char *program) {
    const struct build_request *request = &compile->request;
    bool amd = request->toolchain->compiler == COMPILER_HIPCC;
    struct words command = {0};
    words_add(&command, request->toolchain->driver);
    compile_add_flags(compile, flavour, &command);
    add_preprocessor_flags(compile, program, &command);
    if (amd && words_has(&compile->other, "-fgpu-rdc"))
        probe_add_device_link_flags(request->toolchain, &command);
    /* Objects first: after a source, hipcc's -x hip would apply to them. */
    words_add_all(&command, &request->stage->objects);
    if (host_checks_apply(compile, flavour))
        words_add(&command, compile->host_hooks);
    if (request->entry)
        WORDS_ADD(&command, compile->driver, amd ? "-Wl,--wrap=main" : "-Xlinker=--wrap=main");
    if (amd)
        words_add_all(&command, &request->stage->sources);
    else
        add_sources_for_nvcc(compile, program, &command);
    compile_add_libraries(compile, &command);
    WORDS_ADD(&command, "-o", program);
    struct process_outcome outcome = compile_step(compile, &command, NULL);
    words_free(&command);
    return outcome;
}
