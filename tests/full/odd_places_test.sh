#!/bin/bash
# The slower half of e2e/saved_files_test.sh: `run` on every form, and odd paths for everything.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/answers.sh"
source "$ROOT/tests/lib/saved_files.sh"

test_run_gives_every_form_one_result() {
    local form
    write_program program.cpp
    for form in "${FORMS[@]}"; do
        save_as "$form" <program.cpp >p.cpp
        expect_status 1 hiptutor run p.cpp
        expect_text stderr 'p.cpp:6: out of bounds'
        mv stderr "$form.txt"
        cmp plain.txt "$form.txt"
    done
}

# The installation, the home with its cache, the temporary folder and the workspace.
move_to_odd_places() {
    local odd=$PWD/$ODD
    chmod a+x ..
    mkdir -p "$odd"/{tree,home,tmp}
    cp -RL "$BUILT"/{bin,lib,share} "$odd/tree"
    export PATH=$odd/tree/bin:$PATH HOME=$odd/home TMPDIR=$odd/tmp
    unset XDG_CACHE_HOME
    hiptutor init "$odd/work" >/dev/null
    cd "$odd/work" || return
}

test_everything_in_odd_places_with_a_decimal_comma() {
    use_locale de_DE UTF-8
    move_to_odd_places
    write_program program.cpp
    save_as latin1 <program.cpp >exercises/vector_scale.cpp
    expect_status 1 hiptutor check vector_scale --json
    expect_first out-of-bounds 6
    git show "HEAD:exercises/vector_scale.cpp" | cmp - exercises/vector_scale.cpp

    # The program takes on the locale itself, and so does the simulator inside it.
    sed 's/int main() {/#include <clocale>\n& setlocale(LC_ALL, "");/' program.cpp >"$ODD.cpp"
    expect_status 1 hiptutor run "$PWD/$ODD.cpp" --timeline --report report.json
    expect_json report.json '(.findings[0] | .kind == "out-of-bounds" and .line == 6) and .timeline != null'
    # This flag makes hipcc itself drive the build, through its shell.
    expect_status 1 hiptutor run -fgpu-rdc "$PWD/$ODD.cpp" --report report.json
    expect_json report.json '.findings[0] | .kind == "out-of-bounds" and .line == 6'

    mkdir -p "../class/$ODD"
    save_as utf16 <"$RIGHT" >"../class/$ODD/vector_scale.cpp"
    expect_status 0 hiptutor grade ../class --exercises vector_scale --out ../out
    expect_text ../out/grades.csv ,vector_scale,pass,
}

test_projects_in_odd_places() {
    local id file
    move_to_odd_places
    for id in port_makefile slurm_script heat_mpi; do
        for file in "$ROOT/kernels/$id"/solution/*; do
            save_as crlf <"$file" >"exercises/$id/${file##*/}"
        done
        expect_status 0 hiptutor check "$id"
    done
}

run_tests "$@"
