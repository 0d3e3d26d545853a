#!/bin/bash
# Binaries as newer compilers and real libraries make them. DEVICE_LIBRARIES names a folder with
# the bitcode of another ROCm release, to use in place of Debian's.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/simulator.sh
source "$ROOT/tests/lib/simulator.sh"

FIXTURES=$ROOT/tests/fixtures/runtime
line_of() { grep -n "// $1\$" "$FIXTURES/hidden_arguments.cpp" | cut -d: -f1; }

# built_by_clang_19 GENERATION FLAGS...
built_by_clang_19() {
    local libraries=${DEVICE_LIBRARIES:-/usr/lib/x86_64-linux-gnu/amdgcn/bitcode}
    # Debian's libraries predate version 6, which passes arguments as version 5 does.
    cp -r "$libraries" bitcode
    cp -n bitcode/oclc_abi_version_{500,600}.bc
    clang++-19 -x hip --rocm-path=/usr --rocm-device-lib-path=bitcode -w -gline-tables-only "${@:2}" \
        -c "$FIXTURES/hidden_arguments.cpp" -o program.o
    clang++-19 program.o "$SIMULATOR/libamdhip64.so.$1" -o program
    expect_no_finding ./program
    expect_equal "$(<stdout)" $'block 2 of 3.0\n3158 3002'
    simulate '"counts":true' ./program overrun
    expect_json records "map(select(.kind) | [.kind, .line]) == [[\"out-of-bounds\", $(line_of overrun)]]"
    expect_json records "map(select(.record == \"launch\") | .line) == [$(line_of launch)]"
}

test_version_5_among_other_targets() {
    built_by_clang_19 6 -O2 -mcode-object-version=5 --offload-arch={gfx908,gfx90a:xnack+,gfx90a:xnack-}
}

test_version_6_compressed() {
    built_by_clang_19 7 -O2 -mcode-object-version=6 --offload-arch=gfx90a:sramecc+ --offload-compress
}

test_relocatable_device_code() {
    hipcc --offload-arch=gfx90a -B/usr/lib/llvm-15/bin -fgpu-rdc "$FIXTURES"/linked_{main,library}.cpp -o program
    expect_no_finding ./program
    expect_equal "$(<stdout)" $'ticket 10\nticket 111'
}

test_a_program_for_another_gpu_is_unsupported() {
    hipcc --offload-arch=gfx906 -gline-tables-only "$FIXTURES/hidden_arguments.cpp" -o program
    simulate "" ./program
    expect_json records ".[1] | .kind == \"unsupported\" and .line == $(line_of launch)
        and (.message | contains(\"only for gfx906\"))"
}

test_hiprand_and_rocprim() {
    hipcc --offload-arch=gfx90a -std=c++17 -O2 -w -gline-tables-only "$FIXTURES/libraries.cpp" -lhiprand -o program
    expect_no_finding ./program
    expect_text stdout ok
}

run_tests "$@"
