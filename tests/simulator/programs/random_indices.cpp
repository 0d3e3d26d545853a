// random_indices SEED: arithmetic on indices that are small in most threads, and extreme in a few.
// It prints a digest of all that the kernel computed.
#include <hip/hip_runtime.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

enum { BLOCK = 128, BLOCKS = 12, THREADS = BLOCK * BLOCKS, TABLE = 64 };

__global__ void compute(const int *as, const int *bs, unsigned long long *out) {
    const int i = blockIdx.x * BLOCK + threadIdx.x, a = as[i], b = bs[i];
    unsigned long long digest = 0;
#define NOTE(value) digest = digest * 1000003 + (unsigned long long)(value)
    NOTE(a + b);
    NOTE(a - b);
    NOTE((unsigned)b - (unsigned)a);
    NOTE(a * b);
    NOTE(a / 7);
    NOTE(__mulhi(b, a));
    NOTE((long long)b);
    NOTE((unsigned long long)a < (unsigned long long)(unsigned)b);
    NOTE((unsigned long long)(unsigned)a >= (unsigned long long)(unsigned)b);
    NOTE((char *)((const float4 *)as + a) - (char *)as);
    NOTE((char *)((const double *)as + (unsigned)b) - (char *)as);
    NOTE((unsigned long long)(unsigned)a << 5);
    NOTE((unsigned long long)(unsigned)a + (unsigned)b);
    if (b > -TABLE && b < TABLE)
        NOTE((as + TABLE)[b]);
    out[i] = digest;
}

int main(int, char **argv) {
    std::mt19937 chance(atoi(argv[1]));
    const int extremes[] = {-1,      -40,           INT_MAX,       INT_MIN,    INT_MAX - 3, 1 << 27,
                            1 << 28, (1 << 28) - 1, (1 << 30) + 1, -(1 << 30), 1 << 16,     46341};
    std::vector<int> numbers(2 * THREADS);
    for (int &number : numbers)
        number = chance() % 40;
    for (int left = chance() % 6; left > 0; left--) {
        const int thread = chance() % THREADS, which = 1 + chance() % 3;
        for (int side = 0; side < 2; side++)
            if (which >> side & 1)
                numbers[side * THREADS + thread] =
                    extremes[chance() % (sizeof extremes / sizeof *extremes)];
    }
    std::vector<unsigned long long> results(THREADS);
    int *in;
    unsigned long long *out;
    (void)hipMalloc(&in, numbers.size() * sizeof *in);
    (void)hipMalloc(&out, THREADS * sizeof *out);
    (void)hipMemcpy(in, numbers.data(), numbers.size() * sizeof *in, hipMemcpyHostToDevice);
    compute<<<BLOCKS, BLOCK>>>(in, in + THREADS, out);
    (void)hipMemcpy(results.data(), out, THREADS * sizeof *out, hipMemcpyDeviceToHost);
    (void)hipFree(in);
    (void)hipFree(out);
    unsigned long long digest = 0;
    for (unsigned long long result : results)
        digest = digest * 31 + result;
    printf("%llx\n", digest);
}
