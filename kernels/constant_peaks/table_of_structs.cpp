// One constant table of pairs, and the spectrum computed in place.
#include <hip/hip_runtime.h>

struct Peak {
    float centre, height;
};

__constant__ Peak peaks[16];

__global__ void add_peaks(float *values, int count, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float sum = 0;
        for (int k = count - 1; k >= 0; k--) {
            float d = peaks[k].centre - values[i];
            sum += peaks[k].height / fmaf(d, d, 1);
        }
        values[i] = sum;
    }
}

void spectrum(const float *centres, const float *heights, int count, const float *x, float *y,
              int n) {
    Peak table[16] = {};
    for (int k = 0; k < count; k++)
        table[k] = {centres[k], heights[k]};
    hipMemcpyToSymbol(peaks, table, sizeof table);
    float *values;
    hipMalloc(&values, n * sizeof *values);
    hipMemcpy(values, x, n * sizeof *values, hipMemcpyHostToDevice);
    add_peaks<<<32, 128>>>(values, count, n);
    hipMemcpy(y, values, n * sizeof *values, hipMemcpyDeviceToHost);
    hipFree(values);
}
