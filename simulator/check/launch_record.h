/* The records about a launch that is over. */
#ifndef SIMULATOR_CHECK_LAUNCH_RECORD_H
#define SIMULATOR_CHECK_LAUNCH_RECORD_H

#include "simulator/device/incident.h"
#include "simulator/device/launch.h"
#include "simulator/protocol/recordings.h"

struct launch_heading launch_heading(const struct launch *launch);

/* With `counts`, its record, less the schedule. The caller releases it. */
struct launch_record launch_record(const struct launch *launch);

static inline enum map_touch recorded_touch(enum touch touch) {
    return touch == TOUCH_WRITE ? MAP_WRITE : touch == TOUCH_ATOMIC ? MAP_ATOMIC : MAP_READ;
}

#endif
