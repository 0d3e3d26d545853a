/* What table/compare.def computes with. */
#include "simulator/isa/source.h"

#define LESS(a, b) ((a) < (b))
#define EQUAL(a, b) ((a) == (b))

ALWAYS_INLINE bool words_less(value_WORDS a, value_WORDS b) {
    return (a.high < b.high) | ((a.high == b.high) & (a.low < b.low));
}

ALWAYS_INLINE bool signed_words_less(value_WORDS a, value_WORDS b) {
    return ((int32_t)a.high < (int32_t)b.high) | ((a.high == b.high) & (a.low < b.low));
}

ALWAYS_INLINE bool words_equal(value_WORDS a, value_WORDS b) {
    return !((a.low ^ b.low) | (a.high ^ b.high));
}

/* The twin shares the handler, and vector_execute_modified sets EXEC. */
#define TWINS(number, twin, name, A, B, flags, test)                                        \
    MIXED(VOPC(number), v_cmp_##name, NONE, A, B, NONE, FLOWS(COMPARE) | SETS_MASK | flags, \
          flag = (test))                                                                    \
    CUSTOM(VOPC(twin), v_cmpx_##name, NONE, A, B, NONE,                                     \
           FLOWS(COMPARE) | SETS_MASK | SETS_EXEC | flags, v_cmp_##name)
#define COMPARE(number, name, T, test)     \
    TWINS(number, number + 16, name, T, T, \
          (TYPE_##T == TYPE_I32 || TYPE_##T == TYPE_U32 ? COMMON : 0), test)

#define FAMILY compare_opcodes
#define FAMILY_TABLE "simulator/isa/table/compare.def"
#include "simulator/isa/family.h"
