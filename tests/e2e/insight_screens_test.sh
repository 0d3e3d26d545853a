#!/usr/bin/env bash
# The index map, the stepper, the profile, the timeline and the picture, through a real terminal.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/terminal.sh"

COURSE=$ROOT/tests/fixtures/insight/course
declare -A TITLES=([scale]=Scale [flip]=Transpose)

# open_checked EXERCISE MISTAKE COLUMNS ROWS [VARIABLE=VALUE...]: at its screen, after a check.
open_checked() {
    [[ -d ~/hiptutor ]] || hiptutor --course "$COURSE" init ~/hiptutor >/dev/null
    terminal_open "${@:3}" MISTAKE="$2" hiptutor --course "$COURSE"
    wait_for 'hiptutor '
    press o / && type_text "${TITLES[$1]}" && press Enter Enter
    wait_for "$1.cpp"
    press c
    wait_for "$1 ${VERDICT:-failed}"
}

# Some screens show registers and instructions, and their snapshots are of Debian 12's compiler. With
# another, they must hold the parts that are the same in any compiler's code.
COMPILER=$(hipcc --offload-arch=gfx90a --version 2>/dev/null)
expect_view() {
    local text texts=()
    [[ $COMPILER == *'clang version 15.'* ]] || case $1 in
    profile-*) texts=('Profile: flip' 'LDS 1024 B' '32768  32768      !896' 'Line 16 loses 896 cycles') ;;
    budgets) texts=('Bank conflicts    896  at most 300       256  broken' '16384  16384      !896') ;;
    steps-200x60) texts=('step 13 of 36' 'gfx90a instructions of line 10' 'flat_load_dword' 'write tile') ;;
    esac
    ((${#texts[@]})) || expect_screen "insight/$1"
    for text in "${texts[@]}"; do
        SCREEN_PATIENCE=30 wait_for "$text"
    done
}

# view KEY NAME: the key opens the screen of that snapshot.
view() {
    press "$1"
    wait_for_no 'See the threads'
    [[ -z ${UPDATE_SCREENS:-} ]] || { sleep 1 && wait_for_no Recording; }
    expect_view "$2"
}

tour() {
    local suffix=$1
    open_checked scale tail "${@:2}"
    view m "map-$suffix"
    press k Enter && expect_screen "insight/thread-$suffix"
    view T "timeline-$suffix"
    open_checked flip race "${@:2}"
    view t "steps-$suffix"
    view P "profile-$suffix"
    open_checked flip edge "${@:2}"
    view m "matrix-$suffix"
    view i "picture-$suffix"
    press q q
    expect_terminal_restored 0
}

test_tour_at_80x24() { tour 80x24 80 24; }
test_tour_at_200x60() { tour 200x60 200 60; }

test_tour_in_ascii() {
    tour ascii 80 24 LANG=C
    expect_equal "$(cat "$ROOT"/tests/fixtures/screens/insight/*-ascii.txt | LC_ALL=C tr -d '\n -~')" ""
}

expect_no_colour() {
    terminal capture-pane -p -e >screen
    ! grep -qE $'\e\\[([0-9]+;)*[349][0-8][;m]' screen || fail "colour in:" "$(cat -v screen)"
}

# The snapshots hold no colour, so each state has a sign of its own.
test_without_colour() {
    open_checked flip edge 80 24 NO_COLOR=1
    view m matrix-80x24 && expect_no_colour
    view i picture-80x24 && expect_no_colour
}

wheel() { type_text $'\e[<'"$1"';10;10M'; }
wheel_up() { wheel 64; }
wheel_down() { wheel 65; }

test_keys_in_the_map() {
    open_checked scale overlap 80 24
    wait_for 'Overlap: 112 of the 600'
    press m && wait_for 'out[100]: written twice'
    expect_text screen 'written by thread 100 of block 0 and thread 0 of block 1'
    press Left && wait_for 'out[99]: written'
    press j l && wait_for 'out[164]: written'
    press n && wait_for 'out[200]: written twice'
    wheel_down && wait_for 'out[392]'
    press G && wait_for 'out[599]: never written'
    press Enter && wait_for 'No thread touched this element.'
    press / && type_text 'in[5]' && press Enter && wait_for 'read by thread 5 of block 0'
    press / && type_text 'in[600]' && press Enter && wait_for 'is not in this map'
    press / && type_text 'thread 70 of block 2' && press Enter
    wait_for 'thread 70 of block 2: lane 6 of wavefront 1'
    expect_text screen 'wrote out[270]'
    press '?' && wait_for 'The next buffer'
    press q t && wait_for 'Block 2, wavefront 1'
    expect_text screen 'lane 6 has i = 270'
    press Escape && wait_for 'thread 70 of block 2: lane 6 of wavefront 1'
    press Escape && wait_for 'Exercise: Scale a vector'
}

test_keys_in_the_stepper() {
    open_checked flip race 80 24
    press t && wait_for 'lanes active'
    press r && wait_for 'first access'
    expect_text screen 'read tile'
    press r && wait_for 'second access'
    expect_text screen 'write tile'
    press g && wait_for 'step 1 of'
    press j j Down k && wait_for 'step 3 of'
    wheel_up && wait_for 'step 2 of'
    press / && type_text 'IN[' && press Enter && wait_for 'read in'
    press a && wait_for 'flat_load_dword'
    press q v && wait_for 'Shared memory after step'
    press q B && type_text 3,0 && press Enter && wait_for 'The last is (2, 2).'
    press B && type_text 2,1 && press Enter && wait_for 'Block (2, 1)'
    press g / 1 0 Enter && wait_for '32 of 64 lanes active'
}

test_a_race_between_blocks_of_a_later_launch() {
    open_checked scale race 80 24
    press t && wait_for 'Block 1, wavefront 0'
    expect_text screen 'twice<<<2, 128>>>'
    press r && wait_for 'first access: thread 100, line 8'
    expect_text screen 'Block 0, wavefront 1'
    press r && wait_for 'second access: thread 0, line 8'
    expect_text screen 'Block 1, wavefront 0'
    press '[' && wait_for 'twice<<<5, 128>>>'
    press m && wait_for 'launch 2 of 2'
    press ']' && wait_for 'launch 1 of 2'
}

test_who_waits_at_the_barrier() {
    open_checked flip none 80 24
    wait_for "the solution's: 256"
    press t && wait_for 'step 1 of'
    press Space && wait_for 'the barrier opens'
    press k k && wait_for '0-2: wait at the barrier on line 12  3: at line 11'
    press P && expect_view budgets
}

test_a_right_picture_shows_under_the_result() {
    hiptutor --course "$COURSE" init ~/hiptutor >/dev/null
    cp "$COURSE/kernels/flip.cpp" ~/hiptutor/exercises
    VERDICT=passed open_checked flip none 200 60
    wait_for 'i image'
    expect_text screen 'out, with side = 64'
}

test_resizing() {
    open_checked scale tail 80 24
    view m map-80x24
    resize 200 60 && expect_screen insight/map-200x60
    resize 60 20 && wait_for 'This window is too small.'
    resize 80 24 && expect_screen insight/map-80x24
}

test_a_save_records_again() {
    open_checked scale tail 80 24
    press m && wait_for 'A missing tail'
    cp "$COURSE/kernels/scale.cpp" ~/hiptutor/exercises
    wait_for 'all written'
    echo 'not C++' >~/hiptutor/exercises/scale.cpp
    wait_for 'It does not compile'
}

run_tests "$@"
