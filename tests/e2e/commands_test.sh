#!/bin/bash
# The commands of a learner, and the command line itself.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/workspace.sh"

test_every_command_has_help_and_is_in_the_manual() {
    expect_status 0 hiptutor --version
    expect_text stdout 'hiptutor 0.'
    local names name
    mapfile -t names < <(hiptutor --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\( [a-z]\+\)\?\) .*/\1/p')
    ((${#names[@]} >= 14)) || fail "too few commands: ${names[*]}"
    for name in "${names[@]}"; do
        # shellcheck disable=SC2086
        expect_status 0 hiptutor $name --help
        expect_text stdout "Usage: hiptutor $name"
        expect_text "$ROOT/docs/commands.md" "\`$name"
    done
    expect_status 0 hiptutor help check
    expect_text stdout '--seed N'
    expect_status 0 hiptutor course --help
}

# refused TEXT WORD...
refused() {
    expect_status 2 hiptutor "${@:2}"
    expect_text stderr "$1"
}

test_wrong_usage_names_the_cause() {
    new_workspace
    refused "Did you mean 'check'?" chekc
    refused "Did you mean 'fill'?" hint fil
    refused "Did you mean '--json'?" list --jsno
    refused 'hiptutor course check' course
    refused 'Usage: hiptutor restore ID ATTEMPT' restore fill
    refused "'extra' is one word too many" list extra
    refused '--file needs a value' check fill --file
    refused 'sim, gpu or slurm' check fill --on cpu
    refused 'whole number' check fill --seed -1
    refused 'no workspace at nowhere' -C nowhere list
    refused "no attempt '9'" restore fill 9
    refused 'would overwrite' run exercises/fill.cpp --report exercises/fill.cpp
    refused 'is a file' init exercises/fill.cpp
    refused 'no exercise' history nothing --json
    expect_json stdout '.error | contains("no exercise")'
    refused "'--bogus'" check fill --bogus --worse --json
    expect_json stdout '.error | contains("--bogus")'
    refused 'no exercise' show $'\e[2J'
    expect_no_text stderr $'\e'
}

test_flags_go_anywhere_and_the_workspace_is_found() {
    local odd="$PWD/it's a \$pace é"
    new_workspace "$odd"
    make_attempts 1 pass
    cd exercises
    expect_standing pass
    cd "$HOME"
    expect_equal "$(hiptutor --json history -C "$odd" fill | jq length)" 1
    expect_equal "$(LANG=C hiptutor "-C$odd" history --json -- exercises/fill.cpp | jq length)" 1
}

test_a_path_never_stands_for_another_file() {
    new_workspace "$HOME/other"
    new_workspace
    echo mine >exercises/fill.cpp
    cp "$SMALL_COURSE/kernels/fill.cpp" exercises/fill.cpp.old
    refused 'hiptutor check fill --file exercises/fill.cpp.old' check exercises/fill.cpp.old
    refused "not the workspace's fill" reset ../other/exercises/fill.cpp
    expect_text exercises/fill.cpp mine
    expect_attempts 0
    expect_status 0 hiptutor reset ../hiptutor/exercises/fill.cpp
    expect_no_text exercises/fill.cpp mine
}

test_a_projects_file_names_the_project() {
    hiptutor init >/dev/null
    cd ~/hiptutor
    touch exercises/port_makefile/matvec.cpp
    expect_status 0 hiptutor history exercises/port_makefile/matvec.cpp
    expect_text stdout 'port_makefile has no attempts'
    expect_status 0 hiptutor history port_makefile/exercises/matvec.cpp
    expect_text stdout 'matvec has no attempts'
}

test_a_projects_task_names_no_entry_function() {
    expect_status 0 hiptutor show fortran_caller
    expect_no_text stdout 'The check calls'
}

test_a_broken_rule_leads_to_its_own_lesson() {
    expect_status 1 hiptutor check pipeline --file "$ROOT/templates/pipeline.cpp" --json
    expect_json stdout "[.findings[] | select(.kind == \"rule\").lesson] | unique ==
        [$(hiptutor list --json | jq '.[] | select(.id == "pipeline").lesson')]"
}

test_a_clone_of_the_source_is_not_taken_for_a_workspace() {
    mkdir ~/hiptutor && touch ~/hiptutor/Makefile
    hiptutor --course "$SMALL_COURSE" init
    expect_equal "$(ls -A ~/hiptutor)" Makefile
    test -f ~/hiptutor-workspace/exercises/fill.cpp
    expect_status 0 hiptutor hint fill
}

test_list_needs_no_workspace() {
    expect_status 0 hiptutor --course "$SMALL_COURSE" list --json
    expect_json stdout 'map({id, title, chapter, file, status}) == [
        {id: "fill", title: "Fill an array", chapter: 1, file: "exercises/fill.cpp", status: "todo"},
        {id: "exotic", title: "A missing tool", chapter: 2, file: "exercises/exotic.cpp", status: "unavailable"}]'
    test ! -e ~/hiptutor
}

test_show_and_search() {
    new_workspace
    expect_status 0 hiptutor show fill
    expect_text stdout "File:  $PWD/exercises/fill.cpp"
    expect_no_text stdout 'keeps the spare threads out'
    expect_status 0 hiptutor show exotic
    expect_text stdout no-such-package
    LANG=C expect_status 0 hiptutor show 1.1
    expect_text stdout '| ### | #xx | --> out'
    expect_equal "$(LC_ALL=C tr -d '\n -~' <stdout)" ""
    expect_status 0 hiptutor show glossary
    expect_text stdout 'A group of threads'
    expect_status 0 hiptutor search KERNEL runs once
    expect_text stdout '1.1 Threads and blocks'
    expect_status 1 hiptutor search 'How many threads run'
}

test_hints_and_the_solution_are_noted() {
    new_workspace
    expect_status 0 hiptutor hint fill
    expect_text stdout 'How many threads run?'
    expect_no_text stdout 'spare ones'
    hiptutor hint fill
    expect_status 0 hiptutor hint fill
    expect_text stdout 'spare ones'
    expect_status 0 hiptutor solution fill
    cmp stdout "$SMALL_COURSE/kernels/fill.cpp"
    expect_equal "$(git log --format=%s | xargs -d '\n')" \
        'fill: saw the solution fill: read hint 2 fill: read hint 1 Start the course'
    expect_status 0 hiptutor progress --json
    expect_json stdout '.exercises[0] | .hints == 2 and .solution_seen and .attempts == 0'
    expect_attempts 0
}

test_reset_and_restore_commit_the_work_first() {
    new_workspace
    printf '\xff\xfeo\0n\0e\0' | tee "$HOME/one" >exercises/fill.cpp
    make_attempts 1 fail
    echo two >exercises/fill.cpp
    expect_status 0 hiptutor reset fill
    cmp exercises/fill.cpp "$SMALL_COURSE/templates/fill.cpp"
    hiptutor restore fill "$(sed -n 's/.*hiptutor restore fill //p' stdout)"
    expect_text exercises/fill.cpp two
    echo three >exercises/fill.cpp
    hiptutor restore fill 1
    cmp exercises/fill.cpp "$HOME/one"
    hiptutor restore fill "$(git rev-parse --short=12 HEAD~)"
    expect_text exercises/fill.cpp three
    rm -r exercises
    refused 'hiptutor reset fill' check fill
    hiptutor reset fill
    cmp exercises/fill.cpp "$SMALL_COURSE/templates/fill.cpp"
    expect_attempts 1
}

test_check_records_each_attempt() {
    new_workspace
    expect_status 1 hiptutor check fill --seed 5 --json
    expect_json stdout '.attempt == 1 and .seed == 5 and
        (.findings[0] | .kind == "out-of-bounds" and .line == 5 and .lesson == "basics/threads")'
    expect_status 0 hiptutor check --file "$SMALL_COURSE/kernels/fill.cpp"
    expect_attempts 1
    cp "$SMALL_COURSE/kernels/fill.cpp" exercises/
    expect_status 0 hiptutor check
    expect_status 0 hiptutor history fill --json
    expect_json stdout 'map(.verdict) == ["fail", "pass"] and .[0].backend == "sim"'
    expect_clean
}

test_a_verdict_that_cannot_be_recorded_says_so() {
    new_workspace
    chmod -R a-w .git
    expect_status 3 without_privilege hiptutor check fill --json
    expect_json stdout '.verdict == "fail" and .recorded == false'
    expect_text stderr 'not recorded'
}

test_watch_checks_on_save() {
    new_workspace
    mkfifo "$HOME/said"
    timeout 120 hiptutor watch >"$HOME/said" &
    exec 3<"$HOME/said"
    read -r line <&3
    cp "$SMALL_COURSE/kernels/fill.cpp" exercises/
    while read -r line <&3 && [[ $line != *PASS* ]]; do :; done
    kill $!
    cat <&3
    expect_standing pass
}

test_without_a_terminal_it_checks_the_worked_example() {
    expect_status 0 hiptutor </dev/null
    expect_text stdout vector_add
    expect_text stdout PASS
    test ! -e ~/hiptutor
}

run_tests "$@"
