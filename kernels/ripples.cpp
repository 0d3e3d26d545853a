// Paints rings round a point, with a thread for each pixel.
#include <cmath>
#include <hip/hip_runtime.h>

__global__ void paint(float *image, int width, int height, float cx, float cy) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        float dx = x - cx, dy = y - cy;
        image[y * width + x] = cosf(sqrtf(dx * dx + dy * dy) / 3);
    }
}

void ripples(float *image, int width, int height, float cx, float cy) {
    size_t bytes = sizeof(float) * width * height;
    float *d_image;
    hipMalloc(&d_image, bytes);

    dim3 block(16, 16);
    dim3 grid((width + 15) / 16, (height + 15) / 16);
    paint<<<grid, block>>>(d_image, width, height, cx, cy);

    hipMemcpy(image, d_image, bytes, hipMemcpyDeviceToHost);
    hipFree(d_image);
}
