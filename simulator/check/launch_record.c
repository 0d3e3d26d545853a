/* A launch's counts as a record. */
#include "simulator/check/launch_record.h"

#include "simulator/loader/occupancy.h"

#include "simulator/check/counts.h"
#include "simulator/device/buffer_use.h"
#include "simulator/timing/timing.h"

static int by_place(const void *a, const void *b) {
    const struct place *one = &((const struct line_counts *)a)->place,
                       *other = &((const struct line_counts *)b)->place;
    int files = strcmp(one->file ? one->file : "", other->file ? other->file : "");
    return files ? files : one->line - other->line;
}

static struct line_counts_array counts_by_line(const struct launch *launch) {
    struct line_counts_array lines = {0};
    static const struct counts nothing;
    for (unsigned i = 0; i < launch->worker_count; i++) {
        const struct worker_counts *worker = counts_of_worker(&launch->workers[i]);
        for (uint32_t number = 1; number < worker->site_counts.count; number++) {
            const struct counts *counts = &worker->site_counts.items[number];
            if (memcmp(counts, &nothing, sizeof nothing) != 0)
                ARRAY_PUSH(lines, (struct line_counts){
                                      site_place(site_numbered(launch->device, number)), *counts});
        }
    }
    if (lines.count)
        qsort(lines.items, lines.count, sizeof *lines.items, by_place);
    size_t merged = 0;
    for (size_t i = 0; i < lines.count; i++) {
        if (merged && by_place(&lines.items[merged - 1], &lines.items[i]) == 0)
            counts_add(&lines.items[merged - 1].counts, &lines.items[i].counts);
        else
            lines.items[merged++] = lines.items[i];
    }
    lines.count = merged;
    return lines;
}

static struct buffer_traffic_array traffic_of(const struct launch *launch) {
    size_t count;
    struct buffer_use *buffers = buffers_of(launch, &count);
    struct buffer_traffic_array traffic = {0};
    for (size_t i = 0; i < count; i++) {
        const struct allocation *allocation = buffers[i].allocation;
        if (allocation->kind != MEMORY_IMAGE && allocation->kind != MEMORY_HEAP)
            ARRAY_PUSH(traffic, (struct buffer_traffic){allocation->number, allocation->name,
                                                        allocation->size, buffers[i].load_bytes,
                                                        buffers[i].store_bytes});
    }
    free(buffers);
    return traffic;
}

/* What would have to shrink for more blocks to fit on a compute unit. */
static const char *occupancy_limit(const struct launch *launch, unsigned blocks) {
    const struct gpu *gpu = &launch->device->gpu;
    struct kernel unshared = *launch->request.kernel;
    unshared.descriptor.group_segment_fixed_size = 0;
    if (occupancy_blocks_per_unit(gpu, &unshared, launch->block_size, 0) > blocks)
        return "shared memory";
    return (blocks + 1) * launch->waves_per_block <= gpu->waves_per_simd * gpu->simds_per_unit
               ? "registers"
               : "block size";
}

static void set_resources(struct launch_record *record, const struct launch *launch) {
    const struct launch_request *request = &launch->request;
    const struct gpu *gpu = &launch->device->gpu;
    unsigned blocks = occupancy_blocks_per_unit(gpu, request->kernel, launch->block_size,
                                                request->dynamic_shared_bytes);
    record->shared_bytes = launch->shared_bytes;
    record->dynamic_shared_bytes = request->dynamic_shared_bytes;
    record->vgprs = request->kernel->vgprs;
    record->sgprs = request->kernel->sgprs;
    record->scratch_bytes = request->kernel->descriptor.private_segment_fixed_size;
    record->occupancy =
        (blocks * launch->waves_per_block + gpu->simds_per_unit - 1) / gpu->simds_per_unit;
    if (blocks * launch->waves_per_block <= (gpu->waves_per_simd - 1) * gpu->simds_per_unit)
        record->occupancy_limit = occupancy_limit(launch, blocks);
}

struct launch_heading launch_heading(const struct launch *launch) {
    const struct launch_request *request = &launch->request;
    struct launch_heading heading = {.launch = launch->number,
                                     .kernel = kernel_name(request->kernel),
                                     .place = device_place_of(launch->device, request->call)};
    memcpy(heading.grid, request->grid, sizeof heading.grid);
    memcpy(heading.block, request->block, sizeof heading.block);
    return heading;
}

struct launch_record launch_record(const struct launch *launch) {
    struct launch_record record = {.heading = launch_heading(launch),
                                   .library =
                                       kernel_is_foreign(launch->device, launch->request.kernel),
                                   .counts = {.threads = launch->blocks * launch->block_size,
                                              .waves = launch->blocks * launch->waves_per_block},
                                   .estimate = timing_estimate(launch),
                                   .buffers = traffic_of(launch)};
    struct launch_counts *counts = &record.counts;
    set_resources(&record, launch);
    if (launch->device->options.profile)
        record.lines = counts_by_line(launch);
    for (size_t i = 0; i < record.lines.count; i++)
        counts_add(&counts->sums, &record.lines.items[i].counts);
    for (unsigned i = 0; i < launch->worker_count; i++) {
        const struct worker_counts *worker = counts_of_worker(&launch->workers[i]);
        counts_add(&counts->sums, &worker->counts);
        counts->threads_loading += worker->threads_loading;
        counts->threads_storing += worker->threads_storing;
        counts->busiest_thread_bytes =
            GREATER(counts->busiest_thread_bytes, worker->busiest_thread_bytes);
        counts->busiest_block_bytes =
            GREATER(counts->busiest_block_bytes, worker->busiest_block_bytes);
        counts->longest_shared_read =
            GREATER(counts->longest_shared_read, worker->longest_shared_read);
    }
    return record;
}
