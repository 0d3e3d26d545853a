/* Moving between lane masks and arrays of lanes, which compilers do not vectorise unaided. */
#ifndef SIMULATOR_ISA_LANES_H
#define SIMULATOR_ISA_LANES_H

#include "simulator/isa/registers.h"

/* The whole header takes longer to compile than most of the files that include this one. */
#ifdef __AVX2__
#include <immintrin.h>
#else
#include <emmintrin.h>
#endif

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

/* The lanes of a row that hold `value`. */
static inline lane_mask lanes_holding(const uint32_t *row, uint32_t value) {
    uint32_t same[LANES];
    EACH_LANE(lane)
        same[lane] = -(uint32_t)(row[lane] == value);
    return lanes_to_mask(same);
}

static inline bool lanes_equal(const uint32_t *one, const uint32_t *other) {
#if defined(__AVX512F__)
    __m512i differences = _mm512_setzero_si512();
    for (unsigned at = 0; at < LANES; at += 16)
        differences |= _mm512_loadu_si512(one + at) ^ _mm512_loadu_si512(other + at);
    return !_mm512_test_epi32_mask(differences, differences);
#elif defined(__AVX2__)
    __m256i differences = _mm256_setzero_si256();
    for (unsigned at = 0; at < LANES; at += 8)
        differences |= _mm256_loadu_si256((const __m256i *)(one + at)) ^
                       _mm256_loadu_si256((const __m256i *)(other + at));
    return _mm256_testz_si256(differences, differences);
#else
    return memcmp(one, other, LANES * sizeof *one) == 0;
#endif
}

static inline void lanes_fill(uint32_t *row, uint32_t value) {
    EACH_LANE(lane)
        row[lane] = value;
}

/* Whether these lanes of a row all hold one value. */
static inline bool lanes_are_alike(const uint32_t *row, lane_mask lanes) {
    alignas(64) uint32_t alike[LANES];
    uint32_t first = row[__builtin_ctzll(lanes)];
    lanes_fill(alike, first);
    return lanes_equal(row, alike) || !(lanes & ~lanes_holding(row, first));
}

/* Like memmove for places that are the same or apart, and with no call for a whole row or a
 * quarter. */
static inline void lanes_copy(uint8_t *to, const uint8_t *from, size_t bytes) {
    /* A load that is wider than the stores before it would stall. */
#if defined(__AVX512F__)
    typedef uint8_t piece __attribute__((vector_size(64), aligned(1)));
#else
    typedef uint8_t piece __attribute__((vector_size(32), aligned(1)));
#endif
    enum { PIECES = LANES * sizeof(uint32_t) / sizeof(piece) };
    if (bytes == PIECES * sizeof(piece)) {
#pragma GCC unroll 8
        for (unsigned i = 0; i < PIECES; i++)
            ((piece *)to)[i] = ((const piece *)from)[i];
    } else if (bytes == PIECES / 4 * sizeof(piece)) {
        for (unsigned i = 0; i < PIECES / 4; i++)
            ((piece *)to)[i] = ((const piece *)from)[i];
    } else {
        memmove(to, from, bytes);
    }
}

/* Gives each lane the value of the lane before it; lane 0 keeps its own. Loading a row one lane
 * askew would stall on the stores that have just made it. */
static inline void lanes_shift_up(uint32_t *restrict to, const uint32_t *restrict from) {
#if defined(__AVX512F__)
    __m512i before = _mm512_set1_epi32((int)from[0]);
    for (unsigned at = 0; at < LANES; at += 16) {
        __m512i own = _mm512_loadu_si512(from + at);
        _mm512_storeu_si512(to + at, _mm512_alignr_epi32(own, before, 15));
        before = own;
    }
#elif defined(__AVX2__)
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
        _mm512_storeu_si512(to + at, _mm512_mask_loadu_epi32(_mm512_loadu_si512(to + at),
                                                             (__mmask16)(mask >> at), from + at));
#elif defined(__AVX2__)
    const __m256i to_top = _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0);
#pragma GCC unroll 2
    for (unsigned half = 0; half < LANES; half += 32) {
        if (!(uint32_t)(mask >> half))
            continue;
        __m256i bits = _mm256_sllv_epi32(_mm256_set1_epi32((int)(mask >> half)), to_top);
#pragma GCC unroll 4
        for (unsigned at = half; at < half + 32; at += 8) {
            __m256 chosen = _mm256_castsi256_ps(_mm256_slli_epi32(bits, 24 - (int)(at - half)));
            __m256 old = _mm256_loadu_ps((const float *)to + at);
            _mm256_storeu_ps(
                (float *)to + at,
                _mm256_blendv_ps(old, _mm256_loadu_ps((const float *)from + at), chosen));
        }
    }
#else
    if (mask == ALL_LANES)
        memmove(to, from, LANES * sizeof *to);
    else
        EACH_LANE_IN(lane, mask)
            to[lane] = from[lane];
#endif
}

/* Copies the lanes of `mask`, and gives the others the value of the first of those. */
static inline void lanes_fill_idle(uint32_t *restrict to, const uint32_t *restrict from,
                                   lane_mask mask) {
    if (mask == ALL_LANES) {
        lanes_copy((uint8_t *)to, (const uint8_t *)from, LANES * sizeof *to);
        return;
    }
    lanes_fill(to, from[__builtin_ctzll(mask)]);
    lanes_merge(to, from, mask);
}

#endif
