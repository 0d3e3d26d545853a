#!/bin/bash
# The real commands, killed at random moments and on a disk that is really full.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/workspace.sh"

# microseconds COMMAND...: how long it takes.
microseconds() {
    local start=${EPOCHREALTIME/./}
    "$@" >/dev/null || true
    echo $((${EPOCHREALTIME/./} - start))
}

# The work that `reset` or `restore` may replace must be in place still, or else in a commit.
expect_work_kept() {
    cmp -s exercises/fill.cpp "$HOME/work" && return
    cmp exercises/fill.cpp "$SMALL_COURSE/templates/fill.cpp"
    git log -2 --format=%T | while read -r tree; do git rev-parse "$tree:exercises/fill.cpp"; done >"$HOME/blobs"
    expect_text "$HOME/blobs" "$(git hash-object "$HOME/work")"
}

test_kill_9_in_check_reset_and_restore() {
    new_workspace
    export TMPDIR=$HOME
    local commands=('check fill --json' 'reset fill' 'restore fill 1') spans=() kills=0 round=0
    local which delay status
    expect_status 1 hiptutor check fill
    for which in 0 1 2; do
        ((which == 0)) || echo "// $which" >>exercises/fill.cpp
        # shellcheck disable=SC2086
        spans+=("$(microseconds hiptutor ${commands[which]})")
    done
    RANDOM=${SEED:-1}
    touch "$HOME/reported"
    while ((kills < ${KILLS:-500})); do
        which=$((round++ % 3))
        cp "$SMALL_COURSE/templates/fill.cpp" exercises/fill.cpp
        ((which == 0)) || echo "// round $round" >>exercises/fill.cpp
        cp exercises/fill.cpp "$HOME/work"
        # The span follows the machine's load, so that the commit at a command's end is hit too.
        delay=$((spans[which] * (300 + RANDOM % 900) / 1000))
        status=0
        # shellcheck disable=SC2086
        timeout --foreground -s KILL "${delay}e-6" hiptutor ${commands[which]} >stdout || status=$?
        if ((status == 137)); then
            kills=$((kills + 1)) spans[which]=$((spans[which] * 102 / 100))
        else
            ((status == (which == 0) || status == 124)) || fail "round $round: status $status"
            spans[which]=$((spans[which] * 95 / 100))
        fi
        ((which != 0)) || jq -r .id stdout >>"$HOME/reported" 2>/dev/null || true
        expect_work_kept
        hiptutor list >/dev/null
        expect_equal "$(git status --porcelain | grep -v '^ M exercises/fill.cpp$' || true)" ""
        ((round % 25)) || expect_sound
    done
    expect_status 1 hiptutor check fill
    expect_sound
    expect_recorded "$HOME/reported"
    expect_equal "$(git for-each-ref --format='%(refname)')" refs/heads/main
}

# No test can cut the power. But a file that was synced before it got its name is whole after a cut.
test_each_step_of_a_commit_is_synced_before_the_next() {
    new_workspace
    make_attempts 1 fail
    echo '// mine' >>exercises/fill.cpp
    strace -y -e trace=fsync,/^rename,/^link,/^unlink -o "$HOME/calls" "$BUILT/tests/tools/make_attempts" . 1 fail fill
    local steps
    steps=$(sed -nE 's,^fsync.*/tmp_object.*,sync-object,p; s,^(link|rename).*/objects/../.*,object,p
        s,^fsync.*/(pending|main|index|event.json|fill.cpp)(.lock)?>.*,sync-\1,p
        s,^(link|rename).*/(refs/heads/main|.git/index)".*,\2,p; s,^unlink.*/pending".* = 0,done,p' "$HOME/calls" | uniq | xargs)
    local wanted='^(sync-object object )+sync-pending sync-main refs/heads/main '
    [[ $steps =~ ${wanted}'sync-event.json sync-fill.cpp sync-index .git/index done'$ ]] || fail "$steps"
}

# With a little more room each time, so that the disk fills at every step of a reset.
on_a_full_disk() {
    set -e
    new_workspace "$PWD/disk/workspace"
    make_attempts 1 fail >"$HOME/reported"
    local room status refusals=0
    for ((room = 0; room <= 160; room += 4)); do
        cp "$SMALL_COURSE/templates/fill.cpp" exercises/fill.cpp
        echo "// room $room" >>exercises/fill.cpp
        cp exercises/fill.cpp "$HOME/work"
        cat /dev/zero >../filler 2>/dev/null || truncate -s "-${room}K" ../filler
        status=0
        hiptutor reset fill >/dev/null 2>"$HOME/stderr" || status=$?
        rm ../filler
        ((status == 0)) || { expect_equal "$status" 3 && refusals=$((refusals + 1)); }
        hiptutor list >/dev/null
        cmp -s exercises/fill.cpp "$HOME/work" || git log --all -p -3 | grep -qF "// room $room"
        expect_equal "$(git status --porcelain | grep -v '^ M exercises/fill.cpp$' || true)" ""
        expect_sound
    done
    ((refusals > 0 && status == 0)) || fail "$refusals refusals, and at last status $status"
    expect_recorded "$HOME/reported"
}

test_a_full_disk() {
    mkdir disk
    bwrap --dev-bind / / --size $((16 << 20)) --tmpfs "$PWD/disk" \
        bash -c "$(declare -f; declare -p SMALL_COURSE); on_a_full_disk"
}

run_tests "$@"
