// Turns an image a quarter clockwise. The result is height wide and width high.
#include <hip/hip_runtime.h>

// TODO: find and mend the two mistakes in this file.
__global__ void turn(const int *in, int *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int out_x = height - 1 - y;
    int out_y = x;
    out[out_y * width + out_x] = in[y * width + x];
}

void rotate_image(const int *in, int *out, int width, int height) {
    size_t bytes = sizeof(int) * width * height;
    int *d_in, *d_out;
    hipMalloc(&d_in, bytes);
    hipMalloc(&d_out, bytes);
    hipMemcpy(d_in, in, bytes, hipMemcpyHostToDevice);
    dim3 block(16, 16);
    dim3 grid((height + 15) / 16, (width + 15) / 16);
    turn<<<grid, block>>>(d_in, d_out, width, height);
    hipMemcpy(out, d_out, bytes, hipMemcpyDeviceToHost);
    hipFree(d_in);
    hipFree(d_out);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int width = 70, height = 21;
    std::vector<int> in(width * height), out(width * height);
    for (int i = 0; i < width * height; i++)
        in[i] = i + 1;
    rotate_image(in.data(), out.data(), width, height);
    int wrong = 0;
    for (int i = 0; i < width * height; i++)
        wrong += out[i] != in[(height - 1 - i % height) * width + i / height];
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
