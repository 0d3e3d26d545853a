/* The registers of one wavefront, which are all that an arithmetic instruction sees. */
#ifndef SIMULATOR_ISA_REGISTERS_H
#define SIMULATOR_ISA_REGISTERS_H

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { LANES = 64, FIRST_AGPR = 256, VECTOR_REGISTERS = 512, SCALAR_REGISTERS = 128 };

/* Special registers lie in the scalar file, at the numbers that instructions use for them. */
enum { SGPR_FLAT_SCRATCH = 102, SGPR_VCC = 106, SGPR_M0 = 124, SGPR_EXEC = 126 };

/* The upper halves of the flat addresses that lead to LDS and to scratch. */
enum { APERTURE_SHARED = 0x10000000, APERTURE_PRIVATE = 0x20000000 };

/* Bit i is lane i. */
typedef uint64_t lane_mask;
#define ALL_LANES UINT64_MAX

struct registers {
    uint32_t sgpr[SCALAR_REGISTERS];
    bool scc;
    uint32_t mode;        /* the MODE hardware register: rounding, denormals, DX10 clamp, IEEE */
    uint32_t hardware_id; /* HW_ID: where the wavefront runs */
    alignas(64) uint32_t vgpr[VECTOR_REGISTERS][LANES];
};

#define EACH_LANE(lane) for (unsigned lane = 0; lane < LANES; lane++)
#define EACH_LANE_IN(lane, mask)                                               \
    for (uint64_t lane##_left = (mask), lane;                                  \
         lane##_left && (lane = (uint64_t)__builtin_ctzll(lane##_left), true); \
         lane##_left &= lane##_left - 1)

static inline uint64_t registers_pair(const struct registers *registers, unsigned first) {
    uint64_t value;
    memcpy(&value, &registers->sgpr[first], sizeof value);
    return value;
}

static inline void registers_set_pair(struct registers *registers, unsigned first, uint64_t value) {
    memcpy(&registers->sgpr[first], &value, sizeof value);
}

static inline lane_mask registers_exec(const struct registers *registers) {
    return registers_pair(registers, SGPR_EXEC);
}

#endif
