#!/bin/bash
# `hiptutor open`, and the debugger, through a real terminal.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/terminal.sh"

run_to() { press / && type_text "$1" && press Enter; }

test_from_a_warning_to_the_lane_that_overflowed_and_on_to_a_clean_run() {
    cp -r "$ROOT/tests/cases/attention/." .
    terminal_open 80 24 NO_COLOR=1 hiptutor open -DNOMAX -Iinclude src/main.cpp src/gemm.hip src/softmax.hip -- 128 12
    wait_for 'NaN or infinity'
    wait_for 'The kernels take an estimated'
    press t && wait_for 'lane 8, thread 72'
    grep -qE '▶ *[0-9]+ .*st.s \+= expf' screen
    expect_text screen 'lane 8 has st.s = inf'
    press d && wait_for 'In softmax_rows'
    grep -qE 'st.s +inf +float' screen
    press Escape && wait_for Stepper
    press Escape && wait_for 'Program: main.cpp'
    sed -i 's/^#ifndef NOMAX/#if 1/' src/softmax.hip
    wait_for 'It ran with no finding'
    wait_for 'before your change'
    press P && wait_for 'Against the earlier version'
    press Q && expect_terminal_restored 0
}

test_the_debugger_runs_to_a_goal_in_any_block_and_shows_the_stack() {
    cp "$ROOT/tests/cases/debugged.cpp" .
    terminal_open 80 24 bash -c 'echo 0.5 | hiptutor open debugged.cpp'
    wait_for 'last is 999' && wait_for 'The kernels take'
    expect_screen open/program
    press t && wait_for 'Block 0, wavefront 0'
    run_to 'i == 999' && wait_for 'Block 7, wavefront 1'
    expect_text screen 'lane 39, thread 103'
    run_to 'span > 1 && value == 499.5' && wait_for 'span = 2'
    press d j j && expect_screen open/variables
    press Escape && wait_for Stepper
    run_to 'out[130]' && wait_for 'No later step'
    press N && wait_for 'Block 1, wavefront 0'
    expect_text screen 'lane 2, thread 2'
    run_to 'nosuch == 1' && wait_for 'no variable nosuch'
    run_to nan && wait_for 'has no NaN'
}

test_a_change_to_a_header_runs_it_again() {
    mkdir include
    echo '#define WORD "first"' >include/word.h
    printf '#include <cstdio>\n#include <word.h>\nint main() { puts(WORD " version"); }\n' >main.cpp
    terminal_open 80 24 hiptutor open -I include main.cpp
    wait_for 'first version'
    echo '#define WORD "second"' >include/word.h
    wait_for 'second version'
    echo '#define WORD oops' >include/word.h
    wait_for 'compile error'
}

test_open_says_what_it_needs() {
    expect_status 2 hiptutor open "$ROOT/tests/cases/debugged.cpp"
    expect_text stderr 'needs a terminal'
    expect_status 2 hiptutor open nothing.cpp
    expect_text stderr 'Cannot read nothing.cpp'
}

test_a_step_on_the_command_line_has_the_variables() {
    expect_status 0 hiptutor run "$ROOT/tests/cases/debugged.cpp" --step 3 --block 2 --thread 5 <<<4
    grep -qE 'factor +4 +float, a parameter' stderr
    grep -qE 'mine +&out\[261\] +float \*' stderr
    grep -qE 'parts\[1\] +261 ' stderr
}

run_tests "$@"
