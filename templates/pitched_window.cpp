// Turns a rectangle of an image into its negative, moving only that rectangle.
#include <hip/hip_runtime.h>

__global__ void negative(float *window, size_t pitch, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h)
        return;
    // TODO 1: find row y, and replace its element x by 1 minus that element.
}

void negate_window(float *image, int width, int height, int left, int top, int w, int h) {
    float *d_window = nullptr;
    size_t pitch = 0;
    // TODO 2: allocate h pitched rows of w floats, and copy the rectangle into them.

    negative<<<dim3((w + 63) / 64, (h + 3) / 4), dim3(64, 4)>>>(d_window, pitch, w, h);

    // TODO 3: copy the rectangle back to its place.
    hipFree(d_window);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int width = 40, height = 9;
    std::vector<float> image(width * height, 0.25f);
    negate_window(image.data(), width, height, 5, 2, 20, 4);
    int wrong = 0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            bool inside = x >= 5 && x < 25 && y >= 2 && y < 6;
            wrong += image[y * width + x] != (inside ? 0.75f : 0.25f);
        }
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
