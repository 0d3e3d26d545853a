/* HIP's functions that launch kernels and describe them. */
#include "simulator/loader/occupancy.h"
#include "simulator/runtime/call.h"
#include "simulator/runtime/event.h"
#include "simulator/runtime/finding.h"
#include "simulator/runtime/handle.h"
#include "simulator/runtime/kernel_call.h"
#include "simulator/runtime/link.h"
#include "simulator/runtime/ordinal.h"
#include "simulator/runtime/stream.h"

enum { DEEPEST_CONFIGURATIONS = 16 };

/* What stands between <<< and >>>. The arguments that follow may launch kernels themselves. */
static _Thread_local struct configuration {
    struct dim3 grid, block;
    size_t shared_bytes;
    hip_handle stream;
} configurations[DEEPEST_CONFIGURATIONS];
static _Thread_local size_t configuration_count;

HIP_API __hipPushCallConfiguration(struct dim3 grid, struct dim3 block, size_t shared_bytes,
                                   hip_handle stream) {
    configurations[configuration_count++ % DEEPEST_CONFIGURATIONS] =
        (struct configuration){grid, block, shared_bytes, stream};
    return hipSuccess;
}

HIP_API __hipPopCallConfiguration(struct dim3 *grid, struct dim3 *block, size_t *shared_bytes,
                                  hip_handle *stream) {
    struct configuration top = {0};
    if (configuration_count)
        top = configurations[--configuration_count % DEEPEST_CONFIGURATIONS];
    kernel_call_expect_compilers();
    *grid = top.grid;
    *block = top.block;
    *shared_bytes = top.shared_bytes;
    *stream = top.stream;
    return hipSuccess;
}

/* ROCm runs the kernel on the stream's device, and CUDA refuses it. A library may mean it. */
static void check_device(const struct stream *stream) {
    if (stream->ordinal == ordinal_current() || host_site_is_in_library(call_site()))
        return;
    struct finding_record *finding = finding_at(
        FINDING_WRONG_DEVICE, call_site(),
        "Device %u is current, but the launch goes into a stream of device %u (created%s).",
        ordinal_current(), stream->ordinal, finding_line(stream->created_at).text);
    finding_relate(finding, stream->created_at, "created here");
    finding_send(finding, "A stream belongs to the device that was current when it was created. "
                          "Which device should run this, and where is hipSetDevice missing?");
}

static enum hip_error launch(struct kernel_call call, hip_handle handle) {
    struct stream *stream = stream_get(handle);
    if (!stream) {
        finding_send(finding_at(FINDING_INVALID_LAUNCH, call_site(),
                                "The kernel did not run: its stream does not exist."),
                     "Where is this stream created, and where is it destroyed?");
        return stream_invalid();
    }
    check_device(stream);
    struct work work;
    enum hip_error status = kernel_call_prepare(&call, stream->ordinal, &work);
    if (status == hipSuccess)
        stream_add(stream, work);
    return status;
}

static enum hip_error launch_between(struct kernel_call call, hip_handle stream, hip_handle start,
                                     hip_handle stop) {
    enum hip_error status = start ? event_record(start, stream) : hipSuccess;
    if (status == hipSuccess)
        status = launch(call, stream);
    return status == hipSuccess && stop ? event_record(stop, stream) : status;
}

static const struct function *by_handle(hip_handle function) {
    return handle_get(HANDLE_FUNCTION, function);
}

HIP_API hipLaunchKernel(const void *host, struct dim3 grid, struct dim3 block, void **arguments,
                        size_t shared_bytes, hip_handle stream) {
    return CALL(launch((struct kernel_call){program_function(host), grid, block, shared_bytes,
                                            arguments, NULL, false},
                       stream));
}

/* Its last argument, which only loosens the order of launches, is left out. */
HIP_API hipExtLaunchKernel(const void *host, struct dim3 grid, struct dim3 block, void **arguments,
                           size_t shared_bytes, hip_handle stream, hip_handle start,
                           hip_handle stop) {
    return CALL(launch_between((struct kernel_call){program_function(host), grid, block,
                                                    shared_bytes, arguments, NULL, false},
                               stream, start, stop));
}

HIP_API hipLaunchCooperativeKernel(const void *host, struct dim3 grid, struct dim3 block,
                                   void **arguments, unsigned shared_bytes, hip_handle stream) {
    return CALL(launch((struct kernel_call){program_function(host), grid, block, shared_bytes,
                                            arguments, NULL, true},
                       stream));
}

HIP_API hipModuleLaunchKernel(hip_handle function, unsigned grid_x, unsigned grid_y,
                              unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                              unsigned shared_bytes, hip_handle stream, void **arguments,
                              void **extra) {
    struct dim3 grid = {grid_x, grid_y, grid_z}, block = {block_x, block_y, block_z};
    return CALL(launch((struct kernel_call){by_handle(function), grid, block, shared_bytes,
                                            arguments, extra, false},
                       stream));
}

static enum hip_error launch_threads(struct kernel_call call, hip_handle stream, hip_handle start,
                                     hip_handle stop) {
    enum hip_error status = kernel_call_count_blocks(&call);
    return status == hipSuccess ? launch_between(call, stream, start, stop) : status;
}

/* These take the grid in threads. Older headers declare them as C++, so they have two names. */
#define LAUNCH_BY_THREADS(name, mangled)                                                           \
    HIP_API name(hip_handle function, uint32_t threads_x, uint32_t threads_y, uint32_t threads_z,  \
                 uint32_t block_x, uint32_t block_y, uint32_t block_z, size_t shared_bytes,        \
                 hip_handle stream, void **arguments, void **extra, hip_handle start,              \
                 hip_handle stop) {                                                                \
        struct dim3 grid = {threads_x, threads_y, threads_z}, block = {block_x, block_y, block_z}; \
        return CALL(launch_threads((struct kernel_call){by_handle(function), grid, block,          \
                                                        shared_bytes, arguments, extra, false},    \
                                   stream, start, stop));                                          \
    }                                                                                              \
    EXPORT __typeof__(name) name##_mangled __asm__(mangled) __attribute__((alias(#name)));
LAUNCH_BY_THREADS(hipExtModuleLaunchKernel, "_Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjj"
                                            "jjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j")
LAUNCH_BY_THREADS(hipHccModuleLaunchKernel, "_Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjj"
                                            "jjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_")

HIP_API hipModuleLaunchCooperativeKernel(hip_handle function, unsigned grid_x, unsigned grid_y,
                                         unsigned grid_z, unsigned block_x, unsigned block_y,
                                         unsigned block_z, unsigned shared_bytes, hip_handle stream,
                                         void **arguments) {
    struct dim3 grid = {grid_x, grid_y, grid_z}, block = {block_x, block_y, block_z};
    return CALL(launch(
        (struct kernel_call){by_handle(function), grid, block, shared_bytes, arguments, NULL, true},
        stream));
}

struct hip_function_attributes {
    int binary_version, cache_mode;
    size_t constant_bytes, local_bytes;
    int max_dynamic_shared_bytes, max_block_size, registers, shared_carveout, ptx_version;
    size_t shared_bytes;
};

enum { GFX90A_VERSION = 90 };

static struct hip_function_attributes attributes_of(const struct kernel *kernel) {
    uint32_t shared_bytes = kernel->descriptor.group_segment_fixed_size;
    return (struct hip_function_attributes){
        .binary_version = GFX90A_VERSION,
        .local_bytes = kernel->descriptor.private_segment_fixed_size,
        .max_dynamic_shared_bytes = the_gpu()->shared_bytes - (int)shared_bytes,
        .max_block_size = (int)kernel->max_block_size,
        .registers = (int)kernel->vgprs,
        .ptx_version = GFX90A_VERSION,
        .shared_bytes = shared_bytes,
    };
}

HIP_API hipFuncGetAttributes(struct hip_function_attributes *attributes, const void *host) {
    call_begin(__func__);
    const struct function *function = program_function(host);
    return call_end(function ? GIVE(attributes, attributes_of(function->kernel))
                             : hipErrorInvalidDeviceFunction);
}

static enum hip_error give_attribute(int *value, unsigned index, const struct function *function) {
    if (!function)
        return hipErrorInvalidHandle;
    struct hip_function_attributes all = attributes_of(function->kernel);
    const int values[] = {all.max_block_size,   (int)all.shared_bytes, (int)all.constant_bytes,
                          (int)all.local_bytes, all.registers,         all.ptx_version,
                          all.binary_version,   all.cache_mode,        all.max_dynamic_shared_bytes,
                          all.shared_carveout};
    return index < sizeof values / sizeof *values ? GIVE(value, values[index])
                                                  : hipErrorInvalidValue;
}

HIP_API hipFuncGetAttribute(int *value, unsigned attribute, hip_handle function) {
    return CALL(give_attribute(value, attribute, by_handle(function)));
}

/* The MI210 has no such settings, so these only check what they are given. */
static enum hip_error check_setting(const void *host, bool valid) {
    return !program_function(host) ? hipErrorInvalidDeviceFunction
           : valid                 ? hipSuccess
                                   : hipErrorInvalidValue;
}

HIP_API hipFuncSetAttribute(const void *host, int attribute, int value) {
    enum { MAX_DYNAMIC_SHARED = 8, SHARED_CARVEOUT };
    return CALL(check_setting(host, attribute == MAX_DYNAMIC_SHARED
                                        ? value >= 0 && (unsigned)value <= the_gpu()->shared_bytes
                                        : attribute == SHARED_CARVEOUT));
}

HIP_API hipFuncSetCacheConfig(const void *host, unsigned choice) {
    return CALL(check_setting(host, choice <= HIP_LAST_CACHE_CONFIG));
}

HIP_API hipFuncSetSharedMemConfig(const void *host, unsigned choice) {
    return CALL(check_setting(host, choice <= HIP_LAST_SHARED_CONFIG));
}

EXPORT const char *hipKernelNameRef(hip_handle handle) {
    call_lock();
    const struct function *function = by_handle(handle);
    call_unlock();
    return function ? function->kernel->symbol : NULL;
}

static int active_blocks(const struct kernel *kernel, int block_size, size_t shared_bytes) {
    if (block_size > (int)kernel->max_block_size || shared_bytes > the_gpu()->shared_bytes ||
        shared_bytes + kernel->descriptor.group_segment_fixed_size > the_gpu()->shared_bytes)
        return 0;
    return (int)occupancy_blocks_per_unit(the_gpu(), kernel, (unsigned)block_size, shared_bytes);
}

static enum hip_error occupancy(int *blocks, const struct function *function, int block_size,
                                size_t shared_bytes) {
    if (!function)
        return hipErrorInvalidDeviceFunction;
    return block_size > 0 ? GIVE(blocks, active_blocks(function->kernel, block_size, shared_bytes))
                          : hipErrorInvalidValue;
}

/* The largest block among those that keep the most threads on a compute unit. */
static enum hip_error best_shape(int *grid, int *block, const struct function *function,
                                 size_t shared_bytes, int limit) {
    if (!function || !grid || !block)
        return function ? hipErrorInvalidValue : hipErrorInvalidDeviceFunction;
    if (limit <= 0 || limit > (int)function->kernel->max_block_size)
        limit = (int)function->kernel->max_block_size;
    int best_size = 0, best_blocks = 0;
    for (int size = limit; size > 0; size = (size - 1) / GPU_WAVE_SIZE * GPU_WAVE_SIZE) {
        int blocks = active_blocks(function->kernel, size, shared_bytes);
        if (blocks * size > best_blocks * best_size) {
            best_size = size;
            best_blocks = blocks;
        }
    }
    *grid = best_blocks * the_gpu()->compute_units;
    *block = best_size;
    return hipSuccess;
}

/* The forms "WithFlags" have one more argument, which changes nothing on an AMD GPU. */
#define OCCUPANCY(name, type, find)                                                 \
    HIP_API name(int *blocks, type function, int block_size, size_t shared_bytes) { \
        return CALL(occupancy(blocks, find(function), block_size, shared_bytes));   \
    }
#define BEST_SHAPE(name, type, find)                                                     \
    HIP_API name(int *grid, int *block, type function, size_t shared_bytes, int limit) { \
        return CALL(best_shape(grid, block, find(function), shared_bytes, limit));       \
    }
OCCUPANCY(hipOccupancyMaxActiveBlocksPerMultiprocessor, const void *, program_function)
OCCUPANCY(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, const void *, program_function)
OCCUPANCY(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, hip_handle, by_handle)
OCCUPANCY(hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, hip_handle, by_handle)
BEST_SHAPE(hipOccupancyMaxPotentialBlockSize, const void *, program_function)
BEST_SHAPE(hipModuleOccupancyMaxPotentialBlockSize, hip_handle, by_handle)
BEST_SHAPE(hipModuleOccupancyMaxPotentialBlockSizeWithFlags, hip_handle, by_handle)
