// Halves a volume along each side, by averaging cubes of eight voxels.
#include <hip/hip_runtime.h>

// TODO 1: write the kernel.

// nx, ny and nz are the sides of coarse. Both pointers are to host memory.
void shrink_volume(const float *fine, float *coarse, int nx, int ny, int nz) {
    // TODO 2: allocate, copy in, launch, copy out and free.
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int nx = 11, ny = 9, nz = 5;
    std::vector<float> fine, coarse(nx * ny * nz);
    // Each fine voxel holds the index of the coarse voxel that covers it.
    for (int z = 0; z < 2 * nz; z++)
        for (int y = 0; y < 2 * ny; y++)
            for (int x = 0; x < 2 * nx; x++)
                fine.push_back((z / 2 * ny + y / 2) * nx + x / 2);
    shrink_volume(fine.data(), coarse.data(), nx, ny, nz);
    int wrong = 0;
    for (int i = 0; i < nx * ny * nz; i++)
        wrong += coarse[i] != i;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
