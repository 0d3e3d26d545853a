# shellcheck shell=bash
# The parts of speed_bench.sh that run the programs in this folder, as a learner would.

ORDINARY=$ROOT/tests/bench/ordinary

# timed_work FILE COMMAND...: adds the seconds that the work prints to FILE, and leaves its sum in ./sum.
timed_work() {
    local taken sum
    "${@:2}" >printed 2>said || { cat said >&2 && return 1; }
    read -r taken sum < <(tail -n 1 printed)
    echo "$taken" >>"$1"
    echo "$sum" >sum
}

expect_sum() {
    jq -en "($(<sum) - $1 | fabs) <= 1e-3 * $1" >/dev/null || { echo "the sum is $(<sum), not $1" >&2 && return 1; }
}

geometric_mean() { awk '{ sum += log($1) } END { print exp(sum / NR) }' "$1"; }

bench_ordinary() {
    printf '\n%-18s %11s %19s %19s\n' kernel serial -O2 strict
    local file name wanted serial plain strict
    for file in "$ORDINARY"/{regular,irregular,in_place}.cpp; do
        "${CXX:-c++}" -O2 -DSERIAL "$file" -o serial
        for name in $(./serial); do
            rm -f serial.times plain.times strict.times
            for _ in 1 2 3; do
                timed_work serial.times ./serial "$name"
                wanted=$(<sum)
                timed_work plain.times hiptutor run -O2 "$file" -- "$name"
                expect_sum "$wanted"
                timed_work strict.times hiptutor run "$file" -- "$name"
                expect_sum "$wanted"
            done
            serial=$(middle serial.times) plain=$(middle plain.times) strict=$(middle strict.times)
            printf '%-18s %9.4f s %9.4f s %6.1fx %9.4f s %6.1fx\n' "$name" "$serial" \
                "$plain" "$(quotient "$plain" "$serial" | tee -a plain.ratios)" \
                "$strict" "$(quotient "$strict" "$serial" | tee -a strict.ratios)"
        done
    done
    printf '%-18s %30.1fx %18.1fx\n' "geometric mean" "$(geometric_mean plain.ratios)" "$(geometric_mean strict.ratios)"
}

bench_atomics() {
    heading "global atomics on 1 core, against 2" "1 core" "2 cores" speed-up
    local level name threads
    for level in -O2 ''; do
        for name in histogram shared_histogram dot select float_sum last_block; do
            rm -f on1 on2
            for _ in 1 2 3; do
                for threads in 1 2; do
                    timed_work on$threads hiptutor run ${level:+"$level"} --threads $threads "$ORDINARY/irregular.cpp" -- $name
                done
            done
            row "$name, ${level:-strict}" "$(middle on1)" "$(middle on2)" s
        done
    done
}

# resources_of COMMAND...: its seconds and its peak in MiB.
resources_of() {
    local start=$EPOCHREALTIME
    /usr/bin/time -f %M -o peak "$@" >printed 2>said || { cat said >&2 && return 1; }
    jq -n "$EPOCHREALTIME - $start, $(<peak) / 1024" | paste -sd ' '
}

bench_scaling() {
    heading "20,000 of each, against 2,000" "20,000" "2,000" ratio
    hipcc -O2 -gline-tables-only -w --offload-arch=gfx90a "$ORDINARY/scaling.cpp" -o scaling
    local name count
    for name in $(hiptutor run ./scaling 2>/dev/null); do
        for count in 20000 2000; do
            for _ in 1 2 3; do resources_of hiptutor run ./scaling -- "$name" $count; done >resources
            cut -d ' ' -f 1 resources >time$count
            cut -d ' ' -f 2 resources >peak$count
        done
        row "$name" "$(middle time20000)" "$(middle time2000)" s
        row "" "$(middle peak20000)" "$(middle peak2000)" MiB
    done
}

# Each has three arrays of four-byte elements, and the host has a copy of each.
bench_scattered() {
    heading "2^24 elements: peak memory less the host's arrays" ours allocated ratio
    hipcc -O2 -gline-tables-only -w --offload-arch=gfx90a "$ORDINARY/irregular.cpp" -o irregular
    local name time peak arrays=$((3 * 4 * 16))
    for name in scatter gather; do
        resources_of hiptutor run ./irregular -- $name $((1 << 24)) >resources
        read -r time peak <resources
        row "$name, in ${time:0:4} s" "$(jq -n "$peak - $arrays")" $arrays MiB
    done
}

bench_endless() {
    heading "naming an endless loop, against hipcc -O2 alone" ours hipcc ratio
    local file=$ORDINARY/endless.cpp peer level name start
    peer=$(RUNS=3 seconds "hipcc -O2 -w --offload-arch=gfx90a $file -o peer")
    for level in -O2 ''; do
        for name in $(hiptutor run ${level:+"$level"} "$file" 2>/dev/null); do
            start=$EPOCHREALTIME
            hiptutor run ${level:+"$level"} --report report.json "$file" -- "$name" >/dev/null 2>&1 || true
            row "$name, ${level:-strict}" "$(jq -n "$EPOCHREALTIME - $start")" "$peer" s
            jq -e '.findings | any(.kind == "hang")' report.json >/dev/null
        done
    done
}

# In a folder of their own, since a new file beside a source could be a header, and empties the cache.
bench_files() (
    mkdir files
    cd files || exit
    heading "run of two source files, against the same in one" two one ratio
    cat >edit-files <<'EDIT'
#!/bin/bash
echo "#include <hip/hip_runtime.h>
__global__ void fill(int *x) { x[threadIdx.x] = $RANDOM$((RANDOM % 999)); }
void launch(int *x) { fill<<<1, 64>>>(x); }" >kernel.cpp
[[ $1 == one && -f main.cpp ]] || echo "#include <hip/hip_runtime.h>
void launch(int *x);
int main() { int *x; return hipMalloc(&x, 256 + $RANDOM) || (launch(x), hipFree(x)); }" >main.cpp
cat kernel.cpp main.cpp >both.cpp
EDIT
    chmod +x edit-files
    local edited
    for edited in one both; do
        row "after an edit of $edited" "$(seconds "hiptutor run main.cpp kernel.cpp" --prepare "./edit-files $edited")" \
            "$(seconds "hiptutor run both.cpp" --prepare "./edit-files $edited")" s
    done
)
