#!/bin/bash
# The time model beside published measurements, and what a profile costs: the figures of
# docs/time-model.md. The estimates are the same on any machine that has the same compiler.
set -euo pipefail
ROOT=$(cd "$(dirname "$0")/../.." && pwd)
PATH=$(cd "$ROOT" && realpath "${BUILD:-build}")/bin:$PATH
cd "$ROOT/tests/bench/time_model"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for program in *.cpp; do
    hiptutor run -O3 --budget 20 "$program" 2>"$work/log" || { cat "$work/log" >&2 && exit 1; }
done >"$work/estimates"

jq --null-input --raw-output --rawfile published published.txt --rawfile estimates "$work/estimates" '
    def rows: split("\n") | map(select(test("^[^#]")) | split(" "));
    def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
    def percent: . * 100 | round | "\(.)%";
    def short: . * 10000 | round / 10000;
    def pairs: [group_by(.family)[] | combinations(2) | select(.[0].real > 1.2 * .[1].real)];
    def summary($title): (map(.error | fabs) | median | percent) as $median | length as $count | pairs
        | "\($title): \($count) kernels, median error \($median), "
            + "\(map(select(.[0].ours > .[1].ours)) | length) of \(length) pairs ranked rightly";
    ($estimates | rows | map({(.[0]): (.[1] | tonumber)}) | add) as $ours
    | $published | rows | map((.[3] | tonumber) as $figure | {
        name: .[0], use: .[1], family: .[2], ours: $ours[.[0]],
        real: (if .[4] == "ms" then $figure
               else (.[5] | tonumber) / $figure * (if .[4] == "GB/s" then 1000 else 1 end) end)
      } | .error = .ours / .real - 1)
    | (.[] | "\(.name): measured \(.real | short) ms, estimated \(.ours | short) ms, \(.error | percent)"),
      "", (map(select(.use == "fit")) | summary("fit")),
      (map(select(.use == "validate"))
       | (group_by(.family | split("-")[0])[] | summary(.[0].family | split("-")[0])), summary("validation"))'

echo
hipcc -O2 -gline-tables-only -w --offload-arch=gfx90a ../kernels.cpp -o "$work/kernels"
for kernel in "scale 16777216" "sum 16777216" "product 768"; do
    hyperfine --shell=none --runs 3 --export-json "$work/times.json" \
        "hiptutor run $work/kernels -- $kernel" "hiptutor run --profile $work/kernels -- $kernel" >/dev/null
    jq -r --arg kernel "$kernel" '.results | .[1].median / .[0].median * 10 | round / 10
        | "\($kernel): a profile takes \(.) times as long as the plain run"' "$work/times.json"
done
