#!/bin/bash
# Copies a built hiptutor below a prefix, or takes it away again.
#   scripts/install/install.sh install|uninstall BUILD PREFIX
set -euo pipefail
action=$1 build=$2 prefix=${3/#\~\//$HOME/}
here=scripts/install
umask 022

manual=share/man/man1/hiptutor.1
bash_completion=share/bash-completion/completions/hiptutor
zsh_completion=share/zsh/site-functions/_hiptutor
modulefile=share/modulefiles/hiptutor
folders=(lib/hiptutor share/hiptutor share/doc/hiptutor)
files=(bin/hiptutor "$manual" "$bash_completion" "$zsh_completion" "$modulefile")

remove() {
    local part
    for part in "${folders[@]}" "${files[@]}"; do
        rm -rf "${prefix:?}/$part"
    done
}

if [[ $action == uninstall ]]; then
    remove
    echo "Removed hiptutor from $prefix. Workspaces, settings and caches are left as they are."
    exit
fi

if ! mkdir -p "$prefix/bin" 2>/dev/null || [[ ! -w $prefix/bin ]]; then
    echo "Cannot write to $prefix. Choose another place, as in: make install PREFIX=~/.local" >&2
    exit 2
fi
if [[ $prefix -ef $build ]]; then
    echo "$prefix is the build folder. Choose another PREFIX." >&2
    exit 2
fi

# Lessons that a newer release has dropped must not linger.
remove
for part in "${folders[@]}" "${files[@]}"; do
    mkdir -p "$prefix/${part%/*}"
done
install -m 755 "$build/bin/hiptutor" "$prefix/bin/"
cp -RL "$build/lib/hiptutor" "$prefix/lib/"
cp -RL "$build/share/hiptutor" "$prefix/share/"
mkdir "$prefix/share/doc/hiptutor"
# The manual links to the last two.
cp -R --parents README.md docs simulator/protocol/README.md tests/README.md "$prefix/share/doc/hiptutor/"
chmod -R u+w,a+rX "${folders[@]/#/$prefix/}"
"$here/manual.sh" "$build/bin/hiptutor" >"$prefix/$manual"
install -m 644 "$here/completion.bash" "$prefix/$bash_completion"
install -m 644 "$here/completion.zsh" "$prefix/$zsh_completion"
install -m 644 "$here/modulefile" "$prefix/$modulefile"
echo "Installed $prefix/bin/hiptutor"
