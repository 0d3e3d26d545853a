#!/bin/bash
# Makes a Debian package of a built hiptutor. It needs no root.
#   scripts/install/deb.sh BUILD VERSION
set -euo pipefail
build=$(realpath "$1") version=$2
architecture=$(dpkg --print-architecture)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/hiptutor
umask 022

scripts/install/install.sh install "$build" "$root/usr" >/dev/null
rm -r "$root/usr/share/modulefiles"
mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"
gzip -9n "$root/usr/share/man/man1/hiptutor.1"
mapfile -t programs < <(find "$root/usr/bin" "$root/usr/lib" -type f ! -name '*.o')
strip --strip-debug "${programs[@]}"

mkdir "$root/DEBIAN"
touch "$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps --warnings=0 -l"$root/usr/lib/hiptutor/sim" -O "${programs[@]}")
cat >"$root/DEBIAN/control" <<CONTROL
Package: hiptutor
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The hiptutor maintainers} <${DEBEMAIL:-root@localhost}>
Section: education
Priority: optional
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${libraries#*=}, hipcc, libamdhip64-dev, bubblewrap
Recommends: nano, git
Suggests: make, cmake, gfortran, openmpi-bin, libopenmpi-dev, libhiprand-dev, librocprim-dev, slurm-client
Description: learn, teach and grade HIP GPU programming
 A terminal tutor that compiles exercises with hipcc, runs them under checks
 on a simulated or real AMD MI210, and records each attempt in git.
CONTROL
package=$build/hiptutor_${version}_$architecture.deb
dpkg-deb --root-owner-group -Zgzip --build "$root" "$package" >/dev/null
echo "$package"
