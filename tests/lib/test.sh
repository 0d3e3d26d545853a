# shellcheck shell=bash
# What every end-to-end test sources. Define functions named test_*, then call run_tests "$@".
# Each runs under `set -e` in an empty folder, with a home of its own and no git identity.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILT=$(cd "$ROOT" && realpath -m "${BUILD:-build}")
# Set here, since bash expands $'\u…' by the locale as it reads a test.
unset LC_ALL
export LANG=C.UTF-8
export ROOT BUILT PATH=$BUILT/bin:$PATH

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

# expect_status N COMMAND...: runs it, leaving its output in ./stdout and ./stderr.
expect_status() {
    local wanted=$1 status=0
    shift
    "$@" >stdout 2>stderr || status=$?
    [[ $status == "$wanted" ]] ||
        fail "$*: status $status, expected $wanted" "$(tail -n 40 stdout stderr)"
}

# expect_equal ACTUAL EXPECTED
expect_equal() { [[ $1 == "$2" ]] || fail "got:      $1" "expected: $2"; }

# expect_text FILE TEXT, and its opposite.
expect_text() { grep -qaF -- "$2" "$1" || fail "$1 lacks: $2" "$(tail -n 60 "$1")"; }
expect_no_text() { ! grep -qaF -- "$2" "$1" || fail "$1 holds: $2" "$(tail -n 60 "$1")"; }

# expect_json FILE FILTER: the jq filter is true of the file.
expect_json() {
    [[ -s $1 ]] || fail "$1 is empty"
    jq -e "$2" "$1" >/dev/null || fail "$1 does not satisfy: $2" "$(head -c 4000 "$1")"
}

move_in() {
    export HOME=$1 GIT_CONFIG_NOSYSTEM=1 XDG_CACHE_HOME=$BUILT/test-cache
    unset XDG_CONFIG_HOME XDG_STATE_HOME VISUAL EDITOR NO_COLOR TMUX
}

# run_case NAME COMMAND...: one test, reported as one TAP line.
run_case() {
    local name=$1 folder status
    shift
    folder=$(mktemp -d)
    mkdir "$folder/home" "$folder/work"
    (
        set -eE
        trap 'echo "${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND failed" >&2' ERR
        cd "$folder/work"
        move_in "$folder/home"
        "$@"
    ) >"$folder/log" 2>&1
    status=$?
    if ((status == 0)); then
        echo "ok - $name"
    else
        echo "not ok - $name"
        sed 's/^/# /' "$folder/log"
    fi
    chmod -R u+rwX "$folder"
    rm -rf "$folder"
}

# run_tests [NAME...]: the named test_* functions, or all of them.
run_tests() {
    local name names=("$@")
    (($#)) || mapfile -t names < <(compgen -A function test_)
    for name in "${names[@]}"; do
        run_case "${name#test_}" "$name"
    done
}
