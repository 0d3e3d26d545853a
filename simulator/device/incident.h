/* Mistakes as they happen in a launch, noted by the engine or by a checker. Noting one is cheap.
 * When the launch has finished, check/findings.c chooses those that become findings. */
#ifndef SIMULATOR_DEVICE_INCIDENT_H
#define SIMULATOR_DEVICE_INCIDENT_H

#include "simulator/device/site.h"

enum { MOST_WAVES = GPU_MOST_WAVES };

/* The comments say what the fields of `struct incident` hold for each type. If two types give the
 * same kind of finding on one line, the earlier in this list is shown.
 */
enum incident_type {
    INCIDENT_ARRAY_INDEX,     /* `text` is the array's type and values[0] the index */
    INCIDENT_BEYOND_VARIABLE, /* `offset` from `variable`, whose memory `origin` gives */
    INCIDENT_BEYOND_BUFFER,   /* `offset` from `allocation` */
    INCIDENT_BEYOND_SHARED,
    INCIDENT_BEYOND_STACK,
    INCIDENT_NOWHERE,      /* `offset` is the address */
    INCIDENT_HOST_POINTER, /* likewise */
    INCIDENT_OTHER_GPU,    /* `offset` in `allocation`, to which there is no peer access */
    INCIDENT_FREED,
    INCIDENT_BAD_FREE,
    INCIDENT_OVERFLOW,     /* values[0] `operation` values[1], in the type `text` */
    INCIDENT_BAD_SHIFT,    /* by values[1], of the type `text`, which has values[0] bits */
    INCIDENT_ZERO_DIVISOR, /* values[0] was divided */
    INCIDENT_MISALIGNED,   /* `offset` from `allocation` is no multiple of values[0] */
    INCIDENT_ALIASED,      /* the parameters `text` and `other_text` */
    INCIDENT_OVERLAPPING,  /* `site` wrote `other_text`, and `other` then read `text` */
    INCIDENT_UNDEFINED,    /* `site` made the value and `other` used it; `offset` is in the frame */
    INCIDENT_RACE,         /* `other` is the earlier access */
    INCIDENT_LOCK_STEP,    /* likewise, but only being in one wavefront orders the two */
    INCIDENT_SKIPPED_THEN_READ,    /* `site` is the barrier */
    INCIDENT_SKIPPED_THEN_BARRIER, /* likewise */
    INCIDENT_TWO_BARRIERS,
    INCIDENT_NARROW_VOTES, /* `site` is the ballot, and values[0] its result */
    INCIDENT_SHORT_LADDER, /* `site` is the last shuffle */
    INCIDENT_TRAP,         /* `text` is what a failed assert printed, or NULL */
    INCIDENT_STACK_OVERFLOW,
    INCIDENT_WILD_JUMP,
    INCIDENT_ENDLESS,
    INCIDENT_LIVELOCK,
    INCIDENT_DEADLOCK,
    INCIDENT_UNSUPPORTED, /* `text` names it */
};

/* What an access does. A coherent read is a volatile or an atomic one. Those before TOUCH_ATOMIC
 * leave memory as it is. */
enum __attribute__((packed)) touch { TOUCH_READ, TOUCH_COHERENT_READ, TOUCH_ATOMIC, TOUCH_WRITE };

/* Where an undefined value came from. An idle lane is one that a shuffle read while it was off. */
enum __attribute__((packed)) origin {
    ORIGIN_GLOBAL,
    ORIGIN_SHARED,
    ORIGIN_VARIABLE,
    ORIGIN_IDLE_LANE
};
/* What was then done with it. */
enum __attribute__((packed)) use { USE_BRANCH, USE_ADDRESS, USE_STORE, USE_ATOMIC, USE_BITS };

/* What more is known of an INCIDENT_RACE. */
enum __attribute__((packed)) race_case {
    RACE_PLAIN,
    RACE_ON_SIGNAL, /* the cell may be a flag stored after a fence, or a spent ticket counter */
    RACE_READ_THEN_ATOMIC, /* the plain read and the atomic were meant as one step */
    /* The rest work on an MI210, and are tolerable. */
    RACE_STALE_READ,   /* the reader has seen the writer's signal, but has no fence after that */
    RACE_BARE_FLAG,    /* a volatile flag with no fence before it */
    RACE_TEST_AND_SET, /* threads test a cell, and all store one value */
    RACE_PEEK,         /* a plain read only decides whether to try an atomic, whose result counts */
};

struct incident {
    enum incident_type type;
    struct site *site, *other;
    bool doubtful;  /* the optimiser could have faked it */
    bool tolerable; /* the result need not depend on it */
    enum touch touch, other_touch;
    enum race_case race;
    struct site *signal; /* of a race: the atomic or volatile read by which this thread waited */
    bool was_fenced;     /* of a race: a fence came after the earlier access */
    enum origin origin;
    enum use use;
    char operation;
    const struct allocation *allocation; /* NULL for shared memory */
    const struct variable *variable;
    int64_t offset, values[2];
    unsigned bytes, other_thread;
    uint64_t other_block;
    const char *text, *other_text; /* they outlive the launch */

    /* incident_note() fills these in: the example thread, and how many threads did the same. */
    uint64_t block, threads;
    unsigned thread;
};

struct launch;
struct wave;

/* Notes that these lanes of the wavefront made the mistake. `details` describes the first of them.
 * Does nothing if there is no lane. */
void incident_note(struct wave *wave, lane_mask lanes, const struct incident *details);

/* Those of all the launch's workers, with repeats merged, in the order in which the first worker
 * met them. The caller frees the array. */
struct incident *incidents_of(const struct launch *launch, size_t *count);

#endif
