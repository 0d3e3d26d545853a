#!/bin/bash
# Compiled code means the same on the simulator as on the host. tests/full has more of each kind.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/host_and_device.sh
source "$ROOT/tests/lib/host_and_device.sh"

test_generated_program_unoptimised() {
    compile_generated 1 3 -O0
    expect_agreement
}

test_generated_program_optimised() {
    compile_generated 2 4 -O2
    expect_agreement
}

test_maths_library_is_accurate() {
    compile "$PROGRAMS/maths.cpp" -O2
    expect_agreement 4096
}

test_intrinsics() {
    compile "$PROGRAMS/intrinsics.cpp" -O2
    expect_agreement
}

run_tests "$@"
