/* The handlers and the rows of table/scalar.def. */
#include "simulator/isa/scalar.h"

#include "simulator/isa/bits.h"
#include "simulator/isa/mode.h"
#include "simulator/isa/opcode.h"
#include "simulator/isa/operand.h"

enum hardware_register {
    HARDWARE_MODE = 1,
    HARDWARE_ID = 4,
    HARDWARE_MEMORY_BASES = 15,
};

static uint32_t carried(uint64_t exact, bool *scc) {
    *scc = exact >> 32;
    return (uint32_t)exact;
}

static uint32_t overflowed(int64_t exact, bool *scc) {
    *scc = exact != (int32_t)exact;
    return (uint32_t)exact;
}

static uint64_t replaced(lane_mask *exec, lane_mask new_exec, bool *scc) {
    lane_mask old = *exec;
    *exec = new_exec;
    *scc = new_exec != 0;
    return old;
}

static uint32_t magnitude(uint32_t value) {
    return value >> 31 ? -value : value;
}

static uint64_t low_bits(uint64_t value, unsigned width) {
    return width >= 64 ? value : value & ((1ULL << width) - 1);
}

static int64_t low_signed(int64_t value, unsigned width) {
    if (width == 0 || width >= 64)
        return width ? value : 0;
    return (int64_t)((uint64_t)value << (64 - width)) >> (64 - width);
}

/* The lowest bit of each group of four that has any set. */
static uint64_t busy_quads(uint64_t mask) {
    return (mask | mask >> 1 | mask >> 2 | mask >> 3) & 0x1111111111111111;
}

static uint32_t quad_mask(uint64_t mask) {
    uint32_t result = 0;
    EACH_LANE_IN(lane, mask)
        result |= 1U << lane / 4;
    return result;
}

static uint64_t doubled_bits(uint32_t value) {
    uint64_t result = 0;
    EACH_LANE_IN(bit, value)
        result |= 3ULL << 2 * bit;
    return result;
}

/* Outside the register file, a source reads as s0 and a result is dropped. */
static void move_from_relative(struct registers *registers, const struct instruction *instruction) {
    uint64_t from = (uint64_t)instruction->src[0].index + registers->sgpr[SGPR_M0];
    unsigned dwords = instruction->dst.dwords;
    memmove(&registers->sgpr[instruction->dst.index],
            &registers->sgpr[from + dwords <= SCALAR_REGISTERS ? from : 0],
            dwords * sizeof(uint32_t));
}

static void move_to_relative(struct registers *registers, const struct instruction *instruction) {
    uint64_t to = (uint64_t)instruction->dst.index + registers->sgpr[SGPR_M0];
    unsigned dwords = instruction->dst.dwords;
    if (to + dwords <= SGPR_FLAT_SCRATCH)
        memmove(&registers->sgpr[to], operand_bytes(registers, &instruction->src[0]),
                dwords * sizeof(uint32_t));
}

static void set_field(uint32_t *word, unsigned first, unsigned width, uint32_t value) {
    uint32_t mask = (uint32_t)low_bits(UINT32_MAX, width) << first;
    *word = (*word & ~mask) | (value << first & mask);
}

static void set_index(struct registers *registers, const struct instruction *instruction) {
    set_field(&registers->sgpr[SGPR_M0], 0, 8, operand_dword(registers, &instruction->src[0]));
}

static void set_indexed_operands(struct registers *registers,
                                 const struct instruction *instruction) {
    set_field(&registers->sgpr[SGPR_M0], 12, 4, (uint32_t)instruction->offset);
}

static void start_indexing(struct registers *registers, const struct instruction *instruction) {
    set_index(registers, instruction);
    set_indexed_operands(registers, instruction);
    registers->mode |= MODE_INDEXED;
}

static void stop_indexing(struct registers *registers, const struct instruction *instruction) {
    (void)instruction;
    registers->mode &= ~(uint32_t)MODE_INDEXED;
}

bool scalar_models_hardware_register(unsigned id, bool written) {
    if (id == HARDWARE_MODE)
        return true;
    return !written && (id == HARDWARE_ID || id == HARDWARE_MEMORY_BASES);
}

static void get_hardware_register(struct registers *registers,
                                  const struct instruction *instruction) {
    struct hardware_field field = hardware_field_of(instruction->offset);
    uint32_t value = APERTURE_SHARED | APERTURE_PRIVATE >> 16;
    if (field.id != HARDWARE_MEMORY_BASES)
        value = field.id == HARDWARE_MODE ? registers->mode : registers->hardware_id;
    registers->sgpr[instruction->dst.index] = (uint32_t)low_bits(value >> field.first, field.width);
}

static void set_hardware_register(struct registers *registers,
                                  const struct instruction *instruction) {
    struct hardware_field field = hardware_field_of(instruction->offset);
    set_field(&registers->mode, field.first, field.width,
              operand_dword(registers, &instruction->src[0]));
}

void scalar_execute_with_state(struct registers *registers, const struct instruction *instruction) {
    struct instruction settled = *instruction;
    operand_settle_state(registers, &settled.src[0]);
    operand_settle_state(registers, &settled.src[1]);
    instruction_opcode(instruction)->handler(registers, &settled);
}

typedef uint32_t value_NONE, value_U32;
typedef int32_t value_I32;
typedef uint64_t value_U64;
typedef int64_t value_I64;

ALWAYS_INLINE uint64_t read_source(const struct registers *registers, const struct operand *operand,
                                   enum value_type type) {
    return type_dwords(type) == 2 ? operand_pair(registers, operand)
                                  : operand_dword(registers, operand);
}

ALWAYS_INLINE void write_result(struct registers *registers, const struct operand *operand,
                                enum value_type type, uint64_t value) {
    if (type_dwords(type) == 2)
        registers_set_pair(registers, operand->index, value);
    else if (type != TYPE_NONE)
        registers->sgpr[operand->index] = (uint32_t)value;
}

#define ROW(encoding, number, name, D, A, B, flags, result)                                \
    static void name(struct registers *registers, const struct instruction *instruction) { \
        value_##A a = (value_##A)read_source(registers, &instruction->src[0], TYPE_##A);   \
        value_##B b = (value_##B)read_source(registers, &instruction->src[1], TYPE_##B);   \
        lane_mask exec = registers_exec(registers);                                        \
        bool scc = registers->scc;                                                         \
        value_##D value = (value_##D)(result);                                             \
        (void)b;                                                                           \
        write_result(registers, &instruction->dst, TYPE_##D, (uint64_t)value);             \
        if (SETS_EXEC & (flags))                                                           \
            registers_set_pair(registers, SGPR_EXEC, exec);                                \
        if ((SETS_SCC | TESTS_RESULT) & (flags))                                           \
            registers->scc = TESTS_RESULT & (flags) ? value != 0 : scc;                    \
    }
#define CUSTOM(...)
#define CONTROL(...)
#include "simulator/isa/table/scalar.def"
#undef ROW
#undef CUSTOM
#undef CONTROL

#define CUSTOM(encoding_, number_, name_, D, A, B, flags_, handler_) \
    {.name = #name_,                                                 \
     .handler = handler_,                                            \
     .flags = flags_,                                                \
     .number = number_,                                              \
     .encoding = ENCODING_##encoding_,                               \
     .action = ACTION_SCALAR,                                        \
     .result = TYPE_##D,                                             \
     .sources = {TYPE_##A, TYPE_##B}},
#define ROW(encoding, number, name, D, A, B, flags, result) \
    CUSTOM(encoding, number, name, D, A, B, flags, name)
#define CONTROL(encoding_, number_, name_, action_, condition_, D, A) \
    {.name = #name_,                                                  \
     .number = number_,                                               \
     .encoding = ENCODING_##encoding_,                                \
     .action = ACTION_##action_,                                      \
     .condition = CONDITION_##condition_,                             \
     .result = TYPE_##D,                                              \
     .sources = {TYPE_##A}},

const struct opcode scalar_opcodes[] = {
#include "simulator/isa/table/scalar.def"
    {.name = NULL},
};
