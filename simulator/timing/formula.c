/* From a launch's costs to its time.
 *
 * Each part of the GPU would take some time if it alone had work. Latency is one more such time:
 * the blocks' paths, run as many at once as the GPU holds. The parts work side by side, but get in
 * each other's way when they are nearly as busy, so the whole is a norm of these times. */
#include "simulator/timing/costs.h"

#include <math.h>

/* What a site asks of the caches, now that its hit rates are known. */
struct demand {
    struct traffic traffic;
    uint64_t l2_segments;         /* moved between the L2 and the units */
    uint64_t l2_loads, far_loads; /* instructions that wait for the L2 or further, and for memory */
};

static uint64_t scaled(uint64_t count, double share) {
    return (uint64_t)llround((double)count * fmin(share, 1));
}

static double ratio(uint64_t part, uint64_t whole, double otherwise) {
    return whole ? (double)part / (double)whole : otherwise;
}

static struct demand demand_of(const struct site_costs *site, const struct gpu *gpu) {
    double l2_missed = ratio(site->l2_read_misses, site->read_lines, 0),
           l1_missed = fmax(l2_missed, ratio(site->l1_missed, site->l1_tried, 1));
    uint64_t read_requests = scaled(site->read_lines, l1_missed);
    return (struct demand){
        .traffic = {.l1_reads = site->read_segments,
                    .l1_misses = scaled(site->read_segments, l1_missed),
                    .l2_requests = read_requests + site->write_segments,
                    .l2_misses = site->l2_read_misses + site->l2_write_misses,
                    .bytes_fetched = site->l2_read_misses * 2 * gpu->segment_bytes,
                    .bytes_written = site->segments_written * gpu->segment_bytes},
        .l2_segments = scaled(site->read_segments, l1_missed) + site->write_segments,
        .l2_loads = scaled(site->loads, l1_missed),
        .far_loads = scaled(site->loads, l2_missed)};
}

/* A site's part in a limit, in that limit's own unit. */
static uint64_t amount_of(const struct site_costs *site, const struct demand *demand,
                          enum limit limit) {
    switch (limit) {
    case LIMIT_LATENCY: return site->load_wait + site->other_wait;
    case LIMIT_MEMORY: return demand->traffic.bytes_fetched + demand->traffic.bytes_written;
    case LIMIT_LINK: return site->link_segments;
    case LIMIT_L2: return demand->l2_segments;
    case LIMIT_L1: return site->l1;
    case LIMIT_SHARED: return site->shared;
    case LIMIT_ATOMICS: return site->atomic_steps;
    case LIMIT_ARITHMETIC: return site->arithmetic;
    case LIMIT_SCALAR: return site->scalar;
    case LIMIT_MATRIX: return site->matrix;
    default: return 0;
    }
}

struct sums {
    uint64_t amounts[LIMIT_COUNT];
    uint64_t load_wait, l2_loads, far_loads;
    uint64_t load_l1_cycles;
    struct traffic traffic;
};

static struct sums add_up(const struct worker_costs *all, const struct gpu *gpu) {
    struct sums sums = {0};
    ARRAY_EACH(site, all->sites) {
        if (costs_are_empty(site))
            continue;
        struct demand demand = demand_of(site, gpu);
        for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
            sums.amounts[limit] += amount_of(site, &demand, limit);
        sums.load_wait += site->load_wait;
        sums.load_l1_cycles += site->loads ? site->l1 : 0;
        sums.l2_loads += demand.l2_loads;
        sums.far_loads += demand.far_loads;
        traffic_add(&sums.traffic, &demand.traffic);
    }
    sums.traffic.l2_misses = LESSER(sums.traffic.l2_misses, sums.traffic.l2_requests);
    return sums;
}

/* A wait is as long as the slowest of its loads, so each miss is taken to spoil a wait of its own.
 * It also lasts until all their segments have been looked up and brought in, one after another. */
static double average_latency(const struct sums *sums, const struct gpu *gpu) {
    double waits = (double)sums->load_wait / gpu->memory_latency;
    double far = fmin(waits, (double)sums->far_loads), l2 = fmin(waits, (double)sums->l2_loads);
    double segment_cycles =
        gpu->compute_units * gpu->segment_bytes / gpu->l2_rate * gpu->clock_khz * 1e3;
    double serving =
        (double)sums->load_l1_cycles + (double)sums->traffic.l1_misses * segment_cycles;
    return waits >= 1 ? (far * gpu->memory_latency + (l2 - far) * gpu->l2_latency +
                         (waits - l2) * gpu->l1_latency + serving) /
                            waits
                      : gpu->memory_latency;
}

/* When the last block ends, if each takes the first place that comes free. */
static double last_end(const float *cycles, uint64_t blocks, uint64_t places) {
    double *ends = heap_zeroed(places, sizeof *ends), last = 0; /* a heap, with the least on top */
    for (uint64_t block = 0; block < blocks; block++) {
        double end = ends[0] + cycles[block];
        uint64_t at = 0;
        for (uint64_t child; (child = 2 * at + 1) < places; at = child) {
            child += child + 1 < places && ends[child + 1] < ends[child];
            if (ends[child] >= end)
                break;
            ends[at] = ends[child];
        }
        ends[at] = end;
        last = fmax(last, end);
    }
    free(ends);
    return last;
}

/* The part of the launch's work that its busiest compute unit has. */
static double busiest_share(const struct launch *launch, const struct launch_costs *costs,
                            double all_cycles) {
    double blocks = (double)launch->blocks, longest = 0;
    for (uint64_t block = 0; block < launch->blocks; block++)
        longest = fmax(longest, costs->block_cycles[block]);
    return fmax(ceil(blocks / launch->device->gpu.compute_units) / blocks, longest / all_cycles);
}

/* Only one of the threads that try to swap a cell succeeds, and the rest must read it again. */
static double atomic_cycles(const struct worker_costs *all, const struct gpu *gpu) {
    uint64_t steps = 0, most_swaps = 0, all_swaps = 0;
    for (size_t i = 0; i < GPU_MOST_L2_CHANNELS; i++)
        steps = GREATER(steps, all->channel_steps[i]);
    for (size_t i = 0; all->swaps && i < CONTESTED_CELLS; i++) {
        most_swaps = GREATER(most_swaps, all->swaps[i]);
        all_swaps += all->swaps[i];
    }
    /* Cells that merely share an entry of the table make about its average. */
    double contested = (double)most_swaps - 2 * (double)all_swaps / CONTESTED_CELLS;
    return fmax((double)steps, contested * gpu->l2_latency);
}

static void time_busy_parts(const struct launch *launch, const struct launch_costs *costs,
                            const struct worker_costs *all, const struct sums *sums,
                            double seconds[LIMIT_COUNT]) {
    const struct gpu *gpu = &launch->device->gpu;
    double cycle = 1e-3 / gpu->clock_khz,
           share = busiest_share(launch, costs, (double)path_cycles(all->all_blocks)),
           blocks_at_once =
               fmin(costs->blocks_per_unit, ceil((double)launch->blocks / gpu->compute_units)),
           simds = fmin(gpu->simds_per_unit, blocks_at_once * launch->waves_per_block);
    const double unit_seconds[LIMIT_COUNT] = {
        [LIMIT_MEMORY] = 1 / gpu->memory_rate,
        [LIMIT_LINK] = gpu->segment_bytes / gpu->pinned_copy_rate,
        [LIMIT_L2] = share * gpu->compute_units * gpu->segment_bytes / gpu->l2_rate,
        [LIMIT_L1] = share * cycle,
        [LIMIT_SHARED] = share * cycle,
        [LIMIT_ARITHMETIC] = share * cycle / simds,
        [LIMIT_SCALAR] = share * cycle,
        [LIMIT_MATRIX] = share * cycle / simds};
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        seconds[limit] = (double)sums->amounts[limit] * unit_seconds[limit];
    seconds[LIMIT_ATOMICS] = atomic_cycles(all, gpu) * cycle;
    seconds[LIMIT_DISPATCH] = (double)launch->blocks * gpu->cycles_per_block * cycle;
}

static int by_place(const void *left, const void *right) {
    const struct cause *a = left, *b = right;
    if (a->limit != b->limit)
        return a->limit < b->limit ? -1 : 1;
    int files = strcmp(a->place.file, b->place.file);
    return files ? files : a->place.line - b->place.line;
}

/* Lines share each limit's time by their amounts, which add up exactly in any order. */
static struct cause_array find_causes(const struct launch *launch, const struct worker_costs *all,
                                      const struct sums *sums, const double seconds[LIMIT_COUNT]) {
    struct cause_array causes = {0};
    for (uint32_t number = 1; number < all->sites.count; number++) {
        const struct site_costs *site = &all->sites.items[number];
        if (costs_are_empty(site))
            continue;
        struct demand demand = demand_of(site, &launch->device->gpu);
        struct place place = site_place(site_numbered(launch->device, number));
        for (enum limit limit = 0; place.file && limit < LIMIT_COUNT; limit++)
            if (amount_of(site, &demand, limit))
                ARRAY_PUSH(causes, (struct cause){{place.file, place.line, 0},
                                                  limit,
                                                  (double)amount_of(site, &demand, limit)});
    }
    if (causes.count)
        qsort(causes.items, causes.count, sizeof *causes.items, by_place);
    size_t lines = 0;
    ARRAY_EACH(cause, causes) {
        if (lines && by_place(&causes.items[lines - 1], cause) == 0)
            causes.items[lines - 1].seconds += cause->seconds;
        else
            causes.items[lines++] = *cause;
    }
    causes.count = lines;
    ARRAY_EACH(cause, causes)
        cause->seconds *= seconds[cause->limit] / (double)sums->amounts[cause->limit];
    return causes;
}

struct estimate formula_estimate(const struct launch *launch, const struct launch_costs *costs,
                                 const struct worker_costs *all) {
    const struct gpu *gpu = &launch->device->gpu;
    struct sums sums = add_up(all, gpu);
    uint64_t resident = costs_resident_blocks(launch, costs);
    struct path path = all->all_blocks;
    /* A block's own cycles, as a share of the sum over blocks, become seconds of the launch. */
    double nominal =
               last_end(costs->block_cycles, launch->blocks, LESSER(resident, launch->blocks)),
           at_once = (double)path_cycles(path) / nominal, scale = 1e-3 / gpu->clock_khz / at_once;
    double issuing = (double)path.issue * scale,
           waiting = ((double)path.load_wait * average_latency(&sums, gpu) / gpu->memory_latency +
                      (double)path.other_wait) *
                     scale;
    struct estimate estimate = {.traffic = sums.traffic,
                                .units_used = (unsigned)LESSER(launch->blocks, gpu->compute_units),
                                .rounds = (double)launch->blocks / (double)resident,
                                .achieved_occupancy = at_once * launch->waves_per_block /
                                                      (gpu->compute_units * gpu->simds_per_unit)};
    double *seconds = estimate.limits.of, power = gpu->overlap, busy = 0;
    time_busy_parts(launch, costs, all, &sums, seconds);
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        busy += limit == LIMIT_DISPATCH ? 0 : pow(seconds[limit], power);
    /* A path's own instructions are among the units' work too, and must count only once. */
    double computing = fmax(seconds[LIMIT_ARITHMETIC], seconds[LIMIT_MATRIX]);
    busy += pow(issuing + waiting, power) - pow(fmin(issuing, computing), power);
    /* Blocks are started ahead of need, so that either keeps up or sets the pace. */
    estimate.seconds = gpu->launch_seconds + fmax(pow(busy, 1 / power), seconds[LIMIT_DISPATCH]);
    seconds[LIMIT_LAUNCH] = gpu->launch_seconds;
    seconds[LIMIT_LATENCY] = waiting + fmax(0, issuing - computing);
    if (launch->device->options.profile)
        estimate.causes = find_causes(launch, all, &sums, seconds);
    return estimate;
}
