/* A probe watches or disturbs a run, to find out who computed its result. The simulated device
 * carries probes out itself. On a real GPU the monitor does. */
#ifndef SIMULATOR_PROTOCOL_PROBE_H
#define SIMULATOR_PROTOCOL_PROBE_H

#include <stdint.h>

enum probe_mode {
    PROBE_OFF,
    /* Launches do nothing, and the first few dump every buffer. The program is ended at the chosen
     * launch, since a loop that waits for its kernels to converge would never end without them. */
    PROBE_SKIP,
    PROBE_SPOIL, /* the chosen allocation is wiped before the chosen launch */
    PROBE_WATCH, /* every buffer is dumped when it is freed, or at the end */
    /* Only the simulated device has the rest. */
    PROBE_EXCERPT, /* the run is not disturbed, and its dump file is a series of excerpts */
    /* After the chosen launch, the chosen bytes of the chosen allocation become zero; or half of
     * them a huge positive number of any type, and the other half a huge negative one. */
    PROBE_ZERO,
    PROBE_POISON,
    PROBE_DELIVERIES, /* the run is not disturbed, and its dump file is a series of deliveries */
};

enum { PROBE_DUMPED_LAUNCHES = 4, PROBE_DUMP_BYTES = 128 << 20 };

/* A dump file is a series of these, each followed by its bytes, padded. */
struct probe_dump {
    uint64_t launch, allocation, bytes;
};

enum { EXCERPT_PIECES = 5, EXCERPT_PIECE_BYTES = 256 };

struct excerpt_piece {
    uint64_t offset;
    uint8_t bytes[EXCERPT_PIECE_BYTES];
};

/* What one launch did with one buffer. After a `dump-cut` record, later ones are missing. */
struct probe_excerpt {
    uint64_t launch, threads, instructions; /* the last is of all its wavefronts */
    uint64_t allocation, size;
    uint64_t low, high; /* it touched nothing outside these offsets */
    uint64_t load_bytes, store_bytes, narrowest_access;
    /* Whether the pieces are filled in. They are not if there are too few bytes. */
    uint32_t has_before, has_after;
    /* Spread over the whole buffer before the launch, and from `low` to `high` after it. */
    struct excerpt_piece before[EXCERPT_PIECES], after[EXCERPT_PIECES];
};

enum delivery_kind { DELIVERY_UNKNOWN, DELIVERY_REAL, DELIVERY_SIGNED, DELIVERY_UNSIGNED };
enum { DELIVERY_NAME_BYTES = 64 };

/* A buffer that kernels wrote, as it reached the host. Its bytes from `low` to `high` follow,
 * padded. */
struct probe_delivery {
    uint64_t low, high;
    uint64_t written_low, written_high; /* the kernels touched nothing outside these offsets */
    uint64_t blocks;                    /* of the last launch that wrote to it */
    uint32_t element_size;
    enum delivery_kind kind;
    char name[DELIVERY_NAME_BYTES]; /* of that kernel's parameter, or "" */
};

#define PROBE_PADDED(bytes) (((bytes) + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t))

#endif
