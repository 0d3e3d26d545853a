#!/bin/bash
# Files as people save them, in the places and locales where they keep them.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/answers.sh"
source "$ROOT/tests/lib/saved_files.sh"

# Every form is the same source once it is cleaned, so the cache spares all but one compilation.
test_check_gives_every_form_one_result() {
    local form
    write_program program.cpp
    for form in "${FORMS[@]}"; do
        save_as "$form" <program.cpp >answer.cpp
        check_file 1 answer.cpp
        expect_first out-of-bounds 6
        jq .findings stdout >"$form.json"
        cmp plain.json "$form.json"
    done
}

test_run_cleans_a_source_and_its_header() {
    mkdir "$ODD"
    write_program program.cpp
    save_as utf16 <program.cpp >"$ODD/the kernel.h"
    printf '// caf\xe9\r#include "the kernel.h"' >"$ODD/$ODD.cpp"
    expect_status 1 hiptutor run "$ODD/$ODD.cpp" --report report.json
    expect_json report.json '.findings[0] | .kind == "out-of-bounds" and .line == 6'
    expect_equal "$(jq -r '.findings[0].file' report.json)" "$ODD/the kernel.h"
    expect_text stderr 'out[i] = alpha * in[i];'
}

test_pasted_characters_are_named_as_an_editor_counts() {
    # shellcheck disable=SC1111
    printf '%s\n' '#include <hip/hip_runtime.h>' 'int main() {' ' /* é */ puts(“hi”);' $' int a\x1b = 1;' \
        $' int b = 2 \u2013 1;' $'\ufeff}' '  ```' | save_as utf16 >answer.cpp
    check_file 1 answer.cpp
    expect_json stdout '[.findings[] | [.line, .column]] == [[3, 15], [4, 7], [5, 12], [6, 1], [7, 3]]'
    expect_text stdout 'Column 15 holds a curly quote'
    expect_text stdout 'Column 7 holds an invisible control character'
    expect_text stdout 'Markdown code fence'
}

# Turkish has a decimal comma, and an I that is not the capital of i.
test_a_locale_changes_nothing() {
    use_locale tr_TR ISO-8859-9
    expect_equal "$(env printf %.1f 2)" 2,0
    write_program answer.cpp
    check_file 1 answer.cpp
    LC_ALL=C hiptutor check vector_scale --json --seed 1 --file answer.cpp | cmp - stdout
    mkdir class
    cp answer.cpp vector_scale.cpp
    zip -q class/student.ZIP vector_scale.cpp
    expect_status 0 hiptutor grade class --exercises vector_scale --out out
    expect_text out/grades.csv student,vector_scale,fail,
}

run_tests "$@"
