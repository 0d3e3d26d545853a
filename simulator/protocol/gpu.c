/* The MI210. docs/seeing-threads.md names the sources of its figures. */
#include "simulator/protocol/gpu.h"

SCHEMA_DEFINE(gpu, GPU_FIELDS)

const struct gpu gpu_mi210 = {
    .name = "MI210",
    .compute_units = 104,
    .simds_per_unit = 4,
    .waves_per_simd = 8,
    .max_block_size = GPU_LARGEST_BLOCK,
    .sgprs_per_simd = 800,
    .registers_per_block = 65536,
    .shared_bytes = GPU_LARGEST_SHARED,
    .shared_granule_bytes = 512,
    .segment_bytes = 64,
    .l1_bytes = 16 << 10,
    .l1_ways = 64,
    .l2_bytes = 8 << 20,
    .l2_ways = 16,
    .l2_channels = GPU_MOST_L2_CHANNELS,
    .memory_bytes = UINT64_C(68702699520), /* as the card reports it: a little under 64 GiB */
    .memory_bus_bits = 4096,
    .clock_khz = 1700000,
    .memory_clock_khz = 1600000,
    .peak_flops = 22.6e12,
    .peak_bytes_per_second = 1.6e12,

    .cycles_per_instruction = 4,
    .cycles_per_block = 4,
    .l1_latency = 128,
    .l2_latency = 250,
    .memory_latency = 608,
    .store_latency = 400,
    .shared_latency = 64,
    .scalar_latency = 64,
    .start_latency = 200,
    .link_latency = 2000,
    .l2_rate = 5.6e12,
    .memory_rate = 1.4e12,
    .overlap = 2.5,
    .typical_error = 0.17,
    .launch_seconds = 1.3e-6,
    .copy_start_seconds = 5e-6,
    /* About 80% of the peaks of the PCIe 4 x16 link and of the HBM2e, and half the link's rate
     * where the runtime has to stage the data. */
    .pinned_copy_rate = 25e9,
    .pageable_copy_rate = 12.5e9,
    .device_copy_rate = 1.3e12,
};
