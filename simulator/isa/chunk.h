/* A chunk is as many lanes as one of the CPU's vector registers holds. Here is what compilers do
 * badly with chunks unaided, for each kind of CPU. */
#ifndef SIMULATOR_ISA_CHUNK_H
#define SIMULATOR_ISA_CHUNK_H

#include "simulator/isa/bits.h"
#include "simulator/isa/lanes.h"

#if defined(__AVX512DQ__)
enum { CHUNK = 16 };
#elif defined(__AVX2__)
enum { CHUNK = 8 };
#else
enum { CHUNK = 4 };
#endif

enum { CHUNKS = LANES / CHUNK };

typedef uint32_t chunk_vector __attribute__((vector_size(CHUNK * sizeof(uint32_t))));

union chunk {
    chunk_vector whole;
    uint32_t lane[CHUNK];
};

/* The lanes whose top bit is set. */
ALWAYS_INLINE lane_mask chunk_to_mask(chunk_vector chunk) {
#if defined(__AVX512DQ__)
    return _mm512_movepi32_mask((__m512i)chunk);
#elif defined(__AVX2__)
    return (unsigned)_mm256_movemask_ps((__m256)chunk);
#else
    return (unsigned)_mm_movemask_ps((__m128)chunk);
#endif
}

/* A chunk of 64-bit values. */
union wide_chunk {
    chunk_vector whole[2];
    uint64_t lane[CHUNK];
};

/* Joins low and high dwords. AVX2 is quicker if the lanes may come out of order, which
 * chunk_split then undoes. */
ALWAYS_INLINE void chunk_join(union wide_chunk *wide, chunk_vector low, chunk_vector high,
                              bool in_order) {
#if defined(__AVX512DQ__)
    const __m512i first = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const __m512i second = _mm512_add_epi32(first, _mm512_set1_epi32(8));
    wide->whole[0] = (chunk_vector)_mm512_permutex2var_epi32((__m512i)low, first, (__m512i)high);
    wide->whole[1] = (chunk_vector)_mm512_permutex2var_epi32((__m512i)low, second, (__m512i)high);
#elif defined(__AVX2__)
    __m256i lows = in_order ? _mm256_permute4x64_epi64((__m256i)low, 0xd8) : (__m256i)low;
    __m256i highs = in_order ? _mm256_permute4x64_epi64((__m256i)high, 0xd8) : (__m256i)high;
    wide->whole[0] = (chunk_vector)_mm256_unpacklo_epi32(lows, highs);
    wide->whole[1] = (chunk_vector)_mm256_unpackhi_epi32(lows, highs);
#else
    wide->whole[0] = (chunk_vector)_mm_unpacklo_epi32((__m128i)low, (__m128i)high);
    wide->whole[1] = (chunk_vector)_mm_unpackhi_epi32((__m128i)low, (__m128i)high);
#endif
    (void)in_order;
}

/* The low dwords, or the high ones. */
ALWAYS_INLINE chunk_vector chunk_split(const union wide_chunk *wide, bool high, bool in_order) {
    (void)in_order;
#if defined(__AVX512DQ__)
    const __m512i even =
        _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    return (chunk_vector)_mm512_permutex2var_epi32((__m512i)wide->whole[0],
                                                   _mm512_add_epi32(even, _mm512_set1_epi32(high)),
                                                   (__m512i)wide->whole[1]);
#elif defined(__AVX2__)
    __m256 first = (__m256)wide->whole[0], second = (__m256)wide->whole[1];
    __m256 dwords =
        high ? _mm256_shuffle_ps(first, second, 0xdd) : _mm256_shuffle_ps(first, second, 0x88);
    return in_order ? (chunk_vector)_mm256_permute4x64_epi64((__m256i)dwords, 0xd8)
                    : (chunk_vector)dwords;
#else
    __m128 first = (__m128)wide->whole[0], second = (__m128)wide->whole[1];
    return (chunk_vector)(high ? _mm_shuffle_ps(first, second, 0xdd)
                               : _mm_shuffle_ps(first, second, 0x88));
#endif
}

/* The high dword of each lane's unsigned product. */
ALWAYS_INLINE chunk_vector chunk_multiply_high(chunk_vector a, chunk_vector b) {
    typedef uint64_t pairs __attribute__((vector_size(sizeof(chunk_vector))));
#if defined(__AVX512DQ__)
#define MULTIPLY_EVEN(a, b) (pairs) _mm512_mul_epu32((__m512i)(a), (__m512i)(b))
#elif defined(__AVX2__)
#define MULTIPLY_EVEN(a, b) (pairs) _mm256_mul_epu32((__m256i)(a), (__m256i)(b))
#else
#define MULTIPLY_EVEN(a, b) (pairs) _mm_mul_epu32((__m128i)(a), (__m128i)(b))
#endif
    pairs even = MULTIPLY_EVEN(a, b), odd = MULTIPLY_EVEN((pairs)a >> 32, (pairs)b >> 32);
    return (chunk_vector)(even >> 32 | (odd & 0xffffffff00000000));
#undef MULTIPLY_EVEN
}

#endif
