#!/bin/bash
# Long loops, many atomics and many streams get the findings that short ones get.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/simulator.sh
source "$ROOT/tests/lib/simulator.sh"
CASES=$ROOT/tests/cases/device

# run_case_as STATUS NAME FLAG...
run_case_as() {
    cat "$CASES/frame.h" <(grep -v '"frame.h"' "$CASES/long_runs.cpp") >long_runs.cpp
    expect_status "$1" hiptutor run long_runs.cpp --report report.json "${@:3}" -- "$2"
}

line_of() { grep -n "// <- $1\$" "$2" | cut -d: -f1; }

test_a_loop_that_reaches_new_data_outlasts_its_budget() {
    local level
    for level in -O0 -O2; do
        hip_compile -w $level -gline-tables-only "$CASES/long_runs.cpp" -o program
        simulate '"budget":0.001' ./program serial_sum
        expect_equal "$(<stdout)" ok
        simulate '"budget":0.001' ./program round_and_round
        expect_json records "map(select(.severity == \"error\") | [.kind, .line]) ==
            [[\"hang\", $(line_of sum "$CASES/long_runs.cpp")]]"
    done
}

# With so small a budget, a wait that is charged more than it must be is soon a hang.
test_blocks_that_are_busy_while_they_wait_are_no_hang() {
    local level name
    for level in -O0 -O2; do
        hip_compile -w $level -gline-tables-only "$CASES/busy_waits.cpp" -o program
        for name in many_barriers_of_the_grid many_rounds_of_flags each_waits_for_the_next \
            wait_for_long_work wait_for_long_work_that_polls long_loops_that_could_be_stopped \
            barriers_among_volatile_reads barriers_among_long_volatile_work stopped_by_the_host \
            greedy_holder_of_a_lock; do
            simulate '"budget":0.1' ./program $name
            expect_equal "$name $(<stdout)" "$name ok"
        done
    done
}

test_a_busy_wait_lets_another_stream_run() {
    hip_compile -w -O2 "$CASES/busy_waits.cpp" -o program
    simulate '' ./program stopped_from_another_stream
    expect_equal "$(<stdout)" ok
}

test_launches_that_print_while_they_wait() {
    local level
    for level in -O0 -O2; do
        hip_compile -w $level "$CASES/printing_and_waiting.cpp" -o program
        simulate '"shortcuts":false' ./program backwards
        mv stdout at_first_attempt
        expect_no_finding ./program backwards
        diff at_first_attempt stdout
        expect_equal "$(sort -u stdout | wc -l)" 24
        expect_no_finding ./program beside_another
        grep -v 'in place' stdout | diff - <(seq -f '%g takes several calls' "$(grep -c calls stdout)")
        expect_equal "$(grep -c place stdout)" 1
        simulate '"budget":0.1' ./program in_vain
        expect_json records 'any(.kind == "hang" and (.message | test("repeats itself")))'
    done
}

test_atomics_come_in_one_order_on_any_number_of_cores() {
    local flags threads
    for flags in --budget=1 -O2; do
        run_case_as 0 ordered_atomics $flags --threads 1
        mv stdout alone
        for threads in 2 5; do
            run_case_as 0 ordered_atomics $flags --threads $threads
            diff alone stdout
            run_case_as 0 histogram $flags --threads $threads
        done
    done
}

test_sums_of_floats_are_made_in_the_order_of_their_threads() {
    local flags threads
    for flags in --budget=1 -O2; do
        for threads in 1 2 5; do
            run_case_as 0 float_sums $flags --threads $threads
        done
    done
}

test_a_sum_of_floats_overflows_at_the_same_thread_on_any_number_of_cores() {
    run_case_as 0 float_sum_overflows --threads 1
    expect_json report.json "any(.findings[]; .line == $(line_of 'add up' long_runs.cpp))"
    jq .findings report.json >alone
    run_case_as 0 float_sum_overflows --threads 3
    expect_equal "$(jq .findings report.json)" "$(<alone)"
}

test_fences_order_blocks_alike_on_any_number_of_cores() {
    local name threads
    run_case_as 0 hand_on --threads 3
    expect_json report.json '.findings == []'
    run_case_as 0 hand_on -O2 --threads 3
    for name in hand_on_{without_release,without_barrier,and_read_early}; do
        for threads in 1 2 5; do
            run_case_as 1 "$name" --threads $threads
            expect_json report.json '[.findings[] | select(.kind == "race").kernel] | unique | length == 2'
            jq .findings report.json | cat stdout - >on$threads
        done
        diff on1 on2
        diff on1 on5
    done
}

test_one_read_among_many_atomics_is_a_race() {
    run_case_as 1 histogram_read_early --threads 1
    expect_json report.json ".findings | map([.kind, .line]) == [[\"race\", $(line_of count long_runs.cpp)]]"
    jq .findings report.json >alone
    run_case_as 1 histogram_read_early --threads 3
    expect_equal "$(jq .findings report.json)" "$(<alone)"
}

test_a_launch_that_starts_again_finds_a_fresh_buffer_fresh() {
    run_case_as 0 fresh_buffer_and_late_byte -O2
    expect_json report.json ".findings | map(select(.kind == \"uninitialized\") | [.line, .count]) ==
        [[$(line_of grow long_runs.cpp), $((1 << 19))]]"
}

test_one_missing_wait_among_many_streams_is_found() {
    run_case_as 0 streams
    run_case_as 1 streams_wrong_event
    expect_json report.json '.findings | map(.kind) == ["missing-sync"]'
}

run_tests "$@"
