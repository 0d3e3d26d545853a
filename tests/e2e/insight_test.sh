#!/usr/bin/env bash
# The index map, the steps, the profile and the timeline, as `check` and `run` give them.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"

COURSE=$ROOT/tests/fixtures/insight/course
PROGRAMS=$ROOT/tests/fixtures/insight/programs.cpp

# check STATUS EXERCISE MISTAKE FLAG...
check() {
    MISTAKE=$3 expect_status "$1" hiptutor --course "$COURSE" check "$2" \
        --file "$COURSE/templates/$2.cpp" "${@:4}"
}

# run STATUS PROGRAM FLAG...: the report is in ./report.
run() { expect_status "$1" hiptutor run "$PROGRAMS" --report report "${@:3}" -- "$2"; }

# expect_out EXERCISE MISTAKE FILTER: it is true of the buffer `out` in the map.
expect_out() {
    check 1 "$1" "$2" --map --json
    expect_json stdout ".map.launches[0].buffers[] | select(.name == \"out\") | $3"
}

# 600 elements, in blocks of 128.
test_patterns() {
    expect_out scale tail '.pattern == "missing-tail" and .never_written == [[512, 599]] and
        .result.wrong == 88 and .result.differences[0] == {index: 512, expected: 256, actual: 0}'
    expect_out scale first '.pattern == "only-first-block" and .written_twice == [[0, 127]]'
    expect_out scale shift '.pattern == "shifted-by-one" and .out_of_range == [[600, 600]]'
    expect_out scale past '.pattern == "past-the-end" and .out_of_range == [[600, 639]]'
    expect_out scale gaps '.pattern == "gaps" and .never_written[0] == [128, 199]'
    expect_out scale overlap '.pattern == "overlap" and .written_twice[1] == [200, 227]'
    expect_out scale kept '.pattern == "not-returned" and .never_written == []'
    expect_out flip copy '.pattern == "transposed" and .columns == 40'
}

test_a_right_answer_shows_no_pattern() {
    check 0 scale none --map --json
    expect_json stdout '.map.case == "n = 600" and (.map.launches[0].buffers |
        map(.name) == ["in", "out"] and all(.pattern == null) and .[1].accesses ==
        [{touch: "write", line: 8, thread: 0, threads: 600, element: 0, width: 1, stride: 1}])'
}

test_wrong_values_bring_a_small_map_unasked() {
    check 1 scale tail
    expect_text stdout 'A missing tail: no thread wrote out[512] to out[599].'
    grep -qE '^  expected +255 +255.5 +256 ' stdout || fail "$(cat stdout)"
    grep -qE '^  actual +255 +255.5 +0! ' stdout || fail "$(cat stdout)"
    check 1 scale tail --json
    expect_json stdout 'has("map") | not'
}

test_a_hidden_case_stays_hidden() {
    check 1 scale hidden --map --steps --json
    expect_json stdout '.findings[0].case == "n = 1000" and .map.case == "n = 600" and
        .steps.case == "n = 600"'
    check 1 scale hidden --map
    expect_text stdout 'The case that failed is a hidden one'
}

test_an_element_and_a_thread() {
    check 1 scale overlap --element 'out[205]' --block 2 --thread 5
    expect_text stdout 'written by thread 105 of block 1 and thread 5 of block 2'
    expect_text stdout 'wrote out[205]'
    check 1 flip copy --element 'in[17][2]'
    expect_text stdout 'read by thread (2, 1) of block (0, 1)'
    check 1 scale tail --element 'nothing[1]' --thread 128
    expect_text stdout 'is no element of these buffers'
    expect_text stdout 'no such thread'
}

test_steps_follow_the_finding() {
    check 1 scale past --steps --json
    expect_json stdout '.steps | .block == [4, 0, 0] and (.steps | map(select(.wavefront == 1 and
        .line == 8))[0].accesses[0] | .name == "in" and .values[23] == 599 / 4 and .values[24] == null)'
}

# Block 1 holds in[128] to in[199], and in[i] is i / 2.
test_steps_of_a_sum() {
    run 0 sum --steps --block 1
    expect_equal "$(cat stdout)" "done"
    expect_json report '.steps.steps | map(select(.line == 13) | .lanes | length) ==
        [64, 32, 16, 8, 4, 2, 1] and (map(select(.release)) | length) == 8 and
        (map(select(.then == "barrier")) | length) == 16'
    expect_json report '.steps.steps | map(select(.line == 17))[0].accesses[1] |
        .name == "out" and .offsets == [4] and .values == [(128 + 199) * 72 / 4]'
    expect_text stderr 'set    i = 128, 129 ... 191'
    run 0 sum --step 12 --block 1
    expect_text stderr 'Shared part'
    expect_text stderr 'gfx90a instructions'
}

test_the_two_accesses_of_a_race() {
    check 1 flip race --steps --json
    # shellcheck disable=SC2016
    expect_json stdout '.steps | .steps as $all | .races[0].accesses | map(. as $side |
        $all[.step - 1].accesses[] | select(.space == "shared") |
        [.touch, .offsets[($side.thread[1] * 16 + $side.thread[0]) % 64]]) |
        .[0][1] == .[1][1] and (map(.[0]) | sort) == ["read", "write"]'
    run 1 count --steps --block 1
    expect_json report '.steps.races[0].accesses | map(.step) == [null, 1]'
    expect_text stderr 'write  total[0] = -13'
}

# Each value here would be misread, or misnamed, by going on its bits or on the source's text.
test_names_and_types_are_the_compilers() {
    local source=$ROOT/tests/fixtures/insight/variables.cpp
    expect_status 0 hiptutor run "$source" --steps --report report
    jq '[.steps.steps[].accesses[]? | select(.touch != "read") | {(.name): .values}] | add' report >last
    expect_json last '. == {
        "a.x": [1, 2], "a.y": [2, 2], "a.z": [3, 3],
        "sums[0][0]": [4, 4], "sums[0][1]": [5, 5], "sums[1][0]": [7, 8], "sums[1][1]": [7, 7],
        "chosen[0]": [-1], "chosen[1]": [-1], seven: [7, 7], large: [3221225472, 3221225472],
        "mine.tag": [-3, -3], "mine.weight[1]": [0.5, 0.5],
        bits: [1065353216, 1065353216], counts: [5, 5], particles: [3221225472, 3221225472],
        total: [0, 1065353216], tiny: [pow(2; -100), pow(2; -100)]}'
    expect_status 1 hiptutor run "$source" --report report -- forgets
    expect_json report '.findings[0].message | contains("used half_set.weight[1] before")'
}

# 200 threads leave the last wavefront 8 lanes, and 1024 elements do not fill rows of 100.
test_what_is_left_over() {
    run 0 corner --steps --columns 100
    expect_text stderr '1024 elements in rows of 100'
    run 0 corner --thread 15 --step "$(jq '.steps.steps | map(.wavefront) | index(3) + 1' report)"
    expect_text stderr 'lane 15, no thread'
}

test_a_long_block_is_cut_short() {
    run 0 spin --steps
    expect_json report '.steps | .truncated and (.steps | length) <= 8000'
    expect_text stderr 'the recording is full'
}

test_maps_of_a_program() {
    run 0 corner --map
    expect_json report '.map.launches[0].buffers[0] | .columns == 32 and .never_written[0] == [20, 31]'
    run 1 far --map
    expect_text stderr 'threads reached data[15000], but data has 1024 elements'
    run 0 streams --map
    expect_json report '[.map.launches[].buffers[].never_written] == [[], []]'
}

test_profile() {
    run 0 sum --profile
    expect_json report '.profile | .optimised and (.kernels[0] | .shared_bytes == 512 and
        .occupancy == 8 and .roofline.bound == "memory" and .counts.flops32 == 2 * 127 and
        (.lines[] | select(.line == 9).counts | .load_bytes == 800 and .load_segments == 13))'
    expect_text stderr 'typically off by'
    expect_text stderr "MI210's roofline"
    run 0 sum --profile -O0
    expect_text stderr 'counts of unoptimised code'
}

# Each of 128 half-wavefronts reads two columns of the tile, in 4 banks: 7 extra cycles. With
# padding, one bank is asked twice in each read and in each write.
test_budgets_beside_the_solution() {
    check 1 flip none --json
    expect_json stdout '.measures[0] | .value == 128 * 7 and .most == 300 and .solution == 256'
    check 1 flip none --profile
    grep -qE '^Bank conflicts +896 +at most 300 +256 +broken' stdout || fail "$(cat stdout)"
}

test_timeline() {
    run 0 streams --timeline
    expect_json report '.timeline.operations | map(.stream) == [0, 0, 1, 1, 2, 2, 2] and
        map(.may_overlap) == [[], [], [5, 6], [5, 6], [3, 4], [3, 4], []]'
    expect_text stderr 'estimated'
    check 0 scale none --timeline
    expect_text stdout 'Nothing can overlap'
}

test_picture() {
    check 1 flip edge --picture
    expect_text stdout '280 wrong'
    check 0 scale none --picture
    expect_text stdout 'There is no matrix'
}

test_what_cannot_be_shown_is_explained() {
    check 2 scale none --steps --block 1,x
    expect_text stderr '--block takes a number'
    check 2 scale none --launch 2
    check 0 scale none --steps --block 5 --json
    expect_json stdout '.steps.unavailable == "twice<<<5, 128>>> has no such block."'
    run 0 nothing --map --steps --profile --timeline
    expect_json report '.map.unavailable and .steps.unavailable and .profile.kernels == []'
    run 2 sum --map --on gpu
    expect_text stderr 'Add --on sim.'
    echo 'not C++' >bad.cpp
    expect_status 1 hiptutor --course "$COURSE" check scale --file bad.cpp --map --json
    expect_json stdout '.map.unavailable | startswith("It does not compile")'
}

run_tests "$@"
