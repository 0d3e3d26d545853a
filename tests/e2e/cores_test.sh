#!/bin/bash
# Findings, counts and results are the same on any number of cores.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/simulator.sh
source "$ROOT/tests/lib/simulator.sh"
SOURCE=$ROOT/tests/cases/device/late_slips.cpp

observe() {
    simulate "\"build\":\"plain\",\"counts\":true,\"budget\":0.01,\"threads\":$2" ./slips "$1"
    jq -c '.[] | select(.record == "finding" or .record == "launch")' records | cat - stdout
}

test_late_mistakes_look_the_same() {
    local name threads
    hip_compile -w -O2 -gline-tables-only "$SOURCE" -o slips
    while read -r name; do
        observe "$name" 1 >alone
        expect_json records 'any(.severity == "error")'
        for threads in 2 3 5; do
            observe "$name" $threads | diff alone - || fail "$name differs on $threads threads"
        done
    done < <(sed -n 's/^KERNEL(\([a-z_]*\)).*/\1/p' "$SOURCE")
    [[ -s alone ]]
}

test_a_race_between_streams_names_the_same_store() {
    local threads
    cat >streams.cpp <<'SOURCE'
#include <hip/hip_runtime.h>
__global__ void number(int *x) {
    if (threadIdx.x >= 32)
        x[threadIdx.x] = threadIdx.x;
    if (threadIdx.x < 32)
        x[threadIdx.x] = threadIdx.x;
}
__global__ void copy(const int *x, int *y) { y[threadIdx.x] = x[threadIdx.x]; }
int main() {
    int *x, *y;
    hipStream_t one, other;
    hipMalloc(&x, 1024), hipMalloc(&y, 1024), hipStreamCreate(&one), hipStreamCreate(&other);
    number<<<20000, 256, 0, one>>>(x);
    copy<<<1, 32, 0, other>>>(x, y);
    return hipDeviceSynchronize();
}
SOURCE
    for threads in 1 2 3; do
        expect_status 1 hiptutor run streams.cpp --threads $threads --report report.json
        expect_json report.json '.findings[0].related | any(.line == 6) and all(.line != 4)'
    done
}

test_a_flag_from_another_stream_is_heard_by_a_grid_of_any_size() {
    local blocks poll
    cat >flag.cpp <<'SOURCE'
#include <hip/hip_runtime.h>
__global__ void produce(volatile int *flag, int *data) {
    *data = 7;
    __threadfence();
    *flag = 1;
}
__global__ void consume(int *flag, const int *data, int *out) {
    if (threadIdx.x + blockIdx.x > 0) return;
    while (POLL == 0) continue;
    __threadfence();
    *out = *data;
}
int main(int, char **argv) {
    int *flag, *data, *out;
    hipStream_t one, other;
    hipMalloc(&flag, 4), hipMalloc(&data, 4), hipMalloc(&out, 4);
    hipStreamCreate(&one), hipStreamCreate(&other);
    hipMemset(flag, 0, 4), hipDeviceSynchronize();
    produce<<<1, 1, 0, one>>>(flag, data);
    consume<<<atoi(argv[1]), 64, 0, other>>>(flag, data, out);
    return hipDeviceSynchronize();
}
SOURCE
    for poll in 'atomicAdd(flag, 0)' 'atomicCAS(flag, 0, 0)'; do
        sed "s/POLL/$poll/" flag.cpp >polls.cpp
        for blocks in 1 4 1000; do
            expect_status 0 hiptutor run polls.cpp -- $blocks
        done
    done
}

run_tests "$@"
