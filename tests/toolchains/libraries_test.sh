#!/bin/bash
# ROCm's real libraries on the simulator. The arguments are the tests to run; step.sh names those
# whose packages the release has.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/marked_cases.sh
source "$ROOT/tests/lib/marked_cases.sh"
CASES=$ROOT/tests/cases/libraries

# expect_proved EXERCISES NOTE: all their answers hold, and a check of the first gives the note.
expect_proved() {
    local solution=$ROOT/kernels/${1%%,*}
    [[ -f $solution.cpp ]] && solution+=.cpp || solution+=/solution
    expect_status 0 hiptutor course check --only "$1"
    expect_status 0 hiptutor check "${1%%,*}" --file "$solution"
    expect_text stdout "$2"
}

test_libhipblas-dev() {
    expect_marked_cases "$CASES/blas.cpp" -lhipblas -lrocblas
    expect_marked_cases "$CASES/blas_slips.cpp" -lhipblas
    expect_json one_too_many.json '.findings[0].message | startswith("hipblasSaxpy reads past the end")'
    expect_json long_copy.json '.findings[0].message | startswith("Inside hipblasSetVector")'
    expect_proved port_blas,blas_product "Built with the installed <hipblas/hipblas.h>."
}

test_libhipfft-dev() {
    expect_marked_cases "$CASES/fft.cpp" -lhipfft
    expect_proved low_pass PASS
}

test_libhipcub-dev() {
    expect_marked_cases "$CASES/cub.cpp"
    expect_proved trimmed_sums PASS
}

test_libhiprand-dev() { expect_marked_cases "$CASES/rand.cpp" -lhiprand; }
test_hipify-perl() { expect_proved port_hipify "The installed hipify-perl"; }

test_librocthrust-dev() {
    expect_marked_cases "$CASES/thrust.cpp"
    expect_json one_too_many.json '.findings[0].message | startswith("thrust::reduce reads past the end")'
    expect_proved customer_totals PASS
}

# Debian's package lacks the folder internal/, so the headers come from its source package.
test_librocwmma-dev() {
    sed 's/^deb /deb-src /' /etc/apt/sources.list >sources.list
    mkdir -p lists/partial
    local own=(-qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
    apt-get "${own[@]}" update
    apt-get "${own[@]}" source --download-only "librocwmma-dev=$(dpkg-query -W -f '${source:Version}' librocwmma-dev)"
    mkdir source
    tar -xf ./*.orig.tar.* -C source --strip-components 1
    hip_compile -std=c++17 -O2 -gline-tables-only -I source/library/include "$CASES/wmma.cpp" -o wmma
    expect_clean_run ./wmma
}

test_libhipfort-dev() {
    gfortran -g -I /usr/lib/*/fortran/gfortran-mod-*/amdgcn "$CASES/fortran.f90" \
        /usr/lib/*/fortran/gnu/libhipfort-amdgcn.a -lhipblas -lamdhip64 -o fortran
    expect_clean_run ./fortran
    expect_proved hipfort_steps "Built with the installed hipfort."
}

run_tests "$@"
