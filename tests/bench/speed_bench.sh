#!/bin/bash
# Each figure of docs/performance.md beside its peer, from the same run. Use a quiet machine.
#   tests/bench/speed_bench.sh [PART]...    The last lines name the parts.
set -euo pipefail
ROOT=$(cd "$(dirname "$0")/../.." && pwd)
BUILT=$(cd "$ROOT" && realpath "${BUILD:-build}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export PATH=$BUILT/bin:$PATH HOME=$work TMPDIR=$work XDG_CACHE_HOME=$work/cache XDG_CONFIG_HOME=$work/config
KERNELS=$ROOT/tests/bench/kernels.cpp

# seconds COMMAND [FLAG...]: the median wall time of a command that must succeed.
seconds() {
    hyperfine --shell=none --warmup 1 --runs "${RUNS:-9}" --export-json timing.json "${@:2}" "$1" >hyperfine.log 2>&1 ||
        { cat hyperfine.log >&2 && return 1; }
    jq '.results[0].median' timing.json
}

quotient() { jq -n "$1 / $2"; }

# row WHAT OURS PEER UNIT: both, and ours over the peer's.
row() { printf '%-58s %9.4g %-3s %9.4g %-3s %9.3f\n' "$1" "$2" "$4" "$3" "$4" "$(quotient "$2" "$3")"; }

heading() { printf '\n%-58s %13s %13s %9s\n' "$@"; }

build_kernels() {
    [[ -x kernels ]] || hipcc -O2 -gline-tables-only -w --offload-arch=gfx90a "$KERNELS" -o kernels
}

bench_check() {
    heading "check vector_scale, against hipcc -O2 alone" ours hipcc ratio
    hiptutor init workspace >/dev/null
    local file=workspace/exercises/vector_scale.cpp check="hiptutor -C workspace check vector_scale" peer time
    # Each edit changes the machine code, so that no cache can help.
    cat >edit <<EDIT
#!/bin/bash
sed "s/^#define BLOCK_SIZE 256/&\n__device__ int edited = \$RANDOM\$((RANDOM % 999));/; \$1" "$ROOT/kernels/vector_scale.cpp" >$file
printf '\nint main() {}\n' | { grep -q 'int main' $file || cat >>$file; }
EDIT
    chmod +x edit
    ./edit ''
    peer=$(seconds "hipcc -O2 --offload-arch=gfx90a $file -o peer")
    time=$(seconds "$check" --prepare "./edit ''")
    row "a pass, after an edit" "$time" "$peer" s
    time=$(RUNS=31 seconds "$check")
    row "a pass, with nothing changed" "$time" "$peer" s
    time=$(seconds "$check" --ignore-failure --prepare "./edit 's/if (i < n)//'")
    jq -e '.results[0].exit_codes | all(. == 1)' timing.json >/dev/null
    row "a fail, after an edit" "$time" "$peer" s
}

# A check sends each launch to the device's process, and `run` has the device in its own.
bench_launches() {
    heading "100,000 small launches" check run ratio
    local file=$ROOT/tests/bench/launches.cpp
    hiptutor init launches >/dev/null
    row "in a check, and in a run" "$(RUNS=5 seconds "hiptutor -C launches check vector_scale --file $file")" \
        "$(RUNS=5 seconds "hiptutor run $file")" s
}

# oclgrind_seconds KERNEL GRID BLOCK INPUTS OUTPUTS N
oclgrind_seconds() {
    cp "$ROOT/tests/bench/kernels.cl" .
    printf '%s\n' kernels.cl "$1" "$2" "$3" "<size=$(($4 * 4)) float fill=3>" "<size=$(($5 * 4)) float noinit>" \
        "<size=4 int> $6" >"$1.sim"
    /usr/bin/time -f %e -o elapsed oclgrind-kernel --data-races --uninitialized "$1.sim" >oclgrind.log 2>&1
    [[ ! -s oclgrind.log ]] || { cat oclgrind.log >&2 && return 1; }
    cat elapsed
}

bench_oclgrind() {
    build_kernels
    "${CXX:-c++}" -O2 -DSERIAL "$KERNELS" -o serial
    local n=$((1 << 20)) kernel product=1 product_alone=1 alone ours strict serial
    local -A peer
    peer[scale]=$(oclgrind_seconds scale "$n 1 1" "256 1 1" $n $n $n)
    peer[sum]=$(oclgrind_seconds sum "$n 1 1" "256 1 1" $n $((n / 256)) $n)
    peer[product]=$(oclgrind_seconds product "256 256 1" "16 16 1" $((2 * 256 * 256)) $((256 * 256)) 256)
    printf '\n%-8s %10s %19s %19s %10s %10s\n' kernel oclgrind "the program" "through run" serial strict
    for kernel in scale sum product; do
        alone=$(LD_LIBRARY_PATH=$BUILT/lib/hiptutor/sim RUNS=31 seconds "./kernels $kernel")
        ours=$(RUNS=31 seconds "hiptutor run ./kernels -- $kernel")
        strict=$(seconds "hiptutor run $KERNELS -- $kernel")
        serial=$(seconds "./serial $kernel")
        product_alone=$(jq -n "$product_alone * ${peer[$kernel]} / $alone")
        product=$(jq -n "$product * ${peer[$kernel]} / $ours")
        printf '%-8s %8.2f s %8.4f s %7.0fx %8.4f s %7.0fx %8.4f s %8.3f s\n' $kernel "${peer[$kernel]}" \
            "$alone" "$(quotient "${peer[$kernel]}" "$alone")" "$ours" "$(quotient "${peer[$kernel]}" "$ours")" \
            "$serial" "$strict"
    done
    printf 'geometric mean %23.0fx %18.0fx\n' "$(jq -n "$product_alone | cbrt")" "$(jq -n "$product | cbrt")"
}

launch_seconds() {
    local threads=$1
    shift
    LD_LIBRARY_PATH=$BUILT/lib/hiptutor/sim HIPTUTOR_SIM="{\"threads\":$threads}" "$@"
}

allowed_cores() { taskset -cp $$ | sed 's/.*: //; s/,/\n/g' | awk -F- '{ for (i = $1; i <= $NF; i++) print i }'; }

middle() { sort -g "$1" | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'; }

# The program prints the time from its launch to its completion. The runs take turns, so that a
# change in the machine's speed reaches all. Two cores of a virtual machine may not be worth two, so
# a separate run on each at once shows what they can give.
compare_cores() {
    local cores core
    mapfile -t cores < <(allowed_cores)
    rm -f on1 on2 apart
    for _ in {1..41}; do
        launch_seconds 1 ./kernels "$@" >>on1
        launch_seconds 2 ./kernels "$@" >>on2
        for core in "${cores[@]:0:2}"; do
            launch_seconds 1 taskset -c "$core" ./kernels "$@" &
        done | awk '{ rate += 1 / $1 } END { print 1 / rate }' >>apart
    done
    printf '%s %9.3f\n' "$(row "$*" "$(middle on1)" "$(middle on2)" s)" "$(quotient "$(middle on1)" "$(middle apart)")"
}

bench_cores() {
    build_kernels
    heading "the launch on 1 core, against 2" "1 core" "2 cores" " speed-up  two runs"
    compare_cores scale
    compare_cores sum
    compare_cores product
    compare_cores scale $((1 << 23))
    compare_cores sum $((1 << 23))
    compare_cores product 512
}

bench_memory() {
    build_kernels
    heading "doubles: peak memory less the host's arrays" ours allocated ratio
    local power time peak
    for power in 21 24 27; do
        /usr/bin/time -f '%e %M' -o resources hiptutor run ./kernels -- doubles $((1 << power)) >/dev/null 2>&1
        read -r time peak <resources
        row "2^$power, in $time s" $(((peak >> 10) - (1 << (power - 16)))) $((1 << (power - 16))) MiB
    done
}

# From starting the tutor in a terminal until it has drawn its keys.
first_screen() {
    cat >first-screen <<'SCRIPT'
#!/bin/bash
tmux -L "bench$$" -f /dev/null new-session -d -x 80 -y 24 hiptutor -C "$1"
for _ in {1..2000}; do tmux -L "bench$$" capture-pane -p | grep -qi quit && break; done
tmux -L "bench$$" capture-pane -p | grep -qi quit && tmux -L "bench$$" kill-server
SCRIPT
    chmod +x first-screen
    RUNS=21 seconds "./first-screen $1"
}

bench_record() {
    heading "10,000 attempts, against a new workspace" used new ratio
    hiptutor init new >/dev/null
    # Made in memory, since every attempt is synced to the disk.
    local draft
    draft=$(mktemp -d -p /dev/shm)
    hiptutor init "$draft/used" >/dev/null
    # Each attempt rewrites git's index, so that is kept small, and made whole at the end.
    for _ in {1..100}; do
        "$BUILT/tests/tools/make_attempts" "$draft/used" 100 fail hello ramp vector_scale matvec >/dev/null
        rm "$draft/used/.git/index"
    done
    git -C "$draft/used" reset --quiet
    mv "$draft/used" used
    rmdir "$draft"
    row list "$(RUNS=21 seconds "hiptutor -C used list")" "$(RUNS=21 seconds "hiptutor -C new list")" s
    row "the tutor's first screen" "$(first_screen used)" "$(first_screen new)" s
    row "recording an attempt" "$(RUNS=21 seconds "$BUILT/tests/tools/make_attempts used 1 fail hello")" \
        "$(RUNS=21 seconds "$BUILT/tests/tools/make_attempts new 1 fail hello")" s
}

# shellcheck source=tests/bench/ordinary/parts.sh
source "$ROOT/tests/bench/ordinary/parts.sh"

(($#)) || set -- check launches oclgrind cores memory record ordinary atomics scaling scattered endless files
echo "$(sed -n 's/^model name.*: //p' /proc/cpuinfo | head -n 1), $(nproc) cores"
for part in "$@"; do
    "bench_$part"
done
