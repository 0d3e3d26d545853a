#!/bin/bash
# Several GPUs, values that streams wait for, hiprtc, and what ROCm's libraries need of the simulator.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/marked_cases.sh
source "$ROOT/tests/lib/marked_cases.sh"
CASES=$ROOT/tests/cases

test_two_devices() {
    expect_marked_cases "$CASES/host/devices.cpp" --devices 2
    expect_json other_memory.json '.findings[0].message | test("on device 0 .* runs on device 1")'
    expect_status 0 hiptutor run cases.cpp --devices 2 --timeline --report report.json -- event_between_devices
    expect_text stderr "GPU 0 stream 2"
    expect_text stderr "GPU 1 stream 1"
    expect_json report.json '[.timeline.operations[] | select(.kind == "kernel" or .peer) | .device] == [0, 1]'
}

test_the_number_of_devices_is_checked() {
    expect_status 2 hiptutor run "$CASES/host/devices.cpp" --devices 9
    expect_status 2 hiptutor run "$CASES/host/devices.cpp" --devices 2 --on gpu
    expect_text stderr "--on sim"
}

test_an_exercise_can_have_several_devices() {
    hiptutor course new mine >/dev/null
    sed -i 's/id = "my_squares",/& devices = 2, rules = { rule { "Device 1 must work.",\
        check = function(run) return run.launches[1].device == 1 end } },/' mine/lessons/*/01-*.lua
    expect_status 1 hiptutor --course mine check my_squares --file mine/kernels/my_squares.cpp --json
    expect_json stdout '.findings[0].kind == "rule"'
    sed '0,/hipMalloc/s//hipSetDevice(1); &/' mine/kernels/my_squares.cpp >second.cpp
    expect_status 0 hiptutor --course mine check my_squares --file second.cpp
    sed 's/^ *[a-z_]*<<</hipSetDevice(1); &/' mine/kernels/my_squares.cpp >late.cpp
    expect_status 1 hiptutor --course mine check my_squares --file late.cpp --json
    expect_json stdout '.findings[0].kind == "wrong-device"'
}

test_streams_wait_for_values() {
    expect_marked_cases "$CASES/host/values.cpp"
}

test_kernels_from_hiprtc_are_checked() {
    local library=()
    [[ $(cc -print-file-name=libhiprtc.so) != /* ]] || library=(-lhiprtc)
    expect_marked_cases "$CASES/host/compiled_late.cpp" "${library[@]}"
}

test_buffer_instructions() {
    expect_marked_cases "$CASES/device/buffer_instructions.cpp" -O2
}

test_a_kernel_may_call_into_another_code_object() {
    cat >module.cpp <<'END'
#include <hip/hip_runtime.h>
extern "C" __global__ void apply(int (*function)(int), int *cell) { *cell = function(20); }
END
    cat >main.cpp <<'END'
#include <hip/hip_runtime.h>
__device__ int twice(int x) { return 2 * x; }
__device__ int (*pointer)(int) = twice;
int main() {
    int (*function)(int), *cell, result;
    hipMemcpyFromSymbol(&function, pointer, sizeof function);
    hipMalloc(&cell, sizeof result);
    hipModule_t module;
    hipFunction_t apply;
    hipModuleLoad(&module, "module.co");
    hipModuleGetFunction(&apply, module, "apply");
    void *arguments[] = {&function, &cell};
    hipModuleLaunchKernel(apply, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr);
    hipMemcpy(&result, cell, sizeof result, hipMemcpyDeviceToHost);
    return hipFree(cell) || result != 40;
}
END
    hip_compile -O2 --genco module.cpp -o module.co
    expect_status 0 hiptutor run main.cpp
}

run_tests "$@"
