/* Making a device, and freeing all that it holds. */
#include "simulator/device/device.h"

#include "simulator/device/block.h"
#include "simulator/device/hostcall.h"
#include "simulator/device/superblock.h"
#include "simulator/device/touch_owners.h"

struct device *device_new(const struct gpu *gpu, const struct options *options,
                          struct device_sink *sink) {
    assert(gpu->max_block_size <= GPU_LARGEST_BLOCK && gpu->shared_bytes <= GPU_LARGEST_SHARED);
    assert(gpu->segment_bytes >= WIDEST_ACCESS && !(gpu->segment_bytes & (gpu->segment_bytes - 1)));
    assert(options->threads >= 1);
    struct device *device = HEAP_NEW(struct device);
    device->gpu = *gpu;
    device->options = *options;
    device->sink = sink;
    device->unused_agprs = VECTOR_REGISTERS - FIRST_AGPR;
    pthread_mutex_init(&device->lock, NULL);
    pthread_cond_init(&device->turn_changed, NULL);
    return device;
}

void device_free(struct device *device) {
    if (!device)
        return;
    block_free_spares(device);
    ARRAY_FREE(device->spare_dispatch_slots);
    hostcall_free(device);
    superblock_free_all(device);
    site_free_all(device);
    for (size_t i = 0; i < device->modules.count; i++)
        module_free(device->modules.items[i]);
    ARRAY_FREE(device->modules);
    memory_free_all(device);
    touch_owners_free(device);
    observers_free(device);
    pthread_cond_destroy(&device->turn_changed);
    pthread_mutex_destroy(&device->lock);
    free(device);
}

const struct gpu *device_gpu(const struct device *device) {
    return &device->gpu;
}
