#!/bin/bash
# Copies bubblewrap, and every library that an installed hiptutor needs but glibc's, into its tree.
# Their licences go to share/doc/hiptutor/licences. It asks dpkg which package each came from.
#   scripts/install/carry_libraries.sh PREFIX
#
# Each library gets a new name, as in libelf-hiptutor.so.1. A site's LD_LIBRARY_PATH then cannot
# replace ours, and ours are not taken for the ones that ROCm asks for in a learner's program.
set -euo pipefail
prefix=$(realpath "$1")
libraries=$prefix/lib/hiptutor/libraries licences=$prefix/share/doc/hiptutor/licences
umask 022
mkdir -p "$libraries" "$licences"

# These must match the machine's dynamic loader, and glibc loads libgcc_s by that name. The last is
# the simulator's own.
system='^(ld-linux.*|lib(c|m|dl|pthread|rt|resolv|util|anl|gcc_s|amdhip64))\.so'

# Prints the files to change: all programs and shared libraries in the tree.
linked_files() {
    find "$prefix/bin" "$prefix/lib" -type f ! -name '*.o' -exec sh -c 'readelf -h "$1" >/dev/null 2>&1' - {} \; -print
}

note_origin() {
    local package
    package=$(dpkg-query -S "$1" "$(realpath "$1")" "${1#/usr}" 2>/dev/null | sed -n '1s/:.*//p' || true)
    [[ -n $package ]] || { echo "No package owns $1, so its licence is unknown." >&2; exit 1; }
    cp "/usr/share/doc/$package/copyright" "$licences/$package"
    dpkg-query -W -f "${1##*/} \${Package} \${source:Package}=\${source:Version}\n" "$package" >>"$licences/README"
}

cat >"$licences/README" <<EOF
The bundle carries these files from $(sed -n 's/^PRETTY_NAME="\(.*\)"/\1/p' /etc/os-release). Only their library names and search
paths were changed. Each may be replaced by another build of the same name.

Beside this file is each package's copyright notice, and in common/ are the licences that those
refer to. On that release of Debian, "apt-get source SOURCE=VERSION" fetches a package's source.

FILE PACKAGE SOURCE=VERSION
EOF
cp -RL /usr/share/common-licenses "$licences/common"

install -m 755 /usr/bin/bwrap "$prefix/lib/hiptutor/"
note_origin /usr/bin/bwrap
mapfile -t own < <(linked_files)
strip --strip-debug "${own[@]}"
while read -r name path; do
    [[ ! $name =~ $system ]] || continue
    install -m 644 "$path" "$libraries/${name/.so/-hiptutor.so}"
    patchelf --set-soname "${name/.so/-hiptutor.so}" "$libraries/${name/.so/-hiptutor.so}"
    note_origin "$path"
done < <(ldd "${own[@]}" | awk '$2 == "=>" { print $1, $3 }' | sort -u)

linked_files | while read -r file; do
    for name in $(patchelf --print-needed "$file"); do
        [[ $name =~ $system ]] || patchelf --replace-needed "$name" "${name/.so/-hiptutor.so}" "$file"
    done
    patchelf --set-rpath "\$ORIGIN/$(realpath --relative-to="${file%/*}" "$libraries")" "$file"
done
