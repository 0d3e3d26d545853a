/* What the files that record a superblock share. superblock.h describes the whole. */
#ifndef SIMULATOR_DEVICE_SUPERBLOCK_RECORDER_H
#define SIMULATOR_DEVICE_SUPERBLOCK_RECORDER_H

#include "simulator/device/exact.h"
#include "simulator/device/superblock.h"

/* The number of a value, or 0 for none. A vector register may hold a value that is no row, and then
 * has it in every lane. */
typedef uint16_t value_id;

struct value_pair {
    value_id low, high;
};

/* The places that hold rows. */
enum {
    ROW_SCRATCH = VECTOR_REGISTERS,
    RECORDED_SCRATCH_ROWS = 1024,
    ROW_ADDEND = ROW_SCRATCH + RECORDED_SCRATCH_ROWS,
    ROW_PLACES = ROW_ADDEND + 2,
};
enum { SCALAR_SCC = SCALAR_REGISTERS, SCALAR_PLACES };

enum __attribute__((packed)) value_kind {
    VALUE_RESULT, /* of a step */
    VALUE_CONSTANT,
    /* What the superblock finds in a place when it begins. */
    VALUE_FOUND_SCALAR,
    VALUE_FOUND_ROW,
    VALUE_FOUND_LANE,
    VALUE_COORDINATE,
};

struct value {
    enum value_kind kind;
    bool is_within_active; /* it is half of a mask that has no idle lane */
    bool is_small_index;   /* in the active lanes, as exact.h has it */
    value_id same_as;      /* in the active lanes, as a guard has shown */
    uint32_t number;       /* the constant, or the place; for a lane, place * LANES + lane */
    struct slot_at slot;
    struct slot_at copies[2]; /* in the superblock's scalar and vector registers */
};

enum __attribute__((packed)) row_origin { ROW_UNTOUCHED, ROW_AS_FOUND, ROW_FRESH, ROW_REPLACED };

/* A row is `whole`, with `active` over it in the active lanes, and single lanes over both. */
struct row {
    enum row_origin origin;
    bool is_listed;
    /* Of scratch, a bit for each byte: those that `active` defines, and those known to be defined.
     */
    uint8_t stored_bytes, defined_bytes;
    value_id whole, active;
    uint16_t lanes; /* one more than an index into the recorder's `lanes`, or 0 */
};

struct written_lanes {
    value_id values[LANES];
};

/* Registers of the superblock's own that lie side by side. */
struct temporary {
    bool is_rows;
    uint8_t size;
};

/* The active lanes are those that were on when the superblock began. EXEC is always one of these.
 */
enum lanes_on { LANES_UNKNOWN, LANES_NONE, LANES_ACTIVE, LANES_ALL };

/* What the wavefront held before the instruction. `sources` are those of its first active lane. */
struct before {
    struct decoded_op *op;
    uint32_t sgpr[SCALAR_REGISTERS], sources[3][2], first_argument;
    uint32_t rows[2][LANES]; /* the lower dwords of a vector instruction's first two sources */
    size_t depth;
    uint32_t frame;
};

/* What a vector instruction gives, in the active lanes. */
struct vector_outcome {
    struct value_pair result, mask;
};

struct exact_result {
    enum exact kind;
    value_id a, b, result;
};

enum { INTERNED_VALUES = 1 << 13 };

struct recorder {
    struct wave *wave;
    struct decoded_op *first;
    struct superblock *superblock;
    lane_mask active;
    unsigned lane; /* the first of those */
    struct value_pair active_mask;
    struct before before;
    uint32_t instructions;
    unsigned accesses;
    bool has_exit; /* the last of the exits is that before this instruction */
    bool is_too_large;

    ARRAY(struct value) values;
    value_id interned[INTERNED_VALUES];
    ARRAY(struct temporary) temporaries;
    value_id scalars[SCALAR_PLACES]; /* 0 until written */
    ARRAY(uint16_t) written_scalars, written_rows;
    struct row rows[ROW_PLACES];
    enum lanes_on clean[ROW_PLACES]; /* the lanes that must be, or LANES_UNKNOWN */
    ARRAY(struct written_lanes) lanes;
    uint32_t rows_kept; /* of scratch, by the returns so far */

    struct exact_result last_exact;

    /* A 64-bit sum whose lower half has been made, and an OR with the shared aperture. */
    const struct instruction *lower;
    value_id lower_sum;
    const struct decoded_op *join;
    unsigned join_side;
};

/* superblock_values.c */

void values_begin(struct recorder *recorder);
void values_end(struct recorder *recorder);

static inline struct value *value_at(const struct recorder *recorder, value_id id) {
    return &recorder->values.items[id];
}

static inline bool value_is_constant(const struct recorder *recorder, value_id id) {
    return value_at(recorder, id)->kind == VALUE_CONSTANT;
}

static inline bool value_is_row(const struct recorder *recorder, value_id id) {
    return value_at(recorder, id)->slot.is_row;
}

/* Where a step or an exit can read it. */
struct slot_at value_slot(struct recorder *recorder, value_id id);
value_id value_constant(struct recorder *recorder, uint32_t constant);
/* The one value of its kind with this number. Its slot has no base until the caller gives it one.
 */
value_id value_interned(struct recorder *recorder, enum value_kind kind, uint32_t number);
struct slot_at values_new_temporary(struct recorder *recorder, bool is_rows, unsigned size);
value_id value_result(struct recorder *recorder, struct slot_at temporary, unsigned dword);

struct step *values_add_step(struct recorder *recorder, struct step step);
/* The guard's exit leads to the instruction that is being recorded, so make it before any change.
 */
void values_add_guard(struct recorder *recorder, struct step guard);
/* Makes sure by a guard that the value is this constant. */
void value_require(struct recorder *recorder, value_id id, uint32_t constant);
/* Where the values lie side by side in the superblock's own registers. They are moved if need be.
 */
struct slot_at values_pack(struct recorder *recorder, const value_id *ids, unsigned count,
                           bool as_rows);
/* Any slot that has the value as a row. */
struct slot_at value_as_row(struct recorder *recorder, value_id id);

value_id scalar_read(struct recorder *recorder, unsigned place);
struct value_pair scalar_read_pair(struct recorder *recorder, unsigned place);
void scalar_write(struct recorder *recorder, unsigned place, value_id id);
struct row *row_at(struct recorder *recorder, unsigned place);
/* The superblock will not suit a wavefront that begins with an undefined value there. */
void row_require_clean(struct recorder *recorder, unsigned place, enum lanes_on lanes);
/* In the active lanes. These give 0 or false if single lanes of the row have been written. */
value_id row_read(struct recorder *recorder, unsigned place);
bool rows_can_be_written(struct recorder *recorder, unsigned first, unsigned count);
void row_write(struct recorder *recorder, unsigned place, value_id id);
/* Likewise, where only these bytes are new. */
void row_write_bytes(struct recorder *recorder, unsigned place, value_id id, uint8_t bytes);
/* With every lane on. */
void row_write_whole(struct recorder *recorder, unsigned place, value_id id);
void row_copy_whole(struct recorder *recorder, unsigned to, unsigned from);
/* 0 if the value is not known. */
value_id row_read_lane(struct recorder *recorder, unsigned place, unsigned lane);
void row_write_lane(struct recorder *recorder, unsigned place, unsigned lane, value_id id);
/* At a return: scratch is fresh from this row on. */
void rows_release(struct recorder *recorder, uint32_t rows_kept);
/* 0 if it cannot be read. */
value_id operand_value(struct recorder *recorder, const struct operand *operand, unsigned dword);

/* superblock_record.c */

/* Its `high` is 0 for an operand of one dword, and both halves are if it cannot be read. */
struct value_pair record_source(struct recorder *recorder, const struct operand *operand);
bool record_is_constant(const struct recorder *recorder, struct value_pair pair);
/* Makes the operand of a step's instruction read these values. Returns their slot, if they need
 * one. */
struct slot_at record_operand(struct recorder *recorder, struct operand *operand,
                              struct value_pair pair, bool as_rows);

/* Variables are looked up by the stack pointer and the frame pointer, so those must not vary. */
void record_require_frame(struct recorder *recorder);

/* superblock_scalar.c and superblock_vector.c. These return false, having changed no place, if the
 * instruction cannot be part of the superblock. */

enum lanes_on record_lanes_on(struct recorder *recorder);
struct value_pair record_mask(struct recorder *recorder, enum lanes_on lanes);
/* What a mask is known to be. */
enum lanes_on record_lanes_in(struct recorder *recorder, struct value_pair mask);
/* Adds a guard, if a wavefront could take the branch otherwise than this one did. */
void record_condition(struct recorder *recorder, enum condition condition);
bool record_scalar(struct recorder *recorder);
bool record_vector(struct recorder *recorder);
/* An instruction of the recorder's own, on dwords. `c` is 0 if it has only two sources. */
struct vector_outcome record_own_step(struct recorder *recorder, unsigned number, value_id a,
                                      value_id b, value_id c);
/* Such steps, for a variable that is a part of a dword. */
value_id record_field(struct recorder *recorder, value_id dword, unsigned shift, unsigned width,
                      bool is_signed);
value_id record_with_field(struct recorder *recorder, value_id dword, unsigned shift,
                           unsigned width, value_id field);

/* superblock_index.c */

/* False if it knows no shorter way than the instruction itself. */
bool record_index_arithmetic(struct recorder *recorder, const struct instruction *instruction,
                             const struct value_pair sources[4], struct vector_outcome *outcome);

/* superblock_pointer.c */

/* For an instruction that has a role. `result` is the lowest dword of what it gives. */
bool record_pointer_role(struct recorder *recorder, value_id result);

/* superblock_finish.c */

/* Leaves the superblock without steps if it is not worth running. */
void superblock_finish(struct recorder *recorder);
void superblock_drop_steps(struct superblock *superblock);

#endif
