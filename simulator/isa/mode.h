/* The fields of the MODE hardware register. */
#ifndef SIMULATOR_ISA_MODE_H
#define SIMULATOR_ISA_MODE_H

/* Rounding and denormals have two bits for floats, then two for halves and doubles. */
enum {
    MODE_ROUNDING_SHIFT = 0,
    MODE_DENORMAL_SHIFT = 4,
    MODE_FLOAT_FIELDS = 0x33,
    MODE_HALF_AND_DOUBLE_FIELDS = 0xcc,
    MODE_USUAL = 0xf0, /* round to nearest, and keep denormals */
    MODE_DX10_CLAMP = 1 << 8,
    MODE_IEEE = 1 << 9,
    MODE_INDEXED = 1 << 27, /* from s_set_gpr_idx_on to s_set_gpr_idx_off */
};

enum { DENORMAL_SOURCES_KEPT = 1, DENORMAL_RESULTS_KEPT = 2 };

#endif
