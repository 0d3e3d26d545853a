# shellcheck shell=bash
# Programs of named cases, as tests/cases/device/frame.h makes them. Source it after test.sh.
# shellcheck source=tests/lib/findings.sh
source "$ROOT/tests/lib/findings.sh"

# expect_marked_cases SOURCE FLAG...: a case that a comment marks as "<- CASE: KIND" gets that finding,
# and any other gets none. Leaves each report in CASE.json.
expect_marked_cases() {
    local source=$1 name names kind
    shift
    # As one file it is compiled once, and then comes from the cache.
    cat "$ROOT/tests/cases/device/frame.h" <(grep -v 'frame.h"' "$source") >cases.cpp
    mapfile -t names < <(sed -n 's/^CASE(\([a-z_]*\)).*/\1/p' cases.cpp)
    ((${#names[@]})) || fail "$source has no case"
    for name in "${names[@]}"; do
        kind=$(sed -n "s/.*<- $name: //p" cases.cpp)
        if [[ -n $kind ]]; then
            expect_status 1 hiptutor run cases.cpp "$@" --report "$name.json" -- "$name"
            expect_marked_finding "$name.json" cases.cpp "<- $name: $kind" "$kind"
        else
            expect_status 0 hiptutor run cases.cpp "$@" --report "$name.json" -- "$name"
            expect_equal "$(<stdout)" ok
            expect_json "$name.json" '.findings == []'
        fi
    done
}
