/* Marks in a buffer with SHARING_SAME_STORES, where threads may all store the same to a cell, as
 * they do to a flag or in a sieve. The race checker finds no fault with that.
 *
 * A worker compares each repeated store with the memory. It cannot tell what another worker has
 * stored, so two workers may meet only if all that both have stored is one and the same value.
 *
 * With other values, it is therefore chance whether the speculation holds. A later race with
 * another stream must name the same store either way, so they must all come from one site. */
#ifndef SIMULATOR_DEVICE_SAME_STORES_H
#define SIMULATOR_DEVICE_SAME_STORES_H

#include "simulator/device/touch_map.h"

/* Marks a store of defined values to the plan's row, whose old contents have been kept. It may
 * make some of the store too, but the caller must still make all of it. */
void same_stores_mark(struct marking *marking, const struct global_plan *plan,
                      uint32_t (*rows)[LANES], lane_mask lanes, unsigned bytes);

/* Whether it cannot matter in which order the two have stored. */
bool same_stores_agree(const struct stored_value *one, const struct stored_value *other);
void same_stores_add(struct stored_value *to, const struct stored_value *more);

static inline bool same_stores_need_shadow(const struct stored_value *stored) {
    return stored->varies && stored->has_several_sites;
}

#endif
