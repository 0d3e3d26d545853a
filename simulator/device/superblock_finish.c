/* From a recording to a superblock that can run: dead steps go, and temporaries get registers. */
#include "simulator/device/superblock_recorder.h"

enum { SHORTEST = 12 };

struct life {
    uint32_t last_step; /* one more than that of its last use, or 0 if it has none */
    uint16_t first;     /* one more than its first register, once it has one */
};

static bool has_instruction(const struct step *step) {
    return step->kind == STEP_VECTOR || step->kind == STEP_SCALAR;
}

void superblock_drop_steps(struct superblock *superblock) {
    ARRAY_EACH(step, superblock->steps)
        if (has_instruction(step))
            free(step->instruction);
    ARRAY_FREE(superblock->steps);
    ARRAY_FREE(superblock->exits);
    ARRAY_FREE(superblock->moves);
    ARRAY_FREE(superblock->constants);
    ARRAY_FREE(superblock->clean_rows);
}

static void use(struct life *lives, struct slot_at slot, size_t step) {
    if (slot.temporary && !lives[slot.temporary].last_step)
        lives[slot.temporary].last_step = (uint32_t)step + 1;
}

static bool is_used(const struct life *lives, struct slot_at slot) {
    return slot.temporary && lives[slot.temporary].last_step;
}

/* Goes backwards, and moves the live steps to the end. Returns the first of them. */
static size_t find_lives(struct superblock *superblock, struct life *lives) {
    size_t first = superblock->steps.count;
    for (size_t i = superblock->steps.count; i-- > 0;) {
        struct step step = superblock->steps.items[i];
        step.sets_needed_mask = is_used(lives, step.out[1]);
        if (step.kind < STEP_FIRST_EFFECT && !is_used(lives, step.out[0]) &&
            !step.sets_needed_mask) {
            if (has_instruction(&step))
                free(step.instruction);
            continue;
        }
        superblock->steps.items[--first] = step;
        for (unsigned slot = 0; slot < STEP_OUTPUTS; slot++)
            use(lives, step.out[slot], first);
        for (unsigned slot = 0; slot < STEP_INPUTS; slot++)
            use(lives, step.in[slot], first);
        const struct superblock_exit *exit = &superblock->exits.items[step.exit];
        for (uint32_t move = exit->first_move;
             step.kind >= STEP_FIRST_GUARD && move < exit->end_move; move++)
            use(lives, superblock->moves.items[move].from, first);
    }
    return first;
}

/* For each register, the step from which it is free. The lowest that will do is taken, so that few
 * are ever in the cache. */
struct register_files {
    uint32_t scalars[FOUND_SCC], vectors[VECTOR_REGISTERS];
};

static bool give_registers(struct register_files *files, struct temporary temporary,
                           struct life *life, size_t step) {
    uint32_t *free_from = temporary.is_rows ? files->vectors : files->scalars;
    unsigned count = temporary.is_rows ? VECTOR_REGISTERS : FOUND_SCC, found = 0, at = 0;
    for (; at < count && found < temporary.size; at++)
        found = free_from[at] <= step ? found + 1 : 0;
    if (found < temporary.size)
        return false;
    life->first = (uint16_t)(at - found + 1);
    while (found)
        free_from[at - found--] = life->last_step;
    return true;
}

/* Returns the number of its register. */
static uint16_t settle(struct slot_at *slot, const struct life *lives) {
    enum { VECTORS = offsetof(struct superblock_registers, registers.vgpr) / DWORD_BYTES };
    static_assert(offsetof(struct superblock_registers, registers.sgpr) == 0, "as slots count");
    if (!slot->temporary)
        return 0;
    unsigned first = lives[slot->temporary].first - 1u,
             number = first + (slot->is_row ? slot->offset / LANES : slot->offset);
    slot->offset = slot->is_row ? VECTORS + number * LANES : number;
    slot->temporary = 0;
    return (uint16_t)number;
}

static void settle_step(struct step *step, const struct life *lives) {
    uint16_t in[STEP_INPUTS], out[STEP_OUTPUTS];
    for (unsigned slot = 0; slot < STEP_INPUTS; slot++)
        in[slot] = settle(&step->in[slot], lives);
    for (unsigned slot = 0; slot < STEP_OUTPUTS; slot++)
        out[slot] = settle(&step->out[slot], lives);
    if (!has_instruction(step))
        return;
    for (unsigned i = 0; i < 3; i++)
        step->instruction->src[i].index = in[i];
    step->instruction->dst.index = out[0];
    step->instruction->mask_dst.index = out[1];
}

static bool give_all_registers(struct recorder *recorder, struct life *lives, size_t first) {
    struct superblock *superblock = recorder->superblock;
    struct register_files files = {0};
    for (size_t i = first; i < superblock->steps.count; i++)
        for (unsigned slot = 0; slot < STEP_OUTPUTS; slot++) {
            uint16_t temporary = superblock->steps.items[i].out[slot].temporary;
            if (temporary && !lives[temporary].first &&
                !give_registers(&files, recorder->temporaries.items[temporary], &lives[temporary],
                                i))
                return false;
        }
    return true;
}

void superblock_finish(struct recorder *recorder) {
    struct superblock *superblock = recorder->superblock;
    struct life *lives = heap_zeroed(recorder->temporaries.count, sizeof *lives);
    size_t first = find_lives(superblock, lives);
    bool can_run = superblock->length >= SHORTEST && !recorder->is_too_large &&
                   give_all_registers(recorder, lives, first);
    superblock->steps.count -= first;
    memmove(superblock->steps.items, superblock->steps.items + first,
            superblock->steps.count * sizeof *superblock->steps.items);
    if (!can_run)
        superblock_drop_steps(superblock);
    ARRAY_EACH(step, superblock->steps)
        settle_step(step, lives);
    ARRAY_EACH(move, superblock->moves)
        settle(&move->from, lives);
    free(lives);
}

void superblock_free_all(struct device *device) {
    for (struct superblock *superblock; (superblock = device->superblocks); free(superblock)) {
        device->superblocks = superblock->next_of_device;
        superblock_drop_steps(superblock);
    }
}
