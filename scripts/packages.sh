#!/bin/bash
# Installs the Debian packages that the named groups need and this machine lacks.
#   scripts/packages.sh GROUP...
# Names differ between releases. Of a choice such as a|b, either will do, and the first that the
# system offers is installed. A name that ends in | is left out where the system does not offer it.
# hipcc brings its own clang, device libraries and C++ headers.
set -euo pipefail

for_our_code="gcc libc6-dev pkgconf|pkg-config
    libncurses-dev liblua5.4-dev libgit2-dev libjansson-dev libmd4c-dev libelf-dev libdw-dev
    libmsgpack-c-dev|libmsgpack-dev libzstd-dev zlib1g-dev libarchive-dev libxml2-dev libcsv-dev
    libunistring-dev nettle-dev libcapstone-dev bubblewrap"
for_slurm="slurmctld slurmd slurm-client munge"

declare -A groups=(
    [build]="$for_our_code hipcc libamdhip64-dev nano"
    [bundle]="$for_our_code patchelf"
    [container]="hipcc libamdhip64-dev bubblewrap nano git ca-certificates ncurses-term"
    [autograder]="jq make cmake"
    [test]="locales zip unzip python3-openpyxl python3-yaml
        libxml2-utils perl libcmocka-dev tmux git jq llvm-15|llvm procps vim"
    [lint]="clang-format clang-tidy lua-check shellcheck"
    [deb]="dpkg-dev binutils"
    [bench]="linux-perf hyperfine oclgrind time g++"
    [fuzz]="clang libclang-rt-dev"
    [full]="clangd openssh-server openssl socat strace dpkg-dev zsh man-db environment-modules
        $for_slurm clang-19 clang-tools-19 lld-19"
    [slurm]="$for_slurm"
    [course]="make cmake gfortran openmpi-bin libopenmpi-dev librocprim-dev
        libhiprand-dev| librocrand-dev|"
    [libraries]="libhipblas-dev| librocblas-dev| libhipfft-dev| librocthrust-dev| libhipcub-dev|
        librocwmma-dev| libhipfort-dev| hipify-perl|"
    [toolchains]="debootstrap git"
)

wanted=()
for group in "$@"; do
    [[ -v groups[$group] ]] || { echo "usage: $0 ${!groups[*]}" >&2; exit 2; }
    read -r -d '' -a names <<<"${groups[$group]}" || true
    wanted+=("${names[@]}")
done

has_hip_compiler() {
    local name
    for name in hipcc amdclang++; do
        PATH=$PATH:${HIP_PATH:-/opt/rocm}/bin:${ROCM_PATH:-/opt/rocm}/bin command -v "$name" && return
    done
    clang++ -x hip --offload-arch=gfx90a -include hip/hip_runtime.h -E /dev/null
} >/dev/null 2>&1

# A cluster brings its compiler and libraries as modules, which the package manager does not see.
# Prints what the build lacks, however it might have been installed.
lacking_for_build() {
    local name
    has_hip_compiler || echo hipcc
    for name in "${CC:-cc}" pkg-config; do
        command -v "${name%% *}" >/dev/null || echo "$name"
    done
    for name in ncursesw lua5.4 libgit2 jansson md4c libelf libdw libzstd zlib libarchive libxml-2.0 nettle capstone; do
        pkg-config --exists "$name" || echo "$name"
    done
    pkg-config --exists msgpack-c || pkg-config --exists msgpack || echo msgpack-c
    ${CC:-cc} -E -include csv.h -x c /dev/null >/dev/null || echo libcsv
    ${CC:-cc} -E -include unicase.h -x c /dev/null >/dev/null || echo libunistring
} 2>/dev/null

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }
is_offered() { LC_ALL=C apt-cache policy "$1" 2>/dev/null | grep 'Candidate: [^(]' >/dev/null; }

# first_that TEST CHOICE: prints the first name of the choice that passes the test.
first_that() {
    local name
    for name in ${2//|/ }; do
        "$1" "$name" && echo "$name" && return
    done
    return 1
}

# Prints a package for each missing one. Where the system offers none, apt-get will name it.
to_install() {
    local choice
    for choice in "${missing[@]}"; do
        case $choice in
        *'|') first_that is_offered "$choice" || true ;;
        *'|'*) first_that is_offered "$choice" || echo "${choice%%|*}" ;;
        *) echo "$choice" ;;
        esac
    done | paste -sd ' '
}

name_them_and_stop() {
    echo "hiptutor needs packages that it cannot install here: $1." >&2
    [[ -z $lacking ]] || echo "The build cannot find: $lacking." >&2
    echo "On Debian, ask an administrator to run:" >&2
    echo "    apt-get install --no-install-recommends $(to_install)" >&2
    echo "docs/systems.md has the ways that need no root." >&2
    exit 1
}

lacking=
[[ " $* " != *' build '* ]] || lacking=$(lacking_for_build | paste -sd ' ')
[[ $* == build && -z $lacking ]] && exit 0

missing=()
for choice in "${wanted[@]}"; do
    first_that is_installed "$choice" >/dev/null || missing+=("$choice")
done
((${#missing[@]})) || exit 0
command -v apt-get >/dev/null || name_them_and_stop "this system does not use apt"

as_root=()
if ((EUID != 0)); then
    command -v sudo >/dev/null || name_them_and_stop "you are not root and there is no sudo"
    as_root=(sudo)
fi
echo "Looking for packages that hiptutor needs."
"${as_root[@]}" apt-get update -qq || name_them_and_stop "apt-get update failed"
read -r -a names < <(to_install)
((${#names[@]})) || exit 0
echo "Installing ${names[*]}"
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    "${names[@]}" || name_them_and_stop "apt-get install failed"
