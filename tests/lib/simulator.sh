# shellcheck shell=bash
# For tests that start a built program on the simulator themselves, to see its records.

SIMULATOR=$BUILT/lib/hiptutor/sim

# simulate OPTIONS PROGRAM...: OPTIONS are JSON members. Leaves ./stdout, ./stderr, ./status, and
# the records as an array in ./records.
simulate() {
    local options=$1 status=0
    shift
    (LD_LIBRARY_PATH=$SIMULATOR HIPTUTOR_SIM="{\"report\":3${options:+,$options}}" exec "$@") \
        >stdout 2>stderr 3>lines || status=$?
    echo "$status" >status
    jq -s . lines >records
}

# expect_same_apart OPTIONS PROGRAM...: with the device in a process of its own, the program gives the
# records, output and status that it gives with the device inside it.
expect_same_apart() {
    local options=$1 status=0
    shift
    simulate "$options" "$@"
    "$BUILT/tests/tools/run_apart" "{$options}" "$@" >apart.stdout 2>apart.stderr 3>apart.lines || status=$?
    # Where on its line a signal finds the host is chance.
    local lasting='select(.record | IN("cpu", "progress") | not) | if .kind | IN("hang", "crash") then del(.column) else . end'
    expect_equal "$(jq -c "$lasting" apart.lines)" "$(jq -c "$lasting" lines)"
    expect_equal "$status: $(<apart.stdout)" "$(<status): $(<stdout)"
}

# expect_no_finding PROGRAM...: it ends well, with no finding.
expect_no_finding() {
    simulate "" "$@"
    expect_json records '.[0].record == "start" and all(.record != "finding")'
    [[ $(<status) == 0 ]] || fail "$*: status $(<status)" "$(tail stdout stderr)"
}

# link_with_generation N SOURCE OUTPUT: a C program that calls libamdhip64.so.N.
link_with_generation() { "${CC:-cc}" "$2" "$SIMULATOR/libamdhip64.so.$1" -o "$3"; }
