/* A block's state after a step. It is replayed from the start, so going back costs no memory. */
#include "grader/insight/steps.h"

#include <string.h>

static void store_shared(struct block_state *state, const struct step_access *access) {
    for (int lane = 0; lane < RECORDING_LANES; lane++) {
        int64_t offset = access->offsets[lane];
        if (!step_access_in_shared(access, lane))
            continue;
        /* The trace has an atomic's old value, and the new one only once it is read. */
        bool known = access->touch != MAP_ATOMIC && access->size <= (int)sizeof(uint64_t);
        if (access->touch == MAP_READ && (!known || state->known[offset] != SHARED_UPDATED))
            continue;
        memset(&state->known[offset], known ? SHARED_KNOWN : SHARED_UPDATED, (size_t)access->size);
        if (known)
            memcpy(&state->shared[offset], &access->values[lane], (size_t)access->size);
    }
}

void step_apply_rows(const struct block_step *step, struct locals *locals) {
    ARRAY_EACH(each, step->rows) {
        const struct recorded_row *row = *each;
        if (row->row >= TRACE_MOST_ROWS || !row->values.count)
            continue;
        while (locals->count <= row->row)
            ARRAY_PUSH(*locals, (struct local_row){0});
        locals->items[row->row].defined = row->defined;
        for (size_t lane = 0; lane < RECORDING_LANES; lane++)
            locals->items[row->row].values[lane] =
                (uint32_t)
                    row->values.items[lane < row->values.count ? lane : row->values.count - 1];
    }
}

struct wave_view steps_wave_view(const struct steps *steps, const struct block_step *step,
                                 const struct locals *locals) {
    struct wave_view view = {.frames = &steps->trace.frames,
                             .frame = step->frame,
                             .locals = locals,
                             .wave = (unsigned)step->wave};
    memcpy(view.grid, steps->trace.heading.grid, sizeof view.grid);
    memcpy(view.block, steps->trace.heading.block, sizeof view.block);
    memcpy(view.index, steps->trace.index, sizeof view.index);
    return view;
}

struct block_state *block_state_after(const struct steps *steps, size_t step) {
    struct block_state *state = NEW(struct block_state);
    const struct block_step *last = &steps->list.items[step];
    for (const struct block_step *at = steps->list.items; at <= last; at++) {
        for (int wave = 0; at->release && wave < steps->waves; wave++)
            if (state->waves[wave].at == STEP_WAITS)
                state->waves[wave].at = STEP_GOES_ON;
        if (!at->release)
            state->waves[at->wave] = (struct wave_state){true, at->then, at->line};
        if (at->wave == last->wave)
            step_apply_rows(at, &state->locals);
        ARRAY_EACH(access, at->accesses)
            if (access->space == STEP_SHARED)
                store_shared(state, access);
    }
    return state;
}

void block_state_free(struct block_state *state) {
    ARRAY_FREE(state->locals);
    free(state);
}
