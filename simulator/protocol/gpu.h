/* The figures of the GPU that is simulated. They stand here and nowhere else. */
#ifndef SIMULATOR_PROTOCOL_GPU_H
#define SIMULATOR_PROTOCOL_GPU_H

#include "simulator/protocol/schema.h"

/* Limits of the gfx90a architecture. They size arrays, so no `struct gpu` may exceed them. */
enum {
    GPU_WAVE_SIZE = 64,
    GPU_LARGEST_BLOCK = 1024,
    GPU_MOST_WAVES = GPU_LARGEST_BLOCK / GPU_WAVE_SIZE, /* in one block */
    GPU_LARGEST_SHARED = 65536,
    GPU_SHARED_BANKS = 32, /* of one dword each */
    GPU_MOST_L2_CHANNELS = 32,
};

/* clang-format off */
#define GPU_FIELDS(X) \
    X(string, name) \
    X(unsigned, compute_units) X(unsigned, simds_per_unit) X(unsigned, waves_per_simd) \
    X(unsigned, max_block_size) \
    X(unsigned, sgprs_per_simd) X(unsigned, registers_per_block) \
    /* Shared memory (the LDS) of one compute unit. A block takes it in whole granules. */ \
    X(unsigned, shared_bytes) X(unsigned, shared_granule_bytes) \
    X(unsigned, segment_bytes) /* a line of the L1 cache, and half of one of the L2 */ \
    X(unsigned, l1_bytes) X(unsigned, l1_ways) \
    X(unsigned, l2_bytes) X(unsigned, l2_ways) X(unsigned, l2_channels) \
    X(number, memory_bytes) X(unsigned, memory_bus_bits) \
    X(unsigned, clock_khz) X(unsigned, memory_clock_khz) \
    X(real, peak_flops) X(real, peak_bytes_per_second) \
    /* The rest serve only the estimates of time. Latencies are in cycles, and rates in bytes a \
     * second. docs/time-model.md says where each comes from. */ \
    X(unsigned, cycles_per_instruction) X(unsigned, cycles_per_block) \
    X(unsigned, l1_latency) X(unsigned, l2_latency) X(unsigned, memory_latency) \
    X(unsigned, store_latency) X(unsigned, shared_latency) X(unsigned, scalar_latency) \
    X(unsigned, start_latency) X(unsigned, link_latency) \
    X(real, l2_rate) X(real, memory_rate) \
    X(real, overlap) /* the power with which the times of busy parts add up */ \
    X(real, typical_error) /* of a kernel's time, as a fraction */ \
    X(real, launch_seconds) X(real, copy_start_seconds) \
    X(real, pinned_copy_rate) X(real, pageable_copy_rate) X(real, device_copy_rate)
SCHEMA_DECLARE(gpu, GPU_FIELDS)
/* clang-format on */

extern const struct gpu gpu_mi210;

#endif
