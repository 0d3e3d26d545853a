#!/bin/bash
# The autograder's zip sets itself up and grades, in a fresh root of this machine's Debian release.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/answers.sh"

in_root() { "$ROOT/scripts/debian-root.sh" enter "$FRESH" "$@"; }

# expect_score FILE TIME SCORE
expect_score() {
    cp "$1" "$FRESH/autograder/submission/vector_scale.cpp"
    echo "{\"created_at\": \"$2\"}" >"$FRESH/autograder/submission_metadata.json"
    in_root /autograder/source/run_autograder
    expect_json "$FRESH/autograder/results/results.json" ".score == $3 and .tests[0].max_score == 10"
}

test_it_sets_up_and_grades() {
    mkdir -p course/lessons
    echo 'return course { title = "T", chapters = { builtin "first-hour" }, assignments = { { id = "one", points = 10,
      exercises = { "vector_scale" }, due = "2026-03-01 17:00 UTC", late = { percent_a_day = 10 } } } }' >course/lessons/course.lua
    hiptutor --course course course gradescope autograder.zip --assignment one
    FRESH=$(mktemp -d -p /var/tmp hiptutor-gradescope.XXXXXX)
    trap 'rm -rf --one-file-system "$FRESH"' EXIT
    chmod 755 "$FRESH"
    "$ROOT/scripts/debian-root.sh" make "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" "$FRESH"
    mkdir -p "$FRESH"/autograder/{source,submission}
    unzip -q autograder.zip -d "$FRESH/autograder/source"
    in_root bash /autograder/source/setup.sh
    expect_score "$RIGHT" 2026-03-01T08:59:00.123456-08:00 10
    expect_score "$RIGHT" 2026-03-01T09:30:00.000000-08:00 9
    expect_score "$NO_GUARD" 2026-03-01T08:00:00.000000-08:00 0
}

run_tests "$@"
