/* A launch from its beginning to its end. */
#include "simulator/device/launch.h"

#include "simulator/device/buffer_use.h"
#include "simulator/device/dispatch.h"
#include "simulator/device/progress.h"
#include "simulator/device/scheduler.h"
#include "simulator/device/written.h"

#include <inttypes.h>
#include <stdio.h>
#include <xmmintrin.h>

/* The work that one block may do without headway: a few seconds' worth. */
static const double BUDGET = 4e8, STRICT_BUDGET = 8e8;

enum { LARGEST_SCRATCH = 128 << 10, ARCHITECTURAL_GRANULE = 4, GRANULES_MASK = 63 };

/* For a kernel that recurses, ROCm gives each thread 1 KiB unless the program sets
 * hipLimitStackSize. Our strict build's frames are many times their optimised size, so it gets all
 * that the hardware allows. */
static uint32_t dynamic_stack_bytes(const struct launch *launch) {
    enum { USUAL_STACK = 1024 };
    uint64_t asked = launch->request.stack_bytes;
    if (launch->strict || asked > LARGEST_SCRATCH)
        return LARGEST_SCRATCH;
    return asked ? (uint32_t)asked : USUAL_STACK;
}

static void measure_kernel(struct launch *launch) {
    const struct launch_request *request = &launch->request;
    const struct kernel *kernel = request->kernel;
    launch->blocks = (uint64_t)request->grid[0] * request->grid[1] * request->grid[2];
    launch->block_size = request->block[0] * request->block[1] * request->block[2];
    launch->waves_per_block = (launch->block_size + LANES - 1) / LANES;
    uint64_t shared =
        (uint64_t)kernel->descriptor.group_segment_fixed_size + request->dynamic_shared_bytes;
    unsigned most_shared = launch->device->gpu.shared_bytes;
    launch->shared_bytes = shared < most_shared ? (unsigned)shared : most_shared;
    uint32_t scratch = kernel->descriptor.private_segment_fixed_size;
    if (kernel->dynamic_stack && scratch < dynamic_stack_bytes(launch))
        scratch = dynamic_stack_bytes(launch);
    launch->scratch_rows =
        (scratch < 2 * LARGEST_SCRATCH ? scratch + DWORD_BYTES - 1 : 2 * LARGEST_SCRATCH) /
        DWORD_BYTES;
    launch->vgprs =
        ((kernel->descriptor.compute_pgm_rsrc3 & GRANULES_MASK) + 1) * ARCHITECTURAL_GRANULE;
    unsigned agprs = kernel->vgprs > launch->vgprs ? kernel->vgprs - launch->vgprs : 0;
    launch->agprs = agprs < FIRST_AGPR ? agprs : FIRST_AGPR;
}

struct launch *launch_begin(const struct launch_request *request) {
    struct device *device = module_device(request->module);
    const struct options *options = &device->options;
    struct launch *launch = HEAP_NEW(struct launch);
    launch->device = device;
    launch->request = *request;
    launch->number = device->launches++;
    launch->strict = module_is_strict(request->module);
    measure_kernel(launch);
    assert(launch->block_size <= device->gpu.max_block_size);
    launch->checks = options->checks;
    double budget = (launch->strict ? STRICT_BUDGET : BUDGET) * options->budget;
    launch->budget = budget < 0x1p62 ? (uint64_t)budget : UINT64_C(1) << 62;

    launch->image = module_image(request->module);
    launch->shortcuts = options->shortcuts;
    dispatch_prepare(launch);
    scheduler_prepare(launch);
    launch->request.arguments = NULL;
    return launch;
}

static void remember_writers(const struct launch *launch) {
    for (unsigned i = 0; i < launch->worker_count; i++)
        for (size_t j = 0; j < launch->workers[i].buffers.count; j++) {
            const struct buffer_use *use = &launch->workers[i].buffers.items[j];
            if (use->store_bytes && !use->allocation->first_writer)
                use->allocation->first_writer = launch->request.kernel;
        }
}

/* Once all of a buffer is written, no load needs to look at its bits. */
static void notice_filled_buffers(const struct launch *launch) {
    size_t count;
    struct buffer_use *buffers = buffers_of(launch, &count);
    for (size_t i = 0; i < count; i++) {
        const struct allocation *allocation = buffers[i].allocation;
        if (buffers[i].store_bytes >= allocation->size &&
            written_covers(allocation->written, 0, allocation->size))
            written_mark(allocation->written, 0, allocation->size);
    }
    free(buffers);
}

static void remember_element_sizes(const struct launch *launch) {
    if (code_object_is_library(launch->request.kernel->object))
        return;
    for (unsigned i = 0; i < launch->worker_count; i++)
        for (size_t j = 0; j < launch->workers[i].buffers.count; j++) {
            const struct buffer_use *use = &launch->workers[i].buffers.items[j];
            /* A wide access in optimised code says nothing about the elements. */
            if (use->element_size && (launch->strict || use->element_size <= sizeof(double)))
                use->allocation->element_size = (uint8_t)use->element_size;
        }
}

static bool run(struct launch *launch) {
    /* The program may have changed the rounding mode, or asked for denormals to be flushed. */
    enum { DEFAULT_FLOAT_CONTROL = 0x1f80 };
    unsigned float_control = _mm_getcsr();
    _mm_setcsr(DEFAULT_FLOAT_CONTROL);
    progress_resume(launch->device);
    bool finished = scheduler_run(launch);
    progress_pause(launch->device);
    _mm_setcsr(float_control);
    return finished;
}

/* In the words of ROCm's driver. */
static void print_fault(const struct launch *launch) {
    char line[160];
    int length =
        snprintf(line, sizeof line,
                 "Memory access fault by GPU node-1 (Agent handle: 0x1) on address %#" PRIx64
                 ". Reason: Page not present or supervisor privilege.\n",
                 launch->faulted_page & ~UINT64_C(0xfff));
    struct device_sink *sink = launch->device->sink;
    sink->print(sink, DEVICE_STDERR, line, (size_t)length);
}

enum launch_state launch_advance(struct launch *launch) {
    if (!launch->entry) {
        device_send(launch->device,
                    report_finish(report_finding(
                        FINDING_UNSUPPORTED, device_place_of(launch->device, launch->request.call),
                        "The code of the kernel %s is damaged. Build the program again.",
                        kernel_name(launch->request.kernel))));
        return LAUNCH_STOPPED;
    }
    if (!launch->finished) {
        bool runs = !launch->device->options.skip_launches && launch->blocks && launch->block_size;
        if (runs && !run(launch))
            return LAUNCH_WAITING;
        launch->finished = true;
        remember_element_sizes(launch);
        if (launch->faulted_page)
            print_fault(launch);
        NOTIFY(&launch->listeners, launch_finishes, launch);
        remember_writers(launch);
        notice_filled_buffers(launch);
    }
    if (launch->schedule.halt == HALT_PROGRAM)
        return LAUNCH_STOPPED;
    return launch->schedule.halt ? LAUNCH_ABORTED : LAUNCH_DONE;
}

void launch_abandon(struct launch *launch) {
    launch->finished = true;
    NOTIFY(&launch->listeners, launch_finishes, launch);
}

bool launch_released_to_host(const struct launch *launch) {
    return launch->schedule.released_to_host;
}

void launch_end(struct launch *launch) {
    scheduler_release(launch);
    dispatch_release(launch);
    free(launch->assert_message);
    free(launch);
}
