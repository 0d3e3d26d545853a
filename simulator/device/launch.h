/* Running kernels. Callers of this and of memory.h take turns: nothing here locks. */
#ifndef SIMULATOR_DEVICE_LAUNCH_H
#define SIMULATOR_DEVICE_LAUNCH_H

#include "simulator/device/memory.h"
#include "simulator/loader/code_object.h"

/* A code object in device memory. Its variables lie at their offsets in module_image(). The
 * device frees the module; the code object stays the caller's, and must outlast the device. */
struct module;
struct module *module_load(struct device *device, struct code_object *object);
struct allocation *module_image(const struct module *module);

/* The caller has checked this against the limits. */
struct launch_request {
    struct module *module;
    const struct kernel *kernel;
    uint32_t grid[3], block[3]; /* in blocks, and in threads */
    uint32_t dynamic_shared_bytes;
    const uint8_t *arguments; /* kernarg_size bytes, with the explicit arguments at their offsets */
    bool cooperative;
    bool timed;           /* for the observer that estimates times */
    uint64_t stack_bytes; /* hipLimitStackSize, or 0 */
    ordinal_set peers; /* the GPUs, beside that of its module's image, whose memory it may touch */
    host_call call;
};

struct launch;
/* On the device of the request's module. Copies the request. */
struct launch *launch_begin(const struct launch_request *request);
/* Runs it, and gives the sink what it prints and its findings. With `skip_launches` it is done at
 * once. */
enum launch_state launch_advance(struct launch *launch);
/* Gives up on a launch that is waiting, and gives the sink its findings so far. */
void launch_abandon(struct launch *launch);
void launch_end(struct launch *launch);

/* Whether it ran a system-wide fence, after which the host may poll for its results. */
bool launch_released_to_host(const struct launch *launch);

#endif
