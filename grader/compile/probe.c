/* Tries a compiler on a tiny file, to learn how it must be called. */
#include "grader/compile/probe.h"

#include "grader/base/cache.h"
#include "grader/base/file.h"
#include "grader/compile/cache_lock.h"
#include "grader/compile/compile.h"
#include "grader/compile/host_checks.h"

#include <string.h>

#define REGISTER_ALLOCATION "-optimize-regalloc"

/* Each row is given to every compiler that takes it. */
static const char *const remedies[][5] = {
    /* At -O0, LLVM 17's quick register allocator reloads spilled registers before it switches the
     * lanes of a finished branch back on. Right programs then compute wrong results. */
    {"-Xarch_device", "-mllvm=" REGISTER_ALLOCATION},
    /* From LLVM 17 one lane makes the atomics of its whole wavefront. Rules count a thread's
     * atomics, so an answer that should use fewer would pass. */
    {"-mllvm", "-amdgpu-atomic-optimizer-strategy=None"},
    /* The simulator serves a kernel's malloc and free when it sees these called, and with ROCm 5.7
     * the optimiser would inline them. */
    {"-mllvm", "-force-attribute=__ockl_dm_alloc:noinline", "-mllvm",
     "-force-attribute=__ockl_dm_dealloc:noinline"},
    /* The new driver makes device code while linking, where the flags above may not reach. */
    {"--no-offload-new-driver"},
};

/* Debian 12's clang finds HIP only when it is told where to look, as its hipcc does. */
static const char *const debian_locations[] = {
    "--rocm-path=/usr", "--hip-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode", NULL};

static const char sample[] = "#ifndef __HIP_DEVICE_COMPILE__\n"
                             "#error not compiled as HIP\n"
                             "#endif\n"
                             "#include <hip/hip_version.h>\n";

enum { PROBING_SECONDS = 300 };

struct probe {
    struct toolchain *toolchain;
    char *folder;
    bool disturbed; /* a try was cut short, so the answers are not to be kept */
};

/* Whether the sample compiles with the toolchain's flags so far and these, and all of these are
 * used. `printed` may be NULL. */
static bool accepts(struct probe *probe, const char *const *flags, struct text *printed) {
    const struct toolchain *toolchain = probe->toolchain;
    struct words command = {0};
    words_add(&command, toolchain->driver);
    words_add_format(&command, "--offload-arch=%s", toolchain->architecture);
    words_add_all(&command, &toolchain->flags);
    words_add_list(&command, flags);
    WORDS_ADD(&command, "--cuda-device-only", "-c", "-E", "sample.cpp", "-o", "sample.i");
    struct process_outcome outcome =
        process_run(&(struct process_request){.command = &command,
                                              .folder = probe->folder,
                                              .environment = &toolchain->environment,
                                              .limits = {.wall_seconds = PROBING_SECONDS}});
    probe->disturbed |= outcome.end != PROCESS_EXITED;
    char *unused = text_format("unused during compilation: '%s", flags[0]);
    bool accepted = process_succeeded(&outcome) && !strstr(text_string(&outcome.errors), unused);
    if (printed)
        text_add(printed, text_string(&outcome.errors));
    free(unused);
    process_outcome_free(&outcome);
    words_free(&command);
    return accepted;
}

/* Whether it compiles HIP at all. If so, notes the clang behind it, which -v names, and the headers
 * of HIP that it read. */
static bool compiles_hip(struct probe *probe) {
    struct text printed = {0};
    bool compiles =
        accepts(probe, (const char *const[]){"-v", "-MD", "-MF", "sample.d", NULL}, &printed);
    const char *pass = compiles ? strstr(text_string(&printed), "\" -cc1 ") : NULL;
    const char *quote = pass ? memrchr(printed.bytes, '"', (size_t)(pass - printed.bytes)) : NULL;
    if (quote) {
        probe->toolchain->clang = text_format("%.*s", (int)(pass - quote - 1), quote + 1);
        words_add(&probe->toolchain->files, probe->toolchain->clang);
    }
    char *rule = text_format("%s/sample.d", probe->folder);
    struct words headers = {0};
    if (compiles)
        compile_read_depends(rule, NULL, &headers);
    ARRAY_EACH(header, headers)
        if (strstr(*header, "/hip/"))
            words_add(&probe->toolchain->files, *header);
    words_free(&headers);
    free(rule);
    text_free(&printed);
    return compiles;
}

static bool instruments_host(struct probe *probe) {
    const struct toolchain *toolchain = probe->toolchain;
    char *path = text_format("%s/host.cpp", probe->folder);
    struct error ignored;
    probe->disturbed |= !file_write(path, host_checks_sample, strlen(host_checks_sample), &ignored);
    struct words command = {0};
    words_add(&command, toolchain->driver);
    words_add_format(&command, "--offload-arch=%s", toolchain->architecture);
    words_add_all(&command, &toolchain->flags);
    words_add_list(&command, host_checks_flags);
    WORDS_ADD(&command, "--cuda-host-only", "-nogpuinc", "-O0", "-c", "-S", "host.cpp", "-o", "-");
    struct process_outcome outcome =
        process_run(&(struct process_request){.command = &command,
                                              .folder = probe->folder,
                                              .environment = &toolchain->environment,
                                              .limits = {.wall_seconds = PROBING_SECONDS}});
    probe->disturbed |= outcome.end != PROCESS_EXITED;
    bool instruments =
        process_succeeded(&outcome) && host_checks_took_effect(text_string(&outcome.output));
    process_outcome_free(&outcome);
    words_free(&command);
    free(path);
    return instruments;
}

static void drive_through_script(struct toolchain *toolchain) {
    text_replace(&toolchain->driver, file_installed("share/hiptutor/harness/clang/hipcc"));
    words_add_format(&toolchain->environment, "HIPTUTOR_CLANG=%s", toolchain->program);
}

/* Leaves its answers in the probe's toolchain. False if that builds HIP in none of the ways. */
static bool try_everything(struct probe *probe) {
    struct toolchain *toolchain = probe->toolchain;
    if (!compiles_hip(probe)) {
        drive_through_script(toolchain);
        if (!compiles_hip(probe)) {
            words_add_list(&toolchain->flags, debian_locations);
            if (!compiles_hip(probe))
                return false;
        }
    }
    for (size_t i = 0; i < COUNT_OF(remedies); i++)
        if (accepts(probe, remedies[i], NULL))
            words_add_list(&toolchain->flags, remedies[i]);
    toolchain->checks_host = instruments_host(probe);
    return true;
}

/* An answer has a line for each fact: "script", "checks host", "clang PATH", "flag FLAG" or "file
 * PATH". */
static void ask(const struct toolchain *toolchain, const struct digest *key, struct text *answer) {
    struct toolchain asked = {.program = text_copy(toolchain->program),
                              .driver = text_copy(toolchain->program),
                              .architecture = text_copy(toolchain->architecture)};
    words_add_all(&asked.environment, &toolchain->environment);
    words_add(&asked.files, toolchain->program);
    struct error ignored;
    struct probe probe = {.toolchain = &asked, .folder = file_make_scratch(&ignored)};
    char *path = probe.folder ? text_format("%s/sample.cpp", probe.folder) : NULL;
    if (path && file_write(path, sample, strlen(sample), &ignored) && try_everything(&probe)) {
        text_add(answer, strcmp(asked.driver, asked.program) != 0 ? "script\n" : "");
        text_add(answer, asked.checks_host ? "checks host\n" : "");
        if (asked.clang)
            text_add_format(answer, "clang %s\n", asked.clang);
        ARRAY_EACH(flag, asked.flags)
            text_add_format(answer, "flag %s\n", *flag);
        ARRAY_EACH(file, asked.files)
            text_add_format(answer, "file %s\n", *file);
        if (!probe.disturbed)
            cache_put(key, answer, &asked.files);
    }
    if (probe.folder)
        file_remove_scratch(probe.folder);
    free(probe.folder);
    free(path);
    toolchain_free(&asked);
}

static void take_answer(struct toolchain *toolchain, const char *answer) {
    struct words lines = {0};
    words_split(&lines, answer, "\n");
    ARRAY_EACH(line, lines) {
        if (strcmp(*line, "script") == 0)
            drive_through_script(toolchain);
        else if (strcmp(*line, "checks host") == 0)
            toolchain->checks_host = true;
        else if (text_starts_with(*line, "clang "))
            text_replace(&toolchain->clang, text_copy(*line + strlen("clang ")));
        else if (text_starts_with(*line, "flag "))
            words_add(&toolchain->flags, *line + strlen("flag "));
        else if (text_starts_with(*line, "file "))
            words_add(&toolchain->files, *line + strlen("file "));
    }
    words_free(&lines);
    digest_add(&toolchain->identity, answer);
}

void probe_toolchain(struct toolchain *toolchain) {
    struct digest key = toolchain->identity;
    for (size_t i = 0; i < COUNT_OF(remedies); i++)
        for (const char *const *flag = remedies[i]; *flag; flag++)
            digest_add(&key, *flag);
    for (const char *const *flag = host_checks_flags; *flag; flag++)
        digest_add(&key, *flag);
    struct text answer = {0};
    if (!cache_get(&key, &answer)) {
        struct cache_lock lock = cache_lock_take(&key, NULL);
        if (!cache_get(&key, &answer))
            ask(toolchain, &key, &answer);
        cache_lock_release(lock);
    }
    take_answer(toolchain, text_string(&answer));
    text_free(&answer);
}

void probe_add_device_link_flags(const struct toolchain *toolchain, struct words *command) {
    if (words_has(&toolchain->flags, "-mllvm=" REGISTER_ALLOCATION))
        WORDS_ADD(command, "-Xoffload-linker", "-plugin-opt=" REGISTER_ALLOCATION);
    /* Left to itself, clang may link device code with an older lld that is on the PATH. */
    char *folder = toolchain->clang ? file_folder(toolchain->clang) : NULL;
    char *lld = folder ? text_format("%s/lld", folder) : NULL;
    if (lld && file_exists(lld) && file_is_tame(folder))
        words_add_format(command, "-B%s", folder);
    free(lld);
    free(folder);
}
