/* Compiles staged sources. A program comes from the cache if it can, else from running the
 * compiler's own steps (the fast path, in direct.c), else from one call of hipcc or nvcc. */
#include "grader/compile/build.h"

#include "grader/base/cache.h"
#include "grader/base/file.h"
#include "grader/compile/diagnose.h"
#include "grader/compile/direct.h"
#include "grader/compile/host_checks.h"
#include "grader/compile/units.h"
#include "grader/process/sandbox.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A thread that compiles one side, or one whole flavour. */
struct compile_thread {
    struct build *build;
    size_t index;
    pthread_t id;
    bool running;
    struct side side;
};

struct product {
    struct compile_thread thread;
    struct recipe recipe;
    struct digest key;
    char *path;
    struct text printed; /* by the compiler */
    bool ready;
};

struct build {
    struct compile compile;
    bool direct, by_units, cacheable, only_plain;
    struct product products[BUILD_MOST_FLAVOURS];
    struct compile_thread host;
    sem_t core_is_free; /* on few cores, the second flavour waits for the first or the host */
    bool take_turns;
};

static void start_thread(struct build *build, struct compile_thread *thread, size_t index,
                         void *(*work)(void *)) {
    *thread = (struct compile_thread){.build = build, .index = index};
    thread->running = pthread_create(&thread->id, NULL, work, thread) == 0;
    if (!thread->running)
        work(thread);
}

static struct side *finish_thread(struct compile_thread *thread) {
    if (thread->running)
        pthread_join(thread->id, NULL);
    thread->running = false;
    return &thread->side;
}

static void *compile_host(void *argument) {
    struct compile_thread *thread = argument;
    thread->side =
        direct_host(&thread->build->compile, &thread->build->products[0].recipe, DIRECT_USUAL_ROOM);
    if (process_succeeded(&thread->side.outcome))
        sem_post(&thread->build->core_is_free);
    return NULL;
}

static void *compile_flavour(void *argument) {
    struct compile_thread *thread = argument;
    struct build *build = thread->build;
    const struct product *product = &build->products[thread->index];
    if (thread->index > 0 && build->take_turns)
        TEMP_FAILURE_RETRY(sem_wait(&build->core_is_free));
    enum flavour flavour = build->compile.request.flavours[thread->index];
    if (build->direct)
        thread->side = direct_device(&build->compile, &product->recipe, file_name(product->path));
    else if (build->by_units)
        thread->side.outcome =
            units_compile(&build->compile, flavour, &product->recipe, product->path);
    else
        thread->side.outcome = compile_whole(&build->compile, flavour, product->path);
    if (thread->index == 0 && !process_succeeded(&thread->side.outcome) &&
        diagnose_is_about_source(text_string(&thread->side.outcome.errors)))
        build->compile.abandon = true;
    sem_post(&build->core_is_free);
    return NULL;
}

static void add_folder_flag(struct compile *compile, struct words *flags, const char *flag) {
    char *tame = stage_tame(compile->request.stage, flag + 2);
    words_add_format(flags, "%.2s%s", flag, tame);
    if (*tame == '/')
        words_add(&compile->mounts.readable, tame);
    free(tame);
}

static void sort_flags(struct compile *compile, bool *names_folders) {
    const struct build_request *request = &compile->request;
    words_add_all(&compile->preprocessor, &request->stage->flags);
    for (size_t i = 0; request->flags && i < request->flags->count; i++) {
        const char *flag = request->flags->items[i];
        bool include = text_starts_with(flag, "-I"), search = text_starts_with(flag, "-L");
        *names_folders |= include || search;
        if (include || search)
            add_folder_flag(compile, include ? &compile->preprocessor : &compile->libraries, flag);
        else if (text_starts_with(flag, "-D") || text_starts_with(flag, "-U"))
            words_add(&compile->preprocessor, flag);
        else
            words_add(text_starts_with(flag, "-l") ? &compile->libraries : &compile->other, flag);
    }
}

static char *tame_installed(struct compile *compile, const char *relative) {
    char *path = file_installed(relative), *tame = stage_tame(compile->request.stage, path);
    if (strcmp(path, tame) != 0)
        words_add(&compile->mounts.readable, tame);
    free(path);
    return tame;
}

static void prepare(struct build *build) {
    struct compile *compile = &build->compile;
    struct stage *stage = compile->request.stage;
    compile->folder = text_format("%s/build%d", stage->scratch, stage->links++);
    mkdir(compile->folder, 0755);
    compile->harness = tame_installed(compile, "share/hiptutor/harness");
    compile->driver = tame_installed(compile, "lib/hiptutor/driver.o");
    compile->host_hooks = tame_installed(compile, HOST_CHECKS_OBJECT);
    WORDS_ADD(&compile->mounts.staged, stage->folder);
    words_add(&compile->mounts.writable, compile->folder);
    bool names_folders = false;
    sort_flags(compile, &names_folders);

    build->direct = compile->request.toolchain->compiler == COMPILER_HIPCC;
    ARRAY_EACH(source, stage->sources)
        build->direct &= !text_ends_with(*source, ".c");
    bool is_one_file = stage->sources.count == 1 && !stage->objects.count;
    /* A user's own objects may hold device code, which only hipcc knows how to link. */
    bool suits_units =
        !compile->request.sandbox && !compile->request.entry && stage->sources.count &&
        (stage->folder ? !is_one_file
                       : !stage->objects.count && compile->request.flavour_count == 1);
    build->direct &= is_one_file || suits_units;
    for (size_t i = 0; i < compile->request.flavour_count; i++) {
        struct product *product = &build->products[i];
        product->path = text_format("%s/program%zu", compile->folder, i);
        build->direct =
            build->direct && recipe_learn(compile, compile->request.flavours[i], &product->recipe);
    }
    build->cacheable = build->direct && stage->closed && !names_folders && is_one_file;
    build->by_units = build->direct && suits_units && !build->cacheable;
    build->direct &= !build->by_units;
}

static struct digest key_of(const struct build *build, const struct product *product) {
    const struct compile *compile = &build->compile;
    struct digest key = {0};
    digest_add(&key, HIPTUTOR_VERSION);
    digest_add(&key, compile->request.stage->contents.hex);
    /* A sandbox hides headers that a build outside it could include. */
    digest_add(&key, compile->request.sandbox ? "sandboxed" : NULL);
    digest_add(&key, compile->request.entry ? compile->driver : NULL);
    digest_add_words(&key, &compile->preprocessor);
    digest_add_words(&key, &compile->libraries);
    digest_add_words(&key, &build->products[0].recipe.host);
    digest_add_words(&key, &build->products[0].recipe.link);
    digest_add_words(&key, &product->recipe.device);
    digest_add_words(&key, &product->recipe.device_link);
    return key;
}

/* An entry is what the compiler printed, a NUL, and the program. */
static bool install(struct product *product, const struct text *entry, struct error *error) {
    size_t start = strlen(entry->bytes) + 1;
    text_add(&product->printed, entry->bytes);
    product->ready =
        start < entry->length &&
        file_write(product->path, entry->bytes + start, entry->length - start, error) &&
        chmod(product->path, 0755) == 0;
    return product->ready;
}

static bool take_from_cache(struct build *build, struct product *product) {
    if (!build->cacheable)
        return false;
    product->key = key_of(build, product);
    struct text entry = {0};
    struct error ignored;
    bool found = cache_get(&product->key, &entry) && install(product, &entry, &ignored);
    text_free(&entry);
    return found;
}

struct build *build_start(const struct build_request *request) {
    struct build *build = NEW(struct build);
    build->compile.request = *request;
    sem_init(&build->core_is_free, 0, 0);
    prepare(build);
    build->compile.request.flags = NULL;
    bool all_ready = true;
    for (size_t i = 0; i < request->flavour_count; i++)
        all_ready &= take_from_cache(build, &build->products[i]);
    build->take_turns = build->direct && process_cores() <= 2 && !build->products[0].ready;
    if (build->direct && !all_ready)
        start_thread(build, &build->host, 0, compile_host);
    for (size_t i = 0; i < request->flavour_count; i++)
        if (!build->products[i].ready)
            start_thread(build, &build->products[i].thread, i, compile_flavour);
    return build;
}

static void store(const struct build *build, const struct product *product,
                  const struct text *entry) {
    struct words depends = {0};
    words_add_all(&depends, &product->recipe.tools);
    words_add_all(&depends, &product->thread.side.depends);
    words_add_new(&depends, &build->host.side.depends);
    cache_put(&product->key, entry, &depends);
    words_free(&depends);
}

/* Gives the outcome that stands in the way, or NULL once the product is ready. */
static const struct process_outcome *join_sides(struct build *build, struct product *product) {
    struct side *device = &product->thread.side, *host = finish_thread(&build->host);
    if (process_succeeded(&host->outcome) && device->bytes.length > host->room) {
        side_free(host);
        *host = direct_host(&build->compile, &build->products[0].recipe, device->bytes.length);
    }
    if (!process_succeeded(&host->outcome))
        return &host->outcome;
    struct text entry = {0};
    const struct text *printed =
        device->outcome.errors.length ? &device->outcome.errors : &host->outcome.errors;
    text_add(&entry, text_string(printed));
    text_add_bytes(&entry, "", 1);
    struct error error;
    if (direct_join(host, device, &entry) && install(product, &entry, &error)) {
        if (build->cacheable)
            store(build, product, &entry);
    } else {
        size_t index = (size_t)(product - build->products);
        process_outcome_free(&device->outcome);
        device->outcome =
            compile_whole(&build->compile, build->compile.request.flavours[index], product->path);
        product->ready = process_succeeded(&device->outcome);
    }
    text_free(&entry);
    return product->ready ? NULL : &device->outcome;
}

static const struct process_outcome *finish(struct build *build, struct product *product) {
    if (product->ready)
        return NULL;
    const struct process_outcome *outcome = &finish_thread(&product->thread)->outcome;
    if (!process_succeeded(outcome))
        return outcome;
    if (build->direct)
        return join_sides(build, product);
    text_add(&product->printed, text_string(&outcome->errors));
    product->ready = true;
    return NULL;
}

static void explain_failure(const struct build *build, const struct process_outcome *outcome,
                            struct result *result) {
    const struct build_request *request = &build->compile.request;
    const char *printed = text_string(&outcome->errors);
    struct error error;
    if (outcome->end == PROCESS_CANCELLED)
        result->cancelled = true;
    else if (outcome->end == PROCESS_NOT_STARTED)
        result_give_up(result, "%s", printed);
    else if (outcome->end == PROCESS_OUT_OF_TIME || outcome->end == PROCESS_IDLE)
        result_give_up(result, "The compiler did not finish in time. Is the machine overloaded?");
    else if (outcome->end != PROCESS_EXITED && outcome->end != PROCESS_SIGNALED)
        findings_add(&result->findings, FINDING_LIMIT,
                     "Compiling this takes more time, memory or output than is allowed.");
    else if (outcome->end == PROCESS_SIGNALED && outcome->code == SIGXFSZ)
        findings_add(&result->findings, FINDING_LIMIT, "This compiles to too large a program.");
    else if (outcome->end == PROCESS_SIGNALED ||
             diagnose_is_about_machine(request->stage, printed) ||
             diagnose_tool_says(request->stage, printed, "PLEASE submit a bug report"))
        result_give_up(result, "The compiler broke down. Check the free disk space and memory, and "
                               "see what it printed.");
    else if (!diagnose_errors(request, printed, result) &&
             !build_is_possible(request->toolchain, request->sandbox, &error)) {
        findings_remove(&result->findings, FINDING_COMPILE_ERROR);
        result_give_up(result, "%s", error.message);
    }
    if (*printed && outcome->end != PROCESS_NOT_STARTED)
        text_replace(&result->compiler_output, diagnose_raw_output(printed));
}

/* At -O0 clang keeps code that its back end or the linker cannot handle, and that plain hipcc would
 * have dropped. A failure that the machine caused is no reason to check less. */
static bool fall_back_to_plain(struct build *build, const struct process_outcome *failure) {
    const struct build_request *request = &build->compile.request;
    struct product *first = &build->products[0];
    if (first->ready || request->flavours[0] == FLAVOUR_PLAIN ||
        request->toolchain->compiler != COMPILER_HIPCC || failure->end > PROCESS_SIGNALED ||
        process_was_disturbed(failure) ||
        diagnose_is_about_machine(request->stage, text_string(&failure->errors)) ||
        diagnose_is_about_source(text_string(&failure->errors)))
        return false;
    struct process_outcome outcome = compile_whole(&build->compile, FLAVOUR_PLAIN, first->path);
    build->only_plain = first->ready = process_succeeded(&outcome);
    process_outcome_free(&outcome);
    return build->only_plain;
}

enum flavour build_flavour(const struct build *build, size_t index) {
    return build->only_plain ? FLAVOUR_PLAIN : build->compile.request.flavours[index];
}

const char *build_wait(struct build *build, size_t index, struct result *result) {
    struct product *product = &build->products[build->only_plain ? 0 : index];
    const struct process_outcome *failure = finish(build, product);
    if (failure && fall_back_to_plain(build, failure)) {
        result_note(result, "The compiler can build this only with optimisation. So array indices "
                            "and signed overflow were not checked, and what the optimiser could "
                            "have faked is only a warning.");
    } else if (failure) {
        explain_failure(build, failure, result);
        return NULL;
    }
    if (product->printed.length && !result->compiler_output) {
        result->compiler_output = diagnose_raw_output(product->printed.bytes);
        diagnose_warnings(build->compile.request.stage, product->printed.bytes, result);
    }
    return product->path;
}

void build_free(struct build *build) {
    if (!build)
        return;
    struct compile *compile = &build->compile;
    compile->abandon = true;
    side_free(finish_thread(&build->host));
    for (size_t i = 0; i < BUILD_MOST_FLAVOURS; i++) {
        struct product *product = &build->products[i];
        side_free(finish_thread(&product->thread));
        recipe_free(&product->recipe);
        text_free(&product->printed);
        free(product->path);
    }
    sem_destroy(&build->core_is_free);
    file_remove_tree(compile->folder);
    free(compile->folder);
    free(compile->harness);
    free(compile->driver);
    free(compile->host_hooks);
    words_free(&compile->preprocessor);
    words_free(&compile->libraries);
    words_free(&compile->other);
    mounts_free(&compile->mounts);
    free(build);
}

bool build_is_possible(const struct toolchain *toolchain, const struct sandbox *sandbox,
                       struct error *error) {
    static const char source[] = "#include <hip/hip_runtime.h>\n"
                                 "__global__ void mark(int *cell) { *cell = threadIdx.x; }\n"
                                 "int main() { mark<<<1, 1>>>(nullptr); }\n";
    struct snapshot snapshot = {0};
    snapshot_add(&snapshot, "sample.cpp", source, sizeof source - 1);
    struct stage stage;
    bool works = stage_open(&stage, error) && stage_snapshot(&stage, &snapshot, "", error);
    if (works) {
        struct build *build = build_start(&(struct build_request){
            .toolchain = toolchain, .stage = &stage, .flavour_count = 1, .sandbox = sandbox});
        const struct process_outcome *failure = finish(build, &build->products[0]);
        if (failure) {
            char *cause = diagnose_first_error(text_string(&failure->errors));
            works = error_trouble(error,
                                  "%s cannot build even a correct program here (%s). Try `hiptutor "
                                  "doctor`.",
                                  toolchain->program, cause);
            free(cause);
        }
        build_free(build);
    }
    stage_free(&stage);
    snapshot_free(&snapshot);
    return works;
}

bool build_can_be_fast(const struct toolchain *toolchain) {
    struct compile compile = {.request.toolchain = toolchain, .harness = ""};
    struct recipe recipe;
    if (!recipe_learn(&compile, FLAVOUR_STRICT, &recipe))
        return false;
    recipe_free(&recipe);
    return true;
}
