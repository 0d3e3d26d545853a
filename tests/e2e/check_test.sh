#!/bin/bash
# Verdicts on answers, and what a check leaves behind.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/answers.sh"

test_answers_get_the_verdicts_in_their_names() {
    local file
    for file in "$ANSWERS"/*/*.cpp; do
        hiptutor check "$(basename "$(dirname "$file")")" --json --file "$file" >stdout || true
        expect_json stdout ".verdict == \"$(basename "$file" | cut -d_ -f1)\" and .backend == \"sim\""
    done
}

test_a_finding_shows_the_smallest_case_with_the_pattern() {
    check_file 1 "$NO_GUARD"
    expect_first out-of-bounds 6
    expect_json stdout '.findings[0] | .file == "fail_no_guard.cpp" and .case == "n = 1000" and
        .block == [3, 0, 0] and .thread == [232, 0, 0] and .count == 24'
    LC_ALL=C expect_status 1 hiptutor check vector_scale --file "$NO_GUARD"
    expect_text stdout '######## ######## ######## #######x'
}

test_work_that_the_host_did_is_not_on_the_gpu() {
    expect_spelling "$ROOT/tests/cases/spellings/not-on-gpu.ready_made.cpp"
    expect_spelling "$ROOT/tests/cases/spellings/pass.managed.cpp"
}

test_an_odd_path_and_encoding_change_nothing() {
    local name="my work/it's \$(touch made) é;.cpp.txt"
    mkdir "my work"
    sed 's/$/\r/' "$NO_GUARD" | iconv -t UTF-16 >"$name"
    check_file 1 "$name"
    expect_first out-of-bounds 6
    expect_equal "$(jq -r '.findings[0].file' stdout)" "${name#*/}"
    [[ ! -e made ]]
}

test_a_wrong_entry_is_named() {
    sed 's/double alpha, int n) {$/float alpha, int n) {/' "$RIGHT" >float.cpp
    check_file 1 float.cpp
    expect_first compile-error 9
    expect_text stdout 'void vector_scale(const double *input, double *result, double alpha, int n)'
    sed 's/void vector_scale/void vectorScale/' "$RIGHT" >renamed.cpp
    check_file 1 renamed.cpp
    expect_text stdout 'has no function vector_scale'
    sed '7d' "$RIGHT" >unclosed.cpp
    check_file 1 unclosed.cpp
    expect_no_text stdout 'has no function'
}

test_a_file_that_is_not_text_is_named() {
    head -c 5000 "$BUILT/bin/hiptutor" >built.cpp
    check_file 1 built.cpp
    expect_text stdout "not a text file"
}

test_a_missing_or_broken_compiler_is_no_failure() {
    user_settings 'return settings { hipcc = "./hipcc" }'
    check_file 3 "$RIGHT"
    expect_json stdout '.verdict == "error" and (.reason | contains("not a program"))'
    printf '#!/bin/sh\necho "error: cannot find ROCm device library" >&2\nexit 1\n' >"$HOME/.config/hiptutor/hipcc"
    chmod +x "$HOME/.config/hiptutor/hipcc"
    check_file 3 "$RIGHT"
    expect_json stdout '.findings == [] and (.reason | contains("device library"))'
}

is_running() { pgrep -f "^$TMPDIR/.*program" >/dev/null; }

test_a_cancelled_check_leaves_nothing() {
    export TMPDIR=$PWD/tmp
    mkdir tmp
    sed 's/size_t bytes = /for (volatile int i = 0; !i;) {} &/' "$RIGHT" >endless.cpp
    hiptutor check vector_scale --file endless.cpp &
    eventually is_running
    kill -TERM $!
    expect_status 143 wait $!
    if is_running; then fail "the program still runs"; fi
    expect_equal "$(ls -A tmp)" ""
}

run_tests "$@"
