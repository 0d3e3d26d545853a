// Paints rings round a point, with a thread for each pixel.
#include <cmath>
#include <hip/hip_runtime.h>

__global__ void paint(float *image, int width, int height, float cx, float cy) {
    // TODO 1: find this thread's column and row.

    // TODO 2: if that pixel exists, compute and store it.
}

void ripples(float *image, int width, int height, float cx, float cy) {
    size_t bytes = sizeof(float) * width * height;
    float *d_image;
    hipMalloc(&d_image, bytes);

    // TODO 3: launch a two-dimensional grid that covers the image.

    hipMemcpy(image, d_image, bytes, hipMemcpyDeviceToHost);
    hipFree(d_image);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int width = 70, height = 21;
    std::vector<float> image(width * height);
    ripples(image.data(), width, height, 25, 9);
    int wrong = 0;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            float pixel = image[y * width + x];
            wrong += !(std::fabs(pixel - std::cos(std::hypot(x - 25, y - 9) / 3)) < 1e-4);
            putchar(pixel > 0 ? '#' : ' ');
        }
        putchar('\n');
    }
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
