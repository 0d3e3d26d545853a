/* A run's copies and kernels by stream, and which of them may overlap. */
#ifndef GRADER_INSIGHT_TIMELINE_H
#define GRADER_INSIGHT_TIMELINE_H

#include "grader/insight/recording.h"

enum { TIMELINE_MOST_OPERATIONS = 512 };

enum operation_kind {
    OPERATION_KERNEL,
    OPERATION_UPLOAD,
    OPERATION_DOWNLOAD,
    OPERATION_COPY, /* within the device, or within the host */
    OPERATION_FILL,
    OPERATION_KINDS
};

/* Each device has a null stream, numbered 0. */
struct timeline_stream {
    int64_t device, number;
};

static inline bool timeline_streams_equal(struct timeline_stream one,
                                          struct timeline_stream other) {
    return one.device == other.device && one.number == other.number;
}

struct timeline_operation {
    enum operation_kind kind;
    struct timeline_stream stream;
    int64_t serial, bytes;
    const char *kernel, *file; /* the recording's; NULL where there is none */
    int line;
    enum copy_direction direction; /* of a copy */
    bool pinned, peer;
    struct number_array after;                /* the serial numbers of what it directly waits for */
    bool pageable;                            /* a copy to or from host memory that is not pinned */
    double start, end;                        /* estimated seconds from the first one's start */
    bool waits_for[TIMELINE_MOST_OPERATIONS]; /* directly or not, by index */
};

struct timeline {
    ARRAY(struct timeline_operation) operations; /* as they were issued */
    size_t left_out;                             /* after those */
    ARRAY(struct timeline_stream) streams;       /* by device, and then by number */
    bool has_several_devices;                    /* it is not all on device 0 */
    double seconds, busy_seconds;                /* to the last one's end, and of each added up */
};

/* The recording must outlast it. */
struct timeline timeline_make(const struct recording *recording);
void timeline_free(struct timeline *timeline);
/* Whether nothing in the program orders the two. */
bool timeline_may_overlap(const struct timeline *timeline, size_t one, size_t other);
/* As docs/formats.md has it. */
json_t *timeline_to_json(const struct timeline *timeline);

#endif
