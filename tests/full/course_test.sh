#!/bin/bash
# The built-in course, with the real compiler: its proofs, and its files as programs of their own.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"

# Debian 12 does not package these libraries, so toolchains/libraries_test.sh proves their exercises.
test_every_answer_gets_its_verdict() {
    expect_status 0 hiptutor list --json
    expect_json stdout 'all(.[]; .status != "unavailable" or (.missing | test("lib(rocthrust|hipcub|hipfft)-dev")))'
    expect_status 0 hiptutor course check
}

test_the_lesson_in_the_manual_works_as_written() {
    mkdir -p mine/{lessons,templates,kernels}
    sed -n '/^return lesson {/,/^}/p' "$ROOT/docs/writing-lessons.md" >mine/lessons/scale.lua
    cp "$ROOT/templates/vector_scale.cpp" mine/templates
    cp "$ROOT/kernels/vector_scale.cpp" mine/kernels
    expect_status 0 hiptutor course check mine
    expect_text stdout '2 held'
}

test_clangd_finds_no_error_in_any_solution() {
    hiptutor init work >/dev/null
    local file
    hiptutor list --json | jq -r '.[] | select(.status == "unavailable") | .id + ".cpp"' >lack_headers
    for file in "$ROOT"/kernels/*.cpp; do
        ! grep -qxF "${file##*/}" lack_headers || continue
        cp "$file" work/exercises/
        echo "work/exercises/${file##*/}"
    done >files
    # Without the range, it would also try each of its refactorings at every token.
    # shellcheck disable=SC2016
    xargs -P "$(nproc)" -I FILE bash -c 'clangd --check="$0" --check-lines=1 >"$0.log" 2>&1 || grep -H "^E" "$0.log"' \
        FILE <files >errors
    expect_equal "$(cat errors)" ""
    rm work/compile_flags.txt
    expect_status 3 clangd --check=work/exercises/vector_scale.cpp --check-lines=1
}

# by_hand FILE STATUS WORD
by_hand() {
    hipcc --offload-arch=gfx90a "$1" -o program
    expect_status "$2" hiptutor run ./program
    expect_text stdout "$3"
}

# A solution is shown with its template's main.
test_finished_templates_pass_by_hand() {
    local id
    for id in global_index ramp round_trip vector_scale reverse block_size matvec; do
        cat "$ROOT/kernels/$id.cpp" >"$id.cpp"
        sed -n '\|^// ---- main|,$p' "$ROOT/templates/$id.cpp" >>"$id.cpp"
        by_hand "$id.cpp" 0 PASSED
    done
    by_hand "$ROOT/kernels/vector_add.cpp" 0 PASSED
}

test_untouched_templates_fail_by_hand() {
    by_hand "$ROOT/templates/vector_scale.cpp" 1 FAILED
}

test_the_flawed_conversion_fools_its_own_test() {
    by_hand "$ROOT/templates/review_passing.cpp" 0 PASSED
}

run_tests "$@"
