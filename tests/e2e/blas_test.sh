#!/usr/bin/env bash
# The stand-in for hipBLAS, and the choice between it and an installed library.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"

test_each_routine_does_what_blas_defines() {
    expect_status 0 hiptutor run "$ROOT/tests/fixtures/libraries/blas.cpp" -lhipblas --report report.json
    expect_text stdout "0 failures"
    expect_json report.json '.findings == [] and (.notes | any(contains("<hipblas/hipblas.h>")))'
}

test_an_installed_library_is_preferred() {
    mkdir -p rocm/include/hipblas rocm/lib
    echo 'extern "C" int installed_version(void);' >rocm/include/hipblas/hipblas.h
    echo 'int installed_version(void) { return 42; }' | cc -shared -fPIC -x c - -o rocm/lib/libhipblas.so
    printf '%s\n' '#include <hipblas/hipblas.h>' 'int main() { return installed_version() != 42; }' >version.cpp
    CPATH=$PWD/rocm/include expect_status 0 hiptutor run version.cpp -lhipblas
    expect_text stderr "Built with the installed <hipblas/hipblas.h>."
}

run_tests "$@"
