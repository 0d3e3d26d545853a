// Turns a rectangle of an image into its negative, moving only that rectangle.
#include <hip/hip_runtime.h>

__global__ void negative(float *window, size_t pitch, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h)
        return;
    float *row = (float *)((char *)window + y * pitch);
    row[x] = 1 - row[x];
}

void negate_window(float *image, int width, int height, int left, int top, int w, int h) {
    float *d_window = nullptr;
    size_t pitch = 0;
    float *corner = image + top * width + left;
    size_t host_pitch = width * sizeof(float);
    size_t row_bytes = w * sizeof(float);
    hipMallocPitch((void **)&d_window, &pitch, row_bytes, h);
    hipMemcpy2D(d_window, pitch, corner, host_pitch, row_bytes, h, hipMemcpyHostToDevice);

    negative<<<dim3((w + 63) / 64, (h + 3) / 4), dim3(64, 4)>>>(d_window, pitch, w, h);

    hipMemcpy2D(corner, host_pitch, d_window, pitch, row_bytes, h, hipMemcpyDeviceToHost);
    hipFree(d_window);
}
