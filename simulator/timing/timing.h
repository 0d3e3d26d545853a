/* The time model: how long a launch would take on the GPU. docs/time-model.md explains it.
 *
 *   listener.c   follows each wavefront, and adds up what each site costs each part of the GPU
 *   samples.c    replays a sample of the addresses through the L1 and the L2
 *   formula.c    turns those sums and hit rates into seconds
 *
 * All sums are of integers, and samples are chosen and ordered by block and address. So an estimate
 * does not depend on which worker ran which block. */
#ifndef SIMULATOR_TIMING_TIMING_H
#define SIMULATOR_TIMING_TIMING_H

#include "simulator/device/observer.h"
#include "simulator/protocol/estimate.h"

/* It hears only of launches whose request is `timed`. */
extern const struct observer_type timing_observer;

/* Of a launch that has finished. The caller releases it. */
struct optional_estimate timing_estimate(const struct launch *launch);
/* Its seconds; if it was not timed, those of an empty launch. */
double timing_seconds(const struct launch *launch);

#endif
