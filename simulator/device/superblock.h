/* Superblocks make the strict build fast. Nine in ten of its instructions only move a value between
 * registers, spill slots and variables.
 *
 * When wavefronts keep coming to one instruction, the path that one of them takes from there is
 * recorded, through branches and calls. The recorder follows values and not registers, so moves
 * vanish and constants fold. What is left is a short list of *steps*. Each choice on the path
 * becomes a *guard*, which leaves by an *exit* if a later wavefront would go another way.
 *
 * A superblock computes in registers of its own, and changes the wavefront's registers and scratch
 * only at an exit. The wavefront is then just as the instructions would have left it, with the same
 * work done and the same events given. So it does not matter when superblocks are made, or by which
 * worker.
 *
 *   superblock_record.c   turns each instruction into steps
 *   superblock_scalar.c   does that for scalar instructions, and follows EXEC
 *   superblock_vector.c   for vector arithmetic
 *   superblock_index.c    for that of indices, which seldom overflows
 *   superblock_pointer.c  for the checks of additions to pointers
 *   superblock_values.c   what each register and variable holds, and the exits that store it
 *   superblock_finish.c   drops the steps that nothing needs, and gives out registers
 *   superblock_run.c      carries out the steps */
#ifndef SIMULATOR_DEVICE_SUPERBLOCK_H
#define SIMULATOR_DEVICE_SUPERBLOCK_H

#include "simulator/device/state.h"

/* Where a dword, or a row of them, lies. */
enum __attribute__((packed)) slot_base {
    BASE_NONE,
    BASE_OWN, /* struct superblock_registers */
    BASE_WAVE,
    BASE_SCRATCH,
    BASE_CONSTANTS,
    BASES
};

struct slot_at {
    enum slot_base base;
    bool is_row;
    uint16_t temporary; /* if not 0, the offset counts from it. Only while recording. */
    uint32_t offset;    /* in dwords */
};

/* Temporaries get the scalar registers below FOUND_SCC, which holds SCC as the superblock found it.
 */
enum { STAGED_ROWS = 256, FOUND_SCC = SGPR_FLAT_SCRATCH };

struct superblock_registers {
    struct registers registers; /* with every lane on */
    /* What an exit must read before it overwrites it. */
    uint32_t staged[STAGED_ROWS][LANES];
};

/* An exit makes its moves in this order. A dword is copied to every lane of a row. */
enum __attribute__((packed)) move_kind {
    MOVE_ROW,
    MOVE_ACTIVE_LANES,
    MOVE_TO_SCC,
    MOVE_DWORD,
};

struct move {
    enum move_kind kind;
    uint8_t defines; /* a bit for each byte of scratch */
    struct slot_at to, from;
};

struct superblock_exit {
    struct decoded_op *op;                      /* the next instruction */
    uint32_t instructions;                      /* the weight of those before it */
    uint32_t first_move, first_store, end_move; /* those before `first_store` only stage */
    uint32_t rows_kept, rows_needed;            /* of scratch */
    const struct instruction *lower;            /* as in `struct addition` */
    const struct decoded_op *join;
    unsigned join_side;
};

/* `in` and `out` are a step's slots. Those from STEP_FIRST_GUARD on may leave by its exit. */
enum __attribute__((packed)) step_kind {
    STEP_MOVE,       /* in[0] to out[0] */
    STEP_VECTOR,     /* in[3] is VCC if it reads that, and out[1] the mask that it sets */
    STEP_SCALAR,     /* in[3] is SCC if it reads that, and out[1] if it sets it */
    STEP_COORDINATE, /* of the builtin `op`, on the axis `number` */
    STEP_FIRST_EFFECT,
    STEP_CALL = STEP_FIRST_EFFECT, /* `number` is the caller's frame */
    STEP_RETURN,
    STEP_ROUTINE_STARTS, /* in[0] has the registers from v0 up */
    STEP_ROUTINE_RETURNS,
    STEP_FLOPS,
    STEP_FIRST_GUARD,
    STEP_EQUALS = STEP_FIRST_GUARD, /* in[0] is `number` in every active lane */
    STEP_DIFFERS,                   /* it is not, in the first */
    STEP_NO_LANES,                  /* in[0] and in[1] are the halves of a mask */
    STEP_SOME_LANES,
    STEP_ACTIVE_LANES,
    STEP_FINITE,   /* the exponent in[0] lacks a bit of `number` */
    STEP_DEFINED,  /* the `bytes` of row `number` of scratch are */
    STEP_LOOP,     /* the wavefront's turn is not over */
    STEP_EXACT,    /* the `enum exact` in `number`, of in[0] and in[1], to out[0] */
    STEP_SUM,      /* see `enum sum_slot` */
    STEP_ARGUMENT, /* from the address in[0], in[1] */
    STEP_ACCESS,   /* at the address in[0], in[1], of the data in[2] or to out[0] */
    STEP_SHUFFLE,  /* by the addresses in[0], of the data in[1], to out[0] */
    STEP_EXIT,
};

/* A sum of two sides, of which either may be a pointer. The second may be missing. The step's
 * `number` and `stack` are the frame pointer and the stack pointer. */
enum sum_slot { SUM_LOW, SUM_HIGH, SUM_SIDE, SUM_RESULT = 2 * SUM_SIDE, STEP_INPUTS };

enum { STEP_IMPLICIT = 3, STEP_OUTPUTS = 2 };

struct step {
    enum step_kind kind;
    bool sets_needed_mask;
    uint16_t exit;
    uint32_t number;
    union {
        uint32_t stack, bytes;
    };
    union {
        struct decoded_op *op;
        struct instruction *instruction; /* a copy, which the superblock owns */
    };
    struct slot_at out[STEP_OUTPUTS], in[STEP_INPUTS];
};

enum { SUPERBLOCK_DEEPEST_CALLS = 8 };

/* A vector register or a row of scratch that a superblock takes to hold no undefined value. */
struct clean_row {
    uint16_t index;
    bool is_scratch, in_all_lanes;
};

struct superblock {
    struct superblock *next_of_op, *next_of_device;
    /* It suits a wavefront that agrees in these. */
    struct decoded_op *calls[SUPERBLOCK_DEEPEST_CALLS];
    size_t depth;
    uint32_t mode;
    bool is_observed; /* an observer hears of its floating-point instructions */

    unsigned length;          /* in instructions, to its last exit */
    bool ends_freely;         /* at that exit, another superblock may begin */
    uint32_t rows_read;       /* of the scratch that it finds */
    ARRAY(struct step) steps; /* none if it is too short to be worth running */
    ARRAY(struct superblock_exit) exits;
    ARRAY(struct move) moves;
    ARRAY(uint32_t) constants;
    ARRAY(struct clean_row) clean_rows;
    const struct clean_row *_Atomic last_unclean; /* it is looked at first */
};

/* Whether the wavefront, which is on the quick way, may record or run one now. */
bool superblock_is_allowed(const struct wave *wave);
/* The one that begins at the wavefront's next instruction, or NULL. */
const struct superblock *superblock_find(const struct wave *wave);
/* Returns whether another may begin where it has left the wavefront. */
bool superblock_run(const struct superblock *superblock, struct wave *wave, uint64_t slice_end);

/* Counts the wavefront's arrival at an instruction where none begins. Gives NULL until one is due.
 */
struct recorder *superblock_begin(struct wave *wave);
/* Around each instruction that the wavefront then runs. `stopped` says that it cannot go on along
 * the quick way. When the second returns false, the superblock is published and the recorder freed.
 */
void superblock_before(struct recorder *recorder);
bool superblock_after(struct recorder *recorder, bool was_quick, bool stopped);

void superblock_free_all(struct device *device);

#endif
