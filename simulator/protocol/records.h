/* The fields of the records that the simulator writes. schema.h explains the notation. */
#ifndef SIMULATOR_PROTOCOL_RECORDS_H
#define SIMULATOR_PROTOCOL_RECORDS_H

#include "simulator/protocol/counts.h"
#include "simulator/protocol/estimate.h"
#include "simulator/protocol/finding_kind.h"
#include "simulator/protocol/gpu.h"
#include "simulator/protocol/record.h"

SCHEMA_TYPE(finding_kind, enum finding_kind)
SCHEMA_TYPE(severity, enum severity)

/* clang-format off */

/* A program has connected to the device. Without this record, it did not run on the simulator. */
#define START_FIELDS(X) X(gpu, gpu)
RECORD_DECLARE(start_record, START_FIELDS)

#define RELATED_PLACE_FIELDS(X) X(place, place) X(string, note)
SCHEMA_DECLARE(related_place, RELATED_PLACE_FIELDS)
SCHEMA_DECLARE_ARRAY(related_place)

/* Where an access lay against its buffer. The last three describe the whole launch. */
#define BUFFER_RANGE_FIELDS(X) \
    X(string, buffer) X(integer, elements) X(integer, index) \
    X(integer, threads) X(integer, block_size) X(integer, blocks)
SCHEMA_DECLARE(buffer_range, BUFFER_RANGE_FIELDS)
SCHEMA_DECLARE_OPTIONAL(buffer_range)

/* Repeats are merged within a launch, and the grader merges across launches. After a finding that
 * the program cannot outlive, it exits with CHANNEL_STOPPED_STATUS or dies of its signal. */
#define FINDING_FIELDS(X) \
    X(finding_kind, kind) X(severity, severity) X(place, place) \
    X(string, message) \
    X(string, advice) /* a next step */ \
    X(related_place_array, related) \
    X(string, kernel) \
    /* The rest are for a finding in a kernel. */ \
    X(optional_integer, launch) /* counts the program's launches from 0 */ \
    X(optional_triple, block) X(optional_triple, thread) \
    X(integer, count) /* of the threads that did it */ \
    X(flag, doubtful) /* it is a warning only because the optimiser could have faked it */ \
    X(optional_buffer_range, range) \
    /* Of a race: the other party, and the cell's byte offset, in an allocation or else in shared \
     * memory. */ \
    X(optional_triple, other_block) X(optional_triple, other_thread) \
    X(optional_integer, offset) X(optional_integer, allocation)
RECORD_DECLARE(finding_record, FINDING_FIELDS)

/* About once a second during a slow launch. */
#define PROGRESS_FIELDS(X) X(string, kernel) X(number, blocks_done) X(number, blocks)
RECORD_DECLARE(progress_record, PROGRESS_FIELDS)

/* The simulator's own CPU time so far, which is not held against the host code. A record has one of
 * the two. The first has gone on kernels, and matters only for a device inside the program's process.
 * The second is the device's estimate of what the library has spent on the requests that it served. */
#define CPU_FIELDS(X) X(real, device_seconds) X(real, library_seconds)
RECORD_DECLARE(cpu_record, CPU_FIELDS)

/* Where a launch, a copy or a fill stands among the others. The host decides the order of its work,
 * so the device takes this from the library. Its keys stand among the record's own. */
#define SCHEDULE_FIELDS(X) \
    X(number, operation) /* a serial number */ \
    X(number, stream) /* 0 is the null stream */ \
    X(number, device) /* the ordinal of the stream's GPU */ \
    X(number_array, after) /* what it directly waits for, through streams, events or the host */ \
    X(real, start) X(real, end) /* in estimated seconds */
SCHEMA_DECLARE(schedule, SCHEDULE_FIELDS)

/* Which launch a record is about, and the host's line that made it. Its keys stand among the
 * record's own. */
#define LAUNCH_HEADING_FIELDS(X) \
    X(number, launch) X(string, kernel) X(place, place) X(triple, grid) X(triple, block)
SCHEMA_DECLARE(launch_heading, LAUNCH_HEADING_FIELDS)

/* The counts of a whole launch, which are one object in JSON. */
#define LAUNCH_COUNTS_FIELDS(X) \
    X(flat_counts, sums) \
    X(number, threads) X(number, waves) \
    X(number, threads_loading) X(number, threads_storing) /* in global memory */ \
    X(number, busiest_thread_bytes) /* the most global bytes that one thread moved */ \
    X(number, busiest_block_bytes) /* and that one block moved */ \
    /* The most bytes of shared memory that a wavefront read between two barriers, for one lane. */ \
    X(number, longest_shared_read)
SCHEMA_DECLARE(launch_counts, LAUNCH_COUNTS_FIELDS)

/* Code with no line of the learner's is listed with none, so that the lines add up to the whole. */
#define LINE_COUNTS_FIELDS(X) X(place, place) X(counts, counts)
SCHEMA_DECLARE(line_counts, LINE_COUNTS_FIELDS)
SCHEMA_DECLARE_ARRAY(line_counts)

#define BUFFER_TRAFFIC_FIELDS(X) \
    X(number, allocation) X(string, name) X(number, bytes) \
    X(number, load_bytes) X(number, store_bytes)
SCHEMA_DECLARE(buffer_traffic, BUFFER_TRAFFIC_FIELDS)
SCHEMA_DECLARE_ARRAY(buffer_traffic)

/* This record and all below it, but for the first timing, are written only with `counts`. */
#define LAUNCH_FIELDS(X) \
    X(launch_heading, heading) X(schedule, schedule) \
    X(number, shared_bytes) /* static and dynamic together */ \
    X(number, dynamic_shared_bytes) X(number, vgprs) X(number, sgprs) X(number, scratch_bytes) \
    X(number, occupancy) /* wavefronts on a SIMD */ \
    /* If that is not the most: "registers", "shared memory" or "block size". */ \
    X(string, occupancy_limit) \
    X(flag, library) /* the kernel is in no source of the learner's */ \
    X(launch_counts, counts) \
    X(optional_estimate, estimate) /* if the launch was timed */ \
    X(buffer_traffic_array, buffers) /* those that it touched */ \
    X(line_counts_array, lines) /* with the option `profile` */
RECORD_DECLARE(launch_record, LAUNCH_FIELDS)

/* In JSON: "h2h", "h2d", "d2h" and "d2d". */
enum copy_direction { COPY_HOST_TO_HOST, COPY_TO_DEVICE, COPY_TO_HOST, COPY_ON_DEVICE };
SCHEMA_TYPE(copy_direction, enum copy_direction)

#define FILL_FIELDS(X) X(schedule, schedule) X(place, place) X(number, bytes) X(flag, asynchronous)
RECORD_DECLARE(fill_record, FILL_FIELDS)

#define COPY_FIELDS(X) FILL_FIELDS(X) \
    X(copy_direction, direction) X(flag, pinned) X(flag, peer) /* from one GPU to another */
RECORD_DECLARE(copy_record, COPY_FIELDS)

/* `memory` is "device", "pinned" or "managed". */
#define ALLOCATE_FIELDS(X) \
    X(number, allocation) X(number, bytes) X(string, memory) X(place, place) X(number, device)
RECORD_DECLARE(allocate_record, ALLOCATE_FIELDS)

#define FREE_FIELDS(X) X(number, allocation)
RECORD_DECLARE(free_record, FREE_FIELDS)

/* A HIP call that waited for the device. */
#define WAIT_FIELDS(X) X(string, call) X(place, place)
RECORD_DECLARE(wait_record, WAIT_FIELDS)

/* A hipEventElapsedTime, with its two events on the clock of a schedule. */
#define TIMING_FIELDS(X) X(real, start) X(real, end) X(place, place)
RECORD_DECLARE(timing_record, TIMING_FIELDS)

#define CALL_COUNT_FIELDS(X) X(string, call) X(number, count)
SCHEMA_DECLARE(call_count, CALL_COUNT_FIELDS)
SCHEMA_DECLARE_ARRAY(call_count)

#define IGNORED_CALL_FIELDS(X) X(string, call) X(place, place)
SCHEMA_DECLARE(ignored_call, IGNORED_CALL_FIELDS)
SCHEMA_DECLARE_ARRAY(ignored_call)

/* At exit: how often each HIP function was called, and the first places where the program dropped a
 * call's result and hipGetLastError did not come next. */
#define CALLS_FIELDS(X) X(call_count_array, made) X(ignored_call_array, ignored)
RECORD_DECLARE(calls_record, CALLS_FIELDS)

/* clang-format on */

#endif
