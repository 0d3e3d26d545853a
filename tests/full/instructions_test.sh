#!/bin/bash
# More of tests/e2e/instructions_test.sh. SEEDS="10 11 12" chooses the generated programs.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/host_and_device.sh
source "$ROOT/tests/lib/host_and_device.sh"

test_generated_programs() {
    local seed level
    for seed in ${SEEDS:-3 4 5}; do
        for level in -O0 -O2 "-O$((seed % 2 * 2 + 1))"; do
            compile_generated "$seed" 4 "$level"
            expect_agreement
        done
    done
}

test_whole_maths_library_is_accurate() {
    compile "$PROGRAMS/maths.cpp" -O2 -DALL_FUNCTIONS
    expect_agreement 32768
}

test_maths_library_unoptimised() {
    compile "$PROGRAMS/maths.cpp" -O0
    expect_agreement 4096
}

test_intrinsics_unoptimised() {
    compile "$PROGRAMS/intrinsics.cpp" -O0
    expect_agreement
}

test_intrinsics_with_denormals_flushed() {
    compile "$PROGRAMS/intrinsics.cpp" -O2 -fgpu-flush-denormals-to-zero
    expect_agreement
}

test_decoder_with_more_operands() {
    expect_status 0 "$BUILT/tests/simulator/decode_test" 2 150
}

run_tests "$@"
