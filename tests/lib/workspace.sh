# shellcheck shell=bash
# Workspaces of the small course, and what must always hold of one. Source it after test.sh.

SMALL_COURSE=$ROOT/tests/fixtures/small-course

# new_workspace [DIR]: makes it, by default at the usual place, and goes there.
new_workspace() {
    hiptutor --course "$SMALL_COURSE" init "${1:-$HOME/hiptutor}" >/dev/null
    cd "${1:-$HOME/hiptutor}" || exit
    mkdir -p .git/info
    printf '%s\n' stdout stderr 'screen*' >>.git/info/exclude
}

# make_attempts COUNT VERDICT: at the exercise `fill`, in the current folder. Prints their ids.
make_attempts() { "$BUILT/tests/tools/make_attempts" . "$1" "$2" fill || fail "attempts were not made"; }

# git, as a learner who has an identity.
learner_git() { git -c user.name=Learner -c user.email=learner@example.org "$@"; }

expect_attempts() { expect_equal "$(hiptutor history fill --json | jq length)" "$1"; }
expect_standing() { expect_equal "$(hiptutor list --json | jq -r '.[0].status')" "$1"; }
expect_clean() { expect_equal "$(git status --porcelain)" ""; }
expect_sound() { git fsck --strict --no-dangling >"$HOME/fsck" 2>&1 || fail "$(cat "$HOME/fsck")"; }

# expect_recorded FILE: each id in it is an attempt.
expect_recorded() {
    hiptutor history fill --json | jq -r '.[].id' | sort >"$HOME/recorded"
    expect_equal "$(sort "$1" | comm -23 - "$HOME/recorded")" ""
}

# without_privilege COMMAND...: so that permissions bind even root.
without_privilege() {
    if ((EUID == 0)); then
        setpriv --bounding-set=-dac_override,-dac_read_search,-fowner "$@"
    else
        "$@"
    fi
}
