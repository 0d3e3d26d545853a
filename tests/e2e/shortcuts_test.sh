#!/bin/bash
# The simulator's shortcuts change no result, finding or count. SEEDS widens the search.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/simulator.sh
source "$ROOT/tests/lib/simulator.sh"

# play_seeds OPTIONS: the records and the output of every seed. The output is held back, or a record
# could land in the middle of one of its lines.
play_seeds() {
    local seed output
    for ((seed = 1; seed <= ${SEEDS:-$seeds}; seed++)); do
        echo "{\"seed\": $seed}"
        { output=$(LD_LIBRARY_PATH=$SIMULATOR HIPTUTOR_SIM="{\"report\":3,$1}" ./program $seed); } 3>&1
        echo "$output"
    done | grep -v '^{"record":"\(cpu\|progress\)"'
}

expect_same() {
    diff "$1" "$2" | head -n 20 >differences
    [[ ! -s differences ]] || fail "$(<differences)"
}

# expect_variety KIND...: ./full has findings of these kinds, and a tenth of its seeds have none.
expect_variety() {
    local kind
    for kind in "$@"; do
        expect_text full "\"kind\":\"$kind\""
    done
    awk '/"seed"/ { clean += NR > 1 && !found; found = 0; seeds++ } /"finding"/ { found = 1 }
        END { exit clean * 10 < seeds }' full || fail "too few seeds have no finding"
}

# compile PROGRAM FLAG...
compile() { hip_compile -w -gline-tables-only "${@:2}" "$ROOT/tests/simulator/programs/$1.cpp" -o program; }

compile_strictly() {
    local checks=array-bounds,signed-integer-overflow,shift-exponent,integer-divide-by-zero
    compile "$@" -O0 -Xarch_device -g -include "$ROOT/grader/harness/marks.h" \
        -Xclang -fsanitize=$checks -Xclang -fsanitize-recover=$checks
}

# ways_agree OPTIONS QUICK_OPTIONS: ./full is the full way on one core, and the shortcuts give the same.
ways_agree() {
    play_seeds "$1,\"shortcuts\":false,\"threads\":1" >full &
    play_seeds "$1,$2" >quick
    wait $!
    expect_same full quick
}

# accesses_agree BUILD
accesses_agree() {
    local seeds=250 counts
    for counts in false true; do
        ways_agree "\"build\":\"$1\",\"counts\":$counts" '"warm_up":1,"threads":2'
    done
    expect_variety race wave-synchronous out-of-bounds uninitialized
}

test_optimised_code() {
    compile random_accesses -O2
    accesses_agree plain
}

test_the_strict_build() {
    compile_strictly random_accesses
    accesses_agree strict
}

test_the_portable_build() {
    compile random_accesses -O2
    HIPTUTOR_CPU_LEVEL=x86-64 accesses_agree plain
}

test_work_in_place() {
    local seeds=400
    compile random_sharing -O2 -std=c++17
    ways_agree '"build":"plain"' '"warm_up":1,"threads":3'
    expect_variety race wave-synchronous uninitialized
}

test_work_in_place_in_the_strict_build() {
    local seeds=100
    compile_strictly random_sharing -std=c++17
    ways_agree '"build":"strict"' '"warm_up":1,"threads":3'
    expect_variety race wave-synchronous uninitialized
}

test_data_behind_fences() {
    local seeds=150
    compile random_signals -O2 -std=c++17
    ways_agree '"build":"plain"' '"threads":3'
    expect_variety race
    compile_strictly random_signals -std=c++17
    ways_agree '"build":"strict"' '"threads":3'
    expect_variety race
}

# Which worker gets a block is chance, so several blocks make the mistake in turn.
test_one_wrong_access_among_harmless_ones() {
    local name block
    compile narrow_misses -O2
    for name in $(LD_LIBRARY_PATH=$SIMULATOR ./program); do
        expect_no_finding ./program "$name" -1
        for block in 1 20 35 50 65 80; do
            simulate '"threads":3' ./program "$name" $block
            jq -e 'any(.kind | IN("race", "wave-synchronous"))' records >/dev/null ||
                fail "$name: no race in block $block"
        done
    done
}

test_idioms() {
    local seeds=60
    compile idioms -O2
    play_seeds '"shortcuts":false' >full
    play_seeds '"shortcuts":true' >quick
    expect_same full quick
    expect_no_text full finding
    (($(sort -u full | wc -l) > 1000))
}

test_undefined_values_in_optimised_code() {
    local seeds=60
    compile random_paths -O2
    play_seeds '"shortcuts":false,"threads":1' >full &
    play_seeds '"threads":3' >quick
    wait $!
    expect_same full quick
    expect_variety uninitialized
}

# The clocks count the simulator's own work, which sets the turns of the wavefronts.
test_superblocks() {
    local seeds=100 timed
    compile_strictly random_paths
    for timed in false true; do
        ways_agree "\"build\":\"strict\",\"timed\":$timed" '"warm_up":1,"threads":3'
    done
    expect_variety out-of-bounds uninitialized index-overflow
}

test_indices_that_leave_their_range() {
    local seeds=200
    compile_strictly random_indices
    ways_agree '"build":"strict"' '"warm_up":1'
    expect_variety index-overflow
}

run_tests "$@"
