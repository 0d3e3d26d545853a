/* What the time model says of a launch. schema.h explains the notation. */
#ifndef SIMULATOR_PROTOCOL_ESTIMATE_H
#define SIMULATOR_PROTOCOL_ESTIMATE_H

#include "simulator/protocol/place.h"

/* X(constant, name in JSON): what can limit a kernel. */
#define LIMITS(X)                                                          \
    X(LAUNCH, "launch")     /* the fixed cost of any launch */             \
    X(DISPATCH, "dispatch") /* starting blocks, one after another */       \
    X(LATENCY, "latency")   /* wavefronts wait, and too few take turns */  \
    X(MEMORY, "memory")     /* the bandwidth of device memory */           \
    X(LINK, "link")         /* PCIe, to the host or to another GPU */      \
    X(L2, "l2")             /* the bandwidth from L2 to the units */       \
    X(L1, "l1")             /* the units' look-ups of addresses */         \
    X(SHARED, "shared-memory")                                             \
    X(ATOMICS, "atomics")                                                  \
    X(ARITHMETIC, "arithmetic") /* the vector units */                     \
    X(SCALAR, "scalar")         /* the scalar unit, which also branches */ \
    X(MATRIX, "matrix")

enum limit {
#define X(constant, name) LIMIT_##constant,
    LIMITS(X)
#undef X
        LIMIT_COUNT
};

const char *limit_name(enum limit limit);
SCHEMA_TYPE(limit, enum limit)

/* How long each part of the GPU would take if nothing else held it up. In JSON, an object. */
struct limit_seconds {
    double of[LIMIT_COUNT];
};
SCHEMA_TYPE(limit_seconds, struct limit_seconds)

/* The one that takes longest. */
enum limit limit_seconds_largest(const struct limit_seconds *seconds);

/* clang-format off */
/* A line's part in one of those times. */
#define CAUSE_FIELDS(X) X(place, place) X(limit, limit) X(real, seconds)
SCHEMA_DECLARE(cause, CAUSE_FIELDS)
SCHEMA_DECLARE_ARRAY(cause)

/* Requests to the caches, and the bytes that pass between the L2 and memory. */
#define TRAFFIC_FIELDS(X) \
    X(number, l1_reads) X(number, l1_misses) X(number, l2_requests) X(number, l2_misses) \
    X(number, bytes_fetched) X(number, bytes_written)
SCHEMA_DECLARE(traffic, TRAFFIC_FIELDS)

#define ESTIMATE_FIELDS(X) \
    X(real, seconds) /* with the launch */ \
    X(limit_seconds, limits) X(traffic, traffic) \
    X(unsigned, units_used) \
    X(real, rounds) /* the launch's blocks, over those that the GPU holds at once */ \
    X(real, achieved_occupancy) /* wavefronts on a SIMD, averaged over all SIMDs and the time */ \
    X(cause_array, causes) /* with the option `profile` */
SCHEMA_DECLARE(estimate, ESTIMATE_FIELDS)
SCHEMA_DECLARE_OPTIONAL(estimate)
/* clang-format on */

void traffic_add(struct traffic *sum, const struct traffic *more);

#endif
