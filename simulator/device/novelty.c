/* Finding the instructions that decide branches, and hashing what they give. */
#include "simulator/device/novelty.h"

#include "simulator/device/block.h"
#include "simulator/isa/lanes.h"
#include "simulator/isa/opcode.h"

#include <limits.h>

enum {
    NODE_BITS = 16,
    NODES = 1 << NODE_BITS,
    CELLS = 1 << 20,
    RESULTS = 1 << 22,
    STATE_BITS = 1 << 26
};

/* An instruction with the calls that led to it, as in a site. 0 is none. */
typedef uint16_t node_id;

struct node {
    uint64_t key;
    bool matters;
    ARRAY(node_id) sources; /* until it matters */
};

/* Where the values in a wavefront's registers have come from. */
struct trail {
    struct novelty *novelty;
    struct wave *wave;
    uint64_t state;
    node_id vgpr[VECTOR_REGISTERS], sgpr[SCALAR_REGISTERS], scc;
};

/* A dword that has been stored to. It may lose its place to another. */
struct cell {
    uint32_t tag;
    node_id writer;
};

/* A part of one wavefront's state. */
struct result {
    uint32_t tag, hash;
};

struct novelty {
    bool has_news;
    size_t node_count, result_count, state_count, wave_count;
    struct trail *trails;
    /* Each is a hash table. */
    struct node nodes[NODES];
    struct cell cells[CELLS];
    struct result results[RESULTS];
    uint8_t states[STATE_BITS / CHAR_BIT];
};

struct novelty *novelty_begin(struct launch *launch) {
    struct novelty *novelty = heap_map(sizeof *novelty);
    novelty->trails = heap_zeroed(launch->schedule.resident.count * launch->waves_per_block,
                                  sizeof *novelty->trails);
    ARRAY_EACH(block, launch->schedule.resident) {
        (*block)->takes_shortcuts = false;
        for (unsigned i = 0; i < launch->waves_per_block; i++) {
            struct trail *trail = &novelty->trails[novelty->wave_count++];
            trail->novelty = novelty;
            trail->wave = (*block)->waves[i];
            trail->wave->trail = trail;
        }
    }
    return novelty;
}

void novelty_end(struct novelty *novelty) {
    for (size_t i = 0; i < novelty->wave_count; i++) {
        novelty->trails[i].wave->trail = NULL;
        block_allow_shortcuts(novelty->trails[i].wave->block);
    }
    for (size_t i = 0; i < NODES; i++)
        ARRAY_FREE(novelty->nodes[i].sources);
    free(novelty->trails);
    heap_unmap(novelty, sizeof *novelty);
}

bool novelty_is_full(const struct novelty *novelty) {
    enum { STATE_BITS_FOR_EACH = 8 };
    return novelty->node_count > NODES / 2 || novelty->result_count > RESULTS / 2 ||
           novelty->state_count > STATE_BITS / STATE_BITS_FOR_EACH;
}

bool novelty_take_news(struct novelty *novelty) {
    bool has_news = novelty->has_news || novelty_is_full(novelty);
    novelty->has_news = false;
    return has_news;
}

/* What matters */

static node_id node_of(struct trail *trail, const struct decoded_op *op) {
    struct novelty *novelty = trail->novelty;
    uint64_t key = op->offset;
    ARRAY_EACH(call, trail->wave->calls)
        key = bits_mix(key) + (*call)->offset;
    key = bits_mix(key) | 1;
    node_id id = (node_id)(key >> 32);
    while (!id || (novelty->nodes[id].key && novelty->nodes[id].key != key))
        id++;
    novelty->node_count += !novelty->nodes[id].key;
    novelty->nodes[id].key = key;
    return id;
}

static void make_matter(struct novelty *novelty, node_id id) {
    if (!id || novelty->nodes[id].matters)
        return;
    ARRAY(node_id) left = {0};
    ARRAY_PUSH(left, id);
    while (left.count) {
        struct node *node = &novelty->nodes[left.items[--left.count]];
        node->matters = novelty->has_news = true;
        while (node->sources.count)
            ARRAY_PUSH(left, node->sources.items[--node->sources.count]);
    }
    ARRAY_FREE(left);
}

static void add_source(struct novelty *novelty, node_id id, node_id source) {
    struct node *node = &novelty->nodes[id];
    if (!source || novelty->nodes[source].matters)
        return;
    if (node->matters) {
        make_matter(novelty, source);
        return;
    }
    ARRAY_EACH(known, node->sources)
        if (*known == source)
            return;
    ARRAY_PUSH(node->sources, source);
}

/* NULL for a constant. */
static node_id *writers_of(struct trail *trail, const struct operand *operand) {
    return operand->kind == OPERAND_VECTOR   ? &trail->vgpr[operand->index]
           : operand->kind == OPERAND_SCALAR ? &trail->sgpr[operand->index]
                                             : NULL;
}

static void add_operand(struct trail *trail, node_id id, const struct operand *operand) {
    const node_id *writers = writers_of(trail, operand);
    for (unsigned dword = 0; writers && dword < operand->dwords; dword++)
        add_source(trail->novelty, id, writers[dword]);
}

static bool reads_scc(const struct instruction *instruction) {
    return instruction->action == ACTION_BRANCH
               ? instruction->condition == CONDITION_SCC0 ||
                     instruction->condition == CONDITION_SCC1
               : instruction->action == ACTION_SCALAR &&
                     instruction_opcode(instruction)->flags & SELECTS_BY_SCC;
}

static void add_sources(struct trail *trail, node_id id, const struct instruction *instruction) {
    for (unsigned i = 0; i < 3; i++)
        add_operand(trail, id, &instruction->src[i]);
    if (instruction_is_access(instruction))
        add_operand(trail, id, &instruction->memory.data2);
    if (instruction->flow == FLOW_WRITE_LANE)
        add_operand(trail, id, &instruction->dst);
    if (reads_scc(instruction))
        add_source(trail->novelty, id, trail->scc);
    if (instruction->action == ACTION_BRANCH &&
        (instruction->condition == CONDITION_VCCZ || instruction->condition == CONDITION_VCCNZ))
        add_source(trail->novelty, id, trail->sgpr[SGPR_VCC]);
}

static void set_writer(struct trail *trail, const struct operand *operand, node_id id) {
    node_id *writers = writers_of(trail, operand);
    for (unsigned dword = 0; writers && dword < operand->dwords; dword++)
        writers[dword] = id;
}

void novelty_forget(struct wave *wave, unsigned vgpr) {
    wave->trail->vgpr[vgpr] = 0;
}

/* States */

static uint64_t hash_row(const uint32_t *row, lane_mask lanes) {
    alignas(64) uint32_t active[LANES];
    lanes_fill_idle(active, row, lanes);
    uint64_t sum = 0;
    EACH_LANE(lane)
        sum += (uint64_t)active[lane] * (uint32_t)((2 * lane * lane + 1) * UINT32_C(0x9e3779b9));
    return sum;
}

static uint64_t key_in(const struct trail *trail, uint64_t place) {
    return bits_mix(bits_mix(place) + (uint64_t)(trail - trail->novelty->trails));
}

static void set_result(struct trail *trail, uint64_t place, uint64_t hash) {
    struct novelty *novelty = trail->novelty;
    uint64_t key = key_in(trail, place), index = key % RESULTS;
    uint32_t tag = (uint32_t)(key >> 32) | 1;
    while (novelty->results[index].tag && novelty->results[index].tag != tag)
        index = (index + 1) % RESULTS;
    struct result *result = &novelty->results[index];
    novelty->result_count += !result->tag;
    trail->state ^= bits_mix(key + result->hash) ^ bits_mix(key + (uint32_t)hash);
    *result = (struct result){tag, (uint32_t)hash};
}

static void note_result(struct trail *trail, node_id id, const struct operand *dst,
                        lane_mask exec) {
    const struct registers *registers = &trail->wave->registers;
    if (!writers_of(trail, dst) || (dst->kind == OPERAND_VECTOR && !exec))
        return;
    uint64_t hash = 0;
    for (unsigned i = dst->index; i < dst->index + dst->dwords; i++)
        hash = bits_mix(hash + (dst->kind == OPERAND_SCALAR ? registers->sgpr[i]
                                                            : hash_row(registers->vgpr[i], exec)));
    set_result(trail, (uint64_t)dst->index << NODE_BITS | id, hash);
}

static void note_state(struct trail *trail, node_id branch) {
    struct novelty *novelty = trail->novelty;
    uint64_t index = key_in(trail, trail->state + branch) % STATE_BITS;
    uint8_t *byte = &novelty->states[index / CHAR_BIT], bit = 1 << index % CHAR_BIT;
    novelty->has_news |= !(*byte & bit);
    novelty->state_count += !(*byte & bit);
    *byte |= bit;
}

/* Instructions */

static void note_cell(struct novelty *novelty, node_id id, enum touch touch, uint64_t number) {
    uint64_t page = bits_mix(number / CELLS);
    struct cell *cell = &novelty->cells[(number + page) % CELLS];
    if (cell->tag == (uint32_t)page && touch != TOUCH_WRITE)
        add_source(novelty, id, cell->writer);
    if (touch == TOUCH_WRITE || touch == TOUCH_ATOMIC)
        *cell = (struct cell){(uint32_t)page, id};
}

/* The dwords of all memories are numbered together. */
static uint64_t first_cell(const struct trail *trail, enum memory memory) {
    const struct wave *owner = memory == SHARED_MEMORY ? trail->wave->block->waves[0] : trail->wave;
    return memory == GLOBAL_MEMORY ? 0 : key_in(owner->trail, memory);
}

void novelty_note_access(const struct access *access, enum memory memory, lane_mask lanes) {
    struct trail *trail = access->wave->trail;
    if (!lanes || novelty_is_full(trail->novelty))
        return;
    node_id id = node_of(trail, access->op);
    if (access->touch == TOUCH_WRITE && trail->novelty->nodes[id].matters) {
        uint64_t place = hash_row(access->low, lanes) + memory, hash = 0;
        for (unsigned dword = 0; dword < access_dwords(access); dword++)
            hash = bits_mix(hash + hash_row(access->data[dword], lanes));
        set_result(trail, place << NODE_BITS, hash);
    }
    if (lanes_are_alike(access->low, lanes))
        lanes &= -lanes;
    uint64_t first = first_cell(trail, memory);
    EACH_LANE_IN(lane, lanes) {
        uint64_t address =
            memory == GLOBAL_MEMORY ? access_address(access, (unsigned)lane) : access->low[lane];
        for (unsigned dword = 0; dword < access_dwords(access); dword++)
            note_cell(trail->novelty, id, access->touch, first + address / DWORD_BYTES + dword);
    }
}

/* The checks of a strict build, and the retries of a float's atomicAdd(), lead nowhere else. */
static bool is_no_choice(struct wave *wave, struct decoded_op *op) {
    bool compares = op->instruction.flow == FLOW_COMPARE;
    return (compares && wave->launch->strict && module_test_of(op) != TEST_NONE) ||
           ((compares || op->instruction.action == ACTION_SCALAR) &&
            site_is_in_atomic_add(wave_site(wave, op)));
}

/* What it moves is part of the state already. */
static bool only_moves(const struct instruction *instruction) {
    enum flow flow = instruction->flow;
    return flow == FLOW_PACKED_COPY || flow == FLOW_READ_LANE || flow == FLOW_WRITE_LANE;
}

/* A maths function comes back whichever way it goes, with a result from its arguments. */
static bool steers(const struct decoded_op *op) {
    enum action action = op->instruction.action;
    return op->routine < ROUTINE_FLOAT_MATH &&
           (op->instruction.writes_exec || action == ACTION_BRANCH || action == ACTION_CALL ||
            action == ACTION_SET_PC);
}

void novelty_note(struct wave *wave, struct decoded_op *op, lane_mask exec) {
    const struct instruction *instruction = &op->instruction;
    struct trail *trail = wave->trail;
    if (!instruction->length || novelty_is_full(trail->novelty))
        return;
    /* An array in registers is reached through M0. */
    struct instruction moved;
    bool is_indexed = instruction->action == ACTION_VECTOR && wave->registers.mode & MODE_INDEXED;
    if (is_indexed && !instruction_apply_index(&wave->registers, instruction, &moved))
        return;
    instruction = is_indexed ? &moved : instruction;
    if (instruction->flow == FLOW_COPY && instruction->dst.dwords == 1 && !is_indexed) {
        const node_id *source = writers_of(trail, &instruction->src[0]);
        set_writer(trail, &instruction->dst, source ? *source : 0);
        return;
    }
    node_id id = is_no_choice(wave, op) ? 0 : node_of(trail, op);
    if (id && steers(op))
        make_matter(trail->novelty, id);
    if (id)
        add_sources(trail, id, instruction);
    if (id && is_indexed)
        add_source(trail->novelty, id, trail->sgpr[SGPR_M0]);
    if (trail->novelty->nodes[id].matters && !only_moves(instruction))
        note_result(trail, id, &instruction->dst, exec);
    if (steers(op) && !instruction->writes_exec)
        note_state(trail, id);
    set_writer(trail, &instruction->dst, id);
    set_writer(trail, &instruction->mask_dst, id);
    trail->sgpr[SGPR_EXEC] = trail->sgpr[SGPR_EXEC + 1] = 0;
    if (instruction->writes_scc)
        trail->scc = id;
}
