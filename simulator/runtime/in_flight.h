/* The bytes that work has touched and the host has not waited for, and `missing-sync`. */
#ifndef SIMULATOR_RUNTIME_IN_FLIGHT_H
#define SIMULATOR_RUNTIME_IN_FLIGHT_H

#include "simulator/runtime/buffer.h"
#include "simulator/runtime/work.h"

/* A range that an operation touches. */
struct footprint {
    struct buffer *buffer;
    uint64_t offset, size;
    bool written;
    bool atomic;        /* only by atomics or volatile reads, which need no wait between them */
    struct place place; /* in a kernel */
    uint64_t value;     /* what a kernel left there, if the range is no longer than this */
    bool tested;        /* `atomic`, and what was found there decided a comparison */
    bool freed_by_host;
};

/* Reports the first clash with an operation that this one does not wait for. */
void in_flight_check(const struct operation *operation, const struct footprint *ranges,
                     size_t count);
/* Remembers the ranges, and guards those that the host can reach. */
void in_flight_add(const struct operation *operation, const struct footprint *ranges, size_t count);

/* Reports it, and gives true, if the host's access to this range clashes with an operation. */
bool in_flight_check_host(struct buffer *buffer, uint64_t offset, uint64_t size, bool written,
                          bool atomic);
/* The same, for a registered buffer whose memory the host gives to free() or delete. */
void in_flight_check_host_free(struct buffer *buffer);

#endif
