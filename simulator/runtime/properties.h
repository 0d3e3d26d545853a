/* hipDeviceProp_t, as programs see it before ROCm 6 and from then on. */
#ifndef SIMULATOR_RUNTIME_PROPERTIES_H
#define SIMULATOR_RUNTIME_PROPERTIES_H

#include <stddef.h>
#include <stdint.h>

struct properties_5 {
    char name[256];
    size_t global_bytes, shared_bytes_per_block;
    int registers_per_block, wave_size, max_block_size, max_block[3], max_grid[3];
    int clock_khz, memory_clock_khz, memory_bus_bits;
    size_t constant_bytes;
    int major, minor, compute_units, l2_bytes, threads_per_unit, compute_mode, timer_khz;
    uint32_t features;
    int concurrent_kernels, pci_domain, pci_bus, pci_device;
    size_t max_shared_bytes_per_unit;
    int multi_gpu_board, can_map_host_memory, architecture;
    char architecture_name[256];
    int integrated, cooperative_launch, cooperative_multi_device_launch, texture_limits[7];
    uint64_t flush_registers[2];
    size_t max_pitch, texture_alignment, texture_pitch_alignment;
    int kernel_timeout, ecc, tcc_driver, cooperative_unmatched[4], large_bar, revision;
    int managed_memory, direct_managed_access, concurrent_managed_access, pageable_access[2];
};

struct properties_6 {
    char name[256], uuid[16], luid[8];
    unsigned luid_mask;
    size_t global_bytes, shared_bytes_per_block;
    int registers_per_block, wave_size;
    size_t max_pitch;
    int max_block_size, max_block[3], max_grid[3], clock_khz;
    size_t constant_bytes;
    int major, minor;
    size_t texture_alignment, texture_pitch_alignment;
    int overlaps_copies, compute_units, kernel_timeout, integrated, can_map_host_memory;
    int compute_mode, texture_limits[26], surface_limits[14];
    size_t surface_alignment;
    int concurrent_kernels, ecc, pci_bus, pci_device, pci_domain, tcc_driver, copy_engines;
    int unified_addressing, memory_clock_khz, memory_bus_bits, l2_bytes, persisting_l2_bytes;
    int threads_per_unit, stream_priorities, global_l1, local_l1;
    size_t shared_bytes_per_unit;
    int registers_per_unit, managed_memory, multi_gpu_board, board_group, host_atomics;
    int precision_ratio, pageable_access, concurrent_managed_access, preemption;
    int host_pointer_for_registered, cooperative_launch, cooperative_multi_device_launch;
    size_t shared_bytes_opt_in;
    int pageable_host_tables, direct_managed_access, blocks_per_unit, access_policy_window;
    size_t reserved_shared_bytes;
    int host_register, sparse_arrays, read_only_register, timeline_semaphores, memory_pools;
    int interoperation[8], reserved[95];
    char architecture_name[256];
    size_t max_shared_bytes_per_unit;
    int timer_khz;
    uint32_t features;
    uint64_t flush_registers[2];
    int cooperative_unmatched[4], large_bar, revision;
};

_Static_assert(sizeof(struct properties_5) == 792, "the size of ROCm 5's hipDeviceProp_t");
_Static_assert(sizeof(struct properties_6) == 1472, "the size of ROCm 6's hipDeviceProp_t");

#endif
