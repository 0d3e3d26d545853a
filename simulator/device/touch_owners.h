/* Marks in a buffer with SHARING_OWNERS, whose cells may be touched again and again.
 *
 * Blocks still share only what they all just read. So do the threads of a block between two of its
 * barriers, and any other cell has one of them as its owner. A worker runs one block at a time, so
 * it keeps owners only for that one. What it has forgotten counts as another block's. */
#ifndef SIMULATOR_DEVICE_TOUCH_OWNERS_H
#define SIMULATOR_DEVICE_TOUCH_OWNERS_H

#include "simulator/device/touch_map.h"

/* Each marks a load or a store of whole cells, and returns whether it has clashed. */
bool touch_owners_mark_run(struct touch_map *map, const struct wave *wave, const struct site *site,
                           enum touch touch, const struct global_run *part, unsigned bytes);
/* Of the plan's row. */
bool touch_owners_mark_lanes(struct touch_map *map, const struct wave *wave,
                             const struct site *site, enum touch touch,
                             const struct global_plan *plan, lane_mask lanes, unsigned bytes);

/* The worker's table, which the device keeps from launch to launch. */
struct owner_table *touch_owners_of(const struct worker *worker);
void touch_owners_free(struct device *device);

#endif
