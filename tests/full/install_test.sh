#!/bin/bash
# Installing, moving, packaging, and what is shipped beside the program.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"

in_checkout() { MAKEFLAGS='' make -s -C "$ROOT" BUILD="${BUILD:-build}" "$@"; }

# The tree at $1 grades an answer for an ordinary user who cannot see the checkout.
grades_on_its_own() {
    local as_user=()
    chmod 755 .. .
    mkdir -m 777 user
    cp "$ROOT/tests/cases/answers/vector_scale/fail_no_guard.cpp" answer.cpp
    ((EUID != 0)) || as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    expect_status 1 bwrap --dev-bind / / --tmpfs "$ROOT" --cap-add ALL "${as_user[@]}" \
        env -u XDG_CACHE_HOME HOME="$PWD/user" "$1/bin/hiptutor" check vector_scale --file answer.cpp --json
    expect_json stdout '.findings[0] | .kind == "out-of-bounds" and .line == 6'
    [[ -d user/.cache/hiptutor ]] || fail "no cache in the user's home"
}

test_an_installed_tree_can_be_moved() {
    in_checkout install DESTDIR="$PWD/stage" PREFIX=/opt/tools
    [[ -z $(find stage -type l) ]] || fail "the tree has links"
    mv stage/opt/tools "$PWD/moved tree"
    grades_on_its_own "$PWD/moved tree"
}

test_uninstall_leaves_only_what_is_not_ours() {
    mkdir -p prefix/bin
    touch prefix/bin/other
    in_checkout install PREFIX="$PWD/prefix"
    in_checkout uninstall PREFIX="$PWD/prefix"
    expect_equal "$(find prefix -type f)" prefix/bin/other
}

test_the_package_works_and_names_its_needs() {
    local package
    package=$(in_checkout deb | tail -n 1)
    dpkg-deb --field "$package" Depends >depends
    expect_text depends libgit2
    expect_text depends libdw1
    expect_text depends hipcc
    dpkg-deb --extract "$package" unpacked
    grades_on_its_own "$PWD/unpacked/usr"
}

# A tree that came from a tarball has no git to ask.
project_files() {
    if [[ -e $ROOT/.git ]]; then
        git -C "$ROOT" -c safe.directory="$ROOT" ls-files -z
    else
        find "$ROOT" -mindepth 2 -type f ! -path "$ROOT/build*" ! -path "$BUILT/*" -printf '%P\0'
    fi
}

test_the_tarball_holds_every_file_of_the_project() {
    local file
    tar -xf "$(cd "$ROOT" && realpath "$(in_checkout dist)")"
    (cd hiptutor-*/ && MAKEFLAGS='' make -n products BUILD=build >../plan)
    expect_text plan tutor/main.c
    mv hiptutor-* tree
    project_files >files
    expect_text files tutor/main.c
    while IFS= read -r -d '' file; do
        [[ -e $ROOT/$file ]] || continue
        cmp "$ROOT/$file" "tree/$file"
        [[ -x tree/$file || ! -x $ROOT/$file ]] || fail "$file lost its mode"
    done <files
}

test_the_installed_manual_has_no_broken_link() {
    local page link
    in_checkout install PREFIX="$PWD/prefix"
    grep -roE --include='*.md' '\]\([^):#]+\.(md|png)' prefix/share/doc >links
    while IFS=: read -r page link; do
        [[ -f ${page%/*}/${link#??} ]] || fail "$page links to ${link#??}"
    done <links
}

test_the_manual_page_has_every_command() {
    in_checkout install PREFIX="$PWD/prefix"
    MANWIDTH=200 man --warnings -l prefix/share/man/man1/hiptutor.1 >page 2>warnings
    expect_equal "$(cat warnings)" ""
    expect_text page 'hiptutor course check'
    expect_text page 'hiptutor restore'
    expect_text page '--report F'
}

bash_offers() {
    COMP_WORDS=(hiptutor "$@")
    COMP_CWORD=$#
    _hiptutor hiptutor "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    echo "${COMPREPLY[*]}"
}

zsh_offers() {
    # shellcheck disable=SC2016 # for zsh to expand
    zsh -c 'compadd() { print -r -- ${(M)${(P)2}:#$words[-1]*} }; file=$1; shift
        words=(hiptutor "$@"); CURRENT=$#words; () { source $file }' zsh "$ROOT/scripts/install/completion.zsh" "$@"
}

test_completion() {
    local offers
    # shellcheck source=scripts/install/completion.bash
    source "$ROOT/scripts/install/completion.bash"
    for offers in bash_offers zsh_offers; do
        expect_equal "$($offers his)" history
        expect_equal "$($offers course ch)" check
        expect_equal "$($offers check vector_sc)" vector_scale
        expect_equal "$($offers run --rep)" --report
        expect_equal "$($offers check --on sl)" slurm
        expect_equal "$($offers check --job-on s)" sim
    done
}

test_the_modulefile_follows_the_tree() {
    in_checkout install PREFIX="$PWD/first"
    mv first second
    eval "$(MODULEPATH=$PWD/second/share/modulefiles modulecmd bash load hiptutor)"
    expect_equal "$(command -v hiptutor)" "$(pwd -P)/second/bin/hiptutor"
}

run_tests "$@"
