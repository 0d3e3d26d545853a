#!/bin/bash
# hiptutor course new and course export.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"

test_a_new_course_works_and_so_does_its_export() {
    expect_status 0 hiptutor course new mine
    expect_status 0 hiptutor course check mine
    expect_status 2 hiptutor course new mine
    expect_status 0 hiptutor course export mine theirs
    expect_equal "$(grep -rlE '4099|i < n\)|no_guard' theirs || true)" ""
    expect_status 0 hiptutor --course theirs check my_squares --file mine/kernels/my_squares.cpp
    expect_status 0 hiptutor --course theirs init work
    expect_status 2 hiptutor -C work solution my_squares
}

test_a_course_chooses_built_in_chapters() {
    expect_status 0 hiptutor course new mine --chapters 1
    expect_status 0 hiptutor --course mine list --json
    expect_json stdout 'any(.id == "vector_scale") and .[-1].id == "my_squares"'
    expect_status 2 hiptutor course new other --chapters nonsense
    expect_text stderr first-hour
    [[ ! -e other ]] || fail "half a course was left"
}

test_the_built_in_course_exports_whole() {
    expect_status 0 hiptutor course export all
    expect_equal "$(hiptutor --course all list --json | jq -c 'map(.id)')" "$(hiptutor list --json | jq -c 'map(.id)')"
    expect_equal "$(hiptutor --course all show vector_scale)" "$(hiptutor show vector_scale)"
    [[ -s all/kernels/port_amplitude/headers/hip/hip_complex.h ]] || fail "an exercise lost its headers"
    [[ ! -e all/kernels/vector_scale.cpp ]] || fail "a solution was exported"
}

test_export_refuses_what_it_cannot_take_out() {
    hiptutor course new mine >/dev/null
    sed -i 's/hidden(4099)/secret/; 1i local secret = hidden(4099)' mine/lessons/*/01-squares.lua
    expect_status 2 hiptutor course export mine theirs
    expect_text stderr "cannot be taken out"
    [[ ! -e theirs ]] || fail "the copy was left"
}

test_an_edited_lesson_is_read_again() {
    mkdir -p mine/lessons
    local title
    for title in First Other First; do
        echo "return lesson { title = '$title', page 'Words.' }" >mine/lessons/one.lua
        touch -d 2020-01-01 mine/lessons/one.lua
        expect_status 0 hiptutor --course mine show
        expect_text stdout "$title"
    done
}

run_tests "$@"
