// Four chunks on four streams, through registered host memory.
#include <hip/hip_runtime.h>
#include <vector>
#include "buffers.h"

void vector_scale(const double *input, double *result, double alpha, int n) {
    Buffers d(input, n);
    hipHostRegister(result, d.bytes, hipHostRegisterDefault);
    hipStream_t streams[4];
    for (int s = 0, chunk = (n + 3) / 4; s < 4; s++) {
        int first = s * chunk, count = std::min(chunk, n - first);
        hipStreamCreate(&streams[s]);
        if (count <= 0) continue;
        scale<<<8, 128, 0, streams[s]>>>(d.in + first, d.out + first, alpha, count);
        hipMemcpyAsync(result + first, d.out + first, count * sizeof(double), hipMemcpyDeviceToHost, streams[s]);
    }
    for (hipStream_t stream : streams) hipStreamSynchronize(stream), hipStreamDestroy(stream);
    hipHostUnregister(result);
}
