#!/bin/bash
# Tries this tree on several Debian releases, each in a root of its own, and compares the results.
# It needs root. tests/README.md describes SUITES, STEPS, ONLY and ROOTS.
# shellcheck disable=SC2317 # `logged` calls the functions that it is given.
set -euo pipefail
cd "$(dirname "$0")/../.."
read -r -a suites <<<"${SUITES:-bookworm trixie forky experimental}"
read -r -a steps <<<"${STEPS:-first-run test course cases compilers slurm libraries}"
results=${BUILD:-build}/toolchains
tree=/home/newcomer/source

((EUID == 0)) || { echo "Making a Debian root needs root. Use sudo." >&2; exit 2; }
if [[ -z ${ROOTS:-} ]]; then
    ROOTS=$(mktemp -d -p /var/tmp hiptutor-roots.XXXXXX)
    trap 'rm -rf --one-file-system "$ROOTS"' EXIT
fi

enter() { scripts/debian-root.sh enter "$root" "$@"; }

# The newcomer may use sudo. tmux and jq are for watching them, and the build needs neither.
prepare_root() {
    [[ -x $root/usr/bin/make ]] || scripts/debian-root.sh make "$suite" "$root" || return
    [[ ! -d $root/home/newcomer ]] || return 0
    enter sh -ec 'apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends sudo tmux jq
        echo "newcomer ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/newcomer
        useradd --create-home --shell /bin/bash newcomer'
}

# Files keep their dates and an earlier build stays, so a root that is reused compiles little. Its
# libraries go, because one that this tree no longer builds might still be loaded.
copy_tree() {
    mkdir -p "$root$tree"
    find "$root$tree" -mindepth 1 -maxdepth 1 ! -name build -exec rm -rf {} +
    rm -rf "$root$tree/build/lib"
    git ls-files -z --cached --others --exclude-standard |
        tar --null --files-from=- --ignore-failed-read -c | tar -C "$root$tree" -x
    enter chown -R newcomer: "$tree"
}

run_step() {
    enter runuser -u newcomer -- env -C "$tree" ONLY="${ONLY:-}" ${JOBS:+JOBS="$JOBS"} \
        ${CPU_LEVELS:+CPU_LEVELS="$CPU_LEVELS"} \
        tests/toolchains/step.sh "$1" </dev/null 3>"$results/$suite/$1.results"
}

# logged NAME COMMAND...: prints one line, and the end of the log if the command fails.
logged() {
    local log=$results/$suite/$1.log started=$SECONDS
    if "${@:2}" >"$log" 2>&1; then
        echo "ok    $suite: $1 ($((SECONDS - started)) s) $(tail -n 1 "$log" | grep -E 'passed|held')"
    else
        echo "FAIL  $suite: $1, of which $log has the whole"
        grep -v '^ok' "$log" | tail -n 60 | sed 's/^/      /'
        return 1
    fi
}

status=0
for suite in "${suites[@]}"; do
    root=$ROOTS/$suite
    mkdir -p "$results/$suite"
    rm -f "$results/$suite"/*.results
    if ! logged root prepare_root; then
        status=1
        continue
    fi
    copy_tree
    for step in "${steps[@]}"; do
        logged "$step" run_step "$step" || status=1
    done
    enter dpkg-query -W -f "      $suite has HIP \${Version}\n" libamdhip64-dev || status=1
done
[[ ${#suites[@]} -lt 2 || ! ${steps[*]} =~ course|cases ]] ||
    tests/toolchains/compare.sh "${suites[@]/#/$results/}" || status=1
exit $status
