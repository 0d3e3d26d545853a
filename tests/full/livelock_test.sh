#!/bin/bash
# Blocks that poll are told apart: a search goes on, and a loop that only repeats itself is a hang.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/simulator.sh
source "$ROOT/tests/lib/simulator.sh"
CASES=$ROOT/tests/cases/device

line_of() { grep -n "// <- $1\$" "$2" | cut -d: -f1; }

test_blocks_that_poll_while_they_search_have_a_budget_each() {
    local level name
    for level in -O0 -O2; do
        hip_compile -w $level -gline-tables-only "$CASES/busy_waits.cpp" -o program
        for name in search_{in_memory,in_registers,in_high_bits,by_atomic,by_digits,by_digits_in_registers,through_shared_memory,among_{busy,idle}_waiters}; do
            simulate '"budget":0.1' ./program "$name"
            expect_equal "$name $(<stdout)" "$name ok"
        done
    done
}

test_an_endless_loop_that_polls_is_named_long_before_each_block_has_used_up_a_budget() {
    local level name
    for level in -O0 -O2; do
        hip_compile -w $level -gline-tables-only "$CASES/livelocks.cpp" -o program
        for name in beats writes_what_it_polls takes_a_lock sums_floats backs_off seeks_in_vain; do
            simulate '"budget":0.05' ./program $name
            expect_json records "map(select(.severity == \"error\") | [.kind, .line]) ==
                [[\"hang\", $(line_of $name "$CASES/livelocks.cpp")]]"
        done
    done
}

test_the_checks_of_a_strict_build_do_not_make_an_endless_loop_a_search() {
    cat "$CASES/frame.h" <(grep -v '"frame.h"' "$CASES/livelocks.cpp") >livelocks.cpp
    expect_status 1 hiptutor run --report report.json livelocks.cpp -- computes
    expect_json report.json '.findings | map(select(.severity == "error").kind) == ["hang"]'
}

run_tests "$@"
