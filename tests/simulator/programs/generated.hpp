// What generated programs stand on. With -fwrapv and -ffp-contract=off, everything here has one
// right result for any operands, apart from the bits of a NaN, which `hash` ignores.
#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstdio>
#include <random>
#include <type_traits>
#include <vector>

using i8 = int8_t;
using u8 = uint8_t;
using i16 = int16_t;
using u16 = uint16_t;
using i32 = int32_t;
using u32 = uint32_t;
using i64 = int64_t;
using u64 = uint64_t;
using f16 = _Float16;
using f32 = float;
using f64 = double;

#define INLINED __host__ __device__ inline __attribute__((always_inline))
#define CALLED __host__ __device__ __attribute__((noinline))
#define BOTH __host__ __device__ inline
#define GENERIC template <typename T> BOTH

template <typename T> constexpr int width = 8 * sizeof(T);
template <typename T> using Unsigned = std::make_unsigned_t<T>;

template <typename To, typename From> BOTH To convert(From value) {
    if constexpr (std::is_integral_v<To> && !std::is_integral_v<From>) {
        constexpr f64 limit = f64(1ULL << (width<To> - 1)) * (std::is_signed_v<To> ? 1 : 2);
        return f64(value) < limit && f64(value) > (std::is_signed_v<To> ? -limit : -1) ? To(value)
                                                                                       : To(1);
    } else if constexpr (std::is_same_v<To, f16>) {
        return To(f32(value));
    } else {
        return To(value);
    }
}

// Floats are sometimes any bits at all, and more often modest numbers, which stay finite for
// longer.
GENERIC T input(u64 bits) {
    if constexpr (std::is_integral_v<T>)
        return T(bits);
    T value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return bits % 4 || value != value ? T(f32(i16(bits >> 2)) / 128) : value;
}

GENERIC u64 hash(T value) {
    u64 bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    return value != value ? 1 : bits ^ bits >> 7;
}

GENERIC T quotient(T a, T b) {
    return b == 0 || b == T(-1) ? a : T(a / b);
}
GENERIC T modulo(T a, T b) {
    return b == 0 || b == T(-1) ? a : T(a % b);
}
GENERIC T left(T a, T count) {
    return T(Unsigned<T>(a) << (count & (width<T> - 1)));
}
GENERIC T right(T a, T count) {
    return T(a >> (count & (width<T> - 1)));
}
GENERIC T rotate(T a, T count) {
    return left<T>(a, count) | T(right<Unsigned<T>>(a, -count));
}
GENERIC T lesser(T a, T b) {
    return a < b ? a : b;
}
GENERIC T greater(T a, T b) {
    return a > b ? a : b;
}
GENERIC T magnitude(T a) {
    return a < 0 ? T(-a) : a;
}
GENERIC T leading_zeros(T a) {
    return a ? sizeof a < 8 ? __builtin_clz(a) : __builtin_clzll(a) : -1;
}
GENERIC T trailing_zeros(T a) {
    return a ? __builtin_ctzll(a) : width<T>;
}
GENERIC T overflows(T a, T b) {
    return __builtin_add_overflow(a, b, &a) + 2 * __builtin_sub_overflow(a, b, &a);
}
GENERIC T add_saturated(T a, T b) {
    T sum;
    constexpr T high = std::numeric_limits<T>::max();
    return __builtin_add_overflow(a, b, &sum) ? b < 0 ? T(~high) : high : sum;
}
GENERIC T subtract_saturated(T a, T b) {
    T difference;
    constexpr T high = std::numeric_limits<T>::max();
    return __builtin_sub_overflow(a, b, &difference) ? b < 0 ? high : T(~high) : difference;
}
GENERIC T high_product(T a, T b) {
    using Wide = std::conditional_t<sizeof(T) == 8, __int128, i64>;
    return T(Wide(a) * Wide(b) >> width<T>);
}

// Short vectors become packed instructions.
GENERIC T pairwise(T a, T b, T c, T d) {
    typedef T Pair __attribute__((ext_vector_type(2)));
    Pair first = {a, b}, second = {c, d};
    Pair result = first.yx * second - first + second.xx;
    return T(result.x - result.y);
}

#define ROUNDING(name, function)                   \
    GENERIC T name(T a) {                          \
        if constexpr (sizeof a == 8)               \
            return __builtin_##function(a);        \
        return T(__builtin_##function##f(f32(a))); \
    }
ROUNDING(down, floor)
ROUNDING(up, ceil)
ROUNDING(nearest, rint)
ROUNDING(whole, trunc)
ROUNDING(absolute, fabs)

// The device's square root of a float is not rounded correctly, so this takes that of a square.
GENERIC T root(T a) {
    f32 number = convert<u8>(a);
    return T(sizeof a == 8 ? sqrt(f64(number * number)) : nearest(sqrtf(number * number)));
}

// The host has no fused operation on halves. C leaves open which of two zeros is the lesser.
GENERIC T fused(T a, T b, T c) {
    if constexpr (sizeof a == 8)
        return __builtin_fma(a, b, c);
    return T(__builtin_fmaf(a, b, c));
}
GENERIC T least(T a, T b) {
    return T(T(sizeof a == 8 ? T(__builtin_fmin(a, b)) : T(__builtin_fminf(a, b))) + T(0));
}
GENERIC T most(T a, T b) {
    return T(T(sizeof a == 8 ? T(__builtin_fmax(a, b)) : T(__builtin_fmaxf(a, b))) + T(0));
}
GENERIC T with_sign(T a, T b) {
    return b != b ? a : T(sizeof a == 8 ? __builtin_copysign(a, b) : __builtin_copysignf(a, b));
}

// It has padding, which is copied and never looked at.
struct Record {
    u8 tiny;
    f64 real;
    i16 small;
    u32 bits : 11;
    i32 more_bits : 13;
};

inline CALLED Record changed(Record record, u64 by) {
    record.tiny += by;
    record.real = record.real / 2 + record.small;
    record.bits ^= by >> 5;
    record.more_bits += record.bits;
    return record;
}

inline CALLED u64 recurse(u32 depth, u64 value) {
    u16 local[3] = {u16(value), u16(depth), 7};
    return depth ? recurse(depth - 1, value * 5 + 1) * 3 + local[value % 3] : value;
}

#define LOCAL_MEMORY                         \
    u32 words[8] = {1, 2, 3, 4, 5, 6, 7, 8}; \
    i8 bytes[21] = {};                       \
    Record record;                           \
    record.tiny = 1, record.real = 2, record.small = 3, record.bits = 4, record.more_bits = -5;

INLINED u64 hash_memory(const u32 *words, const i8 *bytes, const Record &record) {
    u64 sum = hash(record.real) + record.tiny + record.small + record.bits + record.more_bits;
    for (int i = 0; i < 8; i++)
        sum = sum * 31 + words[i];
    for (int i = 0; i < 21; i++)
        sum = sum * 31 + bytes[i];
    return sum;
}

constexpr int BLOCKS = 6, THREADS = 80, INPUTS = 64;

struct Compared {
    const char *name;
    u64 (*function)(const u64 *uniform, const u64 *varying, u64 sum);
    void (*kernel)(const u64 *inputs, u64 *results);
};
static std::vector<Compared> compared;

#define COMPARED(function)                                                                         \
    __global__ void function##_kernel(const u64 *__restrict__ inputs, u64 *__restrict__ results) { \
        int i = blockIdx.x * THREADS + threadIdx.x;                                                \
        results[i] = function(inputs + blockIdx.x * INPUTS, inputs + (BLOCKS + i) * INPUTS, 0);    \
    }                                                                                              \
    static bool function##_listed =                                                                \
        (compared.push_back({#function, function, function##_kernel}), true);

// Small numbers, either sign, and the ends of each width come up often.
static u64 awkward_bits(std::mt19937_64 &random) {
    u64 bits = random(), power = 1ULL << ((8 << random() % 4) - 1);
    switch (random() % 6) {
    case 0: return bits % 8 - 3;
    case 1: return power + bits % 3 - 1;
    case 2: return u64(i64(bits) >> random() % 64);
    default: return bits;
    }
}

int main() {
    std::mt19937_64 random(1);
    std::vector<u64> inputs((BLOCKS + BLOCKS * THREADS) * INPUTS), results(BLOCKS * THREADS);
    u64 *device_inputs, *device_results;
    bool right = hipMalloc(&device_inputs, inputs.size() * 8) == hipSuccess &&
                 hipMalloc(&device_results, results.size() * 8) == hipSuccess;
    for (const Compared &next : compared) {
        for (u64 &bits : inputs)
            bits = awkward_bits(random);
        right &= !hipMemcpy(device_inputs, inputs.data(), inputs.size() * 8, hipMemcpyHostToDevice);
        next.kernel<<<BLOCKS, THREADS>>>(device_inputs, device_results);
        right &=
            !hipMemcpy(results.data(), device_results, results.size() * 8, hipMemcpyDeviceToHost);
        int wrong = 0;
        for (int i = 0; i < BLOCKS * THREADS; i++)
            if (results[i] != next.function(&inputs[i / THREADS * INPUTS],
                                            &inputs[(BLOCKS + i) * INPUTS], 0) &&
                !wrong++)
                printf("%s differs, first in thread %d\n", next.name, i);
        right &= !wrong;
    }
    right &= !hipFree(device_inputs) && !hipFree(device_results) && !compared.empty();
    puts(right ? "equal" : "different");
    return !right;
}
