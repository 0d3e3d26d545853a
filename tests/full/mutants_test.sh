#!/bin/bash
# The course's solutions with a guard, their barriers or their waits taken out: each must get a finding.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"

# mutant EXERCISE SED-SCRIPT KIND...: the first finding is one of those kinds, at a line.
mutant() {
    local id=$1 kinds
    sed -E "$2" "$ROOT/kernels/$id.cpp" >"$id.cpp"
    ! cmp -s "$id.cpp" "$ROOT/kernels/$id.cpp" || fail "nothing was taken out of $id"
    kinds=$(printf '"%s"\n' "${@:3}" | paste -sd,)
    hiptutor check "$id" --file "$id.cpp" --seed 1 --json >stdout || true
    expect_json stdout '.verdict == (if .findings[0].kind == "wave-synchronous" then "pass" else "fail" end)'
    expect_json stdout ".findings[0] | (.kind | IN($kinds)) and .line > 0"
}

holding() { grep -lE "$1" "$ROOT"/kernels/*.cpp | xargs -d '\n' basename -s .cpp; }

guard='if \(i < n\)$'
for id in $(holding "$guard" | head -n 12); do
    run_case "$id without its guard" mutant "$id" "s/$guard//" out-of-bounds
done

# A block of one wavefront gets by on lock-step.
barrier='__syncthreads\(\);'
for id in $(holding "$barrier"); do
    run_case "$id without barriers" mutant "$id" "s/$barrier/;/" race wave-synchronous
done

# Elsewhere a copy back does the waiting, so that a wait may be only for an error's sake.
wait='hip((Device|Stream|Event)Synchronize|StreamWaitEvent)\([^()]*\)'
for id in hares_and_foxes managed_shares staging; do
    run_case "$id without waits" mutant "$id" "s/$wait/hipSuccess/" missing-sync
done
