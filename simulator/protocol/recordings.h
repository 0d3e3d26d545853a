/* The `map` and `trace` records, which say what threads did, for people to look at. schema.h
 * explains the notation. */
#ifndef SIMULATOR_PROTOCOL_RECORDINGS_H
#define SIMULATOR_PROTOCOL_RECORDINGS_H

#include "simulator/protocol/records.h"

enum map_touch { MAP_READ, MAP_WRITE, MAP_ATOMIC };
SCHEMA_TYPE(map_touch, enum map_touch)
/* "read", "write" or "atomic". */
const char *map_touch_name(enum map_touch touch);

/* `threads` threads from `thread` on each touched `size` bytes, `stride` bytes apart, from byte
 * `offset` on, which may lie outside the buffer. Threads count through the whole launch. There are
 * so many runs that each is a JSON array of these fields, in this order. */
struct recorded_run {
    enum map_touch touch;
    int64_t thread, threads, offset, size, stride, line;
};
SCHEMA_TYPE(recorded_run, struct recorded_run)
SCHEMA_DECLARE_ARRAY(recorded_run)

/* A program's maps hold this many runs of reads within buffers, and as many others. */
enum { MAP_MOST_RUNS = 100000, MAP_MOST_LAUNCHES = 32 };

/* STEP_VARIABLE is an assignment to one of a thread's own variables, in a strict build. */
enum step_space { STEP_GLOBAL, STEP_SHARED, STEP_CONSTANT, STEP_VARIABLE };
SCHEMA_TYPE(step_space, enum step_space)
const char *step_space_name(enum step_space space);

/* What the bits of a value mean. It is unknown where the debugging information does not tell. */
enum value_kind { VALUE_UNKNOWN, VALUE_SIGNED, VALUE_UNSIGNED, VALUE_REAL, VALUE_POINTER };
SCHEMA_TYPE(value_kind, enum value_kind)

enum step_end { STEP_GOES_ON, STEP_WAITS /* at a barrier */, STEP_ENDS };
SCHEMA_TYPE(step_end, enum step_end)

enum { TRACE_MOST_STEPS = 8000, TRACE_MOST_ACCESSES = 8000, TRACE_MOST_INSTRUCTIONS_IN_STEP = 200 };
enum { TRACE_MOST_FRAMES = 2000, TRACE_MOST_VALUES_IN_VARIABLE = 128, TRACE_MOST_ROWS = 4096 };

/* clang-format off */

#define RECORDED_BUFFER_FIELDS(X) \
    X(integer, allocation) X(integer, bytes) X(place, place) /* where it was allocated */ \
    X(string, name) /* of the kernel's parameter that points to it */ \
    X(recorded_run_array, runs)
SCHEMA_DECLARE(recorded_buffer, RECORDED_BUFFER_FIELDS)
SCHEMA_DECLARE_ARRAY(recorded_buffer)

/* Which threads of a launch touched which bytes of each buffer. */
#define MAP_FIELDS(X) \
    X(launch_heading, heading) X(recorded_buffer_array, buffers) \
    X(flag, truncated)        /* some runs were left out */ \
    X(flag, writes_truncated) /* and not only reads within buffers */
RECORD_DECLARE(map_record, MAP_FIELDS)

/* A load through a scalar instruction, which only optimised code has, is not listed. */
#define RECORDED_ACCESS_FIELDS(X) \
    X(step_space, space) X(map_touch, touch) X(integer, size) \
    X(string, name) /* of the buffer, the array or the variable, such as "a.x" */ \
    X(value_kind, kind) \
    X(integer, allocation) X(integer, bytes) /* of a global buffer */ \
    X(number, lanes) /* a bit for each */ \
    /* One for each of those lanes. An offset may be negative. A value is the first 8 bytes, and \
     * for an atomic the old ones, where it returns them. */ \
    X(number_array, offsets) X(number_array, values)
SCHEMA_DECLARE(recorded_access, RECORDED_ACCESS_FIELDS)
SCHEMA_DECLARE_ARRAY(recorded_access)

/* A number or a pointer that is a variable, or a member or an element of one. */
#define RECORDED_VARIABLE_FIELDS(X) \
    X(string, name) X(string, type) X(value_kind, kind) X(flag, is_parameter) \
    X(unsigned, offset) X(unsigned, size) /* in a thread's scratch */ \
    X(unsigned, pointee_size)
SCHEMA_DECLARE(recorded_variable, RECORDED_VARIABLE_FIELDS)
SCHEMA_DECLARE_ARRAY(recorded_variable)

/* One of the learner's functions at one line, with the variables that are declared by then. */
#define RECORDED_FRAME_FIELDS(X) \
    X(string, function) X(place, place) \
    X(unsigned, caller) /* its number among the trace's frames, from 1; or 0 */ \
    X(recorded_variable_array, variables) X(flag, more) /* a long array is cut short */
SCHEMA_DECLARE(recorded_frame, RECORDED_FRAME_FIELDS)
SCHEMA_DECLARE_ARRAY(recorded_frame)

/* A dword of scratch in all lanes. The last value also stands for the lanes after it. */
#define RECORDED_ROW_FIELDS(X) X(unsigned, row) X(number, defined) X(number_array, values)
SCHEMA_DECLARE(recorded_row, RECORDED_ROW_FIELDS)
SCHEMA_DECLARE_ARRAY(recorded_row)

#define RECORDED_ADDRESS_FIELDS(X) X(string, name) X(number, address) X(number, bytes)
SCHEMA_DECLARE(recorded_address, RECORDED_ADDRESS_FIELDS)
SCHEMA_DECLARE_ARRAY(recorded_address)

/* What one wavefront did on one line with one set of lanes. */
#define RECORDED_STEP_FIELDS(X) \
    X(flag, release) /* it is instead a barrier that lets the block go on, and has nothing else */ \
    X(unsigned, wave) X(place, place) X(number, lanes) \
    X(number_array, instructions) /* indices into the trace's `code` */ \
    X(recorded_access_array, accesses) \
    X(unsigned, frame) X(recorded_row_array, rows) /* of its variables, those that changed */ \
    X(step_end, then)
SCHEMA_DECLARE(recorded_step, RECORDED_STEP_FIELDS)
SCHEMA_DECLARE_ARRAY(recorded_step)

/* One block's way through a kernel. */
#define TRACE_FIELDS(X) \
    X(launch_heading, heading) X(triple, index) /* of the block */ \
    X(string_array, code) /* each instruction that it ran, as assembly */ \
    X(recorded_step_array, steps) X(flag, truncated) X(recorded_frame_array, frames) \
    X(recorded_address_array, buffers) /* that it touched, so that pointers can be named */
RECORD_DECLARE(trace_record, TRACE_FIELDS)

/* clang-format on */

#endif
