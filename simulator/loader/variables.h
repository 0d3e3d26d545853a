/* The names and types of device code's variables, from its DWARF. Code that was built with line
 * tables only has none. Any thread may call these. */
#ifndef SIMULATOR_LOADER_VARIABLES_H
#define SIMULATOR_LOADER_VARIABLES_H

#include "simulator/loader/code_object.h"
#include "simulator/protocol/recordings.h"

/* A number or a pointer that is a local variable, or a member or an element of one. */
struct local_value {
    const char *name; /* such as "i", "a.x" or "sums[1][0]"; it lives as long as the process */
    enum value_kind kind;
    int64_t frame_offset; /* of its first byte */
    unsigned size;
    /* Which of code_object_frames() at the same instruction declares it. */
    unsigned source_frame;
};

/* The value that holds this byte of the stack frame, among the variables that are in scope at the
 * instruction at `code_offset`. False for padding, bit-fields and the compiler's temporaries. */
bool variables_find_local(struct code_object *object, uint64_t code_offset, int64_t frame_offset,
                          struct local_value *found);

/* Adds to `frame` the values that one of code_object_frames() at that instruction has declared by
 * the frame's line. The function's stack frame begins at `base`. */
void variables_list(struct code_object *object, uint64_t code_offset, unsigned source_frame,
                    uint32_t base, struct recorded_frame *frame);

/* The kind of the `size` bytes at `offset` in what `name` means at that instruction: an array, a
 * structure or a number, or what a pointer points to. It is unknown unless they are exactly one
 * value. The offset may run on through several such objects. */
enum value_kind variables_kind_in(struct code_object *object, uint64_t code_offset,
                                  const char *name, uint64_t offset, unsigned size);

#endif
