// The formula and the count are macros, and the kernel keeps its C++ name.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>
#include <string>
#include <vector>

static void require(int status) {
    if (status != 0) {
        fprintf(stderr, "error %d\n", status);
        exit(1);
    }
}

int apply_formula(const char *formula, float *values, int n) {
    std::string source = "#define COUNT " + std::to_string(n) + "\n#define FORMULA " + formula + R"(
__global__ void each(const float *in, float *out) {
    for (int i = blockIdx.x * 128 + threadIdx.x; i < COUNT; i += 128 * 104) {
        float x = in[i];
        out[i] = FORMULA;
    }
})";
    hiprtcProgram program;
    require(hiprtcCreateProgram(&program, source.c_str(), "each.hip", 0, nullptr, nullptr));
    require(hiprtcAddNameExpression(program, "each"));
    if (hiprtcCompileProgram(program, 0, nullptr) != HIPRTC_SUCCESS) {
        require(hiprtcDestroyProgram(&program));
        return 1;
    }
    size_t size, bytes = n * sizeof(float);
    const char *name;
    require(hiprtcGetLoweredName(program, "each", &name));
    require(hiprtcGetCodeSize(program, &size));
    std::vector<char> code(size);
    require(hiprtcGetCode(program, code.data()));
    hipModule_t module;
    hipFunction_t each;
    require(hipModuleLoadData(&module, code.data()));
    require(hipModuleGetFunction(&each, module, name));
    require(hiprtcDestroyProgram(&program));

    float *in, *out;
    require(hipMalloc(&in, bytes));
    require(hipMalloc(&out, bytes));
    require(hipMemcpy(in, values, bytes, hipMemcpyHostToDevice));
    void *arguments[] = {&in, &out};
    require(hipModuleLaunchKernel(each, 104, 1, 1, 128, 1, 1, 0, nullptr, arguments, nullptr));
    require(hipMemcpy(values, out, bytes, hipMemcpyDeviceToHost));
    require(hipFree(in));
    require(hipFree(out));
    require(hipModuleUnload(module));
    return 0;
}
