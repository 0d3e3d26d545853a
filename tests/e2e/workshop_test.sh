#!/bin/bash
# A live workshop, paths through the course, and handing a course out and feedback back.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/class.sh"
source "$ROOT/tests/lib/terminal.sh"
source "$ROOT/tests/lib/workspace.sh"

# attempt STATUS WORKSPACE FILE
attempt() {
    cp "$3" "$2/exercises/vector_scale.cpp"
    expect_status "$1" hiptutor -C "$2" check vector_scale
}

test_the_instructor_follows_those_who_join() {
    hiptutor workshop room
    expect_equal "$(stat -c %a room/class)" 1733
    hiptutor -C ada join room --name Ada
    hiptutor -C bo join room --name $'Bo\e[2J'
    hiptutor init private
    terminal_open 80 24 hiptutor review --watch room
    wait_for '2 students, 0 asking for help'
    attempt 1 private "$WRONG"
    expect_no_text stdout Shared
    attempt 1 bo "$WRONG"
    expect_text stdout 'Shared with the workshop'
    hiptutor -C bo ask
    wait_for '2 students, 1 asking for help'
    expect_text screen 'commonest finding right now: out-of-bounds (1)'
    expect_equal "$(grep -o 'Ada\|Bo' screen | xargs)" 'Bo Ada'
    press k Enter && wait_for 'out of bounds'
    press q a && wait_for 'Passed it'
    expect_no_text screen Ada
    attempt 0 bo "$RIGHT"
    wait_for 'Nobody has a failing check'
    touch -d '-7 minutes' room/class/*.json
    expect_status 0 hiptutor review room --json
    expect_json stdout '.[1] | .passed == 1 and .attempts == 2 and (.asks_for_help | not) and .idle_seconds >= 420'
    hiptutor -C bo leave
    wait_for '1 student, 0 asking'
    expect_equal "$(grep -rl vector_scale room || true)" ''
}

test_the_tutor_shows_that_it_shares() {
    hiptutor workshop room
    hiptutor -C ada join room
    terminal_open 80 24 hiptutor -C ada
    wait_for 'sharing  0 of'
    press Enter '!' && wait_for 'asking for help'
    expect_status 0 hiptutor review room --json
    expect_json stdout '.[0] | .place == "first-hour/why-a-gpu" and .asks_for_help'
}

test_sixty_students_and_some_junk() {
    hiptutor workshop room
    for i in {10..69}; do
        echo "{\"name\": \"s$i\", \"place\": \"hello\", \"passed\": $((i % 3))}" >"room/class/$i.json"
    done
    mkfifo room/class/pipe.json
    ln -s 10.json room/class/link.json
    echo '{"name": ' >room/class/cut.json
    terminal_open 80 24 hiptutor review --watch room
    wait_for '60 students'
    press G && wait_for s69
    expect_text screen '60 students'
}

test_a_folder_that_may_not_be_listed_is_not_an_empty_class() {
    hiptutor workshop room
    hiptutor -C ada join room
    chmod 1333 room/class
    expect_status 2 without_privilege hiptutor review room
    chmod 1733 room/class
    expect_text stderr 'Only the account that prepared the workshop'
}

# The watcher's own write is what makes a network file system list the folder afresh.
test_a_name_that_is_taken_does_not_stop_the_watchers_write() {
    hiptutor workshop room
    mkdir room/class/.clock
    touch -d 2001-01-01 room/class
    expect_status 0 hiptutor review room
    [[ $(date -r room/class +%Y) != 2001 ]]
    expect_equal "$(ls -A room/class)" .clock
}

test_one_accounts_files_do_not_crowd_out_the_others() {
    ((EUID == 0)) || return 0
    hiptutor workshop room
    hiptutor -C ada join room --name Ada
    touch room/class/+{1..1100}
    chown nobody room/class/+*
    expect_status 0 hiptutor review room --json
    expect_json stdout 'map(.name) == ["Ada"]'
}

test_a_long_name_is_cut_between_letters() {
    hiptutor workshop room
    hiptutor -C ada join room --name "A$(printf 'é%.0s' {1..50})"
    expect_status 0 hiptutor review room --json
    expect_json stdout '.[0].name == "A" + "é" * 39'
}

test_the_modes_do_not_depend_on_the_umask() {
    (umask 077 && hiptutor workshop term/room && hiptutor -C ada join term/room)
    expect_equal "$(stat -c %a term term/room term/room/{workshop.json,class,class/*} | xargs)" '755 755 644 1733 644'
    (umask 002 && hiptutor -C bo join term/room)
    expect_equal "$(stat -c %a bo/.git/hiptutor/workshop)" 600
}

test_sharing_ends_when_the_instructor_clears_the_folder() {
    hiptutor workshop room
    hiptutor -C ada join room
    rm room/class/*
    attempt 1 ada "$WRONG"
    expect_no_text stdout Shared
    expect_status 2 hiptutor -C ada ask
    expect_text stderr 'hiptutor join'
    expect_equal "$(ls -A room/class)" ''
    expect_status 0 hiptutor -C ada leave
}

test_workspaces_can_be_watched_without_a_workshop() {
    hiptutor init class/ada
    terminal_open 80 24 hiptutor review --watch class
    wait_for '1 student,'
    attempt 1 class/ada "$WRONG"
    wait_for '1: out-of-bounds'
}

test_a_path_has_its_own_progress_and_next_exercise() {
    expect_status 2 hiptutor init work --path portng
    expect_text stderr "Did you mean 'porting'"
    hiptutor init work --path porting
    attempt 0 work "$RIGHT"
    expect_text stdout 'Next: hiptutor show checked_calls'
    expect_status 0 hiptutor -C work progress --json
    expect_json stdout '.paths | map([.id, .passed, .followed])[:3] == [["workshop", 1, false], ["core", 1, false], ["porting", 0, true]]'
    terminal_open 80 24 hiptutor -C work
    wait_for 'Porting from CUDA'
    expect_no_text screen 'The first hour'
    press P && wait_for 'The whole course'
    press g Enter && wait_for '1 of 5 passed'
    expect_no_text screen 'Tools of the trade'
    expect_status 0 hiptutor -C work progress --json
    expect_json stdout '.next == "hello"'
}

publish() {
    hiptutor course export mine public
    commit_at public 2026-01-01T00:00:00Z
    git -C public push -q "$PWD/course.git" HEAD:main
}

test_a_course_is_an_address_that_students_update() {
    hiptutor course new mine
    git init -q --bare -b main course.git
    git init -q public
    echo Welcome >public/README.md
    publish
    hiptutor --course "file://$PWD/course.git" init work
    echo '// my work' >>work/exercises/my_squares.cpp
    sed s/my_squares\"/my_cubes\"/ mine/lessons/01-my-chapter/01-squares.lua >mine/lessons/01-my-chapter/02-cubes.lua
    cp mine/templates/my_{squares,cubes}.cpp
    cp mine/kernels/my_{squares,cubes}.cpp
    publish
    expect_text public/README.md Welcome
    expect_status 0 hiptutor -C work update
    expect_text stdout 'New: my_cubes'
    expect_text work/exercises/my_squares.cpp '// my work'
    expect_text work/exercises/my_cubes.cpp TODO
    echo 'return (' >public/lessons/course.lua
    commit_at public 2026-01-02T00:00:00Z
    git -C public push -q "$PWD/course.git" HEAD:main
    expect_status 2 hiptutor -C work update
    expect_status 0 hiptutor -C work show my_cubes
    # An export never replaces a folder that holds a solution.
    touch mine/.hiptutor-export
    cp -r mine other
    expect_status 2 hiptutor course export other mine
    [[ -f mine/kernels/my_squares.cpp ]]
}

test_feedback_goes_to_a_branch_of_its_own() {
    git init -q --bare ada.git
    hiptutor init work
    cp "$WRONG" work/exercises/vector_scale.cpp
    hiptutor -C work submit "$PWD/ada.git"
    printf '%s\n' login,remote "ada,$PWD/ada.git" "bo,$PWD/gone.git" >roster.csv
    grade_scale ada.git --roster roster.csv
    expect_status 3 hiptutor feedback out --roster roster.csv
    expect_text stderr gone.git
    expect_status 3 hiptutor feedback out --roster roster.csv
    expect_equal "$(git -C ada.git show hiptutor-feedback:out-ada.txt)" "$(<out/feedback/ada.txt)"
    expect_equal "$(git -C ada.git rev-list --count hiptutor-feedback)" 1
    cp "$RIGHT" work/exercises/vector_scale.cpp
    hiptutor -C work submit
    grade_scale ada.git
    expect_text out/grades.csv ada,vector_scale,pass
}

test_the_workflow_fails_until_the_answers_pass() {
    expect_status 0 hiptutor course workflow ci/check.yml --exercises vector_scale --bundle https://example.org/h.tar.gz
    /usr/bin/python3 -c 'import yaml; print(yaml.safe_load(open("ci/check.yml"))["jobs"]["check"]["steps"][-1]["run"])' |
        sed "s|/opt/hiptutor/bin/||; s|/tmp/grades|$PWD/grades|g" >step.sh
    hiptutor init work
    cp "$WRONG" work/exercises/vector_scale.cpp
    expect_status 1 env -C work bash -e ../step.sh
    expect_text stdout 'out of bounds'
    cp "$RIGHT" work/exercises/vector_scale.cpp
    expect_status 0 env -C work bash -e ../step.sh
}

run_tests "$@"
