/* Moving between lane masks and arrays of lanes, which compilers do not vectorise unaided. */
#ifndef SIMULATOR_ISA_LANES_H
#define SIMULATOR_ISA_LANES_H

#include "simulator/isa/registers.h"

#include <immintrin.h>

/* The lanes whose top bit is set. */
static inline lane_mask lanes_to_mask(const uint32_t values[LANES]) {
    lane_mask mask = 0;
#if defined(__AVX512DQ__)
    for (unsigned at = 0; at < LANES; at += 16)
        mask |= (lane_mask)_mm512_movepi32_mask(_mm512_loadu_si512(values + at)) << at;
#elif defined(__AVX2__)
    for (unsigned at = 0; at < LANES; at += 8)
        mask |= (lane_mask)_mm256_movemask_ps(_mm256_loadu_ps((const float *)values + at)) << at;
#else
    for (unsigned at = 0; at < LANES; at += 4)
        mask |= (lane_mask)_mm_movemask_ps(_mm_loadu_ps((const float *)values + at)) << at;
#endif
    return mask;
}

/* Gives each lane the value of the lane before it; lane 0 keeps its own. Loading a row one lane
 * askew would stall on the stores that have just made it. */
static inline void lanes_shift_up(uint32_t *restrict to, const uint32_t *restrict from) {
#if defined(__AVX2__)
    const __m256i rotation = _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6);
    __m256i carried = _mm256_set1_epi32((int)from[0]);
    for (unsigned at = 0; at < LANES; at += 8) {
        __m256i rotated =
            _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const __m256i *)(from + at)), rotation);
        _mm256_storeu_si256((__m256i *)(to + at), _mm256_blend_epi32(rotated, carried, 1));
        carried = rotated;
    }
#else
    to[0] = from[0];
    memcpy(to + 1, from, (LANES - 1) * sizeof *to);
#endif
}

/* Copies the lanes of `mask`, and leaves the others. */
static inline void lanes_merge(uint32_t *to, const uint32_t *from, lane_mask mask) {
#if defined(__AVX512F__)
    for (unsigned at = 0; at < LANES; at += 16)
        _mm512_mask_storeu_epi32(to + at, (__mmask16)(mask >> at), _mm512_loadu_si512(from + at));
#elif defined(__AVX2__)
    const __m256i to_top = _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24);
    for (unsigned at = 0; at < LANES; at += 8) {
        __m256 chosen =
            _mm256_castsi256_ps(_mm256_sllv_epi32(_mm256_set1_epi32((int)(mask >> at)), to_top));
        __m256 old = _mm256_loadu_ps((const float *)to + at);
        _mm256_storeu_ps((float *)to + at,
                         _mm256_blendv_ps(old, _mm256_loadu_ps((const float *)from + at), chosen));
    }
#else
    if (mask == ALL_LANES)
        memmove(to, from, LANES * sizeof *to);
    else
        EACH_LANE_IN(lane, mask)
            to[lane] = from[lane];
#endif
}

#endif
