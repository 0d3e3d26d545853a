// Kernels that hiprtc compiles, and the launches that take a grid in threads. The marks are as in devices.cpp.
#include "../device/frame.h"
#include <hip/hip_ext.h>
#include <hip/hiprtc.h>

static const char *source = R"(
template <int Factor> __global__ void scale(int *values) {
    values[blockIdx.x * blockDim.x + threadIdx.x] *= Factor; // <- past_the_end: out-of-bounds
}
)";

struct Compiled {
    hipModule_t module;
    hipFunction_t function;
    Compiled() {
        hiprtcProgram program;
        const char *lowered;
        size_t size;
        hiprtcCreateProgram(&program, source, "scale.hip", 0, nullptr, nullptr);
        hiprtcAddNameExpression(program, "scale<3>");
        hiprtcCompileProgram(program, 0, nullptr);
        hiprtcGetLoweredName(program, "scale<3>", &lowered);
        hiprtcGetCodeSize(program, &size);
        std::vector<char> code(size);
        hiprtcGetCode(program, code.data());
        hipModuleLoadData(&module, code.data());
        hipModuleGetFunction(&function, module, lowered);
        hiprtcDestroyProgram(&program);
    }
    ~Compiled() { hipModuleUnload(module); }
};

static bool scales(int threads) {
    Compiled compiled;
    Buffer<int> values(192, counting);
    hipEvent_t start, stop;
    hipEventCreate(&start), hipEventCreate(&stop);
    void *arguments[] = {&values.p};
    float milliseconds = 0;
    return !hipExtModuleLaunchKernel(compiled.function, threads, 1, 1, 64, 1, 1, 0, 0, arguments, nullptr, start, stop) &&
           values[191] == 573 && !hipEventElapsedTime(&milliseconds, start, stop) && milliseconds > 0;
}
CASE(grid_in_threads) { return scales(192); }
CASE(past_the_end) { return scales(256); }
