/* The fast path: runs the compiler's steps from a recipe, without hipcc in front of them. */
#include "grader/compile/direct.h"

#include "grader/base/file.h"
#include "grader/compile/host_checks.h"
#include "grader/compile/preamble.h"

#include <string.h>
#include <unistd.h>

enum { PRODUCT_LIMIT = 1 << 30, BUNDLE_ALIGNMENT = 4096 };

static const char placeholder_mark[] = "hiptutor puts the fat binary here 7c1f0e5ab3d94268";

static struct process_outcome run_pass_once(const struct compile *compile, const struct words *pass,
                                            const struct words *extra, const char *preamble) {
    struct words command = {0};
    /* The recipe has the folders of CPATH as -I flags, and the build's own must come before them.
     */
    WORDS_ADD(&command, pass->items[0], "-cc1");
    ARRAY_EACH(flag, compile->preprocessor)
        if (text_starts_with(*flag, "-I"))
            words_add(&command, *flag);
    for (size_t i = 2; i < pass->count; i++)
        if (preamble && strcmp(pass->items[i], "-include") == 0)
            i++;
        else
            words_add(&command, pass->items[i]);
    if (preamble)
        WORDS_ADD(&command, "-include-pch", preamble);
    words_add_all(&command, &compile->preprocessor);
    words_add_all(&command, extra);
    const char *source = compile->request.stage->sources.items[0];
    /* Sources that are linked together must differ in this, since it goes into symbols. */
    struct digest name = {0};
    digest_add(&name, source);
    if (compile->here)
        words_add_format(&command, "-cuid=%s", name.hex);
    WORDS_ADD(&command, "-main-file-name", file_name(source), "-x", "hip", source);
    struct process_outcome outcome = compile_step(compile, &command, preamble);
    words_free(&command);
    return outcome;
}

static bool blames_preamble(const struct process_outcome *outcome) {
    const char *said = text_string(&outcome->errors);
    return outcome->end == PROCESS_SIGNALED ||
           (outcome->end == PROCESS_EXITED && outcome->code != 0 &&
            (outcome->code != 1 || strstr(said, "PCH") || strstr(said, "precompiled") ||
             strstr(said, "AST file")));
}

static bool run_pass(const struct compile *compile, const struct recipe *recipe,
                     const struct words *pass, struct words *extra, const char *object,
                     struct side *side) {
    char *rule = text_format("%s.d", object);
    WORDS_ADD(extra, "-dependency-file", rule, "-MT", "object", "-sys-header-deps", "-o", object);
    struct preamble preamble;
    bool precompiled = preamble_get(compile, recipe, pass, &preamble);
    side->outcome = run_pass_once(compile, pass, extra, preamble.path);
    if (precompiled && blames_preamble(&side->outcome)) {
        process_outcome_free(&side->outcome);
        side->outcome = run_pass_once(compile, pass, extra, NULL);
    }
    words_add_all(&side->depends, &preamble.headers);
    compile_read_depends(rule, compile->here, &side->depends);
    preamble_free(&preamble);
    free(rule);
    return process_succeeded(&side->outcome);
}

static struct words fill_in(const struct words *link, const struct words *inputs,
                            const char *output) {
    struct words command = {0};
    ARRAY_EACH(word, *link)
        if (strcmp(*word, RECIPE_INPUT) == 0)
            words_add_all(&command, inputs);
        else
            words_add(&command, strcmp(*word, RECIPE_OUTPUT) == 0 ? output : *word);
    return command;
}

static void fail_to_start(struct side *side, const char *message) {
    side->outcome.end = PROCESS_NOT_STARTED;
    text_free(&side->outcome.errors);
    text_add(&side->outcome.errors, message);
}

/* Takes over the link's outcome, and reads what it made. */
static void finish_link(struct process_outcome linked, const char *output, struct text *bytes,
                        struct side *side) {
    side->outcome.end = linked.end;
    side->outcome.code = linked.code;
    text_add(&side->outcome.errors, text_string(&linked.errors));
    process_outcome_free(&linked);
    struct error error;
    if (process_succeeded(&side->outcome) && !file_read(output, PRODUCT_LIMIT, bytes, &error))
        fail_to_start(side, error.message);
}

static void add_number(struct text *text, uint64_t number) {
    text_add_bytes(text, (const char *)&number, sizeof number);
}

static void pad_to(struct text *text, size_t length) {
    char *zeros = memory_zeroed(length, 1);
    text_add_bytes(text, zeros, length - text->length);
    free(zeros);
}

/* Clang's offload bundle: a table of targets, of which the host's entry is empty. */
static void bundle(const struct words *targets, const struct text *code, struct text *fat) {
    text_add(fat, "__CLANG_OFFLOAD_BUNDLE__");
    add_number(fat, targets->count);
    ARRAY_EACH(target, *targets) {
        add_number(fat, BUNDLE_ALIGNMENT);
        add_number(fat, text_starts_with(*target, "host-") ? 0 : code->length);
        add_number(fat, strlen(*target));
        text_add(fat, *target);
    }
    pad_to(fat, BUNDLE_ALIGNMENT);
    text_add_bytes(fat, code->bytes, code->length);
}

struct side direct_device(const struct compile *compile, const struct recipe *recipe,
                          const char *name) {
    struct side side = {0};
    struct words extra = {0}, object = {0};
    words_add_format(&object, "%s/%s.o", compile->folder, name);
    if (run_pass(compile, recipe, &recipe->device, &extra, object.items[0], &side)) {
        char *output = text_format("%s/%s.code", compile->folder, name);
        struct words command = fill_in(&recipe->device_link, &object, output);
        struct text code = {0};
        finish_link(compile_step(compile, &command, NULL), output, &code, &side);
        bundle(&recipe->targets, &code, &side.bytes);
        text_free(&code);
        words_free(&command);
        free(output);
    }
    words_free(&object);
    words_free(&extra);
    return side;
}

/* Gold takes a third of the time. Whatever it will not link, the recipe's own linker decides. */
static struct process_outcome run_link(const struct compile *compile, struct words *command) {
    char *gold = text_format("%s.gold", command->items[0]), *usual = command->items[0];
    struct process_outcome outcome = {.end = PROCESS_NOT_STARTED};
    if (access(gold, X_OK) == 0) {
        command->items[0] = gold;
        outcome = compile_step(compile, command, NULL);
        command->items[0] = usual;
    }
    free(gold);
    if (process_succeeded(&outcome))
        return outcome;
    process_outcome_free(&outcome);
    return compile_step(compile, command, NULL);
}

/* Adds the files of ours that go in to `depends`. */
static struct process_outcome link_objects(const struct compile *compile,
                                           const struct recipe *recipe, const struct words *objects,
                                           const char *output, struct words *depends) {
    struct words inputs = {0};
    words_add_all(&inputs, objects);
    if (compile->request.entry) {
        char *driver = file_installed("lib/hiptutor/driver.o");
        WORDS_ADD(&inputs, driver, "--wrap=main");
        words_add(depends, driver);
        free(driver);
    }
    if (host_checks_apply(compile, compile->request.flavours[0])) {
        char *hooks = file_installed(HOST_CHECKS_OBJECT);
        words_add(&inputs, hooks);
        words_add(depends, hooks);
        free(hooks);
    }
    compile_add_libraries(compile, &inputs);
    struct words command = fill_in(&recipe->link, &inputs, output);
    struct process_outcome outcome = run_link(compile, &command);
    words_free(&command);
    words_free(&inputs);
    return outcome;
}

struct process_outcome direct_link(const struct compile *compile, const struct recipe *recipe,
                                   const struct words *objects, const char *program) {
    struct words ignored = {0};
    struct process_outcome outcome = link_objects(compile, recipe, objects, program, &ignored);
    words_free(&ignored);
    return outcome;
}

static void link_host(const struct compile *compile, const struct recipe *recipe,
                      const char *object, struct side *side) {
    char *output = text_format("%s/host", compile->folder);
    struct words objects = {0};
    words_add(&objects, object);
    finish_link(link_objects(compile, recipe, &objects, output, &side->depends), output,
                &side->bytes, side);
    words_free(&objects);
    free(output);
}

static struct side compile_host(const struct compile *compile, const struct recipe *recipe,
                                size_t room, bool links) {
    struct side side = {.room = room};
    char *placeholder_path = text_format("%s/placeholder", compile->folder);
    char *object = text_format("%s/host.o", compile->folder);
    struct text placeholder = {0};
    text_add(&placeholder, placeholder_mark);
    pad_to(&placeholder, room);
    struct words extra = {0};
    WORDS_ADD(&extra, "-fcuda-include-gpubinary", placeholder_path);
    struct error error;
    if (!file_write(placeholder_path, placeholder.bytes, placeholder.length, &error))
        fail_to_start(&side, error.message);
    else if (run_pass(compile, recipe, &recipe->host, &extra, object, &side) && links)
        link_host(compile, recipe, object, &side);
    else if (process_succeeded(&side.outcome) &&
             !file_read(object, PRODUCT_LIMIT, &side.bytes, &error))
        fail_to_start(&side, error.message);
    words_free(&extra);
    text_free(&placeholder);
    free(object);
    free(placeholder_path);
    return side;
}

struct side direct_host(const struct compile *compile, const struct recipe *recipe, size_t room) {
    return compile_host(compile, recipe, room, true);
}

struct side direct_host_object(const struct compile *compile, const struct recipe *recipe,
                               size_t room) {
    return compile_host(compile, recipe, room, false);
}

bool direct_join(const struct side *host, const struct side *device, struct text *program) {
    const char *bytes = text_string(&host->bytes), *end = bytes + host->bytes.length;
    const char *placeholder =
        memmem(bytes, host->bytes.length, placeholder_mark, sizeof placeholder_mark);
    size_t start = program->length;
    text_add_bytes(program, bytes, host->bytes.length);
    /* A file without kernels or device variables has no fat binary. */
    if (!placeholder)
        return true;
    if (device->bytes.length > host->room || (size_t)(end - placeholder) < host->room ||
        memmem(placeholder + 1, (size_t)(end - placeholder) - 1, placeholder_mark,
               sizeof placeholder_mark))
        return false;
    memcpy(program->bytes + start + (placeholder - bytes), device->bytes.bytes,
           device->bytes.length);
    return true;
}

void side_free(struct side *side) {
    process_outcome_free(&side->outcome);
    text_free(&side->bytes);
    words_free(&side->depends);
    *side = (struct side){0};
}
