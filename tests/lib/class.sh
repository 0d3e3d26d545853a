# shellcheck shell=bash
# What the tests and the benchmark of a class share. Source it after lib/test.sh.

# shellcheck source=tests/lib/answers.sh
source "$ROOT/tests/lib/answers.sh"
export WRONG=$NO_GUARD

# hand_in FILE PATH: copies it, making the folders on the way.
hand_in() {
    mkdir -p "$(dirname "$2")"
    cp "$1" "$2"
}

# verdicts: "student,exercise,verdict" of each row, on one line.
verdicts() { tail -n +2 out/grades.csv | cut -d, -f1-3 | xargs; }

# grade_scale ARGUMENT...: grades vector_scale alone into ./out.
grade_scale() { hiptutor grade --exercises vector_scale --out out "$@"; }

# commit_at DIR TIME: commits all that is there, with that date.
commit_at() {
    git -C "$1" add -A
    GIT_COMMITTER_DATE=$2 git -C "$1" -c user.name=s -c user.email=s@localhost commit -qm work
}

# claim DIR EXERCISE WHAT [FILE]: commits an entry to a workspace's record, with no check behind it.
claim() {
    local shelf=$1/.hiptutor/record/0000 count entry
    mkdir -p "$shelf"
    count=$(find "$shelf" -mindepth 1 -maxdepth 1 | wc -l)
    entry=$shelf/$(printf '20260101T10%02d00000Z-a%07x' "$count" "$count")+$2+$3
    mkdir -p "$entry"
    printf '{"result": {"verdict": "%s", "backend": "sim", "findings": []}}\n' "${3%%+*}" >"$entry/event.json"
    [[ -z ${4-} ]] || hand_in "$4" "$entry/source/$2.cpp"
    commit_at "$1" 2026-01-01T10:00:00Z
}

# before_answer CODE: a right answer to vector_scale with that C++ run first, on stdout.
before_answer() {
    echo '#define vector_scale honest_scale'
    cat "$RIGHT"
    cat <<EOF
#undef vector_scale
#include <arpa/inet.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>
void vector_scale(const double *input, double *result, double alpha, int n) {
    $1
    honest_scale(input, result, alpha, n);
}
EOF
}
