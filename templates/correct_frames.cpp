// Corrects a camera's frames. Each pixel has a cubic of its own, in the four rows of `curve`.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

__global__ void correct(const float *raw, const float *curve, float *corrected, int frames,
                        int pixels) {
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= pixels)
        return;
    const float *c = curve + p;
    for (int frame = 0; frame < frames; frame++) {
        float x = raw[frame * pixels + p];
        corrected[frame * pixels + p] =
            c[0] + x * (c[pixels] + x * (c[2 * pixels] + x * c[3 * pixels]));
    }
}

void correct_frames(float *__restrict__ film, const float *__restrict__ curve, int frames,
                    int pixels) {
    size_t frame_bytes = pixels * sizeof(float);
    float *d_film, *d_curve;
    CHECK(hipMalloc(&d_film, frames * frame_bytes));
    CHECK(hipMalloc(&d_curve, 4 * frame_bytes));
    CHECK(hipMemcpy(d_film, film, frames * frame_bytes, hipMemcpyHostToDevice));
    CHECK(hipMemcpy(d_curve, curve, 4 * frame_bytes, hipMemcpyHostToDevice));

    correct<<<(pixels + 255) / 256, 256>>>(d_film, d_curve, d_film, frames, pixels);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(film, d_film, frames * frame_bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_film));
    CHECK(hipFree(d_curve));
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <vector>

int main() {
    std::vector<float> film = {1, 2}, curve = {1, 1, 1, 1};
    correct_frames(film.data(), curve.data(), 2, 1);
    bool right = std::fabs(film[1] - 15) < 1e-4f;
    puts(right ? "PASSED" : "FAILED");
    return !right;
}
