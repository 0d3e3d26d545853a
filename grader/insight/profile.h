/* The counts of a run, by kernel and by source line, and what follows from them on its GPU. */
#ifndef GRADER_INSIGHT_PROFILE_H
#define GRADER_INSIGHT_PROFILE_H

#include "grader/insight/recording.h"
#include "simulator/protocol/counts.h"
#include "simulator/protocol/estimate.h"

struct profile_line {
    const char *file; /* "" for code that has no line of the learner's */
    int line;
    struct counts counts;
};

/* All the launches of one kernel from one line with one block size. */
struct profile_kernel {
    const struct gpu *gpu;
    struct launch_shape shape; /* of the first */
    int64_t launches;
    int64_t vgprs, sgprs, scratch_bytes, shared_bytes, occupancy;
    const char *occupancy_limit; /* "" at full occupancy */
    /* The sum of the launches' estimates. It has the most units and rounds of any, the occupancy
     * over all their time, and one cause for each line and limit. */
    struct estimate estimate;
    double least_bytes; /* the traffic if caches served every byte after its first use */
    struct counts counts;
    ARRAY(struct profile_line) lines; /* in the source's order */
};

struct profile {
    ARRAY(struct profile_kernel) kernels;
};

/* The recording must outlast it. */
struct profile profile_make(const struct recording *recording);
void profile_free(struct profile *profile);

/* The share of lanes that were active in vector instructions; 1 if there were none. */
double profile_utilisation(const struct counts *counts);
/* Global bytes that lanes asked for, and those in the segments that were moved for them. */
double profile_bytes_asked(const struct counts *counts);
double profile_bytes_moved(const struct gpu *gpu, const struct counts *counts);
double profile_flops(const struct counts *counts);
/* The kernel's GPU, with the peak that its mix of vector and matrix instructions can reach. */
struct gpu profile_gpu_for(const struct profile_kernel *kernel);
/* The most floating-point operations a second at that many for each byte. */
double profile_roof(const struct gpu *gpu, double intensity);

/* What limits the kernel most. */
enum limit profile_bottleneck(const struct profile_kernel *kernel);
/* Whether the units that compute are busier than any part that moves data. */
bool profile_is_compute_bound(const struct profile_kernel *kernel);
/* The lines with a large part in the bottleneck, the largest first. Free the array. */
struct cause_array profile_main_causes(const struct profile_kernel *kernel);
/* Bytes between the L2 and memory, in both directions. */
double profile_memory_bytes(const struct profile_kernel *kernel);
/* The share of requests that hit, or NaN if there were none. */
double profile_l1_hits(const struct profile_kernel *kernel);
double profile_l2_hits(const struct profile_kernel *kernel);

/* As docs/formats.md has it. */
json_t *profile_to_json(const struct profile *profile, const struct recording *recording);

#endif
