/* Makes the handlers and the rows of one family of vector instructions. Define FAMILY as the name
 * of its rows and FAMILY_TABLE as its file in table/, then include this. The table is made of:
 *
 *   MIXED(number, name, result type, types of a, b and c, flags, one lane's result)
 *   UNARY, BINARY and TERNARY(number, name, one type for all, flags, result)
 *   CONVERT(number, name, result type, type of a, result)
 *   CUSTOM(as MIXED, with a handler in place of the result)
 *   ALIAS(as MIXED, with the name of a row that computes the same in place of the result)
 *   WITHOUT_ARITHMETIC(number, name, action)
 *
 * A result may use `clamp`, its own `lane`, and `upper`, the high dword of the unsigned product of
 * a and b. With SETS_MASK it assigns `flag`. */
#include "simulator/isa/source.h"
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
    uint32_t *lanes = (uint32_t *)operand_chunks(registers, dst);
    lanes_merge(lanes, result, registers_exec(registers));
    if (dst->dwords == 2)
        lanes_merge(lanes + LANES, result + LANES, registers_exec(registers));
}

/* Whether an instruction minds which lane is where, as it does when it has operands of two widths.
 */
ALWAYS_INLINE bool needs_order(enum value_type result, enum value_type a, enum value_type b,
                               uint32_t flags) {
    return !type_is_wide(result) || !type_is_wide(a) || (b != TYPE_NONE && !type_is_wide(b)) ||
           flags & (SETS_MASK | READS_VCC);
}

#define UNARY(number, name, T, flags, result) MIXED(number, name, T, T, NONE, NONE, flags, result)
#define BINARY(number, name, T, flags, result) MIXED(number, name, T, T, T, NONE, flags, result)
#define TERNARY(number, name, T, flags, result) MIXED(number, name, T, T, T, T, flags, result)
#define CONVERT(number, name, D, A, result) MIXED(number, name, D, A, NONE, NONE, 0, result)

/* The inner loop must stay a loop until the compiler has vectorised it. All lanes are computed, and
 * with a full EXEC they go straight to the destination. */
// clang-format off
#define MIXED(number, name, D, A, B, C, flags, result)                                             \
    ALWAYS_INLINE void name##_lanes(struct registers *registers,                                   \
                                    const struct instruction *instruction, uint32_t clamp,         \
                                    enum source_form form) {                                              \
        union chunk spare[3][2], aside[2 * CHUNKS];                                                \
        struct source first = source_open(registers, instruction, 0, TYPE_##A, form, spare[0]);    \
        struct source second = source_open(registers, instruction, 1, TYPE_##B, form, spare[1]);   \
        struct source third = source_open(registers, instruction, 2, TYPE_##C, form, spare[2]);    \
        struct source vcc = {spare[0], spare[0], 0, registers_pair(registers, SGPR_VCC)};          \
        const bool in_order = needs_order(TYPE_##D, TYPE_##A, TYPE_##B, flags);                    \
        lane_mask exec = registers_exec(registers), flagged = 0;                                   \
        bool direct = TYPE_##D != TYPE_NONE && (form != FORM_ANY || USUALLY(exec == ALL_LANES));   \
        union chunk *out = !direct            ? aside                                              \
                           : form == FORM_ANY ? operand_chunks(registers, &instruction->dst)       \
                                              : register_chunks(registers, &instruction->dst);     \
        for (unsigned chunk = 0; chunk < CHUNKS; chunk++) {                                        \
            struct values as, bs, cs, uppers, old_flags, new_flags, results;                       \
            source_next(&first, TYPE_##A, in_order, &as);                                          \
            source_next(&second, TYPE_##B, in_order, &bs);                                         \
            source_next(&third, TYPE_##C, in_order, &cs);                                          \
            source_next(&vcc, TYPE_MASK, in_order, &old_flags);                                    \
            if (MULTIPLIES & (flags))                                                              \
                uppers.low.whole = chunk_multiply_high(as.low.whole, bs.low.whole);                \
            _Pragma("GCC unroll 2")                                                                \
            for (unsigned i = 0; i < CHUNK; i++) {                                                 \
                value_##A a = read_##A(&as, i);                                                    \
                value_##B b = read_##B(&bs, i);                                                    \
                value_##C c = read_##C(&cs, i);                                                    \
                uint32_t upper = MULTIPLIES & (flags) ? read_U32(&uppers, i) : 0;                  \
                uint32_t flag = READS_VCC & (flags) ? read_MASK(&old_flags, i) : 0;                \
                uint32_t lane = chunk * CHUNK + i;                                                 \
                (void)a, (void)b, (void)c, (void)upper, (void)lane, (void)clamp;                   \
                value_##D value = (result);                                                        \
                if (TYPE_##D != TYPE_NONE)                                                         \
                    write_##D(&results, i, value);                                                 \
                if (SETS_MASK & (flags))                                                           \
                    write_MASK(&new_flags, i, flag);                                               \
            }                                                                                      \
            result_store(out + chunk, TYPE_##D, in_order, &results);                               \
            if (SETS_MASK & (flags))                                                               \
                flagged |= chunk_to_mask(new_flags.low.whole) << chunk * CHUNK;                    \
        }                                                                                          \
        if (TYPE_##D != TYPE_NONE && !direct)                                                      \
            merge_result(registers, &instruction->dst, (const uint32_t *)aside);                   \
        if (SETS_MASK & (flags))                                                                   \
            registers_set_pair(registers, instruction->mask_dst.index, flagged & exec);            \
    }                                                                                              \
    __attribute__((noinline))                                                                      \
    static void name(struct registers *registers, const struct instruction *instruction) {         \
        if (RARELY(mode_is_unusual(registers->mode, TYPE_##D, TYPE_##A, flags)))                   \
            vector_execute_modified(registers, instruction);                                       \
        else if (SATURATES & (flags) && RARELY(instruction->modifiers.clamp))                      \
            name##_lanes(registers, instruction, true, FORM_ANY);                                  \
        else                                                                                       \
            name##_lanes(registers, instruction, false, FORM_ANY);                                 \
    }                                                                                              \
    IN_FORM(name, FORM_VECTORS, D, A, flags)                                                       \
    IN_FORM(name, FORM_SCALAR_FIRST, D, A, flags)
/* The compiler drops those that no row refers to. */
#define IN_FORM(name, form, D, A, flags)                                                           \
    static void name##_##form(struct registers *registers, const struct instruction *instruction) {\
        if (RARELY(mode_is_unusual(registers->mode, TYPE_##D, TYPE_##A, flags)) ||                 \
            (TYPE_##D != TYPE_NONE && registers_exec(registers) != ALL_LANES))                     \
            name(registers, instruction);                                                          \
        else                                                                                       \
            name##_lanes(registers, instruction, false, form);                                     \
    }
// clang-format on
#define CUSTOM(...)
#define ALIAS(...)
#define WITHOUT_ARITHMETIC(...)
#include FAMILY_TABLE
#undef MIXED
#undef CUSTOM
#undef ALIAS
#undef WITHOUT_ARITHMETIC

#define ROW(number_, name_, D, A, B, C, flags_, handler_, vectors, scalar_first)             \
    {.name = #name_,                                                                         \
     .handler = handler_,                                                                    \
     .usual = {COMMON & (flags_) ? vectors : NULL, COMMON & (flags_) ? scalar_first : NULL}, \
     .flags = flags_,                                                                        \
     .number = number_,                                                                      \
     .encoding = ENCODING_VOP3,                                                              \
     .action = ACTION_VECTOR,                                                                \
     .result = TYPE_##D,                                                                     \
     .sources = {TYPE_##A, TYPE_##B, TYPE_##C}},
#define CUSTOM(number, name, D, A, B, C, flags, handler) \
    ROW(number, name, D, A, B, C, flags, handler, NULL, NULL)
#define ALIAS(number, name, D, A, B, C, flags, other) \
    ROW(number, name, D, A, B, C, flags, other, other##_FORM_VECTORS, other##_FORM_SCALAR_FIRST)
#define MIXED(number, name, D, A, B, C, flags, result) ALIAS(number, name, D, A, B, C, flags, name)
#define WITHOUT_ARITHMETIC(number_, name_, action_) \
    {.name = #name_, .number = number_, .encoding = ENCODING_VOP3, .action = ACTION_##action_},

const struct opcode FAMILY[] = {
#include FAMILY_TABLE
    {.name = NULL},
};
