/* A loaded code object's instructions, decoded once, when they are first reached. */
#ifndef SIMULATOR_DEVICE_MODULE_H
#define SIMULATOR_DEVICE_MODULE_H

#include "simulator/device/launch.h"
#include "simulator/device/pointer_role.h"

#include <stdatomic.h>

/* A function that the device carries out itself when it is called. */
enum __attribute__((packed)) builtin {
    BUILTIN_NONE,
    BUILTIN_ARRAY_INDEX,
    BUILTIN_ADD_OVERFLOW,
    BUILTIN_SUB_OVERFLOW,
    BUILTIN_MUL_OVERFLOW,
    BUILTIN_DIVIDE_OVERFLOW,
    BUILTIN_NEGATE_OVERFLOW,
    BUILTIN_BAD_SHIFT,
    BUILTIN_FENCE,
    BUILTIN_BLOCK_FENCE,
    BUILTIN_ATOMIC_STORE,
    BUILTIN_MALLOC,
    BUILTIN_FREE,
    BUILTIN_SYNCTHREADS,
    BUILTIN_THREAD_INDEX,
    BUILTIN_BLOCK_INDEX,
    BUILTIN_BLOCK_SIZE,
    BUILTIN_GRID_SIZE,
};

/* The axis of such a builtin is its argument. */
enum { AXIS_IN_V0 = 3 };

/* Of a maths routine, as far as observers look at them. */
enum { ROUTINE_ARGUMENTS = 2 };

/* A library function that runs as it is, but whose calls and returns the observers hear of. Only
 * the strict build has them, since the optimiser inlines these. */
enum __attribute__((packed)) routine {
    ROUTINE_NONE,
    ROUTINE_BALLOT,      /* the votes come back in v0 and v1 */
    ROUTINE_FLOAT_MATH,  /* such as expf: arguments from v0 up, and the result in v0 */
    ROUTINE_DOUBLE_MATH, /* likewise, with two registers for each */
};

/* How the quick way runs an instruction whose registers hold no undefined value. */
enum __attribute__((packed)) shortcut {
    SHORTCUT_COMPUTE,  /* arithmetic that does not change how later instructions are run */
    SHORTCUT_BEGIN_IF, /* s_and_saveexec_b64, of registers */
    SHORTCUT_END_IF,   /* s_or_b64 of EXEC and a pair, into EXEC */
    SHORTCUT_BRANCH,
    SHORTCUT_NOTHING,  /* a wait, which is kept only if an observer hears instructions */
    SHORTCUT_ARGUMENT, /* a scalar load at a constant offset */
    /* Loads and stores, other than those by which one thread waits for another. */
    SHORTCUT_SHARED_LOAD,
    SHORTCUT_SHARED_STORE,
    SHORTCUT_GLOBAL,
    SHORTCUT_FLAT,
    SHORTCUT_SPILL,   /* at one offset from a buffer descriptor, which is mostly that of scratch */
    SHORTCUT_POINTER, /* what has a role, and would otherwise be SHORTCUT_COMPUTE or the above */
    SHORTCUT_NONE,
    /* Idioms: see idiom.h. */
    SHORTCUT_GUARD, /* SHORTCUT_BEGIN_IF, and a branch forwards if no lane is left */
    SHORTCUT_ADD_TO_POINTER,
    SHORTCUT_SCALE_INDEX,
};

/* An answer that is worked out when it is first needed. */
enum __attribute__((packed)) known { KNOWN_NOT_YET, KNOWN_NO, KNOWN_YES };

/* What a strict build tests of its own accord. */
enum __attribute__((packed)) compilers_test {
    TEST_UNKNOWN,
    TEST_NONE,
    TEST_OF_ARITHMETIC,
    TEST_OF_INDEX
};

/* An instruction, ready to run. Unless it always jumps, the next one follows it in memory. */
struct decoded_op {
    uint16_t weight;        /* 1, plus the waits just before it that were not kept */
    enum builtin builtin;   /* if it is the first instruction of such a function */
    uint8_t axis;           /* 0 to 2 for x to z, of a builtin such as threadIdx.x */
    enum routine routine;   /* that it is part of */
    bool result_is_watched; /* the observers hear if it gives a NaN or an infinity */
    enum shortcut shortcut;
    enum shortcut idiom;    /* see idiom_at() */
    enum pointer_role role; /* only in a strict build, with `checks` */
    bool suits_opening;     /* see shortcut.h */
    bool may_feed_swap;     /* see swap_loop.h */
    /* What speculation.c has learnt about the kernel that begins here. */
    bool defeats_speculation, needs_full_history, has_signals;
    bool narrows_exec; /* it switches lanes off, as an `if` or a loop's test does */
    _Atomic enum known is_ballot;
    _Atomic enum compilers_test test;
    struct instruction instruction;
    uint64_t offset; /* in the image */
    struct module *module;
    struct decoded_op *_Atomic target; /* of a branch, once it has been taken */
    struct site *_Atomic sites; /* a list, with one for each call stack that has reached it */
    struct superblock *_Atomic superblocks;       /* a list of those that begin here */
    _Atomic uint32_t arrivals;                    /* of wavefronts that found none */
    const struct variable_map *_Atomic frame_map; /* of its function, once it has been needed */
};

struct device *module_device(const struct module *module);
struct code_object *module_object(const struct module *module);
/* Whether it is a strict build, with our marks. A strict program also runs code that is none, such
 * as a library's. */
bool module_is_strict(const struct module *module);
struct variable_maps *module_variable_maps(const struct module *module);
/* From now on, the code of all modules is decoded with its waits, for an observer that hears
 * instructions. What has been decoded stays valid. */
void module_keep_waits(struct device *device);
/* For device_free(). */
void module_free(struct module *module);

/* NULL outside the module's code. Any thread may call it. */
struct decoded_op *module_op_at(struct module *module, uint64_t offset);

/* Decodes one instruction, and keeps nothing. False outside the module's code. */
bool module_decode_at(const struct module *module, uint64_t offset,
                      struct instruction *instruction);

/* The test that a comparison belongs to. */
enum compilers_test module_test_of(struct decoded_op *op);

static inline bool module_is_overflow_test(struct decoded_op *op) {
    return module_test_of(op) == TEST_OF_ARITHMETIC;
}

#endif
