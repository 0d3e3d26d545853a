/* Streams, and the order that they put on work. */
#ifndef SIMULATOR_RUNTIME_STREAM_H
#define SIMULATOR_RUNTIME_STREAM_H

#include "simulator/runtime/graph.h"

enum { STREAM_NON_BLOCKING = 1 };

struct stream {
    uint64_t number; /* 0 is a device's null stream */
    unsigned ordinal;
    const struct host_site *created_at;
    size_t index; /* in a clock */
    unsigned flags;
    int priority;
    struct clock clock;       /* what its next operation waits for */
    struct clock reported;    /* the same at its last operation, with `counts` */
    bool has_news;            /* its device's points have not caught up with its clock */
    struct graph *capture;    /* where its work goes instead of running, or NULL */
    struct node_set captured; /* what its next node in that graph comes after */
    bool began_capture;
    ARRAY(struct stream *) branches; /* see stream_branch() */
};

/* Null and the other special handles too. NULL if it is not a live stream. */
struct stream *stream_get(hip_handle handle);
struct stream *stream_null(unsigned ordinal);
/* What a call returns when stream_get() fails. */
enum hip_error stream_invalid(void);

hip_handle stream_create(unsigned flags, int priority);
/* Waits for its work. */
void stream_destroy(struct stream *stream);

/* The point after all that the stream's next operation would wait for. Call it before any other
 * change to the stream's clock. */
const struct clock *stream_point(struct stream *stream);
/* Takes the work. */
void stream_add(struct stream *stream, struct work work);

/* A stream that the program cannot name, in which this one runs a branch of a graph. Branch 0 is
 * the stream itself. Findings and records give all of them this stream's number. */
struct stream *stream_branch(struct stream *stream, size_t branch);

void stream_wait_for_device(unsigned ordinal);
/* Waits for every stream of every device. The timeline shows it only if there was work to wait for.
 */
void stream_wait_before_free(void);

/* The graph with this number, if a stream is capturing into it. */
struct graph *stream_find_capture(uint64_t number);
/* Ends the capture on every stream that took part. */
void stream_end_capture(const struct graph *graph);

#endif
