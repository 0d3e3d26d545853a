/* The whole interface between the library (libamdhip64, in the learner's process) and the device.
 *
 * The library sends a request and waits for the reply. In between, the device may ask things of the
 * host, through `struct host`. Requests and replies hold only plain values, with a payload of bytes
 * after them. So they work alike as a function call, for a device inside the program's process, and
 * over a socket, for a device in a process of its own. The device trusts nothing in a request.
 *
 * An allocation is named by its address, and a module or a waiting launch by a number from 1. */
#ifndef SIMULATOR_PROTOCOL_MESSAGES_H
#define SIMULATOR_PROTOCOL_MESSAGES_H

#include "simulator/protocol/device.h"
#include "simulator/protocol/options.h"
#include "simulator/protocol/records.h"

enum request_kind {
    /* The reply's payload is a `struct host_options` as JSON. */
    REQUEST_HELLO,
    /* `memory`: kind, ordinal, size, call. The reply has `allocation`. For memory that the host can
     * see it also has a descriptor, for the host to map. */
    REQUEST_ALLOCATE,
    /* `memory`: address, size, call. Lets kernels use that range of the host's own memory. */
    REQUEST_REGISTER,
    /* `memory`: address, call. */
    REQUEST_FREE,
    /* `memory`: address. Lets the host see device memory, after a finding that it has touched it.
     * The reply has a descriptor if that could be done. */
    REQUEST_EXPOSE,
    /* `memory`: address. The reply has the `allocation`, live or freed, that it lies in or near. */
    REQUEST_FIND,
    /* `load`. The reply has the `module`, and its image as `allocation`. */
    REQUEST_LOAD,
    /* `bind`. The payload is a __managed__ variable's mangled name. */
    REQUEST_BIND,
    /* `transfer`. The payload is the list `after` of its schedule. The reply has `transfer`. */
    REQUEST_TRANSFER,
    /* `launch`. The payload is the list `after`, and then for a new launch the kernel's arguments.
     * The reply has `launch`. */
    REQUEST_LAUNCH,
    /* `test`. The reply has `holds`. */
    REQUEST_TEST,
    /* The reply has `launch`, with all that the last launch touched. */
    REQUEST_FOOTPRINT,
    /* The payload is a record of the library's, for the grader. There is no reply. */
    REQUEST_TELL,
    /* Not a request, but what a socket carries in answer to a question of the device's. */
    REQUEST_ANSWER,
};

/* clang-format off */
/* What the library is told of the run. The device's other options are kept from it. */
#define HOST_OPTIONS_FIELDS(X) \
    X(gpu, gpu) X(unsigned, compute_units) X(unsigned, warp_size) X(unsigned, devices) \
    X(flag, checks) X(flag, counts) X(flag, ignored_calls) X(number, memory) \
    X(string_array, sources) \
    /* The file that the grader gave the device to take code from, or zeros. */ \
    X(number, program_device) X(number, program_inode)
SCHEMA_DECLARE(host_options, HOST_OPTIONS_FIELDS)
/* clang-format on */

/* A flag that may hold any bits, since it comes from another process. */
typedef uint8_t wire_flag;

struct memory_request {
    enum memory_kind kind;
    uint32_t ordinal;
    uint64_t address, size;
    host_call call;
};

struct load_request {
    /* Where the fat binary lies in the grader's program. With 0, the payload is a code object. */
    uint64_t program_offset;
    uint32_t ordinal;
    wire_flag is_library; /* the payload came from an installed library, such as rocBLAS */
};

/* Device code reaches a __managed__ variable through a pointer of the same name. */
struct bind_request {
    uint64_t module, address;
};

/* A `struct schedule` but for its list. */
struct slot {
    uint64_t operation, stream, device;
    double start;
};

/* One side of a transfer: where it starts, and the bytes from row to row and slice to slice. */
struct span {
    uint64_t address, pitch, slice;
};

/* The memory of a copy, or of a fill if it has a pattern. A fill's two sides are the same. */
struct transfer_shape {
    struct span to, from;
    uint64_t width, height, depth; /* the width is in bytes */
    uint64_t pattern;
    uint32_t pattern_size;
};

/* The device moves the bytes, unless both sides are the host's own memory. */
struct transfer_request {
    struct transfer_shape shape;
    wire_flag asynchronous;
    wire_flag find_unwritten; /* in the source */
    host_call call;
    struct slot slot;
    double seconds;
};

/* As the flags of hipStreamWaitValue32. */
enum value_condition { VALUE_AT_LEAST, VALUE_EQUAL, VALUE_AND, VALUE_NOR };

/* What a stream waits to see in a cell of 4 or 8 bytes. */
struct value_test {
    uint64_t address, value, mask;
    uint32_t size;
    enum value_condition condition;
};

/* `cell` has the test's size. */
bool value_test_holds(const struct value_test *test, const uint8_t *cell);

enum footprint_wish { FOOTPRINT_NONE, FOOTPRINT_HOST_VISIBLE, FOOTPRINT_ALL };

struct kernel_launch {
    uint64_t module, kernel; /* the kernel counts from 0, in the order of the metadata */
    triple grid, block;      /* in blocks, and in threads */
    uint32_t dynamic_shared_bytes;
    wire_flag cooperative;
    uint64_t stack_bytes; /* hipLimitStackSize, or 0 */
    ordinal_set peers;    /* the other GPUs whose memory it may touch */
    host_call call;
};

struct advance_request {
    uint64_t waiting; /* the launch to continue; or 0, to begin `kernel` */
    struct kernel_launch kernel;
    struct slot slot;
    uint64_t after_count;
    enum footprint_wish footprint;
    wire_flag timed; /* the program may ask how long it took */
};

/* What a question about a host call or a host address is answered with. */
struct answer {
    int line, column; /* the payload is the file's name */
    wire_flag is_mapped;
};

struct payload {
    const uint8_t *bytes;
    size_t size;
};

struct request {
    enum request_kind kind;
    union {
        struct memory_request memory;
        struct load_request load;
        struct bind_request bind;
        struct transfer_request transfer;
        struct advance_request launch;
        struct value_test test;
        struct answer answer;
    };
};

/* There is none if `number` is 0. */
struct allocation_reply {
    uint64_t address, size;
    uint64_t descriptor_offset; /* where its first byte lies in the reply's descriptor */
    uint32_t number, ordinal;
    enum memory_kind kind;
    bool freed;
    unsigned element_size; /* that kernels last used it by, or 0 */
    host_call allocated_at, freed_at;
};

/* A reply's payload ends with the names of files, each with its NUL. */
struct packed_place {
    uint32_t file; /* the offset of its name among them */
    int line;      /* 0 for an unknown place */
};

struct transfer_reply {
    struct unwritten unwritten;
    struct packed_place leftovers; /* where a kernel read the unwritten values that it copied in */
};

/* A range that a launch touched. Ranges of one kind may overlap, and come in no order. */
struct touched_range {
    uint64_t allocation; /* its address */
    uint64_t offset, size;
    uint64_t value; /* what the launch left there, if the range is no longer than this */
    struct packed_place place;
    bool written;
    bool atomic; /* touched only by atomics or volatile reads, which need no wait between them */
    bool tested; /* `atomic`, and what was found there decided a comparison */
};

struct advance_reply {
    enum launch_state state;
    uint64_t waiting; /* with LAUNCH_WAITING, the number to continue it by */
    double seconds;   /* an estimate */
    /* It ran a system-wide fence, after which the host may poll for its results. */
    bool released_to_host;
    uint64_t range_count; /* of the touched ranges at the start of the payload */
};

struct reply {
    bool refused; /* the request was none that the library makes, and the program must end */
    uint64_t module;
    union {
        struct allocation_reply allocation;
        struct transfer_reply transfer;
        struct advance_reply launch;
        bool holds;
    };
};

/* A reply with what comes with it. The receiver frees the payload and closes the descriptor. */
struct response {
    struct reply reply;
    uint8_t *payload;
    size_t payload_size;
    int descriptor; /* or -1 */
};

/* Bytes that move between the host's own memory and the device's. */
struct piece {
    uint64_t host;
    uint8_t *device;
    uint64_t size;
};

enum { MOST_PIECES = 1024 };
enum piece_direction { PIECES_FROM_HOST, PIECES_TO_HOST };

/* What the device may ask of the host while it serves a request. To give the functions state of
 * their own, make this the first member of a larger structure. */
struct host {
    /* The learner's line that made the call. The file's name lasts as long as the device. */
    struct place (*place_of)(struct host *host, host_call call);
    /* Whether the host has anything mapped at the address. */
    bool (*is_mapped)(struct host *host, uint64_t address);
    void (*print)(struct host *host, enum device_stream stream, const char *text, size_t length);
    /* Takes at most MOST_PIECES. It alone may be called from any thread. */
    void (*move)(struct host *host, enum piece_direction direction, const struct piece *pieces,
                 size_t count);
    bool is_this_process; /* so that its addresses can be used as they are */
};

/* What a socket carries from the device. The library answers all but a reply and printed text. */
struct question {
    enum { QUESTION_REPLY, QUESTION_PLACE, QUESTION_MAPPED, QUESTION_PRINT, QUESTION_MOVE } kind;
    union {
        struct reply reply;
        host_call call;
        uint64_t address;
        enum device_stream stream;
        /* The payload is the pieces. Their bytes follow it, or are the answer's payload. */
        enum piece_direction direction;
    };
};

static inline uint64_t transfer_rows(const struct transfer_shape *shape) {
    return shape->height * shape->depth;
}

static inline uint64_t transfer_bytes(const struct transfer_shape *shape) {
    return shape->width * transfer_rows(shape);
}

static inline uint64_t transfer_row_address(const struct transfer_shape *shape,
                                            const struct span *span, uint64_t row) {
    return span->address + row / shape->height * span->slice + row % shape->height * span->pitch;
}

/* From a side's first byte to just past its last; UINT64_MAX if that is out of all range. */
uint64_t transfer_reach(const struct transfer_shape *shape, const struct span *span);

#endif
