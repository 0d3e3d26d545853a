// Blurs an image: each pixel becomes the mean of a square window, cut off at the edges.
#include <hip/hip_runtime.h>

__global__ void blur(const float *image, float *out, int width, int height, int radius) {
    // TODO: average this thread's window.
}

void box_blur(const float *image, float *out, int width, int height, int radius) {
    size_t bytes = sizeof(float) * width * height;
    float *d_image, *d_out;
    hipMalloc(&d_image, bytes);
    hipMalloc(&d_out, bytes);
    hipMemcpy(d_image, image, bytes, hipMemcpyHostToDevice);
    dim3 block(16, 16);
    dim3 grid((width + 15) / 16, (height + 15) / 16);
    blur<<<grid, block>>>(d_image, d_out, width, height, radius);
    hipMemcpy(out, d_out, bytes, hipMemcpyDeviceToHost);
    hipFree(d_image);
    hipFree(d_out);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    // One bright pixel in the corner of an image that is 4 wide and 3 high.
    std::vector<float> image(12), out(12), expected = {9, 6, 0, 0, 6, 4, 0, 0, 0, 0, 0, 0};
    image[0] = 36;
    box_blur(image.data(), out.data(), 4, 3, 1);
    int wrong = 0;
    for (int i = 0; i < 12; i++)
        wrong += !(std::fabs(out[i] - expected[i]) < 1e-4);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
