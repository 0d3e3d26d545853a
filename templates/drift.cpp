// Moves every particle on by one time step.
#include <hip/hip_runtime.h>

const int EACH = 16; // particles for each thread

__global__ void advance(double *position, const double *velocity, double dt, int n) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < EACH; k++) {
        int i = thread * EACH + k;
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

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 10007;
    std::vector<double> position(n, 1), velocity(n);
    for (int i = 0; i < n; i++)
        velocity[i] = i;
    drift(position.data(), velocity.data(), 0.5, n);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += position[i] != 1 + 0.5 * i;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
