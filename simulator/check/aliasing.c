/* Finds bytes that a kernel reaches through two of its parameters, and writes through one, although
 * one of the two is __restrict__. It watches only a launch that is given one buffer twice. */
#include "simulator/check/observers.h"

#include "simulator/check/names.h"
#include "simulator/device/dispatch.h"
#include "simulator/loader/meaning.h"

enum { MOST_POINTERS = 8, MOST_PARAMETERS = 32 };

/* Each has a bit for each pointer. */
struct cell {
    uint8_t users, writers;
};

struct pointer {
    unsigned parameter;
    const char *name;
    uint64_t address;
    const struct allocation *allocation;
    bool is_const;
    struct cell *cells; /* one for each byte of the allocation, shared with its other pointers */
    size_t owned_bytes; /* of `cells`, in the first of those */
};

struct aliasing_launch {
    const char *parameters[MOST_PARAMETERS];
    size_t parameter_count;
    struct pointer pointers[MOST_POINTERS];
    unsigned count, restricted;
};

static struct pointer pointer_passed(const struct launch *launch, unsigned parameter) {
    const struct kernel_argument *argument = &launch->request.kernel->arguments[parameter];
    struct pointer pointer = {.parameter = parameter, .name = argument->name};
    const uint8_t *value = dispatch_argument(&launch->dispatch, argument);
    if (!value || !argument->name || argument->size != sizeof pointer.address ||
        strcmp(argument->value_kind, "global_buffer") != 0)
        return pointer;
    memcpy(&pointer.address, value, sizeof pointer.address);
    const struct allocation *near = memory_near(launch->device, pointer.address);
    pointer.allocation = near && memory_holds(near, pointer.address, 1) ? near : NULL;
    return pointer;
}

static void watch(struct aliasing_launch *state, const struct kernel *kernel,
                  struct pointer pointer) {
    struct meaning meaning = meaning_of(kernel->object, kernel->entry, pointer.name);
    pointer.is_const = meaning.points_to_const;
    state->restricted |= (unsigned)meaning.is_restricted << state->count;
    state->pointers[state->count++] = pointer;
}

static void give_cells(struct aliasing_launch *state, struct pointer *pointer) {
    for (const struct pointer *earlier = state->pointers; earlier < pointer; earlier++)
        if (earlier->allocation == pointer->allocation) {
            pointer->cells = earlier->cells;
            return;
        }
    pointer->owned_bytes = pointer->allocation->size * sizeof *pointer->cells;
    pointer->cells = heap_map_sparse(pointer->owned_bytes);
}

static enum interest on_launch_starts(const struct observer *self, struct launch *launch) {
    struct aliasing_launch *state = launch_state_of(self, launch);
    const struct kernel *kernel = launch->request.kernel;
    struct pointer passed[MOST_PARAMETERS];
    size_t count = launch->strict ? LESSER(kernel->explicit_count, MOST_PARAMETERS) : 0;
    for (unsigned i = 0; i < count; i++) {
        passed[i] = pointer_passed(launch, i);
        state->parameters[i] = passed[i].address ? passed[i].name : "";
    }
    state->parameter_count = count;
    for (unsigned i = 0; i < count && state->count < MOST_POINTERS; i++) {
        bool has_twin = false;
        for (unsigned other = 0; other < count; other++)
            has_twin |= other != i && passed[other].allocation == passed[i].allocation;
        if (has_twin && passed[i].allocation)
            watch(state, kernel, passed[i]);
    }
    if (!state->restricted)
        return INTEREST_NONE;
    for (unsigned i = 0; i < state->count; i++)
        give_cells(state, &state->pointers[i]);
    return INTEREST_IN_ORDER;
}

static void on_launch_ends(const struct observer *self, struct launch *launch) {
    const struct aliasing_launch *state = launch_state_of(self, launch);
    for (unsigned i = 0; i < state->count; i++)
        if (state->pointers[i].owned_bytes)
            heap_unmap(state->pointers[i].cells, state->pointers[i].owned_bytes);
}

/* Where the line names no parameter but all are equal, a const one is taken for the input. */
static const struct pointer *pointer_used(const struct aliasing_launch *state,
                                          const struct access_event *event,
                                          const struct allocation *allocation) {
    size_t named = names_parameter_used(event->site, state->parameters, state->parameter_count);
    const struct pointer *first = NULL, *guess = NULL;
    bool all_equal = true;
    for (const struct pointer *one = state->pointers; one < state->pointers + state->count; one++) {
        if (one->allocation != allocation)
            continue;
        if (one->parameter == named)
            return one;
        first = first ? first : one;
        all_equal &= one->address == first->address;
        if (!guess && one->is_const == (event->touch < TOUCH_ATOMIC))
            guess = one;
    }
    return all_equal ? guess : NULL;
}

static void use_cells(const struct aliasing_launch *state, const struct access_event *event,
                      const struct global_run *part, const struct pointer *pointer) {
    unsigned own = 1u << (pointer - state->pointers), writes = event->touch >= TOUCH_ATOMIC,
             rivals = own & state->restricted ? ~own : state->restricted;
    for (unsigned i = 0; i < part->run.count; i++) {
        int64_t offset = part->offset + (part->run.uniform ? 0 : i * event->bytes);
        unsigned met = 0;
        for (unsigned byte = 0; byte < event->bytes; byte++) {
            struct cell *cell = &pointer->cells[offset + byte];
            met |= rivals & (writes ? cell->users : cell->writers);
            cell->users |= (uint8_t)own;
            cell->writers |= (uint8_t)(writes ? own : 0);
        }
        if (!met)
            continue;
        const struct pointer *rival = &state->pointers[__builtin_ctz(met)];
        incident_note(event->wave, (lane_mask)1 << (part->run.lane + i),
                      &(struct incident){.type = INCIDENT_ALIASED,
                                         .site = event->site,
                                         .touch = event->touch,
                                         .text = LESSER(pointer, rival)->name,
                                         .other_text = GREATER(pointer, rival)->name});
    }
}

static void on_global_access(const struct observer *self, const struct access_event *event) {
    const struct aliasing_launch *state = launch_state_of(self, event->wave->launch);
    EACH_RUN(part, event) {
        const struct pointer *pointer = pointer_used(state, event, part->allocation);
        if (pointer && run_lanes(part->run) & event->lanes)
            use_cells(state, event, part, pointer);
    }
}

const struct observer_type aliasing_observer = {
    .state = {.launch = sizeof(struct aliasing_launch)},
    .launch_starts = on_launch_starts,
    .launch_ends = on_launch_ends,
    .access = {[GLOBAL_MEMORY] = on_global_access},
};
