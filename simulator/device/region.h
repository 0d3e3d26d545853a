/* The full way to move one run of lanes to or from global or shared memory. It also follows which
 * bytes have been written, and carries out atomics. */
#ifndef SIMULATOR_DEVICE_REGION_H
#define SIMULATOR_DEVICE_REGION_H

#include "simulator/device/access.h"

/* An allocation, or a block's shared memory. */
struct region {
    uint8_t *bytes;
    struct written_map *written;
    const struct allocation *allocation; /* NULL for shared memory */
};

/* The run must lie inside the region, from `offset` on. */
void region_access(const struct region *region, struct access *access, struct run run,
                   uint64_t offset);

/* After these lanes have all loaded from `offset`: makes their result undefined in the bytes that
 * nothing had written. */
void region_check_written(const struct region *region, struct access *access, lane_mask lanes,
                          uint64_t offset);
/* Likewise, where `bytes` has a bit for each unwritten byte of their elements. */
void region_note_unwritten(const struct region *region, struct access *access, lane_mask lanes,
                           uint32_t bytes);

#endif
