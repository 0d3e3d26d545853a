#!/bin/bash
# Builds in FOLDER with the sanitizers and runs tests there: those of `make test`, or the ones named.
# Reports go to files, so that one fails the run even where a test expected the program to fail.
#   scripts/sanitized.sh FOLDER [PROGRAM...]
set -euo pipefail
cd "$(dirname "$0")/.."
(($#)) || { echo "usage: $0 FOLDER [PROGRAM...]" >&2; exit 2; }
folder=$1
shift

flags="-Og -g1 -fno-omit-frame-pointer -fno-sanitize-recover=all -fsanitize=undefined"
make=(make --no-print-directory "-j${JOBS:-$(nproc)}" CPU_LEVELS=x86-64 LANE_CFLAGS= WERROR=)

# The library is loaded into programs that have no AddressSanitizer, and takes over their malloc.
"${make[@]}" BUILD="$folder/library" SIMULATOR_FOLDER="$folder/lib/hiptutor/sim" CFLAGS="$flags" simulator

# As shared libraries, gcc's two runtimes do not both heed log_path.
make+=(BUILD="$folder" SIMULATOR_FILES= CFLAGS="$flags,address" LDFLAGS="-static-libasan -static-libubsan")
"${make[@]}" test-programs

# Some tests run as another user.
reports=$(mktemp -d)
chmod 1777 "$reports"
trap 'rm -rf "$reports"' EXIT
export ASAN_OPTIONS=log_path=$reports/report UBSAN_OPTIONS=log_path=$reports/report:print_stacktrace=1
# libgit2 1.5 leaks each time that one of its regular expressions fails to match.
echo leak:libpcre2 >"$reports/.suppressions"
export LSAN_OPTIONS=suppressions=$reports/.suppressions:print_suppressions=0
status=0
if (($#)); then
    BUILD=$folder tests/run.sh "$@" || status=$?
else
    "${make[@]}" test || status=$?
fi
for report in "$reports"/*; do
    [[ -s $report ]] || continue
    cat "$report"
    status=1
done
exit "$status"
