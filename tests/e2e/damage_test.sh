#!/bin/bash
# Workspaces after a power cut, a wrong clock, another user, or a second tutor.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/workspace.sh"
RIGHT=$SMALL_COURSE/kernels/fill.cpp

empty_object() {
    local id
    id=$(git rev-parse "$1")
    rm -f ".git/objects/${id:0:2}/${id:2}"
    : >".git/objects/${id:0:2}/${id:2}"
}

# expect_repair COMMAND...: which damages a workspace that has three attempts.
expect_repair() {
    new_workspace "$(mktemp -d -p "$HOME")/work"
    make_attempts 3 fail >"$HOME/ids"
    "$@"
    expect_status 3 hiptutor history fill
    expect_text stderr 'is damaged'
    expect_text stderr 'is empty'
    hiptutor doctor --json >stdout || true
    expect_json stdout '.parts[] | select(.part == "workspace") | .status == "ok"'
    expect_attempts 3
    expect_recorded "$HOME/ids"
    [[ $(find .git/hiptutor/damaged -type f) ]]
    make_attempts 1 pass >/dev/null
    expect_standing pass
    git clone -q . ../clone
}

test_an_empty_branch_file_is_repaired() { expect_repair truncate -s 0 .git/refs/heads/main; }
test_an_empty_commit_is_repaired() { expect_repair empty_object HEAD; }
test_an_empty_tree_is_repaired() { expect_repair empty_object HEAD:.hiptutor/record; }

test_a_clock_that_is_set_back_keeps_the_order() {
    new_workspace
    make_attempts 1 fail >/dev/null
    local entry=(.hiptutor/record/0000/*)
    git mv "${entry[0]}" ".hiptutor/record/0000/2099${entry[0]#*/0000/????}"
    learner_git commit -q -m 'An attempt from when the clock was far ahead'
    cp "$RIGHT" exercises/fill.cpp
    expect_status 0 hiptutor check fill --json
    expect_json stdout '.attempt == 2'
    hiptutor history fill --json >stdout
    expect_json stdout '.[1] | .verdict == "pass" and (.time | startswith("2099") | not)'
    hiptutor reset fill >/dev/null
    hiptutor restore fill last >/dev/null
    cmp "$RIGHT" exercises/fill.cpp
}

test_root_leaves_no_file_of_its_own_in_a_users_workspace() {
    ((EUID == 0)) || exec_as_root=(sudo --preserve-env env "PATH=$PATH")
    local folder
    folder=$(mktemp -d -p /tmp)
    chmod 755 "$folder"
    hiptutor --course "$SMALL_COURSE" init "$folder/work" >/dev/null
    cp "$RIGHT" "$folder/work/exercises/fill.cpp"
    "${exec_as_root[@]}" chown -R nobody: "$folder/work"
    "${exec_as_root[@]}" hiptutor --course "$SMALL_COURSE" -C "$folder/work" check fill --json >stdout
    find "$folder/work" ! -user nobody >others
    "${exec_as_root[@]}" rm -rf "$folder"
    expect_json stdout '.recorded'
    expect_equal "$(cat others)" ""
}

test_two_watchers_record_one_save_once() {
    new_workspace
    local log watchers=()
    for log in one two; do
        hiptutor watch fill >"$HOME/$log" 2>&1 &
        watchers+=($!)
        timeout 60 bash -c "until grep -qs Watching $HOME/$log; do sleep 0.05; done"
    done
    cp "$RIGHT" exercises/fill.cpp
    timeout 120 bash -c "until grep -q PASS $HOME/one && grep -q PASS $HOME/two; do sleep 0.05; done"
    kill "${watchers[@]}"
    wait
    expect_attempts 1
}

test_a_folder_that_is_too_deep_is_named() {
    mkdir answer
    mkdir -p answer/1/2/3/4/5/6/7/8/9
    expect_status 2 hiptutor check vector_scale --file answer
    expect_text stderr 'more than 8 folders deep'
}

test_the_folder_of_a_killed_check_is_removed_by_the_next() {
    mkdir temporary
    export TMPDIR=$PWD/temporary
    printf '#include <cstdio>\n#include <unistd.h>\nint main() { puts("begun"); fflush(stdout); sleep(1000); }\n' >slow.cpp
    echo 'int main() {}' >quick.cpp
    hiptutor run slow.cpp >begun &
    timeout 120 bash -c 'until [[ -s begun ]]; do sleep 0.05; done'
    hiptutor run quick.cpp 2>/dev/null
    [[ $(ls temporary) ]] || fail "the folder of a running check was removed"
    kill -KILL $!
    wait || true
    hiptutor run quick.cpp 2>/dev/null
    expect_equal "$(ls temporary)" ""
}

run_tests "$@"
