/* The caches, simulated on samples of the addresses.
 *
 * The simulator runs one block after another, but the GPU runs hundreds side by side, and they
 * compete for the caches. So each look-up is noted with its time in its block, and replayed when
 * the launch is over, in the order that the hardware would have.
 *
 * The L2's sample is every look-up that falls into a few of its sets. The L1's is every look-up of
 * some blocks that share a compute unit. Both caches start empty. */
#include "simulator/timing/costs.h"

enum { SAMPLED_UNITS = 2, MOST_L1_SAMPLES = 1 << 17, FEWEST_FOR_A_WAVE = 512 };

static unsigned units_used(const struct launch *launch) {
    return (unsigned)LESSER(launch->blocks, launch->device->gpu.compute_units);
}

/* Blocks go to the units in turn. The middle of the grid is the least likely to be special. */
void samples_choose(const struct launch *launch, struct launch_costs *costs) {
    uint64_t rounds = GREATER(launch->blocks / launch->device->gpu.compute_units, 1);
    costs->sampled_rounds = LESSER(rounds, 2 * (uint64_t)costs->blocks_per_unit);
    costs->first_round = (rounds - costs->sampled_rounds) / 2;
    uint64_t waves = SAMPLED_UNITS * costs->sampled_rounds * GREATER(launch->waves_per_block, 1);
    costs->samples_per_wave = (unsigned)GREATER(MOST_L1_SAMPLES / waves, FEWEST_FOR_A_WAVE);
}

bool samples_include_block(const struct launch *launch, const struct launch_costs *costs,
                           uint64_t block) {
    unsigned units = launch->device->gpu.compute_units, unit = (unsigned)(block % units);
    return block / units - costs->first_round < costs->sampled_rounds &&
           (unit == 0 || unit == units_used(launch) / SAMPLED_UNITS + 1);
}

static unsigned l2_sets(const struct gpu *gpu) {
    return gpu->l2_bytes / (2 * gpu->segment_bytes) / gpu->l2_ways;
}

/* Few sets make a noisy sample, so the last of them are given up only for a very long launch. */
static bool is_too_many(const struct worker_costs *worker, const struct gpu *gpu) {
    enum { MANY_SETS = 64, SOME_SETS = 8 };
    unsigned sets = l2_sets(gpu) >> worker->l2_shift;
    return sets > 1 && worker->l2.count > (sets > MANY_SETS   ? 1u << 14
                                           : sets > SOME_SETS ? 1u << 19
                                                              : 1u << 22);
}

static void keep_sampled_sets(struct worker_costs *worker) {
    size_t kept = 0;
    ARRAY_EACH(sample, worker->l2)
        if (samples_include_line(worker, sample->line))
            worker->l2.items[kept++] = *sample;
    worker->l2.count = kept;
}

void samples_thin(struct worker_costs *worker, const struct gpu *gpu) {
    while (is_too_many(worker, gpu)) {
        worker->l2_shift++;
        keep_sampled_sets(worker);
    }
}

/* One line of a cache. A set keeps its lines in order, with the last used first. */
struct way {
    uint64_t line;
    uint8_t valid, dirty; /* halves */
};

/* Moves the line to the front. One that was missing replaces the last, and has no valid half. */
static struct way *use_line(struct way *set, unsigned ways, uint64_t line, bool is_kept) {
    unsigned at = 0;
    while (at < ways - 1 && set[at].line != line)
        at++;
    if (set[at].line != line)
        set[at] = (struct way){.line = line};
    if (!is_kept)
        return &set[at];
    struct way found = set[at];
    memmove(set + 1, set, at * sizeof *set);
    set[0] = found;
    return set;
}

static int by_time(const void *left, const void *right) {
    const struct sample *a = left, *b = right;
    if (a->cycle != b->cycle)
        return a->cycle < b->cycle ? -1 : 1;
    if (a->block != b->block)
        return a->block < b->block ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

/* If the GPU cannot hold all blocks, each starts when those before it have had their share. */
static void put_in_order(const struct launch *launch, const struct launch_costs *costs,
                         sample_list *lists[2]) {
    uint64_t resident = costs_resident_blocks(launch, costs);
    double *starts = launch->blocks > resident ? heap_zeroed(launch->blocks, sizeof *starts) : NULL;
    for (uint64_t block = 1; starts && block < launch->blocks; block++)
        starts[block] = starts[block - 1] + costs->block_cycles[block - 1] / (double)resident;
    for (size_t i = 0; i < 2; i++) {
        ARRAY_EACH(sample, *lists[i])
            sample->cycle += starts ? starts[sample->block] : 0;
        if (lists[i]->count)
            qsort(lists[i]->items, lists[i]->count, sizeof *lists[i]->items, by_time);
    }
    free(starts);
}

static void replay_l1(const struct gpu *gpu, struct worker_costs *all) {
    unsigned lines = gpu->l1_bytes / gpu->segment_bytes, sets = lines / gpu->l1_ways;
    struct way *caches = heap_zeroed((size_t)SAMPLED_UNITS * lines, sizeof *caches);
    ARRAY_EACH(sample, all->l1) {
        struct way *cache = caches + (sample->block % gpu->compute_units ? lines : 0);
        struct way *way =
            use_line(cache + sample->line % sets * gpu->l1_ways, gpu->l1_ways, sample->line, true);
        struct site_costs *site = &all->sites.items[sample->site];
        site->l1_tried++;
        site->l1_missed += !way->valid || sample->bypass;
        way->valid = true;
    }
    free(caches);
}

/* A read that misses fetches the whole line. A write fetches nothing, and each half that it makes
 * dirty goes to memory once. */
static void replay_l2(const struct gpu *gpu, struct worker_costs *all) {
    enum { BOTH_HALVES = 3 };
    unsigned sets = l2_sets(gpu) >> all->l2_shift;
    uint64_t weight = UINT64_C(1) << all->l2_shift;
    struct way *cache = heap_zeroed((size_t)sets * gpu->l2_ways, sizeof *cache);
    ARRAY_EACH(sample, all->l2) {
        struct way *way = use_line(cache + (sample->line >> all->l2_shift) % sets * gpu->l2_ways,
                                   gpu->l2_ways, sample->line, !sample->bypass);
        struct site_costs *site = &all->sites.items[sample->site];
        if (sample->writes) {
            site->l2_write_misses += way->valid ? 0 : weight;
            site->segments_written += weight * __builtin_popcount(sample->halves & ~way->dirty);
            way->dirty |= sample->halves;
            way->valid |= sample->halves;
        } else if (sample->halves & ~way->valid) {
            site->l2_read_misses += weight;
            way->valid = BOTH_HALVES;
        }
    }
    free(cache);
}

void samples_replay(const struct launch *launch, const struct launch_costs *costs,
                    struct worker_costs *all) {
    const struct gpu *gpu = &launch->device->gpu;
    keep_sampled_sets(all);
    samples_thin(all, gpu);
    put_in_order(launch, costs, (sample_list *[]){&all->l1, &all->l2});
    replay_l1(gpu, all);
    replay_l2(gpu, all);
}
