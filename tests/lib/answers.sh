# shellcheck shell=bash
# Checking answers to vector_scale. Source it after test.sh.

ANSWERS=$ROOT/tests/cases/answers
RIGHT=$ANSWERS/vector_scale/pass_plain.cpp
NO_GUARD=$ANSWERS/vector_scale/fail_no_guard.cpp
export RIGHT NO_GUARD

# check_file STATUS FILE [FLAG...]: leaves the JSON in ./stdout.
check_file() { expect_status "$1" hiptutor check vector_scale --json --seed 1 --file "${@:2}"; }

# expect_first KIND [LINE]: of the findings in ./stdout.
expect_first() {
    expect_json stdout ".findings[0] | .kind == \"$1\" and .severity == \"error\" ${2:+and .line == $2}"
}

# expect_spelling FILE: it is named OUTCOME.what.cpp, and may mark the finding's line with "// <-".
expect_spelling() {
    local outcome
    outcome=$(basename "$1" | cut -d. -f1)
    if [[ $outcome == pass ]]; then
        check_file 0 "$1"
        expect_json stdout '.findings == []'
    else
        check_file 1 "$1"
        expect_first "$outcome" "$(grep -n '// <-' "$1" | cut -d: -f1)"
    fi
}

# Makes the simulator pose as the machine's HIP runtime, with its own checks off.
pose_as_gpu() {
    export LD_LIBRARY_PATH=$BUILT/lib/hiptutor/sim HIPTUTOR_SIM='{"checks": false}'
}

# Hides any real GPU from both runtimes.
hide_gpus() { export ROCR_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1 CUDA_VISIBLE_DEVICES=-1; }

# eventually COMMAND...: waits until it succeeds.
eventually() {
    local tries
    for ((tries = 0; tries < 1800; tries++)); do
        "$@" && return
        sleep 0.1
    done
    fail "never came true: $*"
}

# user_settings TEXT: writes the user's settings file.
user_settings() {
    mkdir -p "$HOME/.config/hiptutor"
    echo "$1" >"$HOME/.config/hiptutor/settings.lua"
}
