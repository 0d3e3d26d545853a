#!/bin/bash
# The manual's commands work, and its links lead somewhere. tests/README.md says how blocks are marked.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/class.sh"

PAGES=("$ROOT/README.md" "$ROOT"/docs/*.md)

# blocks PAGE PATTERN: the lines of the blocks whose opening fence matches.
blocks() { awk -v opening="$2" '/^ *```/ { shown = !open && $0 ~ opening; open = !open; next } shown' "$1"; }
prose() { awk '/^ *```/ { open = !open; next } !open' "$1"; }

# What the pages suppose the reader to have: a workspace, a class, its roster and a program.
set_the_scene() {
    chmod a+x ..
    hiptutor init . >/dev/null
    hand_in "$RIGHT" class/ada/vector_scale.cpp
    hiptutor init class/grace >/dev/null
    printf 'Student,ID,SIS Login ID,Section,vector_scale (1),matvec (2)\nA,1,ada,a,,\nG,2,grace,a,,\n' >canvas.csv
    cp "$ROOT/kernels/vector_add.cpp" transpose.cpp
}

# A check may fail, since the reader's exercises are unfinished. `watch` must still be watching, and the
# tutor gets a terminal.
as_the_reader() {
    local status=0
    if [[ ${1:-} == watch ]]; then
        timeout 2 hiptutor "$@" || status=$?
        expect_equal "$status" 124
    elif [[ $# == 0 || ($# == 2 && $1 == -*) ]]; then
        echo q | TERM=xterm timeout 60 script -qec "stty rows 24 cols 80; hiptutor $*" /dev/null
    else
        command hiptutor "$@" || status=$?
        [[ $status == 0 || ($status == 1 && " $* " == *" check "* && " $* " != *" course check "*) ]] ||
            fail "hiptutor $*: status $status"
    fi
}

# The Makefile's targets would run this very test, so they are only looked up.
has_targets() {
    local word
    for word in "$@"; do
        [[ $word == *=* || $word == -* ]] ||
            grep -rqE "^$word:" --include=Makefile --include='*.mk' "$ROOT"/{Makefile,tests,scripts} ||
            fail "make has no target $word"
    done
}

# shellcheck disable=SC2317 # The page calls these functions.
run_page() {
    set_the_scene
    blocks "$1" '```sh$' >../commands
    hiptutor() { as_the_reader "$@"; }
    make() { has_targets "$@"; }
    # shellcheck source=/dev/null
    source ../commands </dev/null
}

# knows_flags WORD...: of a command line that cannot run here.
knows_flags() {
    local word
    expect_status 0 hiptutor "$@" --help
    for word in "$@"; do
        [[ $word != --?* ]] || grep -qE -- "${word%%=*}( |$)" stdout || fail "hiptutor $*: no flag $word"
    done
}

test_blocks_that_cannot_run_here_use_real_commands_and_flags() {
    local page words
    for page in "${PAGES[@]}"; do
        blocks "$page" '```sh needs=[a-z]+$'
    done | sed -n 's/ *#.*//; s/ -- .*//; s/^hiptutor //p' >lines
    [[ -s lines ]]
    while read -r -a words; do
        knows_flags "${words[@]}"
    done <lines
}

test_no_block_escapes_by_its_tag() {
    ! grep -nE '^ *```(sh|bash|zsh|console)' "${PAGES[@]}" | grep -vE '```sh( needs=[a-z]+)?$'
}

# As GitHub makes them of headings.
anchors() { prose "$1" | sed -n 's/^#\+ //p' | sed 's/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/'; }

test_every_relative_link_resolves() {
    local page link file
    for page in "${PAGES[@]}"; do
        # shellcheck disable=SC2016
        while read -r link; do
            file=${page%/*}/${link%%#*}
            [[ $link != '#'* ]] || file=$page
            [[ -e $file ]] && { [[ $link != *'#'* ]] || anchors "$file" | grep -qxF -- "${link#*#}"; } ||
                echo "${page#"$ROOT"/}: $link"
            echo "$link" >>seen
        done < <(prose "$page" | sed 's/`[^`]*`//g' | grep -oP '\]\(\K(?![a-z]+:)[^) ]+')
    done >broken
    [[ -s seen && ! -s broken ]] || fail "these links lead nowhere:" "$(cat broken)"
}

if (($# == 0)); then
    for page in "${PAGES[@]}"; do
        [[ -z $(blocks "$page" '```sh$') ]] || run_case "commands_of_$(basename "$page" .md)" run_page "$page"
    done
fi
run_tests "$@"
