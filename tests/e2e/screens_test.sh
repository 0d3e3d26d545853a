#!/bin/bash
# Each screen of the tutor, through a real terminal. No test here compiles anything.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/workspace.sh"
source "$ROOT/tests/lib/terminal.sh"

# open_tutor COLUMNS ROWS [VARIABLE=VALUE...]
open_tutor() {
    terminal_open "$@" hiptutor --course "$SMALL_COURSE"
    wait_for 'hiptutor '
}

# Each screen in turn, as the snapshots NAME-$1.
tour() {
    local suffix=$1
    new_workspace
    make_attempts 1 fail
    open_tutor "${@:2}"
    expect_screen "outline-$suffix"
    press Enter && expect_screen "page-$suffix"
    press n 3 Enter && expect_screen "question-$suffix"
    press n Right && expect_screen "figure-$suffix"
    press n n H && expect_screen "exercise-$suffix"
    press '?' && expect_screen "help-$suffix"
    press q a && expect_screen "attempts-$suffix"
    press Enter && expect_screen "attempt-$suffix"
    press q q S y && expect_screen "solution-$suffix"
    press q D && expect_screen "glossary-$suffix"
    press q s && type_text block && press Enter && expect_screen "search-$suffix"
    press q n && expect_screen "unavailable-$suffix"
    press q
    expect_terminal_restored 0
}

test_tour_at_80x24() { tour 80x24 80 24; }
test_tour_at_200x60() { tour 200x60 200 60; }

test_tour_in_ascii() {
    tour ascii 80 24 LANG=C
    expect_equal "$(cat "$ROOT"/tests/fixtures/screens/*-ascii.txt | LC_ALL=C tr -d '\n -~')" ""
}

screen_has_colour() { terminal capture-pane -p -e >screen && grep -qE $'\e\\[([0-9]+;)*[349][0-8][;m]' screen; }

test_no_color_changes_no_text() {
    open_tutor 80 24
    screen_has_colour
    open_tutor 80 24 NO_COLOR=1
    press Enter
    expect_screen page-80x24
    if screen_has_colour; then fail "$(cat -v screen)"; fi
}

test_resizing() {
    open_tutor 80 24
    press Enter
    resize 200 60 && expect_screen page-200x60
    resize 50 10 && expect_screen too-small
    resize 2 1
    resize 80 24 && expect_screen page-80x24
}

test_scrolling() {
    open_tutor 80 24
    press Enter
    local down up
    for keys in 'G g' 'End Home' 'NPage PPage' 'Space b' 'C-d C-u'; do
        read -r down up <<<"$keys"
        press "$down" && wait_for zeppelin
        press "$up" && wait_for 'part 1 of 5'
    done
    press j && wait_for_no 'part 1 of 5'
    press Up && wait_for 'part 1 of 5'
    # The wheel, as old terminals and new ones report it.
    type_text $'\e[Ma++' && wait_for_no 'part 1 of 5'
    type_text $'\e[<64;10;10M' && wait_for 'part 1 of 5'
}

test_finding_and_searching() {
    open_tutor 80 24
    press Enter / && type_text ZEPPELIN && press Enter
    wait_for 'The last word'
    wait_for 'next match'
    press / && type_text airship && press Enter
    wait_for "'airship' is not on this screen"
    press o / && type_text 'its index' && press Enter
    wait_for 'exercise fill'
    press Enter && wait_for 'Exercise: Fill an array'
    press K && wait_for "A thread's place in its block."
    press Q && expect_terminal_restored 0
    open_tutor 80 24
    wait_for 'Exercise: Fill an array'
}

test_questions_and_figures() {
    open_tutor 80 24
    press Enter n 4 Enter && wait_for 'only 768 threads'
    press Enter && type_text quit && press Enter && wait_for 'Not quit'
    type_text __global__ && press Enter && wait_for '__global__ is right'
    press Enter Right && wait_for 'spare: 2'
    press Down Right && wait_for 'spare: 10'
    press n && wait_for 'On the host'
    press "$(awk '/On the host/ { print $(NF - 3) }' screen)" && wait_for 'only launches it'
    press "$(awk '/On the device/ { print $(NF - 3) }' screen)" && wait_for 'is right'
    press o && wait_for '✓ done'
}

test_a_runaway_figure_does_not_freeze_the_tutor() {
    cp -r "$SMALL_COURSE" course
    cat >course/lessons/01-basics/00-runaway.lua <<'LUA'
return lesson { title = "Runaway", figure { caption = "", knobs = { { "n", 1, from = 1, to = 2 } },
  draw = function() return { ("a"):rep(5000):find(("a-"):rep(30) .. "b") } end } }
LUA
    SMALL_COURSE=$PWD/course open_tutor 80 24
    press Enter && wait_for 'cannot be drawn'
    press n && wait_for 'A kernel runs once'
}

test_a_finding_leads_to_its_lesson() {
    new_workspace
    make_attempts 1 fail
    open_tutor 80 24
    press n Enter w && wait_for 'A kernel runs once'
    press Escape && wait_for 'Exercise: Fill an array'
}

test_reset_and_restore() {
    new_workspace
    echo '// mine' >exercises/fill.cpp
    open_tutor 80 24
    press n Enter R n R y && wait_for 'Back at the template'
    expect_no_text exercises/fill.cpp mine
    press a R y && wait_for Restored
    expect_text exercises/fill.cpp mine
    expect_attempts 0
}

test_a_missing_editor_is_explained() {
    open_tutor 80 24 EDITOR=no-such-editor
    press n Enter e && wait_for "Cannot start the editor 'no-such-editor'"
}

test_the_terminal_is_restored_however_it_ends() {
    ulimit -c 0
    local name
    for name in TERM HUP ABRT; do
        open_tutor 80 24
        kill "-$name" "$(terminal_program)"
        expect_terminal_restored $((128 + $(kill -l "$name")))
    done
    open_tutor 80 24
    press C-c
    expect_terminal_restored 0
}

run_tests "$@"
