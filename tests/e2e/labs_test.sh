#!/bin/bash
# Whole programs as exercises: `course add`, and what such an exercise accepts.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
LAB=$ROOT/tests/cases/labs/readings.cpp

# edited NAME MARK CODE...: the lab, with each marked line replaced.
edited() {
    local name=$1 script=()
    for ((i = 2; i < $#; i += 2)); do
        local j=$((i + 1))
        script+=(-e "/\/\/ ${!i}\$/c ${!j}")
    done
    sed "${script[@]}" "$LAB" >"$name"
}

add_lab() {
    edited template.cpp FIRST '// TODO'
    expect_status 0 hiptutor course add course lab --template template.cpp --solution "$LAB" "$@"
}

# expect_verdict STATUS WORDS MARK CODE...
expect_verdict() {
    edited answer.cpp "${@:3}"
    expect_status "$1" hiptutor --course "${COURSE:-course}" check lab --file answer.cpp
    expect_text stdout "$2"
}

test_other_right_answers_pass() {
    add_lab
    expect_equal "$(grep -c 'the buffer level, float\[3000\]' stdout)" 2
    expect_text stdout '1 printed line: Energy: '
    expect_status 0 hiptutor course check course
    expect_verdict 0 PASS FIRST 'if (i < n) level[i] = (raw[i] + 1 / gain) * gain;' \
        ALLOCATE 'float *spare; hipMalloc(&d_level, bytes + 512), hipMalloc(&spare, 8), hipMalloc(&d_raw, bytes), hipFree(spare);' \
        LAUNCH 'printf("debug %d\\n", blocks); calibrate<<<(N + 63) / 64, 64>>>(d_raw, d_level, gain, N);' \
        FETCH 'for (int at = 0; at < N; at += 1000) hipMemcpy(&level[at], d_level + at, 4000, hipMemcpyDeviceToHost);'
}

test_a_size_that_the_source_overrides_gets_a_warning() {
    edited template.cpp FIRST '// TODO'
    sed -i '/^#ifndef N/d; /^#endif/d; s/^#define N/ # define N/' template.cpp
    expect_status 0 hiptutor course add course lab --template template.cpp --solution "$LAB" -DN=2000 -DN=2500
    expect_equal "$(grep -c 'defines N itself' stderr)" 1
    expect_text stderr 'template.cpp:9 defines N itself'
}

test_its_own_passed_decides_nothing() {
    add_lab
    expect_verdict 1 'level[0] is 0, but should be 1' FIRST 'if (i < n) level[i] = gain * raw[i];'
    expect_verdict 1 'Only 750 of the 3000 values' FETCH 'hipMemcpy(level.data(), d_level, N, hipMemcpyDeviceToHost);'
    expect_verdict 1 'wrong result' FETCH ';'
    expect_verdict 1 'where it should print' SUM 'for (int i = 0; i < N / 2; i++) energy += level[i];'
    expect_verdict 1 'out of bounds' FIRST 'level[i] = gain * raw[i] + 1;'
}

test_the_host_cannot_do_the_work() {
    local compute='for (int i = 0; i < N; i++) level[i] = gain * raw[i] + 1; hipMemcpy(d_level, level.data(), bytes, hipMemcpyHostToDevice);'
    add_lab
    expect_verdict 1 'wrong result' FIRST 'if (i < n) level[i] = 0;' \
        LAUNCH "calibrate<<<blocks, block>>>(d_raw, d_level, gain, N); $compute"
    expect_verdict 1 'before any kernel runs' FIRST 'if (i < n) level[i] *= gain / 3;' \
        LAUNCH "$compute calibrate<<<blocks, block>>>(d_raw, d_level, gain, N);"
    expect_verdict 1 'one thread' FIRST 'for (int k = 0; !i && k < n; k++) level[k] = gain * raw[k] + 1;' \
        SECOND 'for (int k = 0; !i && k < n; k++) level[k] = raw[k] * raw[k];'
}

test_arguments_sizes_files_and_tolerance_survive_an_export_and_a_grading() {
    echo 0.5 >step.txt
    echo 7 >start.txt
    add_lab -DN=1000 -D N=77 --file step.txt --input start.txt --tolerance 0.01 -- 2
    expect_status 0 hiptutor course export course students
    expect_equal "$(grep -rl 'gain \* raw' students || true)" ''
    COURSE=students expect_verdict 1 'level[0] is 14, but should be 15' FIRST 'if (i < n) level[i] = gain * raw[i];'
    COURSE=students expect_verdict 0 'PASS  4 cases' FIRST 'if (i < n) level[i] = gain * raw[i] * 1.004f + 1;'
    mkdir -p class/ada class/bo
    cp answer.cpp class/ada/mine.cpp
    edited class/bo/lab.cpp FIRST 'if (i < n) level[i] = 3 * raw[i] + 1;'
    expect_status 0 hiptutor --course course grade class --out out
    expect_equal "$(tail -n +2 out/grades.csv | cut -d, -f1,3 | xargs)" 'ada,pass bo,fail'
}

test_partial_sums_may_come_from_other_blocks() {
    local short='if (i < N - 1) atomicAdd(&parts[blockIdx.x], x[i]);' smaller='const int BLOCK = 64;'
    LAB=$ROOT/tests/cases/labs/total.cpp
    add_lab
    expect_text stdout '1 printed line: After 1 time step'
    expect_verdict 0 PASS BLOCK "$smaller"
    expect_verdict 1 'where it should print' BLOCK "$smaller" FIRST "$short"
    edited silent.cpp PRINT 'puts("PASSED");'
    LAB=$PWD/silent.cpp
    rm -r course
    add_lab
    expect_verdict 0 PASS BLOCK "$smaller"
    expect_verdict 1 'wrong result' BLOCK "$smaller" FIRST "$short"
}

test_a_header_beside_the_template_reaches_the_check() {
    mkdir given
    echo '#define N 500' >given/size.h
    sed '1i #include "size.h"' "$LAB" >given/solution.cpp
    LAB=$PWD/given/solution.cpp
    edited given/template.cpp FIRST '// TODO'
    expect_status 0 hiptutor course add course lab --template given/template.cpp --solution "$LAB"
    expect_text stdout 'float[500]'
    mkdir -p class/ada
    cp "$LAB" class/ada/lab.cpp
    expect_status 0 hiptutor --course course grade class --out out
    expect_text out/grades.csv ada,lab,pass
}

test_a_lab_that_proves_nothing_is_not_added() {
    edited broken.cpp FIRST 'level[i] = gain * raw[i] + 1;'
    expect_status 2 hiptutor course add new lab --template "$LAB" --solution broken.cpp
    expect_text stdout 'out of bounds'
    [[ ! -e new ]]
    hiptutor course new course
    find course | sort >before
    expect_status 2 hiptutor course add course lab --template "$LAB" --solution "$LAB"
    expect_text stderr 'passes as it is'
    expect_equal "$(find course | sort)" "$(<before)"
    add_lab
    expect_status 2 hiptutor course add course lab --template template.cpp --solution "$LAB"
    expect_text stderr 'has an exercise lab already'
}

test_a_function_takes_its_expected_values_from_its_solution() {
    local answers=$ROOT/tests/cases/answers/vector_scale course
    mkdir -p course/{lessons,templates,kernels}
    cp "$ROOT/templates/vector_scale.cpp" course/templates
    cp "$ROOT/kernels/vector_scale.cpp" course/kernels
    cat >course/lessons/scale.lua <<'EOF'
return lesson { title = "Scale", exercise {
  id = "vector_scale",
  entry = "void vector_scale(const double *input, double *result, double alpha, int n)",
  sizes = { hidden(77), 1000, 20011 },
  case = function(n, random)
    return { input = random:array("double", n, -1, 1), alpha = 2.5, n = n }, { result = expect { from_solution = true, room = n } }
  end,
} }
EOF
    sed 's/alpha \* /(alpha + 1) * /' course/kernels/vector_scale.cpp >wrong.cpp
    expect_status 0 hiptutor course export course students
    [[ ! -e students/kernels ]]
    for course in course students; do
        expect_status 0 hiptutor --course $course check vector_scale --file "$answers/pass_plain.cpp"
        expect_status 1 hiptutor --course $course check vector_scale --file wrong.cpp
        expect_text stdout 'wrong result'
    done
}

run_tests "$@"
