/* The function that holds the access is read from top to bottom, whichever way it branches. Each
 * value gets a number, which follows it through copies, spills and variables. That tells which
 * variable an address means. */
#include "simulator/check/result_fate.h"

#include "simulator/device/state.h"

#include <search.h>

/* A hash of how the value was computed, or else the offset of the instruction that made it. Each
 * further dword adds one. The address of a symbol is its offset, and 0 is unknown. */
typedef uint64_t value_number;
/* The result that is being followed, or some of its bits, or that plus a constant. */
static const value_number RESULT = UINT64_MAX;
/* The result, in a register that may be dead by now: a call or a branch lies in between. It counts
 * if the register is read, but is not taken for an argument. */
static const value_number LEFTOVER = UINT64_MAX - 1;
/* A hash has this bit only if the value was computed from constants alone. */
static const value_number CONSTANT = UINT64_C(1) << 63;

enum { RETURN_REGISTERS = 1, ARGUMENT_REGISTERS = 8, FIRST_PRESERVED_REGISTER = 40 };

/* A dword of memory, or a lane into which a scalar register is spilled. */
struct store {
    struct store_key {
        enum { STORE_FRAME, STORE_POINTED_AT, STORE_LANE } kind;
        int32_t offset;
        value_number base;
    } key;
    value_number value;
};

/* A register that held the result at a branch to a later instruction. */
struct jump {
    uint64_t target;
    unsigned vector;
};

struct walk {
    struct module *module;
    value_number vector[VECTOR_REGISTERS], scalar[SCALAR_REGISTERS];
    void *stores;             /* a tree */
    uint64_t program_counter; /* what the instruction before this one read, or 0 */
    ARRAY(struct jump) jumps;
    enum fate fate;
    bool returned;
};

static int compare_stores(const void *a, const void *b) {
    return memcmp(a, b, sizeof(struct store_key));
}

static value_number *store_at(struct walk *walk, struct store_key key) {
    struct store **found = tfind(&key, &walk->stores, compare_stores);
    if (!found) {
        struct store *store = HEAP_NEW(struct store);
        store->key = key;
        found = tsearch(store, &walk->stores, compare_stores);
    }
    return &(*found)->value;
}

static value_number *register_of(struct walk *walk, const struct operand *operand, unsigned dword) {
    return dword >= operand->dwords          ? NULL
           : operand->kind == OPERAND_VECTOR ? &walk->vector[operand->index + dword]
           : operand->kind == OPERAND_SCALAR ? &walk->scalar[operand->index + dword]
                                             : NULL;
}

static value_number value_in(struct walk *walk, const struct operand *operand, unsigned dword) {
    const value_number *value = register_of(walk, operand, dword);
    return !value ? 0 : *value == LEFTOVER ? RESULT : *value;
}

static bool holds_result(const struct walk *walk, unsigned vector) {
    return walk->vector[vector] == RESULT || walk->vector[vector] == LEFTOVER;
}

static bool reads_result(struct walk *walk, const struct instruction *instruction) {
    for (unsigned i = 0; i < 3; i++)
        for (unsigned dword = 0; dword < instruction->src[i].dwords; dword++)
            if (value_in(walk, &instruction->src[i], dword) == RESULT)
                return true;
    return false;
}

static void define(struct walk *walk, const struct operand *dst, value_number first) {
    for (unsigned dword = 0; register_of(walk, dst, dword); dword++)
        *register_of(walk, dst, dword) = first == RESULT ? RESULT : first + dword;
}

static void meet_fate(struct walk *walk, enum fate fate) {
    walk->fate = GREATER(walk->fate, fate);
}

static void move_memory(struct walk *walk, const struct instruction *instruction, uint64_t offset) {
    const struct operand *address = &instruction->src[0];
    bool in_frame = address->kind != OPERAND_VECTOR && (instruction->memory.space == SPACE_BUFFER ||
                                                        instruction->memory.space == SPACE_SCRATCH);
    if (!in_frame && reads_result(walk, instruction))
        meet_fate(walk, FATE_USED);
    struct store_key key = {
        in_frame ? STORE_FRAME : STORE_POINTED_AT, instruction->offset,
        value_in(walk, in_frame ? &instruction->memory.scalar_offset : address, 0)};
    for (unsigned dword = 0; dword * DWORD_BYTES < instruction->memory.bytes; dword++) {
        value_number *store = store_at(walk, key),
                     *loaded = register_of(walk, &instruction->dst, dword);
        /* A loop may bring the result here by a way that passes this store by. */
        if (instruction->action == ACTION_STORE && *store != RESULT)
            *store = value_in(walk, &instruction->src[1], dword);
        if (loaded)
            *loaded = *store ? *store : offset + dword;
        key.offset += DWORD_BYTES;
    }
}

/* A function that is given the result is taken to give it back, as __shfl and __any do. */
static void call(struct walk *walk, const struct instruction *instruction, uint64_t offset) {
    const struct code_symbol *callee =
        code_object_symbol_at(module_object(walk->module), value_in(walk, instruction->src, 0));
    const char *name = callee && *callee->name ? callee->name : "?";
    bool has_arguments = name[strlen(name) - 1] != 'v' && !strstr(name, "__hiptutor_mark_"),
         passes = false;
    for (unsigned i = 0; i < FIRST_PRESERVED_REGISTER; i++) {
        passes |= has_arguments && i < ARGUMENT_REGISTERS && walk->vector[i] == RESULT;
        /* Newer compilers keep values in registers that they know the callee to leave alone. */
        walk->vector[i] =
            i >= RETURN_REGISTERS && holds_result(walk, i) ? LEFTOVER : offset + i % DWORD_BYTES;
    }
    if (passes) {
        meet_fate(walk, FATE_USED);
        walk->vector[0] = RESULT;
    }
}

static bool is_comparison(const struct instruction *instruction) {
    return instruction->flow == FLOW_COMPARE || strstr(instruction->name, "_cmp") ||
           strstr(instruction->name, "_bitcmp");
}

static bool picks_bits(const struct instruction *instruction) {
    static const char *const stems[] = {"_and",     "_or",   "_xor",          "_not",
                                        "_lshr",    "_ashr", "_lshl",         "_bfe",
                                        "_cndmask", "_mov",  "_readfirstlane"};
    for (size_t i = 0; i < sizeof stems / sizeof *stems; i++)
        if (strstr(instruction->name, stems[i]))
            return true;
    return false;
}

static bool adds_a_constant(struct walk *walk, const struct instruction *instruction) {
    for (const struct operand *source = instruction->src; source < instruction->src + 2; source++) {
        value_number value = value_in(walk, source, 0);
        if (source->kind == OPERAND_CONSTANT || (value != RESULT && value & CONSTANT))
            return strstr(instruction->name, "_add") || strstr(instruction->name, "_sub");
    }
    return false;
}

static value_number number_of_result(struct walk *walk, const struct instruction *instruction,
                                     uint64_t offset) {
    const uint64_t fnv_prime = 0x100000001b3;
    value_number hash = (value_number)instruction->encoding << 16 | instruction->number,
                 constant = CONSTANT;
    for (const struct operand *source = instruction->src; source < instruction->src + 3; source++) {
        const value_number *value = register_of(walk, source, 0);
        if (!instruction->execute || (value && !*value))
            return offset;
        hash = (hash * fnv_prime ^ (value ? *value : source->value)) * fnv_prime;
        constant &= value ? *value : CONSTANT;
    }
    return hash >> 2 | constant;
}

static void compute(struct walk *walk, const struct instruction *instruction, uint64_t offset) {
    const struct operand *dst = &instruction->dst, *src = instruction->src;
    bool spills = instruction->flow == FLOW_WRITE_LANE;
    if (spills || (instruction->flow == FLOW_READ_LANE && src[1].kind == OPERAND_CONSTANT)) {
        value_number *lane = store_at(walk, (struct store_key){STORE_LANE, (int32_t)src[1].value,
                                                               (spills ? dst : src)->index});
        if (spills)
            *lane = value_in(walk, src, 0);
        else
            define(walk, dst, *lane ? *lane : value_in(walk, src, 0));
        return;
    }
    bool is_pair = instruction->flow == FLOW_PACKED_COPY;
    if (is_pair || (instruction->flow == FLOW_COPY && register_of(walk, src, 0))) {
        value_number values[2];
        for (unsigned i = 0; i < 2; i++)
            values[i] = is_pair ? value_in(walk, &src[i], instruction->modifiers.op_sel >> i & 1)
                                : value_in(walk, src, i);
        for (unsigned i = 0; i < 2 && register_of(walk, dst, i); i++)
            *register_of(walk, dst, i) = values[i] ? values[i] : offset + i;
        return;
    }
    bool reads = reads_result(walk, instruction);
    if (reads)
        meet_fate(walk, is_comparison(instruction) &&
                                !module_is_overflow_test(module_op_at(walk->module, offset))
                            ? FATE_TESTED
                            : FATE_USED);
    value_number number = number_of_result(walk, instruction, offset);
    define(walk, dst,
           reads && (picks_bits(instruction) || adds_a_constant(walk, instruction)) ? RESULT
                                                                                    : number);
    define(walk, &instruction->mask_dst, number + 2);
}

/* As in `t = first ? atomicAdd(p, 1) : 0`, where the other arm lies in between. */
static void note_jump(struct walk *walk, const struct instruction *instruction, uint64_t offset) {
    uint64_t target = offset + instruction->length + (uint64_t)instruction->offset;
    for (unsigned i = 0; i < VECTOR_REGISTERS && instruction->offset > 0; i++)
        if (holds_result(walk, i))
            ARRAY_PUSH(walk->jumps, (struct jump){target, i});
}

static void land_jumps(struct walk *walk, uint64_t offset) {
    for (size_t i = walk->jumps.count; i-- > 0;) {
        struct jump jump = walk->jumps.items[i];
        if (jump.target != offset)
            continue;
        if (!holds_result(walk, jump.vector))
            walk->vector[jump.vector] = LEFTOVER;
        walk->jumps.items[i] = walk->jumps.items[--walk->jumps.count];
    }
}

static void step(struct walk *walk, const struct instruction *instruction, uint64_t offset) {
    land_jumps(walk, offset);
    uint64_t base = walk->program_counter;
    walk->program_counter = instruction->action == ACTION_GET_PC ? offset + instruction->length : 0;
    if (base && instruction->src[1].kind == OPERAND_CONSTANT) {
        define(walk, &instruction->dst, base + (uint64_t)(int32_t)instruction->src[1].value);
        return;
    }
    switch (instruction->action) {
    case ACTION_LOAD:
    case ACTION_STORE: move_memory(walk, instruction, offset); break;
    case ACTION_CALL: call(walk, instruction, offset); break;
    case ACTION_SET_PC: walk->returned |= walk->vector[0] == RESULT; break;
    case ACTION_BRANCH: note_jump(walk, instruction, offset); break;
    case ACTION_UNSUPPORTED: break;
    default: compute(walk, instruction, offset); break;
    }
}

static enum fate follow(const struct site *site, unsigned bytes) {
    const struct decoded_op *op = site->op;
    const struct code_symbol *function =
        code_object_symbol_at(module_object(op->module), op->offset);
    if (!function)
        return FATE_TESTED;
    const struct operand result =
        op->instruction.action == ACTION_CALL
            ? (struct operand){.kind = OPERAND_VECTOR, .dwords = bytes > DWORD_BYTES ? 2 : 1}
            : op->instruction.dst;
    struct walk *walk = HEAP_NEW(struct walk);
    walk->module = op->module;
    walk->fate = FATE_DROPPED;
    /* The second pass finds a test at the top of a loop. */
    for (unsigned pass = 0; pass < 2 && walk->fate != FATE_TESTED; pass++) {
        memset(walk->vector, 0, sizeof walk->vector);
        memset(walk->scalar, 0, sizeof walk->scalar);
        struct instruction instruction;
        for (uint64_t offset = function->offset; offset - function->offset < function->size &&
                                                 module_decode_at(op->module, offset, &instruction);
             offset += instruction.length) {
            step(walk, &instruction, offset);
            if (offset == op->offset)
                define(walk, &result, RESULT);
        }
    }
    enum fate fate = walk->fate;
    bool returned = walk->returned;
    tdestroy(walk->stores, free);
    ARRAY_FREE(walk->jumps);
    free(walk);
    enum fate later = returned && site->caller ? follow(site->caller, bytes) : FATE_DROPPED;
    return GREATER(fate, later);
}

static enum fate work_out(const struct site *site) {
    const struct instruction *instruction = &site->op->instruction;
    /* What atomicAdd() does with it inside is not the program's doing. */
    while (site->caller && site_is_within(&(struct site){.op = site->op}, "atomic") &&
           !site_place(&(struct site){.op = site->op}).file)
        site = site->caller;
    return instruction->dst.kind == OPERAND_NONE ? FATE_DROPPED
                                                 : follow(site, instruction->memory.bytes);
}

enum fate result_fate(struct site *site) {
    if (site && site->fate == FATE_UNKNOWN)
        site->fate = work_out(site);
    return site ? site->fate : FATE_USED;
}
