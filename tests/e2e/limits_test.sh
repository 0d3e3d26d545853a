#!/bin/bash
# The limits of docs/limits.md: each is refused in words that name it. A lesson script's are in
# unit/course_load_test.c, and those on processes and on files in archives are with the grading tests.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/class.sh
source "$ROOT/tests/lib/class.sh"

test_sources() {
    { cat "$RIGHT" && yes ''; } | head -c 1M >answer.cpp
    expect_status 0 hiptutor check vector_scale --file answer.cpp
    echo >>answer.cpp
    expect_status 2 hiptutor check vector_scale --file answer.cpp
    expect_text stderr 'answer.cpp is larger than the limit of 1 MiB'
    truncate -s 1T answer.cpp
    expect_status 2 hiptutor run answer.cpp
    expect_text stderr 'answer.cpp is larger than the limit of 64 MiB'
    touch {1..200}.h
    printf '#include "%s"\n' {1..200}.h >answer.cpp
    expect_status 2 hiptutor check vector_scale --file answer.cpp
    expect_text stderr 'An answer may have 200 files'
}

# runs_into LIMIT STATUS TEXT: one program breaks them all, so that it is compiled once.
runs_into() {
    BREAK=$1 expect_status "$2" hiptutor check vector_scale --file answer.cpp
    expect_text stdout "$3"
    (($(wc -c <stdout) < 20000)) || fail "the report is a flood"
}

test_programs() {
    before_answer 'auto breaks = [](const char *limit) { return !strcmp(getenv("BREAK"), limit); };
        while (breaks("output")) puts("more");
        while (breaks("memory")) { char *volatile more = (char *)malloc(1 << 26); memset(more, 1, 1 << 26); }
        if (breaks("file")) ftruncate(fileno(tmpfile()), 257 << 20);' >answer.cpp
    runs_into output 1 'printed more than 1024 KiB'
    runs_into memory 1 'more than 3072 MiB of memory'
    runs_into file 1 'too large a file'
}

test_archives() {
    mkdir class many large
    (cd many && seq 20001 | xargs mkdir && tar -cf ../class/many.tar .)
    truncate -s 60M large/{1..5}
    echo end | tee -a large/* >/dev/null
    tar -C large -Scf class/large.tar .
    expect_status 3 grade_scale class
    expect_text stdout 'large.tar: it unpacks to more than the 256 MiB'
    expect_text stdout 'many.tar: it unpacks to more than the 20000 files'
    truncate -s 17M roster.csv
    expect_status 2 grade_scale class --roster roster.csv
    expect_text stderr 'roster.csv is larger than the limit of 16 MiB'
}

test_scripts() {
    mkdir -p course/lessons
    truncate -s 5M course/lessons/large.lua
    expect_status 2 hiptutor --course course list
    expect_text stderr 'large.lua is larger than the limit of 4 MiB'
    echo 'while true do end' >course/lessons/large.lua
    expect_status 2 hiptutor --course course list
    expect_text stderr 'large.lua:1: the script ran for over 1 s'
}

run_tests "$@"
