/* Compiles a program's sources side by side, and links them. */
#include "grader/compile/units.h"

#include "grader/base/cache.h"
#include "grader/base/file.h"
#include "grader/compile/direct.h"

#include <dirent.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* One source, as a build of its own. */
struct unit {
    struct stage stage;
    struct compile compile;
    struct digest key;
    struct text
        entry; /* what the compiler printed, a NUL, and the object; empty until it is known */
    struct side device, host;
};

struct units {
    const struct recipe *recipe;
    ARRAY(struct unit) list;
    atomic_size_t next; /* each unit has two tasks */
};

static int could_be_header(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && !text_ends_with(entry->d_name, "~") &&
           (!dot || strchr("hic", dot[1]));
}

/* A new file in such a folder could hide a header that the last build found elsewhere. */
static void add_listing(struct digest *key, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, could_be_header, alphasort);
    for (int i = 0; i < count; i++) {
        digest_add(key, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
}

static struct digest key_of(const struct unit *unit, const struct recipe *recipe,
                            const char *here) {
    struct digest key = {0};
    char *folder = file_folder(unit->stage.sources.items[0]);
    digest_add(&key, HIPTUTOR_VERSION " unit");
    digest_add(&key, here);
    digest_add(&key, unit->stage.sources.items[0]);
    digest_add_words(&key, &unit->compile.preprocessor);
    digest_add_words(&key, &recipe->host);
    digest_add_words(&key, &recipe->device);
    digest_add_words(&key, &recipe->device_link);
    add_listing(&key, folder);
    ARRAY_EACH(flag, unit->compile.preprocessor)
        if (text_starts_with(*flag, "-I"))
            add_listing(&key, *flag + 2);
    free(folder);
    return key;
}

static void *work(void *argument) {
    struct units *units = argument;
    for (size_t task; (task = units->next++) < 2 * units->list.count;) {
        struct unit *unit = &units->list.items[task / 2];
        if (unit->entry.length)
            continue;
        if (task % 2)
            unit->host = direct_host_object(&unit->compile, units->recipe, DIRECT_USUAL_ROOM);
        else
            unit->device = direct_device(&unit->compile, units->recipe, "device");
    }
    return NULL;
}

static void work_side_by_side(struct units *units) {
    ARRAY(pthread_t) threads = {0};
    for (pthread_t thread; threads.count + 1 < (size_t)process_cores() &&
                           threads.count + 1 < 2 * units->list.count &&
                           pthread_create(&thread, NULL, work, units) == 0;)
        ARRAY_PUSH(threads, thread);
    work(units);
    ARRAY_EACH(thread, threads)
        pthread_join(*thread, NULL);
    ARRAY_FREE(threads);
}

/* False as well for a file that has changed since the compiler may have read it. */
static bool can_depend_on(const char *path, time_t started, long nanoseconds) {
    enum { TICK_NANOSECONDS = 20000000, SECOND = 1000000000 };
    struct stat status;
    return stat(path, &status) == 0 &&
           (status.st_ctim.tv_sec - started) * SECOND + status.st_ctim.tv_nsec + TICK_NANOSECONDS <
               nanoseconds;
}

static void add_depends(const struct unit *unit, struct words *depends) {
    words_add_all(depends, &unit->device.depends);
    words_add_new(depends, &unit->host.depends);
}

static void store(const struct unit *unit, const struct recipe *recipe, struct timespec started) {
    struct words depends = {0};
    bool settled = true;
    words_add_all(&depends, &recipe->tools);
    add_depends(unit, &depends);
    ARRAY_EACH(path, depends) {
        if (!stage_is_learners(&unit->stage, *path))
            continue;
        char *text = stage_read(&unit->stage, *path);
        settled &=
            can_depend_on(*path, started.tv_sec, started.tv_nsec) && !stage_reaches_out(text, true);
        free(text);
    }
    if (settled)
        cache_put(&unit->key, &unit->entry, &depends);
    words_free(&depends);
}

/* Gives the outcome that stands in the way, or NULL. The entry is empty if the sides do not fit. */
static struct process_outcome *join(struct unit *unit, const struct recipe *recipe) {
    if (!process_succeeded(&unit->device.outcome))
        return &unit->device.outcome;
    if (process_succeeded(&unit->host.outcome) && unit->device.bytes.length > unit->host.room) {
        side_free(&unit->host);
        unit->host = direct_host_object(&unit->compile, recipe, unit->device.bytes.length);
    }
    if (!process_succeeded(&unit->host.outcome))
        return &unit->host.outcome;
    const struct side *said = unit->device.outcome.errors.length ? &unit->device : &unit->host;
    text_add(&unit->entry, text_string(&said->outcome.errors));
    text_add_bytes(&unit->entry, "", 1);
    if (!direct_join(&unit->host, &unit->device, &unit->entry))
        text_free(&unit->entry);
    return NULL;
}

static bool write_object(const struct unit *unit, const char *path) {
    size_t start = strlen(text_string(&unit->entry)) + 1;
    struct error ignored;
    return start < unit->entry.length &&
           file_write(path, unit->entry.bytes + start, unit->entry.length - start, &ignored);
}

static struct process_outcome link_units(const struct compile *compile, const struct units *units,
                                         const char *program) {
    struct words objects = {0};
    struct text printed = {0};
    bool written = true;
    words_add_all(&objects, &compile->request.stage->objects);
    ARRAY_EACH(unit, units->list) {
        words_add_format(&objects, "%s/whole.o", unit->compile.folder);
        text_add(&printed, text_string(&unit->entry));
        written = written && write_object(unit, objects.items[objects.count - 1]);
    }
    struct process_outcome outcome =
        written ? direct_link(compile, units->recipe, &objects, program)
                : compile_whole(compile, compile->request.flavours[0], program);
    text_add(&printed, text_string(&outcome.errors));
    text_free(&outcome.errors);
    outcome.errors = printed;
    words_free(&objects);
    return outcome;
}

/* A copy has another path next time, so it is not cached. */
static bool is_copy(const struct unit *unit) {
    return unit->stage.folder || file_lies_in(unit->stage.sources.items[0], unit->stage.scratch);
}

static void prepare(struct unit *unit, const struct compile *whole, size_t index,
                    const struct recipe *recipe, const char *here, const char *program) {
    unit->stage = *whole->request.stage;
    unit->stage.sources = (struct words){0};
    words_add(&unit->stage.sources, whole->request.stage->sources.items[index]);
    memcpy(&unit->compile, whole, sizeof *whole);
    unit->compile.request.stage = &unit->stage;
    unit->compile.folder = text_format("%s-unit%zu", program, index);
    unit->compile.here = here;
    mkdir(unit->compile.folder, 0755);
    if (is_copy(unit))
        return;
    unit->key = key_of(unit, recipe, here);
    if (!cache_get(&unit->key, &unit->entry))
        text_free(&unit->entry);
}

struct process_outcome units_compile(const struct compile *build, enum flavour flavour,
                                     const struct recipe *recipe, const char *program) {
    /* Each flavour has host code of its own here, so it is linked as if it were the only one. */
    struct compile alone;
    memcpy(&alone, build, sizeof alone);
    alone.request.flavours[0] = flavour;
    const struct compile *compile = &alone;
    struct units units = {.recipe = recipe};
    struct timespec started;
    char *here = getcwd(NULL, 0);
    clock_gettime(CLOCK_REALTIME, &started);
    for (size_t i = 0; i < compile->request.stage->sources.count; i++)
        ARRAY_PUSH(units.list, (struct unit){0});
    ARRAY_EACH(unit, units.list)
        prepare(unit, compile, (size_t)(unit - units.list.items), recipe, here ? here : "/",
                program);
    work_side_by_side(&units);
    struct process_outcome *failure = NULL, outcome;
    ARRAY_EACH(unit, units.list) {
        if (unit->entry.length)
            continue;
        struct process_outcome *own = join(unit, recipe);
        failure = failure ? failure : own;
        if (unit->entry.length && !is_copy(unit))
            store(unit, recipe, started);
    }
    if (failure) {
        outcome = *failure;
        *failure = (struct process_outcome){0};
    } else {
        outcome = link_units(compile, &units, program);
    }
    ARRAY_EACH(unit, units.list) {
        side_free(&unit->device);
        side_free(&unit->host);
        text_free(&unit->entry);
        words_free(&unit->stage.sources);
        free(unit->compile.folder);
    }
    ARRAY_FREE(units.list);
    free(here);
    return outcome;
}

bool units_compile_object(const struct compile *build, const struct recipe *recipe,
                          const char *object, struct words *depends, struct text *printed) {
    struct units units = {.recipe = recipe};
    struct unit *unit = ARRAY_PUSH(units.list, (struct unit){0});
    memcpy(&unit->compile, build, sizeof *build);
    work_side_by_side(&units);
    bool made = !join(unit, recipe) && write_object(unit, object);
    add_depends(unit, depends);
    text_add(printed, text_string(&unit->entry));
    side_free(&unit->device);
    side_free(&unit->host);
    text_free(&unit->entry);
    ARRAY_FREE(units.list);
    return made;
}
