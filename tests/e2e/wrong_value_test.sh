#!/bin/bash
# The help that a wrong value gets, and what the tutor remembers.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/terminal.sh"

test_a_failing_case_is_shrunk_and_its_inputs_are_shown() {
    sed 's/alpha \* input\[i\];/alpha * input[i == 70 ? 0 : i] + (i == 70);/' "$ROOT/kernels/vector_scale.cpp" >late.cpp
    expect_status 1 hiptutor check vector_scale --file late.cpp --seed 1
    expect_text stdout 'found to fail has n = 71:'
    tr -s '\n ' ' ' <stdout | grep -qE 'Thread 70 of block 0 wrote result\[70\] .* It had read input\[0\] = -?[01](\.[257]+)?\.'
    expect_no_text stdout 'A common mistake'
}

test_a_known_mistake_gets_its_question_and_the_exercises_own_lesson() {
    sed 's/(rows + threads - 1)/(threads + cols - 1)/' "$ROOT/kernels/matvec.cpp" >short.cpp
    expect_status 1 hiptutor check matvec --file short.cpp --seed 1
    expect_text stdout 'Each thread makes one element of the result.'
    expect_equal "$(grep -m1 'Explained in' stdout)" 'Explained in: hiptutor show first-hour/matvec'
}

test_a_finding_is_explained_in_the_nearest_lesson_before() {
    sed 's/__syncthreads();//' "$ROOT/kernels/tiled_transpose.cpp" >racing.cpp
    expect_status 1 hiptutor check tiled_transpose --file racing.cpp --json
    local last
    last=$(grep -lE '^  teaches = .*"race"' "$ROOT"/lessons/0[1-6]*/*.lua | tail -n 1)
    expect_json stdout ".findings[0].lesson | endswith(\"/$(basename "$last" .lua | cut -d- -f2-)\")"
}

test_the_seed_stays_while_it_fails_and_a_pass_meets_a_fresh_one() {
    hiptutor init >/dev/null
    local file=~/hiptutor/exercises/vector_scale.cpp seed
    sed 's/alpha \* input\[i\];/alpha + input[i];/' "$ROOT/kernels/vector_scale.cpp" >"$file"
    expect_status 1 hiptutor check vector_scale --json
    seed=$(jq .seed stdout)
    expect_status 1 hiptutor check vector_scale --json
    expect_json stdout ".seed == $seed"
    cp "$ROOT/kernels/vector_scale.cpp" "$file"
    expect_status 0 hiptutor check vector_scale --json
    expect_json stdout ".seed != $seed and .attempt == 3"

    sed -i 's/alpha \* input\[i\];/input[i] * alpha;/' "$file"
    expect_status 0 hiptutor solution vector_scale
    expect_text stderr 'From yours (-) to the solution (+)'
    expect_status 0 hiptutor history vector_scale
    expect_no_text stdout 'saw the solution'
}

open_lesson() {
    terminal_open 80 24 NO_COLOR=1 hiptutor
    wait_for 'hiptutor '
    press o / && type_text "$1" && press Enter Enter
    wait_for 'part 1 of'
}

test_the_first_exercise_shows_its_code_runs_its_main_and_sets_the_solution_beside_it() {
    open_lesson 'A first kernel'
    until capture && screen_has 'Exercise: Hello'; do
        cp screen before && press n && wait_until eval '! cmp -s screen before'
    done
    expect_screen open/first-exercise
    press / && type_text TODO && press Enter
    sed 's/int block = /const int block = /; $a int main() { hello(2, 3); }' "$ROOT/kernels/hello.cpp" >~/hiptutor/exercises/hello.cpp
    wait_for 'hello passed'
    expect_no_text screen 'next match'
    press r && wait_for 'Hello from block 1, thread 2'
    press q && wait_for 'Exercise: Hello'
    press S && wait_for 'From yours (-) to the solution (+)'
    expect_equal "$(hiptutor history hello --json | jq length)" 1
}

test_missed_questions_come_back_and_a_unit_is_no_mistake() {
    hiptutor course new mine >/dev/null
    echo 'return lesson { title = "Waiting", question { ask = "How many milliseconds?", answer = 20 } }' \
        >"$(echo mine/lessons/*/)02-waiting.lua"
    hiptutor --course mine init >/dev/null
    open_lesson Waiting
    type_text '20 s' && press Enter && wait_for 'in the unit that is asked for'
    expect_no_text screen 'M reviews'
    type_text 19 && press Enter && wait_for 'M reviews 1'
    press q && expect_terminal_restored 0
    terminal_open 80 24 NO_COLOR=1 hiptutor
    wait_for 'M reviews 1'
    press o M && expect_screen open/missed
    type_text '20 ms' && press Enter && wait_for 'is right'
    press Enter && wait_for 'No missed question'
    expect_no_text screen 'M reviews'
}

run_tests "$@"
