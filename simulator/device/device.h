/* The simulated GPU of one program, or its several GPUs, which share one address space. All that it
 * knows is in its `struct device`, and it reaches the rest of the world only through its sink, so a
 * process may hold several.
 *
 * Nothing here, in memory.h or in launch.h locks: the callers of one device take turns. If the
 * simulator's own heap runs out, the process ends, as support/heap.h says. */
#ifndef SIMULATOR_DEVICE_DEVICE_H
#define SIMULATOR_DEVICE_DEVICE_H

#include "simulator/protocol/device.h"
#include "simulator/protocol/gpu.h"
#include "simulator/protocol/options.h"
#include "simulator/support/report.h"

struct allocation;

/* The device calls all but the last of these only on the thread that called it. To give them state
 * of their own, make the sink the first member of a larger structure. */
struct device_sink {
    /* Takes a record, such as a finding, and releases it. */
    void (*record)(struct device_sink *sink, json_t *record);
    /* Takes what a kernel printed, or the driver's line about a memory fault. */
    void (*print)(struct device_sink *sink, enum device_stream stream, const char *text,
                  size_t length);
    /* The learner's line that made the call, which is never NO_HOST_CALL. The file's name must last
     * as long as the device. */
    struct place (*place_of)(struct device_sink *sink, host_call call);
    /* Whether the host program has anything mapped at the address. */
    bool (*is_host_address)(struct device_sink *sink, uint64_t address);
    /* May be NULL. Called, on any thread, whenever a registered allocation has been looked up, and
     * so before a launch first touches its bytes. */
    void (*use_registered)(struct device_sink *sink, struct allocation *allocation);
};

struct device;

/* Copies `gpu` and `options`. The sink, and whatever the options point to, must outlast it. */
struct device *device_new(const struct gpu *gpu, const struct options *options,
                          struct device_sink *sink);
/* Frees its memory and its modules too. Every launch must have been ended. */
void device_free(struct device *device);

const struct gpu *device_gpu(const struct device *device);

#endif
