/* What the MI210 says about itself. What the simulator lacks, such as textures, is given as 0. */
#include "simulator/runtime/properties.h"

#include "simulator/device/launch.h"
#include "simulator/runtime/call.h"
#include "simulator/support/options.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#define NAME "AMD Instinct MI210 (simulated)"
#define UUID "hiptutor-sim-210"
#define PCI_ADDRESS "0000:03:00.0"

enum {
    MAJOR = 9,
    REGISTERS = 65536,
    THREADS_PER_UNIT = DEVICE_SIMDS_PER_UNIT * DEVICE_WAVES_PER_SIMD * HIP_WAVE_SIZE,
    MEMORY_CLOCK_KHZ = 1600000,
    MEMORY_BUS_BITS = 4096,
    L2_BYTES = 8 << 20,
    TIMER_KHZ = 1000000,
    WALL_CLOCK_KHZ = 25000,
    ALIGNMENT = 256,
    PCI_BUS = 3,
    /* Atomics, doubles, votes, ballots, shuffles, system fences and 3D grids. */
    FEATURES = 0x97ff,
};

#define COMMON_PROPERTIES                                                                          \
    .name = NAME, .global_bytes = HIP_DEVICE_BYTES, .shared_bytes_per_block = DEVICE_SHARED_BYTES, \
    .registers_per_block = REGISTERS, .max_block_size = DEVICE_MAX_BLOCK_SIZE,                     \
    .max_block = {DEVICE_MAX_BLOCK_SIZE, DEVICE_MAX_BLOCK_SIZE, DEVICE_MAX_BLOCK_SIZE},            \
    .clock_khz = DEVICE_CLOCK_KHZ, .memory_clock_khz = MEMORY_CLOCK_KHZ,                           \
    .memory_bus_bits = MEMORY_BUS_BITS, .constant_bytes = INT_MAX, .major = MAJOR,                 \
    .l2_bytes = L2_BYTES, .threads_per_unit = THREADS_PER_UNIT, .timer_khz = TIMER_KHZ,            \
    .features = FEATURES, .concurrent_kernels = 1, .pci_bus = PCI_BUS,                             \
    .max_shared_bytes_per_unit = DEVICE_SHARED_BYTES, .can_map_host_memory = 1,                    \
    .architecture_name = "gfx90a:sramecc+:xnack-", .cooperative_launch = 1, .max_pitch = INT_MAX,  \
    .texture_alignment = ALIGNMENT, .texture_pitch_alignment = ALIGNMENT, .ecc = 1, .revision = 1, \
    .managed_memory = 1, .concurrent_managed_access = 1

static const struct properties_5 OLD = {
    COMMON_PROPERTIES,
    .max_grid = {INT_MAX, INT_MAX, INT_MAX},
    .architecture = 910,
};

static const struct properties_6 NEW = {
    COMMON_PROPERTIES,
    .uuid = UUID,
    .max_grid = {INT_MAX, 65536, 65536},
    .overlaps_copies = 1,
    .surface_alignment = ALIGNMENT,
    .copy_engines = 2,
    .unified_addressing = 1,
    .persisting_l2_bytes = L2_BYTES,
    .stream_priorities = 1,
    .global_l1 = 1,
    .local_l1 = 1,
    .shared_bytes_per_unit = DEVICE_SHARED_BYTES,
    .registers_per_unit = REGISTERS,
    .host_atomics = 1,
    .shared_bytes_opt_in = DEVICE_SHARED_BYTES,
    .blocks_per_unit = THREADS_PER_UNIT / DEVICE_MAX_BLOCK_SIZE,
    .host_register = 1,
    .memory_pools = 1,
};

/* An exercise may have the device pose as another GPU, to see whether a program asks or assumes. */
static int claimed(const char *option, int usual) {
    const json_t *value = json_object_get(options_get()->all, option);
    return json_is_integer(value) ? (int)json_integer_value(value) : usual;
}

static int compute_units(void) {
    return claimed("compute_units", DEVICE_COMPUTE_UNITS);
}

static int wave_size(void) {
    return claimed("warp_size", HIP_WAVE_SIZE);
}

static struct properties_5 old_properties(void) {
    struct properties_5 properties = OLD;
    properties.compute_units = compute_units();
    properties.wave_size = wave_size();
    return properties;
}

static struct properties_6 new_properties(void) {
    struct properties_6 properties = NEW;
    properties.compute_units = compute_units();
    properties.wave_size = wave_size();
    return properties;
}

HIP_API hipGetDeviceProperties(struct properties_5 *properties, int device) {
    return CALL(device ? hipErrorInvalidDevice : GIVE(properties, old_properties()));
}

HIP_API hipGetDevicePropertiesR0000(struct properties_5 *properties, int device) {
    return CALL(device ? hipErrorInvalidDevice : GIVE(properties, old_properties()));
}

HIP_API hipGetDevicePropertiesR0600(struct properties_6 *properties, int device) {
    call_begin("hipGetDeviceProperties");
    return call_end(device ? hipErrorInvalidDevice : GIVE(properties, new_properties()));
}

/* hipDeviceAttribute_t has kept its numbers across generations. */
enum { LAST_PORTABLE = 91, FIRST_OF_AMD = 10000, LAST_OF_AMD = 10017 };

static int attribute_value(int attribute) {
    const int *grid = hip_generation == 5 ? OLD.max_grid : NEW.max_grid;
    switch (attribute) {
    case 0: return NEW.ecc;
    case 2: return NEW.copy_engines;
    case 3: return NEW.can_map_host_memory;
    case 5: return NEW.clock_khz;
    case 8: return NEW.concurrent_kernels;
    case 9: return NEW.concurrent_managed_access;
    case 10: return NEW.cooperative_launch;
    case 12: return NEW.overlaps_copies;
    case 14: return NEW.global_l1;
    case 15: return NEW.host_atomics;
    case 19: return NEW.l2_bytes;
    case 20: return NEW.local_l1;
    case 23: return NEW.major;
    case 24: return NEW.managed_memory;
    case 25: return NEW.blocks_per_unit;
    case 26 ... 28: return NEW.max_block[attribute - 26];
    case 29 ... 31: return grid[attribute - 29];
    case 55 ... 56: return NEW.max_block_size;
    case 57: return NEW.threads_per_unit;
    case 58: return (int)NEW.max_pitch;
    case 59: return NEW.memory_bus_bits;
    case 60: return NEW.memory_clock_khz;
    case 63: return compute_units();
    case 67: return NEW.pci_bus;
    case 70: return NEW.persisting_l2_bytes;
    case 71: return NEW.registers_per_block;
    case 72: return NEW.registers_per_unit;
    case 74 ... 76: return (int)NEW.shared_bytes_per_block;
    case 78: return NEW.stream_priorities;
    case 79: return (int)NEW.surface_alignment;
    case 81 ... 82: return (int)NEW.texture_alignment;
    case 83: return (int)NEW.constant_bytes;
    case 84: /* all memory, which an int cannot hold */ return INT_MAX;
    case 85: return NEW.unified_addressing;
    case 87: return wave_size();
    case 88: return NEW.memory_pools;
    case 90: return NEW.host_register;
    case 10000: return NEW.timer_khz;
    case 10002: return (int)NEW.max_shared_bytes_per_unit;
    case 10003: return OLD.architecture;
    case 10012: return NEW.revision;
    case 10015: return compute_units();
    case 10017: return WALL_CLOCK_KHZ;
    default: return 0;
    }
}

HIP_API hipDeviceGetAttribute(int *value, int attribute, int device) {
    bool known = (attribute >= 0 && attribute <= LAST_PORTABLE) ||
                 (attribute >= FIRST_OF_AMD && attribute <= LAST_OF_AMD);
    return CALL(device  ? hipErrorInvalidDevice
                : known ? GIVE(value, attribute_value(attribute))
                        : hipErrorInvalidValue);
}

static enum hip_error give_text(char *buffer, int size, int device, const char *text) {
    if (device || !buffer || size <= 0)
        return device ? hipErrorInvalidDevice : hipErrorInvalidValue;
    snprintf(buffer, (size_t)size, "%s", text);
    return hipSuccess;
}

HIP_API hipDeviceGetName(char *name, int size, int device) {
    return CALL(give_text(name, size, device, NAME));
}

HIP_API hipDeviceGetPCIBusId(char *id, int size, int device) {
    return CALL(give_text(id, size, device, PCI_ADDRESS));
}

HIP_API hipDeviceGetByPCIBusId(int *device, const char *id) {
    return CALL(id && strcmp(id, PCI_ADDRESS) == 0 ? GIVE(device, 0) : hipErrorInvalidValue);
}

struct uuid {
    char bytes[16];
};

HIP_API hipDeviceGetUuid(struct uuid *uuid, int device) {
    return CALL(device ? hipErrorInvalidDevice : GIVE(uuid, (struct uuid){UUID}));
}

HIP_API hipDeviceTotalMem(size_t *bytes, int device) {
    return CALL(device ? hipErrorInvalidDevice : GIVE(bytes, HIP_DEVICE_BYTES));
}

HIP_API hipDeviceComputeCapability(int *major, int *minor, int device) {
    (void)GIVE(major, NEW.major);
    return CALL(device ? hipErrorInvalidDevice : GIVE(minor, NEW.minor));
}
