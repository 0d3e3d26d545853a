// Applies a formula that a user typed, by compiling it with hiprtc.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>
#include <string>
#include <vector>

#define CHECK(call)                                                         \
    do {                                                                    \
        hipError_t status_ = (call);                                        \
        if (status_ != hipSuccess) {                                        \
            fprintf(stderr, "%s: %s\n", #call, hipGetErrorString(status_)); \
            exit(1);                                                        \
        }                                                                   \
    } while (0)

#define CHECK_RTC(call)                                                        \
    do {                                                                       \
        hiprtcResult result_ = (call);                                         \
        if (result_ != HIPRTC_SUCCESS) {                                       \
            fprintf(stderr, "%s: %s\n", #call, hiprtcGetErrorString(result_)); \
            exit(1);                                                           \
        }                                                                      \
    } while (0)

static const char *KERNEL = R"(
extern "C" __global__ void apply(float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] = formula(values[i]);
}
)";

// Returns the machine code, or nothing if the source does not compile.
static std::vector<char> compile(const std::string &source) {
    hiprtcProgram program;
    CHECK_RTC(hiprtcCreateProgram(&program, source.c_str(), "formula.hip", 0, nullptr, nullptr));
    std::vector<char> code;
    size_t size;
    if (hiprtcCompileProgram(program, 0, nullptr) == HIPRTC_SUCCESS) {
        CHECK_RTC(hiprtcGetCodeSize(program, &size));
        code.resize(size);
        CHECK_RTC(hiprtcGetCode(program, code.data()));
    } else {
        CHECK_RTC(hiprtcGetProgramLogSize(program, &size));
        std::vector<char> log(size + 1);
        CHECK_RTC(hiprtcGetProgramLog(program, log.data()));
        fprintf(stderr, "%s\n", log.data());
    }
    CHECK_RTC(hiprtcDestroyProgram(&program));
    return code;
}

int apply_formula(const char *formula, float *values, int n) {
    std::string function =
        "__device__ float formula(float x) { return " + std::string(formula) + "; }";
    std::vector<char> code = compile(function + KERNEL);
    if (code.empty())
        return 1;

    hipModule_t module;
    hipFunction_t kernel;
    CHECK(hipModuleLoadData(&module, code.data()));
    CHECK(hipModuleGetFunction(&kernel, module, "apply"));

    size_t bytes = n * sizeof(float);
    float *d_values;
    CHECK(hipMalloc(&d_values, bytes));
    CHECK(hipMemcpy(d_values, values, bytes, hipMemcpyHostToDevice));
    void *arguments[] = {&d_values, &n};
    int blocks = (n + 255) / 256;
    CHECK(hipModuleLaunchKernel(kernel, blocks, 1, 1, 256, 1, 1, 0, nullptr, arguments, nullptr));
    CHECK(hipMemcpy(values, d_values, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_values));
    CHECK(hipModuleUnload(module));
    return 0;
}
