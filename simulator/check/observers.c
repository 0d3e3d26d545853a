/* Which observers a device gets. */
#include "simulator/check/observers.h"

#include "simulator/device/state.h"
#include "simulator/timing/timing.h"

void observers_add_usual(struct device *device) {
    const struct options *options = &device->options;
    bool strict = options->checks && options->build == PROGRAM_STRICT;
    const struct {
        const struct observer_type *type;
        bool wanted;
    } usual[] = {
        {&alignment_observer, options->checks},
        {&aliasing_observer, options->checks},
        {&overlap_observer, options->checks},
        {&race_observer, options->checks},
        {&barrier_observer, options->checks},
        {&counts_observer, options->counts},
        {&timing_observer, true},
        {&findings_observer, true},
        {&wave_size_observer, strict},
        {&not_a_number_observer, strict},
        {&index_map_observer, options->map},
        {options->trace.value.goal ? &seek_observer : &trace_observer, options->trace.present},
    };
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++)
        if (usual[i].wanted)
            device_add_observer(device, usual[i].type);
}
