/* Finding the arrays in shared memory, from what a block touched. */
#include "grader/insight/steps.h"

#include <string.h>

static struct shared_array *array_named(const struct steps *steps, const char *name) {
    ARRAY_EACH(array, steps->shared)
        if (name && strcmp(array->name, name) == 0)
            return array;
    return NULL;
}

static void note_shared(struct steps *steps, const struct step_access *access) {
    for (int lane = 0; lane < RECORDING_LANES; lane++) {
        int64_t offset = access->offsets[lane];
        if (!step_access_in_shared(access, lane))
            continue;
        if (!array_named(steps, access->name))
            ARRAY_PUSH(steps->shared, (struct shared_array){access->name, offset, offset, -1,
                                                            access->size, access->kind});
        struct shared_array *array = array_named(steps, access->name);
        array->low = offset < array->low ? offset : array->low;
        array->high = offset + access->size > array->high ? offset + access->size : array->high;
    }
}

static int by_low(const void *a, const void *b) {
    const struct shared_array *one = a, *other = b;
    return (one->low > other->low) - (one->low < other->low);
}

/* Machine code does not say where an array begins. That is certain enough for the first, and for
 * one that was touched from where the one before it ends. */
static void place_shared(struct steps *steps) {
    enum { ALIGNMENT = 16 };
    if (steps->shared.count)
        qsort(steps->shared.items, steps->shared.count, sizeof *steps->shared.items, by_low);
    int64_t end = 0;
    ARRAY_EACH(array, steps->shared) {
        if (array->low == end || array->low == (end + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT)
            array->base = array->low;
        else if (end == 0)
            array->base = 0;
        end = array->high > end ? array->high : end;
    }
}

/* An atomic is done in a header, which does not name what it is given. */
static void name_by_place(const struct steps *steps, struct step_access *access) {
    int64_t offset = access->lanes ? access->offsets[__builtin_ctzll(access->lanes)] : -1;
    ARRAY_EACH(array, steps->shared)
        if (!access->name && offset >= array->low && offset < array->high) {
            access->name = text_copy(array->name);
            access->kind = access->size == array->size ? array->kind : access->kind;
        }
}

void steps_survey_shared(struct steps *steps) {
    ARRAY_EACH(step, steps->list)
        ARRAY_EACH(access, step->accesses)
            if (access->space == STEP_SHARED && access->name)
                note_shared(steps, access);
    place_shared(steps);
    ARRAY_EACH(step, steps->list)
        ARRAY_EACH(access, step->accesses) {
            if (access->space == STEP_SHARED)
                name_by_place(steps, access);
            const struct shared_array *array = array_named(steps, access->name);
            if (access->space == STEP_SHARED && array)
                access->base = array->base;
        }
    ARRAY_EACH(step, steps->list)
        ARRAY_EACH(access, step->accesses) {
            if (access->name)
                continue;
            access->name = text_copy(step_space_name(access->space));
            if (access->space == STEP_SHARED)
                note_shared(steps, access);
        }
}
