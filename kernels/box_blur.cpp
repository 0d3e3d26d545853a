// Blurs an image: each pixel becomes the mean of a square window, cut off at the edges.
#include <hip/hip_runtime.h>

__global__ void blur(const float *image, float *out, int width, int height, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float sum = 0;
    int count = 0;
    for (int row = y - radius; row <= y + radius; row++)
        for (int column = x - radius; column <= x + radius; column++)
            if (row >= 0 && row < height && column >= 0 && column < width) {
                sum += image[row * width + column];
                count++;
            }
    out[y * width + x] = sum / count;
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
