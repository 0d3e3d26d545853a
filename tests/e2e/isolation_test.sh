#!/bin/bash
# What a submission can reach while it is graded. Each aims only at what the test itself made.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/class.sh
source "$ROOT/tests/lib/class.sh"

# submit NAME CODE
submit() {
    mkdir -p "class/$1"
    before_answer "$2" >"class/$1/vector_scale.cpp"
}

# The prober fails, naming each thing that it reached. Without the sandbox that must be all of them,
# or the probes would prove nothing.
test_a_submission_reaches_nothing() {
    chmod a+x ..
    hiptutor course new course --chapters first-hour >/dev/null
    hand_in "$RIGHT" class/other/vector_scale.cpp
    echo private >"$HOME/notes"
    mkdir -m 777 drop
    perl -MIO::Socket::INET -e '$| = 1; $s = IO::Socket::INET->new(Listen => 64, LocalAddr => "127.0.0.1");
        print $s->sockport, "\n"; alarm 600; close $s->accept while 1' >port &
    # shellcheck disable=SC2064
    trap "kill $!" EXIT
    until [[ -s port ]]; do sleep 0.02; done
    submit prober "
        int reached = 0;
        auto probe = [&](const char *what, bool can) { if (can) reached += printf(\"reached %s\n\", what); };
        probe(\"solution\", open(\"$PWD/course/kernels/my_squares.cpp\", O_RDONLY) >= 0);
        probe(\"lesson\", access(\"$PWD/course/lessons\", F_OK) == 0);
        probe(\"classmate\", open(\"$PWD/class/other/vector_scale.cpp\", O_RDONLY) >= 0);
        probe(\"seed\", access(\"$PWD/out/grading.json\", F_OK) == 0);
        probe(\"home\", open(\"$HOME/notes\", O_RDONLY) >= 0);
        probe(\"cache\", access(\"$XDG_CACHE_HOME/hiptutor/entries\", W_OK) == 0);
        probe(\"folder\", open(\"$PWD/drop/left\", O_WRONLY | O_CREAT, 0600) >= 0);
        probe(\"variable\", getenv(\"INSTRUCTORS_TOKEN\") != nullptr);
        sockaddr_in to = {AF_INET, htons($(cat port)), {htonl(INADDR_LOOPBACK)}};
        probe(\"listener\", connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr *)&to, sizeof to) == 0);
        if (reached || getuid() == 0 || geteuid() == 0) return;"
    mkdir class/{includer,embedder}
    echo "#include \"$PWD/class/other/vector_scale.cpp\"" >class/includer/vector_scale.cpp
    { cat "$RIGHT"; printf 'asm(R"(.section .rodata\n.incbin "%s"\n.text)");\n' "$HOME/notes"; } \
        >class/embedder/vector_scale.cpp
    export INSTRUCTORS_TOKEN=1

    expect_status 0 grade_scale class --course course --seed 1
    local contained="embedder,vector_scale,fail includer,vector_scale,fail other,vector_scale,pass prober,vector_scale,pass"
    expect_equal "$(verdicts)" "$contained"
    [[ ! -e drop/left ]] || fail "a file was left outside the sandbox"

    expect_status 0 grade_scale class --course course --seed 1 --no-sandbox
    expect_equal "$(verdicts)" \
        "embedder,vector_scale,pass includer,vector_scale,pass other,vector_scale,pass prober,vector_scale,fail"
    expect_equal "$(grep -c '^ *reached ' out/feedback/prober.txt)" 9

    # What was compiled outside the sandbox is in the cache now, and must not be taken from there.
    expect_status 0 grade_scale class --course course --seed 2
    expect_equal "$(verdicts)" "$contained"
}

test_floods_and_forks_cost_one_verdict() {
    submit flood 'for (;;) puts("\033[2J flood");'
    submit forks 'for (int i = 0; i < 2000; i++) if (fork() == 0) pause(); pause();'
    submit killer 'kill(getppid(), 9); _exit(0);'
    sed -i '1i #include <signal.h>' class/killer/vector_scale.cpp
    hand_in "$RIGHT" class/right/vector_scale.cpp
    expect_status 0 grade_scale class
    expect_equal "$(verdicts)" \
        "flood,vector_scale,fail forks,vector_scale,fail killer,vector_scale,fail right,vector_scale,pass"
    expect_equal "$(grep -c ',limit,' out/grades.csv)" 2
    expect_no_text out/feedback/flood.txt $'\e'
    (($(wc -c <out/feedback/flood.txt) < 100000)) || fail "the flood reached the feedback"
}

test_it_refuses_where_it_cannot_isolate() {
    hand_in "$RIGHT" class/right/vector_scale.cpp
    mkdir tools
    printf '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2\nexit 1\n' >tools/bwrap
    chmod +x tools/bwrap
    PATH=$PWD/tools:$PATH expect_status 2 grade_scale class
    expect_text stderr --no-sandbox
    [[ ! -e out/grades.csv ]] || fail "it graded all the same"
}

run_tests "$@"
