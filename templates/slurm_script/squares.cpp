// squares INPUT OUTPUT: reads a count and that many numbers, and writes their squares.
#include <fstream>
#include <hip/hip_runtime.h>
#include <iostream>
#include <vector>

__global__ void square(double *x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] *= x[i];
}

int main(int argc, char **argv) {
    std::ifstream input(argc == 3 ? argv[1] : "");
    int n;
    if (!(input >> n)) {
        std::cerr << "usage: squares INPUT OUTPUT\n";
        return 2;
    }
    std::vector<double> x(n);
    for (double &value : x)
        input >> value;

    double *d_x;
    if (hipMalloc(&d_x, n * sizeof(double)) != hipSuccess) {
        std::cerr << "No GPU. Did the job ask for one?\n";
        return 1;
    }
    hipMemcpy(d_x, x.data(), n * sizeof(double), hipMemcpyHostToDevice);
    square<<<(n + 255) / 256, 256>>>(d_x, n);
    hipMemcpy(x.data(), d_x, n * sizeof(double), hipMemcpyDeviceToHost);
    hipFree(d_x);

    std::ofstream output(argv[2]);
    output.precision(17);
    for (double value : x)
        output << value << '\n';
    std::cout << "Squared " << n << " numbers.\n";
}
