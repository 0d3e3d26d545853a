// The installed header, less the complex product that ROCm 5 has and ROCm 6 has not.
#pragma once
#pragma GCC system_header
#include_next <hip/hip_complex.h>

// An overload with enable_if is chosen over its twin without.
#if defined(COMPLEX_MUL_OP_OVERLOAD) && defined(__clang__)
#define NOT_IN_ROCM_6                   \
    __attribute__((enable_if(true, ""), \
                   unavailable("from ROCm 6 on, this is not a complex product")))
__host__ __device__ hipDoubleComplex operator*(const hipDoubleComplex &,
                                               const hipDoubleComplex &) NOT_IN_ROCM_6;
__host__ __device__ hipDoubleComplex &operator*=(hipDoubleComplex &,
                                                 const hipDoubleComplex &) NOT_IN_ROCM_6;
#undef NOT_IN_ROCM_6
#endif
