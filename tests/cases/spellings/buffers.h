// Device copies of an exercise's input and result, for the answers in this folder.
struct Buffers {
    double *in, *out;
    size_t bytes;
    Buffers(const double *input, int n) : bytes(n * sizeof(double)) {
        hipMalloc(&in, bytes);
        hipMalloc(&out, bytes);
        hipMemcpy(in, input, bytes, hipMemcpyHostToDevice);
    }
    void fetch(double *result) { hipMemcpy(result, out, bytes, hipMemcpyDeviceToHost); }
    ~Buffers() {
        hipFree(in);
        hipFree(out);
    }
};

__global__ void scale(const double *in, double *out, double alpha, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = alpha * in[i];
}

__global__ void copy(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i];
}
