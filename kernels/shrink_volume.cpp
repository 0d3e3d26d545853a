// Halves a volume along each side, by averaging cubes of eight voxels.
#include <hip/hip_runtime.h>

__device__ int at(int x, int y, int z, int nx, int ny) {
    return (z * ny + y) * nx + x;
}

__global__ void shrink(const float *fine, float *coarse, int nx, int ny, int nz) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= nx || y >= ny || z >= nz)
        return;
    float sum = 0;
    for (int dz = 0; dz < 2; dz++)
        for (int dy = 0; dy < 2; dy++)
            for (int dx = 0; dx < 2; dx++)
                sum += fine[at(2 * x + dx, 2 * y + dy, 2 * z + dz, 2 * nx, 2 * ny)];
    coarse[at(x, y, z, nx, ny)] = sum / 8;
}

// nx, ny and nz are the sides of coarse. Both pointers are to host memory.
void shrink_volume(const float *fine, float *coarse, int nx, int ny, int nz) {
    size_t bytes = sizeof(float) * nx * ny * nz;
    float *d_fine, *d_coarse;
    hipMalloc(&d_fine, 8 * bytes);
    hipMalloc(&d_coarse, bytes);
    hipMemcpy(d_fine, fine, 8 * bytes, hipMemcpyHostToDevice);
    dim3 block(8, 8, 4);
    dim3 grid((nx + 7) / 8, (ny + 7) / 8, (nz + 3) / 4);
    shrink<<<grid, block>>>(d_fine, d_coarse, nx, ny, nz);
    hipMemcpy(coarse, d_coarse, bytes, hipMemcpyDeviceToHost);
    hipFree(d_fine);
    hipFree(d_coarse);
}
