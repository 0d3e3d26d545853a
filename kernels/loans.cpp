// Follows many loans through months of interest and payments.
#include <hip/hip_runtime.h>

__global__ void repay_one(double *debt, const double *rate, double payment, int months, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        double owed = debt[i], growth = 1 + rate[i];
        for (int month = 0; month < months; month++)
            owed = owed * growth - payment;
        debt[i] = owed;
    }
}

void repay(double *debt, const double *rate, double payment, int months, int n) {
    size_t bytes = n * sizeof(double);
    double *d_debt, *d_rate;
    hipMalloc(&d_debt, bytes);
    hipMalloc(&d_rate, bytes);
    hipMemcpy(d_debt, debt, bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_rate, rate, bytes, hipMemcpyHostToDevice);
    repay_one<<<(n + 255) / 256, 256>>>(d_debt, d_rate, payment, months, n);
    hipMemcpy(debt, d_debt, bytes, hipMemcpyDeviceToHost);
    hipFree(d_debt);
    hipFree(d_rate);
}
