/* Interning sites, and tracing them to the source. */
#include "simulator/device/site.h"

#include "simulator/device/state.h"
#include "simulator/loader/source.h"
#include "simulator/protocol/learners_file.h"
#include <pthread.h>

/* Of a deep stack only the two ends are kept, or recursion would make sites without end. */
enum { OUTER_CALLS = 3, INNER_CALLS = 6, MOST_FRAMES = 96 };

static struct site *find(struct site *caller, const struct decoded_op *op) {
    struct site *site = atomic_load_explicit(&op->sites, memory_order_acquire);
    while (site && site->caller != caller)
        site = site->next_of_op;
    return site;
}

static struct site *intern(struct site *caller, struct decoded_op *op) {
    struct site *site = find(caller, op);
    if (site)
        return site;
    struct device *device = module_device(op->module);
    pthread_mutex_lock(&device->lock);
    site = find(caller, op);
    if (!site) {
        site = HEAP_NEW(struct site);
        ARRAY_PUSH(device->sites, site);
        site->caller = caller;
        site->op = op;
        site->number = (uint32_t)device->sites.count;
        site->next_of_op = op->sites;
        op->sites = site;
    }
    pthread_mutex_unlock(&device->lock);
    return site;
}

struct site *site_reached(struct decoded_op *const *calls, size_t depth, struct decoded_op *op) {
    struct site *caller = NULL;
    for (size_t i = 0; i < depth; i++) {
        if (i == OUTER_CALLS && depth > OUTER_CALLS + INNER_CALLS)
            i = depth - INNER_CALLS;
        caller = intern(caller, calls[i]);
    }
    return intern(caller, op);
}

struct site *site_numbered(struct device *device, uint32_t number) {
    pthread_mutex_lock(&device->lock);
    struct site *site =
        number >= 1 && number <= device->sites.count ? device->sites.items[number - 1] : NULL;
    pthread_mutex_unlock(&device->lock);
    return site;
}

void site_free_all(struct device *device) {
    for (size_t i = 0; i < device->sites.count; i++)
        free(device->sites.items[i]);
    ARRAY_FREE(device->sites);
}

static bool is_in_learners_file(const struct site *site, const char *file) {
    return is_learners_file(&module_device(site->op->module)->options.sources, file);
}

struct frames {
    struct source_frame items[MOST_FRAMES]; /* innermost first */
    size_t count;
};

/* Code that the optimiser merged has line 0; the nearest line before it is the best that is known.
 */
static void add_frames(const struct decoded_op *op, struct frames *frames) {
    enum { LOOK_BACK = 256, SMALLEST_INSTRUCTION = 4 };
    struct code_object *object = module_object(op->module);
    struct source_frame *next = frames->items + frames->count;
    size_t room = MOST_FRAMES - frames->count,
           count = code_object_frames(object, op->offset, next, room);
    const struct code_symbol *function = code_object_symbol_at(object, op->offset);
    for (uint64_t back = SMALLEST_INSTRUCTION;
         count == 1 && next->line == 0 && next->file && function && back <= LOOK_BACK &&
         back <= op->offset - function->offset;
         back += SMALLEST_INSTRUCTION)
        count = code_object_frames(object, op->offset - back, next, room);
    frames->count += count;
}

static void frames_of(const struct site *site, struct frames *frames) {
    frames->count = 0;
    for (; site && frames->count < MOST_FRAMES; site = site->caller)
        add_frames(site->op, frames);
}

struct place site_place(struct site *site) {
    if (!site)
        return (struct place){0};
    if (site->is_placed)
        return site->place;
    struct frames frames;
    frames_of(site, &frames);
    struct place place = {0};
    for (size_t i = 0; i < frames.count && !place.file; i++)
        if (frames.items[i].line > 0 && is_in_learners_file(site, frames.items[i].file))
            place =
                (struct place){frames.items[i].file, frames.items[i].line, frames.items[i].column};
    site->place = place;
    site->is_placed = true;
    return place;
}

struct site *site_of_learners_line(struct site *site) {
    struct place place = site_place(site);
    while (site->caller && site_place(site->caller).file == place.file &&
           site_place(site->caller).line == place.line && !site_is_learners(site))
        site = site->caller;
    return site;
}

const char *site_indexed_argument(struct site *site) {
    if (!site->indexed_argument) {
        struct place place = site_place(site);
        char *line = place.file && place.column > 0 ? source_line(place.file, place.line) : NULL;
        site->indexed_argument = line && (size_t)place.column <= strlen(line)
                                     ? source_indexed_argument(line + place.column - 1)
                                     : "";
        free(line);
    }
    return site->indexed_argument;
}

bool site_is_learners(struct site *site) {
    if (site->is_learners == KNOWN_NOT_YET) {
        struct frames frames;
        frames_of(site, &frames);
        bool is_learners = frames.count > 0 && is_in_learners_file(site, frames.items[0].file);
        site->is_learners = is_learners ? KNOWN_YES : KNOWN_NO;
    }
    return site->is_learners == KNOWN_YES;
}

static bool has_librarys_frame(const struct site *site) {
    struct frames frames;
    frames_of(site, &frames);
    if (code_object_is_library(module_object(site->op->module)))
        return true;
    for (size_t i = 0; i < frames.count && !is_in_learners_file(site, frames.items[i].file); i++)
        if (is_library_file(frames.items[i].file))
            return true;
    return false;
}

bool site_is_in_library(struct site *site) {
    if (site->is_in_library == KNOWN_NOT_YET)
        site->is_in_library = has_librarys_frame(site) ? KNOWN_YES : KNOWN_NO;
    return site->is_in_library == KNOWN_YES;
}

bool site_is_in_librarys_kernel(struct site *site) {
    return site && !site_place(site).file && site_is_in_library(site);
}

/* The outermost frame at its entry is the kernel itself. */
bool kernel_is_foreign(const struct device *device, const struct kernel *kernel) {
    struct source_frame frames[MOST_FRAMES];
    size_t count = code_object_is_library(kernel->object)
                       ? 0
                       : code_object_frames(kernel->object, kernel->entry, frames, MOST_FRAMES);
    return count == 0 || !is_learners_file(&device->options.sources, frames[count - 1].file);
}

bool site_is_within(const struct site *site, const char *prefix) {
    struct frames frames;
    frames_of(site, &frames);
    for (size_t i = 0; i < frames.count && !is_in_learners_file(site, frames.items[i].file); i++)
        if (frames.items[i].function &&
            strncmp(frames.items[i].function, prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

static bool is_within_either(struct site *site, _Atomic enum known *answer, const char *prefix,
                             const char *other) {
    if (*answer == KNOWN_NOT_YET)
        *answer =
            site_is_within(site, prefix) || site_is_within(site, other) ? KNOWN_YES : KNOWN_NO;
    return *answer == KNOWN_YES;
}

bool site_is_in_atomic_function(struct site *site) {
    return is_within_either(site, &site->is_in_atomic_function, "atomic", "unsafeAtomic");
}

bool site_is_in_atomic_add(struct site *site) {
    return is_within_either(site, &site->is_in_atomic_add, "atomicAdd", "safeAtomicAdd");
}

bool site_op_is_ballot(struct decoded_op *op) {
    if (op->is_ballot == KNOWN_NOT_YET) {
        const struct site alone = {.op = op};
        bool found = site_is_within(&alone, "__ballot") || site_is_within(&alone, "__any") ||
                     site_is_within(&alone, "__all");
        op->is_ballot = found ? KNOWN_YES : KNOWN_NO;
    }
    return op->is_ballot == KNOWN_YES;
}

bool site_precedes(const struct site *first, const struct site *second) {
    struct frames a, b;
    frames_of(first, &a);
    frames_of(second, &b);
    while (a.count > 0 && b.count > 0) {
        const struct source_frame *one = &a.items[--a.count], *other = &b.items[--b.count];
        if (one->line != other->line)
            return one->line < other->line;
        if (one->column != other->column)
            return one->column < other->column;
    }
    return false;
}
