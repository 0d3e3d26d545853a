#!/bin/bash
# The checks inside kernels: each slip is named at its line, and no idiom is.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/findings.sh
source "$ROOT/tests/lib/findings.sh"
CASES=$ROOT/tests/cases/device

# As one file it is compiled once, and then comes from the cache.
join_frame() { cat "$CASES/frame.h" <(grep -v '"frame.h"' "$CASES/$1") >"$1"; }

run_slip() {
    local status=$1 name=$2
    shift 2
    join_frame slips.cpp
    expect_status "$status" hiptutor run slips.cpp --report report.json "$@" -- "$name"
}

slip() {
    local name=$1 kind=$2 status=1
    [[ $kind == wave-synchronous ]] && status=0
    [[ $kind == unsupported ]] && status=3
    run_slip $status "$name"
    expect_marked_finding report.json slips.cpp "<- $name: $kind" "$kind"
    expect_json report.json '.findings | length == 1'
}

test_a_function_is_not_taken_for_a_variable() {
    run_slip 1 fresh_argument
    expect_json report.json '.findings[0].message | contains("shared memory") and (contains("atomicAdd") | not)'
}

test_idioms_have_no_finding() {
    join_frame idioms.cpp
    expect_clean_run idioms.cpp
    expect_json report.json '.findings == []'
}

test_optimised_idioms_have_no_error() {
    expect_clean_run -O2 "$CASES/idioms.cpp"
}

test_one_lane_that_reads_past_shared_memory_is_an_error_when_optimised() {
    cat >last.cpp <<'SOURCE'
#include <hip/hip_runtime.h>
__global__ void next_of_last(int *out, int last) {
    __shared__ int row[256];
    row[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x >= last)
        *out = row[threadIdx.x + 1]; // <- here
}
int main() {
    int *out;
    (void)hipMalloc(&out, sizeof *out);
    next_of_last<<<1, 256>>>(out, 255);
    return hipFree(out);
}
SOURCE
    expect_status 1 hiptutor run -O2 last.cpp --report report.json
    expect_marked_finding report.json last.cpp "<- here" out-of-bounds
}

test_the_portable_build_agrees() {
    export HIPTUTOR_CPU_LEVEL=x86-64
    test_idioms_have_no_finding
    slip second_barrier race
}

test_a_race_names_both_lines_and_threads() {
    run_slip 1 no_fence
    expect_json report.json '.findings[0] | .related[0].line == .line - 1 and .block == [2, 0, 0]'
    expect_text stderr 'read x[0], which thread 0 of block 0 wrote'
}

test_a_plain_copy_of_leftovers_is_traced_to_its_read() {
    run_slip 0 passed_on
    expect_json report.json ".findings[0] | .kind == \"unwritten-output\" and
        .related[0].line == $(grep -n '^    y.T. = s.T.;' slips.cpp | tail -n 1 | cut -d: -f1)"
}

test_variables_are_named() {
    run_slip 1 fresh_variable
    expect_text stderr 'used sum before'
    run_slip 1 own_array
    expect_text stderr 'index 4 in window'
}

test_findings_do_not_depend_on_the_cores() {
    local name
    for name in last_block_over late_blocks; do
        run_slip 1 $name --threads 1
        jq .findings report.json >one
        run_slip 1 $name --threads 5
        expect_equal "$(jq .findings report.json)" "$(cat one)"
    done
    run_slip 1 last_block_over
    expect_json report.json '.findings[0] | .count == 3 and .block == [3999, 0, 0] and .thread == [253, 0, 0]'
}

test_printf_matches_the_hosts() {
    local level
    for level in -O0 -O2; do
        expect_status 0 hiptutor run $level "$CASES/printing.cpp" -- host
        mv stdout wanted
        expect_text wanted 'no conversions'
        expect_status 0 hiptutor run $level "$CASES/printing.cpp"
        diff wanted stdout
    done
}

if (($# == 0)); then
    while read -r name kind; do
        run_case "slip $name" slip "$name" "$kind"
    done < <(sed -n 's|.*// <- \(.*\): |\1 |p' "$CASES/slips.cpp" | uniq)
fi
run_tests "$@"
