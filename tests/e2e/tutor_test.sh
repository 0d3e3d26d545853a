#!/bin/bash
# The tutor with real checks, through a real terminal.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/workspace.sh"
source "$ROOT/tests/lib/terminal.sh"

test_the_first_hour() {
    local answers=$ROOT/tests/cases/answers/vector_scale
    terminal_open 80 24 "VISUAL=cp '$answers/pass_plain.cpp'" hiptutor
    wait_for Welcome
    until wait_for '▶' && grep -q '▶.*Scale a vector' screen; do
        cp screen before && press Down && wait_until eval '! cmp -s screen before'
    done
    press Enter && wait_for 'part 1 of'
    press n && wait_for 'ordinary argument'
    press "$(grep 'ordinary argument' screen | grep -o '[1-9]' | head -1)" && wait_for 'is right'
    press Enter && wait_for '/hiptutor/exercises/vector_scale.cpp'

    cp "$answers/fail_no_guard.cpp" ~/hiptutor/exercises/vector_scale.cpp
    wait_for 'out of bounds'
    grep -qE 'vector_scale.cpp:[0-9]+: out of bounds' screen
    grep -qE 'Thread 232 of block 3 .*\[1000\]' screen

    press e && wait_for 'vector_scale passed'
    press q && expect_terminal_restored 0
    terminal_open 80 24 hiptutor
    wait_for '✓ passed, 2 attempts'
    wait_for 'Exercise: Scale a vector'
    expect_equal "$(git -C ~/hiptutor log -2 --format=%s | xargs -d '\n')" \
        'vector_scale: pass vector_scale: fail (out-of-bounds)'
}

# Leaves the tutor in the middle of a check that will not end soon.
start_slow_check() {
    new_workspace
    printf '#include <unistd.h>\nvoid fill(int *out, int n) { sleep(1000); }\n' >exercises/fill.cpp
    terminal_open 80 24 hiptutor
    wait_for Welcome
    press n Enter c && wait_for Running
}

has_ended() { [[ $(ps -o stat= -p "$1") != [^Z]* ]]; }

test_one_can_read_on_during_a_check_and_cancel_it() {
    start_slow_check
    press p && wait_for 'Where does a kernel run?'
    expect_text screen 'Checking fill'
    expect_text screen 'x cancel'
    press x && wait_for 'was cancelled'
    expect_attempts 0
}

test_a_lost_terminal_ends_the_tutor_and_its_check() {
    start_slow_check
    local tutor check
    tutor=$(terminal_program)
    check=$(pgrep -P "$tutor")
    terminal kill-server
    timeout 60 bash -c "$(declare -f has_ended); until has_ended $tutor && has_ended $check; do sleep 0.05; done"
    expect_attempts 0
    expect_sound
}

run_tests "$@"
