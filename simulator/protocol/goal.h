/* Where a debugger is told to run to, and the variables that decide whether it is there. The device
 * uses this to find the block, and the stepper to find the step. */
#ifndef SIMULATOR_PROTOCOL_GOAL_H
#define SIMULATOR_PROTOCOL_GOAL_H

#include "simulator/protocol/gpu.h"
#include "simulator/protocol/recordings.h"

/* The scratch of one wavefront, as far as it is known. Empty when zeroed. */
struct locals {
    struct local_row {
        uint64_t defined; /* lanes */
        uint32_t values[GPU_WAVE_SIZE];
    } * items;
    size_t count, capacity;
};

/* A wavefront at one moment. */
struct wave_view {
    const struct recorded_frame_array *frames;
    unsigned frame; /* the innermost, counting from 1; or 0 */
    const struct locals *locals;
    triple grid, block, index; /* the sizes, and the block's position */
    unsigned wave;
};

/* The frame with that number, or NULL. A frame's caller always has a lower number. */
const struct recorded_frame *wave_view_frame(const struct wave_view *view, unsigned number);
const struct recorded_frame *wave_view_caller(const struct wave_view *view,
                                              const struct recorded_frame *frame);
/* False if the variable has no value yet. */
bool wave_view_bits(const struct wave_view *view, const struct recorded_variable *variable,
                    unsigned lane, uint64_t *bits);
/* What the first `size` bytes of `bits` stand for. */
double value_number(uint64_t bits, unsigned size, enum value_kind kind);

enum goal_kind {
    GOAL_TEXT,      /* a line that holds the text */
    GOAL_LINE,      /* "20" */
    GOAL_CONDITION, /* "i == 999 && st.s > 1e30" */
    GOAL_WRITE,     /* "out[5]" */
    GOAL_NAN,       /* "nan" */
};

enum { GOAL_LONGEST_NAME = 96, GOAL_MOST_COMPARISONS = 4 };

/* A variable, a built-in such as threadIdx.x, or a number if the name is empty. */
struct goal_operand {
    char name[GOAL_LONGEST_NAME];
    double number;
};

struct goal_comparison {
    struct goal_operand left, right;
    bool if_less, if_equal, if_greater;
};

struct goal {
    enum goal_kind kind;
    int64_t number;               /* the line, or the element */
    char name[GOAL_LONGEST_NAME]; /* of the array */
    struct goal_comparison comparisons[GOAL_MOST_COMPARISONS];
    unsigned count;
};

/* Whatever is no other goal is GOAL_TEXT. */
struct goal goal_parse(const char *text);
/* Those of `lanes` in which a condition holds. It does not where one of its names has no value. */
uint64_t goal_lanes(const struct goal *goal, const struct wave_view *view, uint64_t lanes);
/* A name of the condition that is neither built in nor in any of the frames; or NULL. */
const char *goal_unknown_name(const struct goal *goal, const struct recorded_frame_array *frames);

#endif
