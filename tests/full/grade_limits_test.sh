#!/bin/bash
# Submissions that take long to stop, and builds that students write themselves. Each aims only at
# what the test itself made.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/class.sh
source "$ROOT/tests/lib/class.sh"

test_loops_and_hogs_cost_one_verdict() {
    mkdir -p class/{disk,loop,memory}
    before_answer 'for (volatile int spin = 1; spin;) {}' >class/loop/vector_scale.cpp
    before_answer 'for (int i = 0; i < 96; i++) { char *volatile p = (char *)malloc(1 << 26); memset(p, 1, 1 << 26); }
        pause();' >class/memory/vector_scale.cpp
    # It goes on to the right answer only if the disk refuses it in time.
    before_answer 'for (int i = 0; n == 1000; i++) {
            char name[64];
            sprintf(name, "/tmp/%d", i);
            int fd = creat(name, 0600);
            if (posix_fallocate(fd, 0, 1 << 20)) break;
            if (i > 1024) return;
            close(fd);
        }' >class/disk/vector_scale.cpp
    expect_status 0 grade_scale class
    expect_text out/grades.csv loop,vector_scale,fail,,hang
    expect_text out/grades.csv memory,vector_scale,fail,,limit
    expect_text out/grades.csv disk,vector_scale,pass
}

test_a_makefile_reaches_nothing() {
    local name
    for name in right linker litterer; do
        mkdir -p class/$name
        cp -r "$ROOT/templates/port_makefile" class/$name
        cp "$ROOT"/kernels/port_makefile/solution/* class/$name/port_makefile
    done
    cp -r class/right/port_makefile built
    make -sC built
    printf 'axpy:\n\tln -s %s axpy\n' "$PWD/built/axpy" >class/linker/port_makefile/Makefile
    printf 'axpy:\n\tseq 30000 | xargs touch; sleep 20\n' >class/litterer/port_makefile/Makefile
    expect_status 0 hiptutor grade class --out out --exercises port_makefile
    expect_text out/grades.csv right,port_makefile,pass
    expect_text out/grades.csv linker,port_makefile,fail,,compile-error
    expect_text out/grades.csv litterer,port_makefile,fail,,limit
}

# Root's sandbox is made another way, so where the tests run as root this tries the usual one.
test_an_ordinary_user_can_grade() {
    local as_user=()
    mkdir -p installed class/reader
    cp -rL "$BUILT"/{bin,lib,share} installed
    hand_in "$RIGHT" class/right/vector_scale.cpp
    echo "#include \"$PWD/installed/share/hiptutor/kernels/vector_scale.cpp\"" >class/reader/vector_scale.cpp
    if ((EUID == 0)); then
        chown -R daemon ..
        as_user=(setpriv --reuid=daemon --regid=daemon --clear-groups)
    fi
    XDG_CACHE_HOME=$PWD/cache expect_status 0 "${as_user[@]}" installed/bin/hiptutor grade class --out out \
        --exercises vector_scale
    expect_equal "$(verdicts)" "reader,vector_scale,fail right,vector_scale,pass"
}

run_tests "$@"
