#!/bin/bash
# Estimated times: their reasons, and where learners and authors meet them.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
CASES=$ROOT/tests/cases/time

test_each_kernel_has_its_bottleneck_on_any_number_of_cores() {
    expect_status 0 hiptutor run "$CASES/bottlenecks.cpp" --profile --threads 1 --report one.json
    expect_status 0 hiptutor run "$CASES/bottlenecks.cpp" --profile --threads 4 --report four.json
    expect_equal "$(jq .profile one.json)" "$(jq .profile four.json)"
    jq '.profile.kernels | map({(.kernel): .}) | add' one.json >kernels.json
    expect_json kernels.json 'map(select(.kernel | test("cured") | not))
        | length == 9 and all(.bottleneck == (.kernel | rtrimstr("_") | sub("_"; "-")))'
    expect_json kernels.json '.atomics.estimated_seconds > 10 * .atomics_cured.estimated_seconds
        and .shared_memory.estimated_seconds > 3 * .shared_memory_cured.estimated_seconds
        and ([.dispatch, .latency, .l2, .link_ | .estimated_seconds] | min) > 1.5 * .memory.estimated_seconds'
    expect_json kernels.json '.memory | (.memory_bytes_read / 4194304 - 1 | fabs) < 0.05 and .l1_hit_rate == 0
        and .compute_units_used == 104 and .bottleneck_lines[0].line == 12 and .roofline.bound == "memory"'
    expect_json kernels.json '.latency.compute_units_used == 8 and .latency.achieved_occupancy < 0.1
        and .l2.l2_hit_rate > 2 * .memory.l2_hit_rate and .arithmetic.roofline.bound == "compute"'
    expect_text stderr "Updates of one cell take turns"
}

test_a_pass_is_told_its_speed_level() {
    expect_status 0 hiptutor check digit_network --json --file "$ROOT/kernels/digit_network.cpp"
    jq .speed.level stdout >level
    for answer in "$ROOT"/kernels/digit_network/*.cpp; do
        hiptutor check digit_network --json --file "$answer" | jq '.speed.level // empty' >>level
    done
    expect_equal "$(sort -u level | xargs)" '0 1 2 3'
}

test_events_give_the_profiles_time_and_say_that_it_is_an_estimate() {
    expect_status 0 hiptutor run "$CASES/column_sums.cpp" --profile --report report.json
    expect_json report.json "$(cat stdout) / .profile.kernels[0].estimated_seconds | . >= 0.99 and . < 1.2"
    expect_text stderr "times between events are estimates"
    for level in -O0 -O2; do
        near=$(hiptutor run $level "$CASES/column_sums.cpp" 2>note$level)
        far=$(hiptutor run $level "$CASES/column_sums.cpp" -DBY_ROWS 2>/dev/null)
        expect_json report.json "$far > 1.5 * $near"
    done
    expect_text note-O0 "Add -O2"
}

test_against_compares_two_versions() {
    expect_status 0 hiptutor run "$CASES/column_sums.cpp" -DBY_ROWS --profile --report report.json
    expect_status 0 hiptutor run "$CASES/column_sums.cpp" --profile --against report.json --report report.json
    expect_text stderr "times as fast"
    expect_status 0 hiptutor run "$CASES/column_sums.cpp" --profile --against report.json
    expect_text stderr "the same"
    expect_status 2 hiptutor run "$CASES/column_sums.cpp" --against report.json
    expect_text stderr "goes with --profile"
    expect_status 2 hiptutor run "$CASES/column_sums.cpp" --profile --against "$CASES/column_sums.cpp"
    expect_text stderr "holds no profile"
}

test_the_speed_chapters_solutions_are_clearly_faster_than_its_templates() {
    for id in fuse_kernels drift tiled_transpose smooth_signals tiled_product add_echo bell_curve shift_moments; do
        expect_status 0 hiptutor check $id --file "$ROOT/kernels/$id.cpp" --json
        expect_json stdout '.comparison | map(.label) == ["the template", "yours", "the solution"]
            and .[0].seconds > 1.2 * .[2].seconds and .[1].seconds == .[2].seconds'
    done
}

test_a_slow_pass_gets_a_remark() {
    sed 's/BLOCK_SIZE 256/BLOCK_SIZE 32/' "$ROOT/kernels/vector_scale.cpp" >slow.cpp
    expect_status 0 hiptutor check vector_scale --file slow.cpp --json
    expect_json stdout 'has("comparison") | not'
    expect_status 0 hiptutor check vector_scale --file slow.cpp --profile
    expect_text stdout "times as long as the"
}

test_block_size_draws_its_chart() {
    expect_status 0 hiptutor check block_size --file "$ROOT/kernels/block_size.cpp" --json
    expect_json stdout '(has("timings") | not) and (.estimates | length == 5 and .[0].seconds > 2 * .[2].seconds)'
}

test_a_time_budget() {
    hiptutor course new mine >/dev/null
    local lesson=(mine/lessons/*/01-*.lua) figure
    sed -i 's/id = "my_squares",/& rules = { time_budget { solution = 999, times = 1.5 } },/' "${lesson[0]}"
    expect_status 1 hiptutor course check mine --only my_squares
    figure=$(tr '\n' ' ' <stdout | sed -E 's/.*should +say +.solution += +([0-9.]+).*/\1/')
    sed -i "s/solution = 999/solution = $figure/" "${lesson[0]}"
    expect_status 0 hiptutor course check mine --only my_squares
    hiptutor course export mine given >/dev/null
    expect_status 0 hiptutor --course given check my_squares --file mine/kernels/my_squares.cpp
    sed -E 's/^( *)(.*<<<.*)/\1for (int again = 0; again < 2; again++) \2/' mine/kernels/my_squares.cpp >twice.cpp
    expect_status 1 hiptutor --course given check my_squares --file twice.cpp --json
    expect_json stdout '.findings[0] | .kind == "rule" and (.message | test("Estimated microseconds"))'
}

run_tests "$@"
