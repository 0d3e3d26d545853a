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

static void set_variable(struct block_state *state, const struct step_access *access, int lane) {
    struct variable now = {access, access->values[lane]};
    ARRAY_EACH(variable, state->variables)
        if (strcmp(variable->set_by->name, access->name) == 0) {
            *variable = now;
            return;
        }
    ARRAY_PUSH(state->variables, now);
}

struct block_state *block_state_after(const struct steps *steps, size_t step, int lane) {
    struct block_state *state = NEW(struct block_state);
    const struct block_step *last = &steps->list.items[step];
    for (const struct block_step *at = steps->list.items; at <= last; at++) {
        for (int wave = 0; at->release && wave < steps->waves; wave++)
            if (state->waves[wave].at == STEP_WAITS)
                state->waves[wave].at = STEP_GOES_ON;
        if (!at->release)
            state->waves[at->wave] = (struct wave_state){true, at->then, at->line};
        ARRAY_EACH(access, at->accesses) {
            if (access->space == STEP_SHARED)
                store_shared(state, access);
            else if (access->space == STEP_VARIABLE && at->wave == last->wave &&
                     access->lanes >> lane & 1)
                set_variable(state, access, lane);
        }
    }
    return state;
}

void block_state_free(struct block_state *state) {
    ARRAY_FREE(state->variables);
    free(state);
}
