/* The checkers, counters and recorders that come with the simulator. */
#ifndef SIMULATOR_CHECK_OBSERVERS_H
#define SIMULATOR_CHECK_OBSERVERS_H

#include "simulator/device/device.h"

struct observer_type;
extern const struct observer_type race_observer, barrier_observer, counts_observer,
    wave_size_observer, not_a_number_observer, findings_observer, index_map_observer,
    trace_observer, seek_observer;
extern const struct observer_type alignment_observer, aliasing_observer, overlap_observer;

/* Adds those that the device's options ask for. Call it straight after device_new(): a device with
 * no observer runs kernels, but reports nothing about them. */
void observers_add_usual(struct device *device);

#endif
