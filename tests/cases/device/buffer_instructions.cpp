// What rocBLAS's assembly relies on, and no compiler's code does.
#include "frame.h"

typedef int int4v __attribute__((ext_vector_type(4)));

// A descriptor of `bytes`, read 16 bytes at a time from `scalar_offset` on.
__global__ void load_range(const int *in, int bytes, int scalar_offset, int4v *out) {
    int4v descriptor = {(int)(uintptr_t)in, (int)((uintptr_t)in >> 32), bytes, 0x20000}, got;
    asm volatile("buffer_load_dwordx4 %0, %1, %2, %3 offen\ns_waitcnt vmcnt(0)"
                 : "=v"(got) : "v"(16 * threadIdx.x), "s"(descriptor), "s"(scalar_offset));
    out[threadIdx.x] = got;
}

CASE(range_is_checked_for_each_dword_with_the_scalar_offset) {
    Buffer<int> in(8, counting), out(12);
    load_range<<<1, 3>>>(in.p, 32, 8, (int4v *)out.p);
    bool right = true;
    for (int i = 0; i < 12; i++) right &= out[i] == (i < 6 ? i + 2 : 0);
    return right;
}

__global__ void load_halves(const short *in, unsigned *out) {
    unsigned low = ~0u, high = ~0u;
    asm volatile("global_load_short_d16 %0, %2, off\nglobal_load_short_d16_hi %1, %2, off\ns_waitcnt vmcnt(0)"
                 : "+&v"(low), "+&v"(high) : "v"(in));
    out[0] = low, out[1] = high;
}

CASE(a_load_into_half_a_register_clears_the_other_half) {
    Buffer<short> in(1, one);
    Buffer<unsigned> out(2);
    load_halves<<<1, 1>>>(in.p, out.p);
    return out[0] == 1 && out[1] == 0x10000;
}
