#!/usr/bin/env bash
# The stand-in for hipBLAS, and the choice between it and an installed library.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"

test_each_routine_does_what_blas_defines() {
    expect_status 0 hiptutor run "$ROOT/tests/fixtures/libraries/blas.cpp" -I "$ROOT/grader/harness/stand-ins" \
        --report report.json
    expect_text stdout "0 failures"
    expect_json report.json '.findings == []'
}

test_a_program_gets_the_library_or_its_stand_in() {
    printf '%s\n' '#include <hipblas/hipblas.h>' \
        'int main() { hipblasHandle_t h; return hipblasCreate(&h) || hipblasDestroy(h); }' >handle.cpp
    expect_status 0 hiptutor run handle.cpp -lhipblas --report report.json
    expect_json report.json '.notes | any(contains("<hipblas/hipblas.h>"))'
}

test_an_installed_library_is_preferred() {
    mkdir -p rocm/include/hipblas rocm/lib
    echo 'extern "C" int installed_version(void);' >rocm/include/hipblas/hipblas.h
    echo 'int installed_version(void) { return 42; }' | cc -shared -fPIC -x c - -o rocm/lib/libhipblas.so
    printf '%s\n' '#include <hipblas/hipblas.h>' 'int main() { return installed_version() != 42; }' >version.cpp
    CPATH=$PWD/rocm/include expect_status 0 hiptutor run version.cpp -lhipblas
    expect_text stderr "Built with the installed <hipblas/hipblas.h>."
}

# rocBLAS carries line tables, whose file names look like a learner's.
test_a_librarys_kernel_is_not_the_learners() {
    mkdir -p rocm/{include/hipblas,lib} library/src
    cat >library/src/fill.cpp <<'END'
#include <hip/hip_runtime.h>
__global__ void fill_kernel(int *x) { x[threadIdx.x] = 1; }
void fill(int *x, int n) { fill_kernel<<<1, n>>>(x); }
END
    hipcc --offload-arch=gfx90a -w -g -shared -fPIC library/src/fill.cpp -o rocm/lib/libhipblas.so
    echo 'void fill(int *x, int n);' >rocm/include/hipblas/hipblas.h
    cat >mine.cpp <<'END'
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>
int main() {
    int *x;
    hipMalloc(&x, 40);
    fill(x, 11);
    hipFree(x);
}
END
    CPATH=$PWD/rocm/include expect_status 1 hiptutor run mine.cpp -lhipblas --report report.json
    expect_json report.json '.findings[0] | .kind == "out-of-bounds" and .file == "mine.cpp" and .line == 6'
    expect_json report.json '.findings[0].message ==
        "fill writes past the end of a buffer of 40 bytes (allocated on line 5), at byte 40."'
}

test_a_check_takes_the_installed_library_and_says_so() {
    mkdir -p rocm/{include,lib}
    cp -r "$ROOT/grader/harness/stand-ins/hipblas" rocm/include/
    cc -shared -x c /dev/null -o rocm/lib/libhipblas.so
    CPATH=$PWD/rocm/include expect_status 0 hiptutor check blas_product --file "$ROOT/kernels/blas_product.cpp" --json
    expect_json stdout '.notes | any(. == "Built with the installed <hipblas/hipblas.h>.")'
}

test_hipify_comments_on_the_answer_if_it_is_installed() {
    mkdir bin
    printf '%s\n' '#!/bin/sh' 'echo "  given $*" >&2' >bin/hipify-perl
    chmod +x bin/hipify-perl
    PATH=$PWD/bin:$PATH expect_status 0 hiptutor check port_hipify --file "$ROOT/kernels/port_hipify.cpp" --json
    expect_json stdout '.notes == ["The installed hipify-perl -examine says:", "> given -examine port_hipify.cpp"]'
}

run_tests "$@"
