#!/bin/bash
# Findings as editors and code scanners get them.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/workspace.sh"

write_stray() {
    cat >"$1" <<'SOURCE'
#include <cstdio>
#include <hip/hip_runtime.h>
#line 100
__global__ void mark(int *cells) {
    cells[threadIdx.x] = 1;
}
int main() {
    int *cells;
    hipMalloc(&cells, sizeof *cells);
    mark<<<1, 2>>>(cells);
    puts("printed");
    hipFree(cells);
}
SOURCE
}

test_vims_quickfix_goes_to_a_finding() {
    hiptutor init work >/dev/null
    cp "$ROOT/tests/cases/answers/vector_scale/fail_no_guard.cpp" work/exercises/vector_scale.cpp
    vim -es -u NONE -c 'set makeprg=hiptutor\ -C\ work\ check\ vector_scale\ --format\ gcc' -c 'silent make' \
        -c "call writefile([expand('%'), getline('.'), col('.')], 'where')" -c 'qa!' </dev/null >/dev/null || true
    expect_equal "$(sed -n 1p where)" work/exercises/vector_scale.cpp
    sed -n 2p where | grep -qF '[i] = '
    (($(sed -n 3p where) > 4))
}

test_gcc_format_has_only_findings_on_stdout_and_the_files_own_lines() {
    write_stray stray.cpp
    expect_status 1 hiptutor run stray.cpp --format gcc
    grep -qE '^stray.cpp:5:[0-9]+: error: .* \[out-of-bounds\]$' stdout
    expect_text stdout 'stray.cpp:9:1: note: allocated here'
    expect_no_text stdout printed
    expect_text stderr printed
    expect_status 1 hiptutor run stray.cpp
    expect_text stderr '5 |     cells[threadIdx.x] = 1;'
    expect_status 2 hiptutor run stray.cpp --format xml
}

test_sarif() {
    write_stray 'my stray.cpp'
    expect_status 1 hiptutor run 'my stray.cpp' --format sarif
    expect_json stdout '.version == "2.1.0" and (.runs[0] | .tool.driver.rules[0].id == "out-of-bounds"
        and (.results[0] | .level == "error" and (.locations[0].physicalLocation
            | .artifactLocation.uri == "my%20stray.cpp" and .region.startLine == 5 and .region.startColumn > 4)))'
    expect_status 2 hiptutor check vector_scale --file 'my stray.cpp' --format sarif --json
}

test_a_whole_program_is_sent_to_run_and_open() {
    write_stray stray.cpp
    expect_status 1 hiptutor check vector_scale --file stray.cpp --json
    expect_json stdout '.findings[0].advice | test("hiptutor run") and test("hiptutor open")'
}

test_the_caret_of_a_long_line_is_under_the_fault() {
    printf 'int main() { int a = 1; return %s missing + %s 0; }\n' "$(printf 'a + %.0s' {1..30})" "$(printf 'a + %.0s' {1..30})" >long.cpp
    expect_status 1 hiptutor run long.cpp
    local quoted caret
    quoted=$(grep -m1 '^ *1 | ' stderr)
    caret=$(grep -A1 -m1 '^ *1 | ' stderr | tail -n 1)
    expect_equal "${quoted:${#caret}-1:7}" missing
}

test_a_workspace_gets_flags_for_clangd_but_keeps_its_own() {
    new_workspace
    expect_text compile_flags.txt -xhip
    expect_clean
    rm compile_flags.txt
    hiptutor list >/dev/null
    expect_text compile_flags.txt -xhip
    echo -DMINE >compile_flags.txt
    hiptutor init . >/dev/null
    expect_equal "$(cat compile_flags.txt)" -DMINE
}

run_tests "$@"
