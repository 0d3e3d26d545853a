#!/bin/bash
# Installs the Debian packages that the named groups need and this machine lacks.
#   scripts/packages.sh build|test|lint|deb|bench|fuzz|full...
set -euo pipefail

declare -A groups=(
    [build]="gcc libc6-dev pkg-config hipcc libamdhip64-dev rocm-device-libs libstdc++-12-dev
        libncurses-dev liblua5.4-dev libgit2-dev libjansson-dev libmd4c-dev libelf-dev libdw-dev
        libmsgpack-dev libzstd-dev zlib1g-dev libarchive-dev libcsv-dev libunistring-dev
        nettle-dev bubblewrap nano"
    [test]="locales zip libxml2-utils perl libcmocka-dev tmux git jq llvm-15 procps"
    [lint]="clang-format clang-tidy lua-check shellcheck"
    [deb]="dpkg-dev binutils"
    [bench]="linux-perf hyperfine oclgrind time g++"
    [fuzz]="clang libclang-rt-dev"
    [full]="openssh-server openssl socat strace dpkg-dev zsh man-db environment-modules
        slurmctld slurmd slurm-client munge
        make cmake gfortran openmpi-bin libopenmpi-dev
        clang-19 clang-tools-19 lld-19 libhiprand-dev librocrand-dev librocprim-dev"
)

wanted=()
for group in "$@"; do
    [[ -v groups[$group] ]] || { echo "usage: $0 ${!groups[*]}" >&2; exit 2; }
    read -r -d '' -a names <<<"${groups[$group]}" || true
    wanted+=("${names[@]}")
done

# A cluster brings its compiler and libraries as modules, which the package manager does not see.
build_needs_are_met() {
    command -v hipcc >/dev/null && command -v "${CC:-cc}" >/dev/null &&
        pkg-config --exists ncursesw lua5.4 libgit2 jansson md4c libelf libdw msgpack libzstd zlib \
            libarchive nettle &&
        "${CC:-cc}" -E -include csv.h -include unicase.h -x c /dev/null >/dev/null
} 2>/dev/null

name_them_and_stop() {
    echo "hiptutor needs packages that it cannot install here: $1." >&2
    echo "On Debian 12, ask an administrator to run:" >&2
    echo "    apt-get install --no-install-recommends ${missing[*]}" >&2
    exit 1
}

[[ $* == build ]] && build_needs_are_met && exit 0

missing=()
if ! command -v dpkg-query >/dev/null; then
    missing=("${wanted[@]}")
    name_them_and_stop "this system does not use apt"
fi
installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null || true)
for name in "${wanted[@]}"; do
    grep -qxF "installed $name" <<<"$installed" || missing+=("$name")
done
((${#missing[@]})) || exit 0

as_root=()
if ((EUID != 0)); then
    command -v sudo >/dev/null || name_them_and_stop "you are not root and there is no sudo"
    as_root=(sudo)
fi
echo "Installing ${missing[*]}"
"${as_root[@]}" apt-get update -qq || name_them_and_stop "apt-get update failed"
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    "${missing[@]}" || name_them_and_stop "apt-get install failed"
