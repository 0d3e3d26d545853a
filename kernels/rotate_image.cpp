// Turns an image a quarter clockwise. The result is height wide and width high.
#include <hip/hip_runtime.h>

__global__ void turn(const int *in, int *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int out_x = height - 1 - y;
    int out_y = x;
    out[out_y * height + out_x] = in[y * width + x];
}

void rotate_image(const int *in, int *out, int width, int height) {
    size_t bytes = sizeof(int) * width * height;
    int *d_in, *d_out;
    hipMalloc(&d_in, bytes);
    hipMalloc(&d_out, bytes);
    hipMemcpy(d_in, in, bytes, hipMemcpyHostToDevice);
    dim3 block(16, 16);
    dim3 grid((width + 15) / 16, (height + 15) / 16);
    turn<<<grid, block>>>(d_in, d_out, width, height);
    hipMemcpy(out, d_out, bytes, hipMemcpyDeviceToHost);
    hipFree(d_in);
    hipFree(d_out);
}
