/* What the MI210 says about itself. What the simulator lacks, such as textures, is given as 0. */
#include "simulator/runtime/properties.h"

#include "simulator/runtime/call.h"
#include "simulator/runtime/link.h"
#include "simulator/runtime/ordinal.h"

#include "simulator/protocol/gpu.h"
#include "simulator/support/phrase.h"
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define NAME "AMD Instinct MI210 (simulated)"
#define UUID "hiptutor-sim-210"

enum {
    MAJOR = 9,
    TIMER_KHZ = 1000000,
    WALL_CLOCK_KHZ = 25000,
    ALIGNMENT = 256,
    FIRST_PCI_BUS = 3,
    /* Atomics, doubles, votes, ballots, shuffles, system fences and 3D grids. */
    FEATURES = 0x97ff,
};

#define COMMON_PROPERTIES                                                                       \
    .name = NAME, .compute_units = compute_units(), .wave_size = wave_size(),                   \
    .global_bytes = the_gpu()->memory_bytes, .shared_bytes_per_block = the_gpu()->shared_bytes, \
    .registers_per_block = the_gpu()->registers_per_block,                                      \
    .max_block_size = the_gpu()->max_block_size,                                                \
    .max_block = {the_gpu()->max_block_size, the_gpu()->max_block_size,                         \
                  the_gpu()->max_block_size},                                                   \
    .clock_khz = the_gpu()->clock_khz, .memory_clock_khz = the_gpu()->memory_clock_khz,         \
    .memory_bus_bits = the_gpu()->memory_bus_bits, .constant_bytes = INT_MAX, .major = MAJOR,   \
    .l2_bytes = the_gpu()->l2_bytes, .threads_per_unit = threads_per_unit(),                    \
    .timer_khz = TIMER_KHZ, .features = FEATURES, .concurrent_kernels = 1,                      \
    .pci_bus = FIRST_PCI_BUS + device, .max_shared_bytes_per_unit = the_gpu()->shared_bytes,    \
    .can_map_host_memory = 1, .architecture_name = "gfx90a:sramecc+:xnack-",                    \
    .cooperative_launch = 1, .max_pitch = INT_MAX, .texture_alignment = ALIGNMENT,              \
    .texture_pitch_alignment = ALIGNMENT, .ecc = 1, .revision = 1, .managed_memory = 1,         \
    .concurrent_managed_access = 1

/* An exercise may have the device pose as another GPU, to see whether a program asks or assumes. */
static int claimed(unsigned option, int usual) {
    return option ? (int)option : usual;
}

static int compute_units(void) {
    return claimed(the_options()->compute_units, the_gpu()->compute_units);
}

static int wave_size(void) {
    return claimed(the_options()->warp_size, GPU_WAVE_SIZE);
}

static int threads_per_unit(void) {
    return (int)(the_gpu()->simds_per_unit * the_gpu()->waves_per_simd * GPU_WAVE_SIZE);
}

static struct properties_5 old_properties(int device) {
    return (struct properties_5){
        COMMON_PROPERTIES,
        .max_grid = {INT_MAX, INT_MAX, INT_MAX},
        .architecture = 910,
    };
}

struct uuid {
    char bytes[16];
};

static struct uuid uuid_of(int device) {
    struct uuid uuid = {UUID};
    uuid.bytes[sizeof uuid.bytes - 1] = (char)('0' + device);
    return uuid;
}

static struct properties_6 new_properties(int device) {
    struct properties_6 properties = {
        COMMON_PROPERTIES,
        .max_grid = {INT_MAX, 65536, 65536},
        .overlaps_copies = 1,
        .surface_alignment = ALIGNMENT,
        .copy_engines = 2,
        .unified_addressing = 1,
        .persisting_l2_bytes = the_gpu()->l2_bytes,
        .stream_priorities = 1,
        .global_l1 = 1,
        .local_l1 = 1,
        .shared_bytes_per_unit = the_gpu()->shared_bytes,
        .registers_per_unit = the_gpu()->registers_per_block,
        .host_atomics = 1,
        .shared_bytes_opt_in = the_gpu()->shared_bytes,
        .blocks_per_unit = threads_per_unit() / the_gpu()->max_block_size,
        .host_register = 1,
        .memory_pools = 1,
    };
    memcpy(properties.uuid, uuid_of(device).bytes, sizeof properties.uuid);
    return properties;
}

HIP_API hipGetDeviceProperties(struct properties_5 *properties, int device) {
    return CALL(ON_DEVICE(device, GIVE(properties, old_properties(device))));
}

HIP_API hipGetDevicePropertiesR0000(struct properties_5 *properties, int device) {
    return CALL(ON_DEVICE(device, GIVE(properties, old_properties(device))));
}

HIP_API hipGetDevicePropertiesR0600(struct properties_6 *properties, int device) {
    call_begin("hipGetDeviceProperties");
    return call_end(ON_DEVICE(device, GIVE(properties, new_properties(device))));
}

/* hipDeviceAttribute_t has kept its numbers across generations. */
enum { LAST_PORTABLE = 91, FIRST_OF_AMD = 10000, LAST_OF_AMD = 10017 };

static int attribute_value(int attribute, int device) {
    const struct properties_5 old = old_properties(device);
    const struct properties_6 new = new_properties(device);
    const int *grid = hip_generation == 5 ? old.max_grid : new.max_grid;
    switch (attribute) {
    case 0: return new.ecc;
    case 2: return new.copy_engines;
    case 3: return new.can_map_host_memory;
    case 5: return new.clock_khz;
    case 8: return new.concurrent_kernels;
    case 9: return new.concurrent_managed_access;
    case 10: return new.cooperative_launch;
    case 12: return new.overlaps_copies;
    case 14: return new.global_l1;
    case 15: return new.host_atomics;
    case 19: return new.l2_bytes;
    case 20: return new.local_l1;
    case 23: return new.major;
    case 24: return new.managed_memory;
    case 25: return new.blocks_per_unit;
    case 26 ... 28: return new.max_block[attribute - 26];
    case 29 ... 31: return grid[attribute - 29];
    case 55 ... 56: return new.max_block_size;
    case 57: return new.threads_per_unit;
    case 58: return (int)new.max_pitch;
    case 59: return new.memory_bus_bits;
    case 60: return new.memory_clock_khz;
    case 63: return compute_units();
    case 67: return new.pci_bus;
    case 70: return new.persisting_l2_bytes;
    case 71: return new.registers_per_block;
    case 72: return new.registers_per_unit;
    case 74 ... 76: return (int)new.shared_bytes_per_block;
    case 78: return new.stream_priorities;
    case 79: return (int)new.surface_alignment;
    case 81 ... 82: return (int)new.texture_alignment;
    case 83: return (int)new.constant_bytes;
    case 84: /* all memory, which an int cannot hold */ return INT_MAX;
    case 85: return new.unified_addressing;
    case 87: return wave_size();
    case 88: return new.memory_pools;
    case 90: return new.host_register;
    case 10000: return new.timer_khz;
    case 10002: return (int)new.max_shared_bytes_per_unit;
    case 10003: return old.architecture;
    case 10012: return new.revision;
    case 10013: /* hipStreamWaitValue32 and its kin */ return 1;
    case 10015: return compute_units();
    case 10017: return WALL_CLOCK_KHZ;
    default: return 0;
    }
}

HIP_API hipDeviceGetAttribute(int *value, int attribute, int device) {
    bool known = (attribute >= 0 && attribute <= LAST_PORTABLE) ||
                 (attribute >= FIRST_OF_AMD && attribute <= LAST_OF_AMD);
    return CALL(!ordinal_is_valid(device) ? hipErrorInvalidDevice
                : known                   ? GIVE(value, attribute_value(attribute, device))
                                          : hipErrorInvalidValue);
}

static enum hip_error give_text(char *buffer, int size, int device, const char *text) {
    if (!ordinal_is_valid(device) || !buffer || size <= 0)
        return ON_DEVICE(device, hipErrorInvalidValue);
    snprintf(buffer, (size_t)size, "%s", text);
    return hipSuccess;
}

HIP_API hipDeviceGetName(char *name, int size, int device) {
    return CALL(give_text(name, size, device, NAME));
}

static struct phrase pci_address(int device) {
    return phrase("0000:%02x:00.0", FIRST_PCI_BUS + (unsigned)device);
}

HIP_API hipDeviceGetPCIBusId(char *id, int size, int device) {
    return CALL(give_text(id, size, device, pci_address(device).text));
}

HIP_API hipDeviceGetByPCIBusId(int *device, const char *id) {
    int found = 0;
    while (id && ordinal_is_valid(found) && strcmp(id, pci_address(found).text) != 0)
        found++;
    return CALL(id && ordinal_is_valid(found) ? GIVE(device, found) : hipErrorInvalidValue);
}

HIP_API hipDeviceGetUuid(struct uuid *uuid, int device) {
    return CALL(ON_DEVICE(device, GIVE(uuid, uuid_of(device))));
}

HIP_API hipDeviceTotalMem(size_t *bytes, int device) {
    return CALL(ON_DEVICE(device, GIVE(bytes, the_gpu()->memory_bytes)));
}

HIP_API hipDeviceComputeCapability(int *major, int *minor, int device) {
    (void)GIVE(major, new_properties(device).major);
    return CALL(ON_DEVICE(device, GIVE(minor, new_properties(device).minor)));
}
