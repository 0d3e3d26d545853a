#!/bin/bash
# Each program of tests/cases/mistakes gets its finding, and is clean once fixed, as are the correct ones.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/findings.sh
source "$ROOT/tests/lib/findings.sh"

is_clean() {
    expect_clean_run -O0 "$@"
    expect_clean_run -O2 "$@"
}

is_found() {
    local kind
    kind=$(sed -n 's|.*// <- \([a-z-]*\).*|\1|p' "$1" | head -n 1)
    expect_status 1 hiptutor run "$1" --report report.json
    expect_marked_finding report.json "$1" "<- $kind" "$kind"
}

for program in "$ROOT"/tests/cases/mistakes/*.cpp; do
    run_case "${program##*/} is found" is_found "$program"
    run_case "${program##*/} fixed" is_clean -DFIXED "$program"
done
for program in "$ROOT"/tests/cases/correct/*.cpp; do
    run_case "${program##*/}" is_clean "$program"
done
