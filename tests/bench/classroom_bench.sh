#!/bin/bash
# Measures grade and review against what they are held to, and checks their answers on the way.
#   classroom_bench.sh grade [STUDENTS [DISTINCT]]    five exercises; 200 students, 100 distinct files
#   classroom_bench.sh review [STUDENTS [ATTEMPTS]]   200 repositories of 300 attempts
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/class.sh
source "$ROOT/tests/lib/class.sh"
set -eu

EXERCISES=(global_index ramp reverse vector_scale matvec)
CORES=$(nproc)

# measure NAME COMMAND...: leaves "WALL CPU" in the file NAME.time. The CPU time is the command's and
# that of all it starts, even of what a sandbox reaps unseen: perf follows every descendant.
measure() {
    local name=$1 start=$EPOCHREALTIME
    shift
    perf stat -x, -e task-clock -o "$name.perf" -- "$@" >"$name.log" 2>&1 || fail "$* failed" "$(tail "$name.log")"
    awk -F, -v start="$start" -v end="$EPOCHREALTIME" '/task-clock/ { print end - start, $1 / 1000 }' \
        "$name.perf" >"$name.time"
}

# compare OURS THEIRS
compare() {
    paste "$1.time" "$2.time" | awk -v a="$1" -v b="$2" '{
        printf "%-12s %8.2f s wall %8.2f s CPU\n%-12s %8.2f s wall %8.2f s CPU\n", a, $1, $2, b, $3, $4
        printf "%-12s %8.2f        %8.2f\n", "ratio", $1 / $3, $2 / $4 }'
}

# with_first_statement CODE: the source on stdin, with that before its first hipMalloc.
with_first_statement() {
    printf '#include <cstdio>\n#include <unistd.h>\n'
    CODE=$1 awk '!done && /hipMalloc\(/ { print ENVIRON["CODE"]; done = 1 } { print }'
}

# make_answer EXERCISE NUMBER: writes pool/NUMBER-EXERCISE.cpp, and prints its verdict. One in ten is
# hostile, and three in ten are wrong.
make_answer() {
    local solution=$ROOT/kernels/$1.cpp file=pool/$2-$1.cpp verdict=fail
    local hostile=('for (volatile int spin = 1; spin;) {}' 'for (;;) puts("flood");'
        'for (int i = 0; i < 2000; i++) if (!fork()) pause(); pause();' '')
    local kind=$(($2 / 5 % 10)) attack=${hostile[$((($2 % 5 + $2 / 50) % 4))]}
    case $kind in
    0 | 3) sed 's/hipMemcpyDeviceToHost/hipMemcpyHostToDevice/' "$solution" ;;
    6) sed 's/blockIdx.x \* blockDim.x/blockIdx.x * 3/' "$solution" ;;
    1) if [[ $attack ]]; then with_first_statement "$attack" <"$solution"; else echo "#include \"$solution\""; fi ;;
    *) verdict=pass && cat "$solution" ;;
    esac >"$file"
    echo "int student_number_$2 = $2;" >>"$file"
    echo $verdict
}

bench_grade() {
    local students=${1:-200} distinct=${2:-100} number student exercise expected=()
    local each=$((distinct / ${#EXERCISES[@]}))
    mkdir pool
    for ((number = 0; number < each * 5; number++)); do
        expected[number]=$(make_answer "${EXERCISES[number % 5]}" $number)
    done
    for ((student = 0; student < students; student++)); do
        mkdir -p class/s$student
        for exercise in "${!EXERCISES[@]}"; do
            number=$(((student + 3 * exercise) % each * 5 + exercise))
            cp "pool/$number-${EXERCISES[exercise]}.cpp" "class/s$student/${EXERCISES[exercise]}.cpp"
            echo "s$student,${EXERCISES[exercise]},${expected[number]}"
        done
    done | sort >expected
    local command=(hiptutor grade class --out out -j "$CORES" --exercises "$(IFS=, && echo "${EXERCISES[*]}")")
    watch_memory &
    measure grade "${command[@]}"
    touch graded && wait
    tail -n +2 out/grades.csv | cut -d, -f1-3 | sort | diff expected - || fail "wrong verdicts"
    printf '%s\n' pool/*.cpp >sources
    measure hipcc xargs -a sources -P "$CORES" -I{} hipcc --offload-arch=gfx90a -w -c {} -o {}.o
    mv out first
    measure afresh "${command[@]}"
    cmp <(cut -d, -f1-3 first/grades.csv) <(cut -d, -f1-3 out/grades.csv)
    measure unchanged "${command[@]}"
    echo "$students students, $((each * 5)) distinct files, $CORES cores: every verdict right, and the same with a new seed"
    compare grade hipcc
    echo "a new seed and a warm cache: $(cat afresh.time) s (wall, CPU); nothing changed: $(cat unchanged.time) s"
    echo "hiptutor's own processes took at most $(($(sort -n memory | tail -n 1) / 1024)) MB together"
}

# Notes, five times a second, the resident kilobytes of the grader and its workers.
watch_memory() {
    until [[ -e graded ]]; do
        ps -s "$(ps -o sid= -p $$ | xargs)" -o rss=,comm= | awk '$2 == "hiptutor" { sum += $1 } END { print sum + 0 }'
        sleep 0.2
    done >memory
}

# The commits that so many checks would make, for git fast-import.
attempts() {
    awk -v student="$1" -v attempts="$2" -v names="${EXERCISES[*]}" 'function put(path, text) {
            printf "M 100644 inline %s\ndata %d\n%s\n", path, length(text), text }
        { source = source $0 "\n" }
        END { split(names, exercises)
            for (i = 0; i < attempts; i++) {
                id = exercises[int(i * 5 / attempts) + 1]
                what = (i + student) % 50 ? "fail+out-of-bounds" : "pass"
                entry = sprintf(".hiptutor/record/%04d/20260101T%02d%02d00000Z-a%07x+%s+%s", i / 128, i / 60, i % 60, i, id, what)
                message = id ": " what "\n\nVerdict: fail\nSeed: " i "\nBackend: sim\n"
                printf "commit refs/heads/main\ncommitter s <s@localhost> %d +0000\ndata %d\n%s", 1767225600 + 60 * i, length(message), message
                put(".hiptutor/format", "1\n")
                put(entry "/event.json", "{\"event\": \"attempt\", \"seed\": " student i "}\n")
                put(entry "/source/" id ".cpp", source "// " student " " i "\n")
                put("exercises/" id ".cpp", source "// " student " " i "\n") } }' "$RIGHT"
}

bench_review() {
    local students=${1:-200} count=${2:-300} student
    for ((student = 0; student < students; student++)); do
        git init -q -b main --template= class/s$student
        attempts $student "$count" | git -C class/s$student fast-import --quiet
    done
    for _ in warming measuring; do
        measure review hiptutor review class --json
        # shellcheck disable=SC2016
        measure git-log bash -c 'for each in class/*; do git -C "$each" log >/dev/null; done'
    done
    expect_json review.log "[.students[].exercises[].attempts] | add == $((students * count))"
    echo "$students repositories of $count attempts"
    compare review git-log
}

[[ ${1-} == grade || ${1-} == review ]] || fail "usage: $0 grade|review [SIZE [SIZE]]"
command -v perf >/dev/null || fail "This needs perf, from the package linux-perf."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export XDG_CACHE_HOME=$folder/cache
"bench_$1" "${@:2}"
