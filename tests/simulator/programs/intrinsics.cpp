// Holds HIP's integer, half and wavefront intrinsics against their definitions in plain C++.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>

using u32 = uint32_t;
using u64 = uint64_t;
constexpr int THREADS = 1024;
static u64 *inputs, *results;
static int failures;

template <typename Function> __global__ void evaluate(Function function, const u64 *in, u64 *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = function(in[i], in[THREADS + i], in[2 * THREADS + i]);
}

// `wave` holds the first operand of each lane in the thread's wavefront.
template <typename Function>
void check(const char *name, Function function, u64 (*expected)(u64, u64, u64, const u64 *, int)) {
    evaluate<<<THREADS / 128, 128>>>(function, inputs, results);
    failures += hipDeviceSynchronize() != hipSuccess;
    for (int i = 0; i < THREADS; i++) {
        u64 a = inputs[i], b = inputs[THREADS + i], c = inputs[2 * THREADS + i];
        u64 wanted = expected(a, b, c, inputs + i / 64 * 64, i % 64);
        if (results[i] != wanted) {
            printf("%s of %#lx, %#lx, %#lx is %#lx, not %#lx\n", name, a, b, c, results[i], wanted);
            failures++;
            return;
        }
    }
}

#define CHECK(on_device, on_host)                                                    \
    check(                                                                           \
        #on_device, [] __device__(u64 a, u64 b, u64 c) -> u64 { return on_device; }, \
        [](u64 a, u64 b, u64 c, const u64 *wave, int lane) -> u64 { return on_host; })

static int low24(u64 value) {
    return int(u32(value) << 8) >> 8;
}
static u64 joined(u64 high, u64 low) {
    return high << 32 | u32(low);
}

static u32 permuted(u64 bytes, u64 selectors) {
    u32 result = 0;
    for (int i = 0; i < 4; i++)
        result |= u32(bytes >> 8 * (selectors >> 4 * i & 7) & 255) << 8 * i;
    return result;
}

static void integers() {
    CHECK(__popc(a), __builtin_popcount(a));
    CHECK(__popcll(a), __builtin_popcountll(a));
    CHECK(__clz(a), u32(a) ? __builtin_clz(a) : 32);
    CHECK(__clzll(a), a ? __builtin_clzll(a) : 64);
    CHECK(__ffs(int(a)), __builtin_ffs(a));
    CHECK(__ffsll((long long)a), __builtin_ffsll(a));
    CHECK(__brev(a), __builtin_bitreverse32(a));
    CHECK(__brevll(a), __builtin_bitreverse64(a));
    CHECK(__mul24(a, b), int(int64_t(low24(a)) * low24(b)));
    CHECK(u32(__umul24(a, b)), u32((a & 0xffffff) * (b & 0xffffff)));
    CHECK(__mulhi(a, b), int64_t(int(a)) * int(b) >> 32);
    CHECK(__umulhi(a, b), u64(u32(a)) * u32(b) >> 32);
    CHECK(__mul64hi(a, b), __int128(int64_t(a)) * int64_t(b) >> 64);
    CHECK(__umul64hi(a, b), (unsigned __int128)a * b >> 64);
    CHECK(__usad(a, b, c), u32(std::max<u32>(a, b) - std::min<u32>(a, b) + c));
    CHECK(__byte_perm(a, b, c & 0x7777), permuted(joined(b, a), c));
    CHECK(__funnelshift_l(a, b, c), joined(b, a) << (c & 31) >> 32);
    CHECK(__funnelshift_r(a, b, c), u32(joined(b, a) >> (c & 31)));
    CHECK(__bitextract_u32(a, b % 16, c % 16), u32(a) >> b % 16 & ((1 << c % 16) - 1));
    CHECK(__float2int_rn(short(a) / 4.f), int(rint(short(a) / 4.0)));
    CHECK(__float2int_rd(short(a) / 4.f), int(floor(short(a) / 4.0)));
    CHECK(__double2ll_rz(int64_t(a) / 3.0), int64_t(int64_t(a) / 3.0));
    CHECK(__float_as_uint(__ull2float_rn(a)), __builtin_bit_cast(u32, float(a)));
}

#define CHECK_SAME(expression) CHECK(expression, expression)

// The compiler divides in a different way for each width, always from an approximate reciprocal.
static void divisions() {
    CHECK_SAME(uint16_t(a) / uint16_t(b | 1));
    CHECK_SAME(short(a) % short(b | 1));
    CHECK_SAME(u32(a) / u32(b | 1));
    CHECK_SAME(int(a | 1) % int(b | 1));
    CHECK_SAME(__builtin_bit_cast(u32, float(int(a)) / float(int(b | 1))));
    CHECK_SAME(a / (b >> c % 64 | 1));
    CHECK_SAME(int64_t(a | 1) % int64_t(b | 1));
}

// Optimised, it is an array in registers that M0 indexes, if all lanes agree on the index.
__host__ __device__ u32 from_registers(u32 value, u32 written, u32 read) {
    typedef u32 Array __attribute__((ext_vector_type(16)));
    Array array = Array{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} ^ value;
    array[written % 16] = 100;
    return array[read % 16] + 3 * array[5] + 7 * array[(written + 1) % 16];
}

// Small whole numbers are exact as halves, and so are these sums and products of them.
__host__ __device__ int small(u64 value) {
    return int(value % 31) - 15;
}
__device__ __half half_of(u64 value) {
    return __int2half_rn(small(value));
}
__device__ __half2 pair_of(u64 low, u64 high) {
    return __halves2half2(half_of(low), half_of(high));
}
__device__ int weighed(__half2 pair) {
    return __low2float(pair) + 1000 * __high2float(pair);
}

static void halves() {
    CHECK(__half2int_rz(__hfma(half_of(a), half_of(b), half_of(c))),
          small(a) * small(b) + small(c));
    CHECK(__half2int_rz(__hdiv(half_of(a) * half_of(7), half_of(7))), small(a));
    CHECK(__half2int_rz(hsqrt(half_of(a) * half_of(a))), abs(small(a)));
    CHECK(__hlt(half_of(a), half_of(b)), small(a) < small(b));
    CHECK(weighed(__hsub2(pair_of(a, b), __lowhigh2highlow(pair_of(a, c)))),
          small(a) - small(c) + 1000 * (small(b) - small(a)));
    CHECK(weighed(__hfma2(pair_of(a, b), pair_of(b, c), __hneg2(pair_of(c, a)))),
          small(a) * small(b) - small(c) + 1000 * (small(b) * small(c) - small(a)));
    CHECK(int(amd_mixed_dot(pair_of(a, b), pair_of(b, c), 1.f, false)),
          small(a) * small(b) + small(b) * small(c) + 1);
}

static u64 odd_lanes(const u64 *wave) {
    u64 mask = 0;
    for (int lane = 0; lane < 64; lane++)
        mask |= (wave[lane] & 1) << lane;
    return mask;
}

static void wavefronts() {
    CHECK(from_registers(b, __builtin_amdgcn_readfirstlane(a), __builtin_amdgcn_readlane(a, 1)),
          from_registers(b, wave[0], wave[1]));
    CHECK(__lane_id(), lane);
    CHECK(__ballot(a & 1), odd_lanes(wave));
    CHECK(__shfl(u32(a), b % 64), u32(wave[b % 64]));
    CHECK(__shfl_xor(a, 5), wave[lane ^ 5]);
    CHECK(__shfl_up(a, 3, 16), wave[lane % 16 < 3 ? lane : lane - 3]);
    CHECK(__shfl_down(a, 9), wave[lane > 54 ? lane : lane + 9]);
    CHECK(__builtin_amdgcn_readfirstlane(a), int(wave[0]));
    CHECK(__builtin_amdgcn_readlane(a, 41), int(wave[41]));
    CHECK(u32(__builtin_amdgcn_update_dpp(int(b), int(a), 0x111, 15, 15, false)),
          u32(lane % 16 ? wave[lane - 1] : b));
    CHECK(u32(__builtin_amdgcn_ds_swizzle(a, 0x101f)), u32(wave[lane ^ 4]));
}

int main() {
    std::mt19937_64 random(1);
    failures += hipMallocManaged(&inputs, 3 * THREADS * sizeof(u64)) != hipSuccess;
    failures += hipMallocManaged(&results, THREADS * sizeof(u64)) != hipSuccess;
    for (int i = 0; i < 3 * THREADS; i++)
        inputs[i] = i % 2 ? random() : u64(int64_t(random()) >> random() % 64) << random() % 64;
    integers();
    divisions();
    halves();
    wavefronts();
    failures += hipFree(inputs) != hipSuccess || hipFree(results) != hipSuccess;
    puts(failures ? "different" : "equal");
    return failures != 0;
}
