/* Following new values to the branches that they decide. */
#include "simulator/device/novelty.h"

#include "simulator/device/block.h"
#include "simulator/isa/lanes.h"
#include "simulator/isa/opcode.h"

enum { SEEN_BITS = 1 << 26, MOST_NEW_RESULTS = SEEN_BITS / 8, CELLS = 1 << 20 };

struct stamps {
    struct novelty *novelty;
    struct wave *wave;
    uint32_t vgpr[VECTOR_REGISTERS], sgpr[SCALAR_REGISTERS], scc;
    uint32_t loaded;  /* by the instruction that is running */
    uint32_t steered; /* the latest that it has been steered by */
};

/* A dword that has been stored to. It may lose its place to another. */
struct cell {
    uint32_t tag, stamp;
};

struct novelty {
    uint32_t now; /* the number of new results so far */
    bool has_news;
    size_t wave_count;
    struct stamps *waves;
    uint8_t seen[SEEN_BITS / 8]; /* by hash */
    struct cell cells[CELLS];
};

struct novelty *novelty_begin(struct launch *launch) {
    struct novelty *novelty = heap_map(sizeof *novelty);
    novelty->waves = heap_zeroed(launch->schedule.resident.count * launch->waves_per_block,
                                 sizeof *novelty->waves);
    ARRAY_EACH(block, launch->schedule.resident) {
        (*block)->takes_shortcuts = false;
        for (unsigned i = 0; i < launch->waves_per_block; i++) {
            struct stamps *stamps = &novelty->waves[novelty->wave_count++];
            stamps->novelty = novelty;
            stamps->wave = (*block)->waves[i];
            stamps->wave->stamps = stamps;
        }
    }
    return novelty;
}

void novelty_end(struct novelty *novelty) {
    for (size_t i = 0; i < novelty->wave_count; i++) {
        novelty->waves[i].wave->stamps = NULL;
        block_allow_shortcuts(novelty->waves[i].wave->block);
    }
    free(novelty->waves);
    heap_unmap(novelty, sizeof *novelty);
}

bool novelty_is_full(const struct novelty *novelty) {
    return novelty->now > MOST_NEW_RESULTS;
}

bool novelty_take_news(struct novelty *novelty) {
    bool has_news = novelty->has_news;
    novelty->has_news = false;
    return has_news;
}

/* NULL for a constant. */
static uint32_t *stamps_of(struct stamps *stamps, const struct operand *operand) {
    return operand->kind == OPERAND_VECTOR   ? &stamps->vgpr[operand->index]
           : operand->kind == OPERAND_SCALAR ? &stamps->sgpr[operand->index]
                                             : NULL;
}

static uint32_t latest_in(struct stamps *stamps, const struct operand *operand, uint32_t latest) {
    const uint32_t *each = stamps_of(stamps, operand);
    for (unsigned dword = 0; each && dword < operand->dwords; dword++)
        latest = GREATER(latest, each[dword]);
    return operand->kind == OPERAND_STATE ? GREATER(latest, stamps->scc) : latest;
}

static void assign(struct stamps *stamps, const struct operand *operand, uint32_t stamp) {
    uint32_t *each = stamps_of(stamps, operand);
    for (unsigned dword = 0; each && dword < operand->dwords; dword++)
        each[dword] = stamp;
}

static uint32_t latest_source(struct stamps *stamps, const struct instruction *instruction) {
    uint32_t latest = 0;
    for (unsigned i = 0; i < 3; i++)
        latest = latest_in(stamps, &instruction->src[i], latest);
    if (instruction_is_access(instruction))
        latest = latest_in(stamps, &instruction->memory.data2, latest);
    if (instruction->flow == FLOW_WRITE_LANE)
        latest = latest_in(stamps, &instruction->dst, latest);
    if (instruction->action == ACTION_SCALAR &&
        instruction_opcode(instruction)->flags & SELECTS_BY_SCC)
        latest = GREATER(latest, stamps->scc);
    return latest;
}

static void note_cell(struct stamps *stamps, enum touch touch, uint64_t key, uint32_t stored) {
    struct cell *cell = &stamps->novelty->cells[(key + bits_mix(key / CELLS)) % CELLS];
    uint32_t tag = (uint32_t)bits_mix(key / CELLS);
    uint32_t held = cell->tag == tag && touch != TOUCH_WRITE ? cell->stamp : 0;
    stamps->loaded = GREATER(stamps->loaded, held);
    if (touch == TOUCH_WRITE || touch == TOUCH_ATOMIC)
        *cell = (struct cell){tag, GREATER(held, stored)};
}

void novelty_note_access(const struct access *access, enum memory memory, lane_mask lanes) {
    const struct wave *wave = access->wave;
    struct stamps *stamps = wave->stamps;
    uint32_t stored = latest_source(stamps, &access->op->instruction);
    uint64_t owner = memory == GLOBAL_MEMORY
                         ? 0
                         : bits_mix(wave->block->number * GPU_LARGEST_SHARED +
                                    (memory == SHARED_MEMORY ? 1 : 2 + wave->first_thread));
    if (lanes && lanes_are_alike(access->low, lanes))
        lanes &= -lanes;
    EACH_LANE_IN(lane, lanes) {
        uint64_t address =
            memory == GLOBAL_MEMORY ? access_address(access, (unsigned)lane) : access->low[lane];
        for (unsigned dword = 0; dword < access_dwords(access); dword++)
            note_cell(stamps, access->touch, owner + address / DWORD_BYTES + dword, stored);
    }
}

static uint64_t hash_row(const uint32_t *row, lane_mask lanes) {
    alignas(64) uint32_t active[LANES];
    lanes_fill_idle(active, row, lanes);
    uint64_t sum = 0;
    EACH_LANE(lane)
        sum += (uint64_t)active[lane] * (uint32_t)((2 * lane * lane + 1) * UINT32_C(0x9e3779b9));
    return sum;
}

static bool gives_new_result(struct stamps *stamps, const struct decoded_op *op, lane_mask exec) {
    const struct wave *wave = stamps->wave;
    const struct operand *dst = &op->instruction.dst;
    if (!stamps_of(stamps, dst) || (dst->kind == OPERAND_VECTOR && !exec))
        return false;
    uint64_t hash = bits_mix((uint64_t)(stamps - stamps->novelty->waves) << 32 ^ op->offset);
    for (unsigned i = dst->index; i < dst->index + dst->dwords; i++)
        hash = bits_mix(hash + (dst->kind == OPERAND_SCALAR
                                    ? wave->registers.sgpr[i]
                                    : hash_row(wave->registers.vgpr[i], exec)));
    uint8_t *byte = &stamps->novelty->seen[hash % SEEN_BITS / 8], bit = 1 << hash % 8;
    bool is_new = !(*byte & bit);
    *byte |= bit;
    return is_new;
}

/* What it moves was judged when it was made. */
static bool only_moves(const struct decoded_op *op) {
    enum flow flow = op->instruction.flow;
    return flow == FLOW_COPY || flow == FLOW_PACKED_COPY || flow == FLOW_READ_LANE ||
           flow == FLOW_WRITE_LANE;
}

/* The checks of a strict build, and the retries of a float's atomicAdd(), lead nowhere else. */
static bool is_no_choice(struct wave *wave, struct decoded_op *op) {
    bool compares = op->instruction.flow == FLOW_COMPARE;
    return (compares && wave->launch->strict && module_test_of(op) != TEST_NONE) ||
           ((compares || op->instruction.action == ACTION_SCALAR) &&
            site_is_in_atomic_add(wave_site(wave, op)));
}

static uint32_t stamp_of_condition(const struct stamps *stamps, enum condition condition) {
    switch (condition) {
    case CONDITION_SCC0:
    case CONDITION_SCC1: return stamps->scc;
    case CONDITION_VCCZ:
    case CONDITION_VCCNZ: return stamps->sgpr[SGPR_VCC];
    default: return 0;
    }
}

void novelty_note(struct wave *wave, struct decoded_op *op, lane_mask exec) {
    const struct instruction *instruction = &op->instruction;
    struct stamps *stamps = wave->stamps;
    uint32_t stamp = latest_source(stamps, instruction);
    stamp = GREATER(stamp, stamps->loaded);
    stamps->loaded = 0;
    if (instruction->action == ACTION_BRANCH)
        stamp = stamp_of_condition(stamps, instruction->condition);
    else if (is_no_choice(wave, op))
        stamp = 0;
    else if (!only_moves(op) && gives_new_result(stamps, op, exec))
        stamp = ++stamps->novelty->now;
    assign(stamps, &instruction->dst, stamp);
    assign(stamps, &instruction->mask_dst, stamp);
    stamps->sgpr[SGPR_EXEC] = stamps->sgpr[SGPR_EXEC + 1] = 0;
    if (instruction->writes_scc)
        stamps->scc = stamp;
    bool steers = instruction->writes_exec || instruction->action == ACTION_BRANCH ||
                  instruction->action == ACTION_CALL || instruction->action == ACTION_SET_PC;
    /* A maths function comes back whichever way it goes, with a result from its arguments. */
    if (steers && op->routine < ROUTINE_FLOAT_MATH && stamp > stamps->steered) {
        stamps->steered = stamp;
        stamps->novelty->has_news = true;
    }
}

void novelty_forget(struct wave *wave, unsigned vgpr) {
    wave->stamps->vgpr[vgpr] = 0;
}
