#!/bin/bash
# Runs test programs side by side and adds up their TAP lines.
#   tests/run.sh PROGRAM...
set -uo pipefail
cd "$(dirname "$0")/.." || exit
export BUILD=${BUILD:-build} CMOCKA_MESSAGE_OUTPUT=TAP
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

run_one() {
    local program=$1 log=$logs/${1//\//_} started=$SECONDS status=0
    timeout -k 10 "${TEST_TIMEOUT:-2400}" "$program" </dev/null >"$log" 2>&1 || status=$?
    # A program that died, or that tested nothing, has failed even with no line to say so.
    if ! grep -q '^not ok' "$log" && { ((status != 0)) || ! grep -q '^ok' "$log"; }; then
        echo "not ok - $program ended with status $status" >>"$log"
    fi
    if grep -q '^not ok' "$log"; then
        printf 'FAIL  %s\n%s\n' "$program" "$(grep -v '^ok' "$log" | sed 's/^/      /')"
    else
        printf 'ok    %s (%d tests, %d s)\n' "$program" "$(grep -c '^ok' "$log")" $((SECONDS - started))
    fi
}

for program in "$@"; do
    while (($(jobs -rp | wc -l) >= ${JOBS:-$(nproc)})); do wait -n; done
    run_one "$program" &
done
wait

count() { find "$logs" -type f -exec cat {} + | grep -ac "$1"; }
passed=$(count '^ok')
failed=$(count '^not ok')
echo "$passed passed, $failed failed"
((failed == 0))
