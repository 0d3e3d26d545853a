// Moves every particle on by one time step.
#include <hip/hip_runtime.h>

const int EACH = 16; // particles for each thread

__global__ void advance(double *position, const double *velocity, double dt, int n) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < EACH; k++) {
        int i = (thread - threadIdx.x) * EACH + k * blockDim.x + threadIdx.x;
        if (i < n)
            position[i] += dt * velocity[i];
    }
}

void drift(double *position, const double *velocity, double dt, int n) {
    double *d_position;
    hipMalloc(&d_position, n * sizeof(double));
    hipMemcpy(d_position, position, n * sizeof(double), hipMemcpyHostToDevice);
    double *d_velocity;
    hipMalloc(&d_velocity, n * sizeof(double));
    hipMemcpy(d_velocity, velocity, n * sizeof(double), hipMemcpyHostToDevice);

    int blocks = (n + 256 * EACH - 1) / (256 * EACH);
    advance<<<blocks, 256>>>(d_position, d_velocity, dt, n);

    hipMemcpy(position, d_position, n * sizeof(double), hipMemcpyDeviceToHost);
    hipFree(d_position);
    hipFree(d_velocity);
}
