/* Makes the handlers and the rows of one family of vector instructions. Define FAMILY as the name
 * of its rows and FAMILY_TABLE as its file in table/, then include this. The table is made of:
 *
 *   MIXED(number, name, result type, types of a, b and c, flags, one lane's result)
 *   UNARY, BINARY and TERNARY(number, name, one type for all, flags, result)
 *   CONVERT(number, name, result type, type of a, result)
 *   CUSTOM(as MIXED, with a handler in place of the result)
 *   WITHOUT_ARITHMETIC(number, name, action)
 *
 * A result may use `clamp` and its own `lane`, and with SETS_MASK it assigns `flag`. */
#include "simulator/isa/chunk.h"
#include "simulator/isa/vector.h"

/* The fields of MODE that bear on an operand. */
ALWAYS_INLINE uint32_t mode_fields(enum value_type type) {
    unsigned bits = type_float_bits(type);
    return bits == 32 ? MODE_FLOAT_FIELDS : bits ? MODE_HALF_AND_DOUBLE_FIELDS : 0;
}

ALWAYS_INLINE bool mode_is_unusual(uint32_t mode, enum value_type result, enum value_type source,
                                   uint32_t flags) {
    return !(flags & IGNORES_MODE) &&
           (mode ^ MODE_USUAL) & (mode_fields(result) | mode_fields(source));
}

static __attribute__((noinline, unused)) void
merge_result(struct registers *registers, const struct operand *dst, const uint32_t *result) {
    uint32_t *lanes = operand_lanes(registers, dst);
    lanes_merge(lanes, result, registers_exec(registers));
    if (dst->dwords == 2)
        lanes_merge(lanes + LANES, result + LANES, registers_exec(registers));
}

#define UNARY(number, name, T, flags, result) MIXED(number, name, T, T, NONE, NONE, flags, result)
#define BINARY(number, name, T, flags, result) MIXED(number, name, T, T, T, NONE, flags, result)
#define TERNARY(number, name, T, flags, result) MIXED(number, name, T, T, T, T, flags, result)
#define CONVERT(number, name, D, A, result) MIXED(number, name, D, A, NONE, NONE, 0, result)

/* The inner loop must stay a loop until the compiler has vectorised it. All lanes are computed, and
 * with a full EXEC they go straight to the destination. */
// clang-format off
#define MIXED(number, name, D, A, B, C, flags, result)                                             \
    static void name(struct registers *registers, const struct instruction *instruction) {         \
        if (__builtin_expect(mode_is_unusual(registers->mode, TYPE_##D, TYPE_##A, flags), 0)) {    \
            vector_execute_modified(registers, instruction);                                       \
            return;                                                                                \
        }                                                                                          \
        union chunk spare[3][2], aside[2 * LANES / CHUNK];                                         \
        struct chunk_source first = source_open(registers, instruction, 0, TYPE_##A, spare[0]);    \
        struct chunk_source second = source_open(registers, instruction, 1, TYPE_##B, spare[1]);   \
        struct chunk_source third = source_open(registers, instruction, 2, TYPE_##C, spare[2]);    \
        struct chunk_source vcc = {.mask = registers_pair(registers, SGPR_VCC)};                   \
        const uint32_t clamp = SATURATES & (flags) ? instruction->modifiers.clamp : 0;             \
        lane_mask exec = registers_exec(registers), flagged = 0;                                   \
        bool direct = TYPE_##D != TYPE_NONE && exec == ALL_LANES;                                  \
        union chunk *out =                                                                         \
            direct ? (union chunk *)operand_lanes(registers, &instruction->dst) : aside;           \
        for (unsigned chunk = 0; chunk < LANES / CHUNK; chunk++) {                                 \
            union chunk low, high, flags_of_lanes;                                                 \
            _Pragma("GCC unroll 1")                                                                \
            for (unsigned i = 0; i < CHUNK; i++) {                                                 \
                value_##A a = read_##A(first, i);                                                  \
                value_##B b = read_##B(second, i);                                                 \
                value_##C c = read_##C(third, i);                                                  \
                uint32_t lane = chunk * CHUNK + i;                                                 \
                uint32_t flag = READS_VCC & (flags) ? read_MASK(vcc, i) : 0;                       \
                (void)a, (void)b, (void)c, (void)lane, (void)clamp;                                \
                value_##D value = (result);                                                        \
                low.lane[i] = low_##D(value);                                                      \
                high.lane[i] = high_##D(value);                                                    \
                flags_of_lanes.lane[i] = -flag;                                                    \
            }                                                                                      \
            if (TYPE_##D != TYPE_NONE)                                                             \
                out[chunk].whole = low.whole;                                                      \
            if (type_dwords(TYPE_##D) == 2)                                                        \
                out[LANES / CHUNK + chunk].whole = high.whole;                                     \
            if (SETS_MASK & (flags))                                                               \
                flagged |= chunk_to_mask(flags_of_lanes.whole) << chunk * CHUNK;                   \
            source_advance(&first), source_advance(&second), source_advance(&third);               \
            vcc.mask >>= CHUNK;                                                                    \
        }                                                                                          \
        if (TYPE_##D != TYPE_NONE && !direct)                                                      \
            merge_result(registers, &instruction->dst, aside->lane);                               \
        if (SETS_MASK & (flags))                                                                   \
            registers_set_pair(registers, instruction->mask_dst.index, flagged & exec);            \
    }
// clang-format on
#define CUSTOM(...)
#define WITHOUT_ARITHMETIC(...)
#include FAMILY_TABLE
#undef MIXED
#undef CUSTOM
#undef WITHOUT_ARITHMETIC

#define CUSTOM(number_, name_, D, A, B, C, flags_, handler_) \
    {.name = #name_,                                         \
     .handler = handler_,                                    \
     .flags = flags_,                                        \
     .number = number_,                                      \
     .encoding = ENCODING_VOP3,                              \
     .action = ACTION_VECTOR,                                \
     .result = TYPE_##D,                                     \
     .sources = {TYPE_##A, TYPE_##B, TYPE_##C}},
#define MIXED(number, name, D, A, B, C, flags, result) CUSTOM(number, name, D, A, B, C, flags, name)
#define WITHOUT_ARITHMETIC(number_, name_, action_) \
    {.name = #name_, .number = number_, .encoding = ENCODING_VOP3, .action = ACTION_##action_},

const struct opcode FAMILY[] = {
#include FAMILY_TABLE
    {.name = NULL},
};
