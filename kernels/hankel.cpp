// The discrete Hankel transform of many radial profiles.
#include <hip/hip_runtime.h>

__global__ void tabulate(const double *z, double *t, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n * n)
        return;
    int k = i / n, m = i % n;
    double s = z[n], scale = s * j1(z[k]);
    t[k * n + m] = 2 * j0(z[k] * z[m] / s) / (scale * scale);
}

__global__ void transform(const double *f, const double *t, double *out, int profiles, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= profiles * n)
        return;
    int p = i / n, m = i % n;
    double sum = 0;
    for (int k = 0; k < n; k++)
        sum += f[p * n + k] * t[k * n + m];
    out[i] = sum;
}

void hankel(const double *f, const double *z, double *out, int profiles, int n) {
    size_t bytes = sizeof(double) * profiles * n, z_bytes = sizeof(double) * (n + 1);
    double *d_f, *d_z, *d_t, *d_out;
    hipMalloc(&d_f, bytes);
    hipMalloc(&d_z, z_bytes);
    hipMalloc(&d_t, sizeof(double) * n * n);
    hipMalloc(&d_out, bytes);
    hipMemcpy(d_f, f, bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_z, z, z_bytes, hipMemcpyHostToDevice);

    tabulate<<<(n * n + 255) / 256, 256>>>(d_z, d_t, n);
    transform<<<(profiles * n + 255) / 256, 256>>>(d_f, d_t, d_out, profiles, n);

    hipMemcpy(out, d_out, bytes, hipMemcpyDeviceToHost);
    hipFree(d_f);
    hipFree(d_z);
    hipFree(d_t);
    hipFree(d_out);
}
