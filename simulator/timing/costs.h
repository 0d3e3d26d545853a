/* What the parts of the time model share. Private to this folder. */
#ifndef SIMULATOR_TIMING_COSTS_H
#define SIMULATOR_TIMING_COSTS_H

#include "simulator/device/state.h"
#include "simulator/protocol/estimate.h"

/* What all the runs of one site have cost. */
struct site_costs {
    /* Cycles for which a part was busy: a SIMD, or else a compute unit's. */
    uint64_t arithmetic, matrix, scalar, shared, l1;
    uint64_t atomic_steps;
    uint64_t loads;          /* instructions that read global memory or scratch */
    uint64_t read_segments;  /* that those looked up in the L1 */
    uint64_t read_lines;     /* the lines of the L2 that hold those segments */
    uint64_t write_segments; /* which all go through to the L2 */
    uint64_t link_segments;
    /* Cycles for which wavefronts waited for it: on a load, as if that had gone to memory, and on
     * anything else. */
    uint64_t load_wait, other_wait;

    /* samples.c fills these in. The first two count only the sample. */
    uint64_t l1_tried, l1_missed;
    uint64_t l2_read_misses, l2_write_misses, segments_written;
};

static inline bool costs_are_empty(const struct site_costs *site) {
    return !(site->arithmetic | site->matrix | site->scalar | site->shared | site->l1 |
             site->loads | site->link_segments);
}

/* A wavefront's way through time, in cycles. */
struct path {
    uint64_t issue, load_wait, other_wait;
};

static inline uint64_t path_cycles(struct path path) {
    return path.issue + path.load_wait + path.other_wait;
}

/* One look-up of a line, at `cycle` of its block's path. */
struct sample {
    uint64_t line; /* hashed, for the L2 */
    double cycle;
    uint64_t block;
    uint32_t order; /* among those of its block */
    uint32_t site;
    uint8_t halves;      /* of an L2 line, a bit for each */
    bool writes, bypass; /* it is not to be kept, or for the L1 not even looked for */
};

typedef ARRAY(struct sample) sample_list;

enum { CONTESTED_CELLS = 4096 };

struct worker_costs {
    ARRAY(struct site_costs) sites; /* by number */
    sample_list l1, l2;
    unsigned l2_shift;                            /* `l2` has one set in 2^l2_shift */
    struct path all_blocks;                       /* the sum of their longest wavefronts */
    uint64_t channel_steps[GPU_MOST_L2_CHANNELS]; /* of atomics */
    uint32_t *swaps; /* successful compare-and-swaps, by a hash of the cell; or NULL */
};

struct launch_costs {
    unsigned blocks_per_unit;
    /* The L1 sees the blocks of a few compute units, from this round of the grid on. */
    uint64_t first_round, sampled_rounds;
    unsigned samples_per_wave;
    float *block_cycles; /* each block's longest path */
    struct estimate estimate;
};

static inline uint64_t costs_resident_blocks(const struct launch *launch,
                                             const struct launch_costs *costs) {
    return (uint64_t)costs->blocks_per_unit * launch->device->gpu.compute_units;
}

/* In samples.c. */
void samples_choose(const struct launch *launch, struct launch_costs *costs);
bool samples_include_block(const struct launch *launch, const struct launch_costs *costs,
                           uint64_t block);
/* Whether the L2's sample takes this hashed line. */
static inline bool samples_include_line(const struct worker_costs *worker, uint64_t line) {
    return !(line & ((UINT64_C(1) << worker->l2_shift) - 1));
}
/* Takes fewer sets, if the L2's sample has grown too large. */
void samples_thin(struct worker_costs *worker, const struct gpu *gpu);
/* `all` holds the work of every worker. */
void samples_replay(const struct launch *launch, const struct launch_costs *costs,
                    struct worker_costs *all);

/* In formula.c. */
struct estimate formula_estimate(const struct launch *launch, const struct launch_costs *costs,
                                 const struct worker_costs *all);

#endif
