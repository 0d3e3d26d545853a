// Squares every element of a vector, on the GPU.
#include <hip/hip_runtime.h>

__global__ void square(const float *values, float *squares, int n) {
    // TODO: find this thread's element and, if there is one, square it.
}

// values and squares point to host memory.
void my_squares(const float *values, float *squares, int n) {
    size_t bytes = n * sizeof(float);
    float *d_values, *d_squares;
    hipMalloc(&d_values, bytes);
    hipMalloc(&d_squares, bytes);
    hipMemcpy(d_values, values, bytes, hipMemcpyHostToDevice);
    square<<<(n + 127) / 128, 128>>>(d_values, d_squares, n);
    hipMemcpy(squares, d_squares, bytes, hipMemcpyDeviceToHost);
    hipFree(d_values);
    hipFree(d_squares);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>

int main() {
    float values[3] = {1, -2, 3}, squares[3] = {};
    my_squares(values, squares, 3);
    bool right = squares[0] == 1 && squares[1] == 4 && squares[2] == 9;
    printf("%s\n", right ? "PASSED" : "FAILED");
    return right ? 0 : 1;
}
