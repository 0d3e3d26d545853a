#!/bin/bash
# One step of run.sh, inside a root. What must be the same with every compiler goes to descriptor 3,
# as lines of a name, a tab and an outcome.
#   tests/toolchains/step.sh first-run|test|course|cases|compilers|slurm|libraries
set -euo pipefail
cd "$(dirname "$0")/../.."
export PATH=$PWD/build/bin:$PATH XDG_CACHE_HOME=$PWD/build/test-cache

# An exercise whose library the release does not offer is unavailable, and so has no outcome.
check_course() {
    local status=0
    [[ -n ${ONLY:-} ]] || scripts/packages.sh build course
    make
    hiptutor course check ${ONLY:+--only "$ONLY"} ${JOBS:+-j "$JOBS"} | tee build/course.txt || status=$?
    sed -nE 's/^(ok|BROKEN|UNKNOWN) +(\S+ \S+) (.*)/\2\t\1 \3/p' build/course.txt >&3
    return $status
}

# The suites hold each case to its first finding. The comparison takes in all of its findings.
check_cases() {
    local status=0 program
    scripts/packages.sh build test
    make
    tests/run.sh tests/full/{mistakes,spellings}_test.sh || status=$?
    for program in tests/cases/{mistakes,correct}/*.cpp; do
        rm -f build/report.json
        hiptutor run "$PWD/$program" --report build/report.json &>/dev/null || true
        jq -r --arg name "$program" '"\($name)\t\(.verdict) \([.findings[] | [.severity, .kind, .line]])"' \
            build/report.json >&3
    done
    return $status
}

check_slurm() {
    scripts/packages.sh build test slurm
    make test-programs
    tests/run.sh tests/full/{slurm,grade_slurm}_test.sh
}

# These take gigabytes, so the steps before this one use our stand-ins.
check_libraries() {
    local package tests=()
    scripts/packages.sh build test course libraries
    make test-programs
    for package in lib{hipblas,hipfft,hipcub,hiprand,rocthrust,rocwmma,hipfort}-dev hipify-perl; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]] ||
            tests+=("test_$package")
    done
    tests/toolchains/libraries_test.sh "${tests[@]}" | tee build/libraries.txt
    ! grep -q '^not ok' build/libraries.txt
}

case ${1-} in
first-run) tests/run.sh tests/toolchains/first_run_test.sh ;;
test) make test ;;
course) check_course ;;
cases) check_cases ;;
compilers) make && tests/run.sh tests/full/compilers_test.sh ;;
slurm) check_slurm ;;
libraries) check_libraries ;;
*)
    echo "There is no step named '${1-}'. The steps are first-run, test, course, cases, compilers, slurm and libraries." >&2
    exit 2
    ;;
esac
