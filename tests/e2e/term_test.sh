#!/bin/bash
# A term of three assignments, with every cell worked out beforehand; and what graders get beside it.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/class.sh"
source "$ROOT/tests/lib/terminal.sh"
export TZ=UTC

make_course() {
    mkdir -p course/lessons
    cat >course/lessons/course.lua <<'EOF'
return course {
  title = "A term",
  chapters = { builtin "first-hour", builtin "speed" },
  assignments = {
    { id = "one", title = "Week 1", exercises = { "vector_scale", "ramp" }, points = { vector_scale = 10, ramp = 5 },
      due = "2026-03-01 17:00", late = { grace_minutes = 15, percent_a_day = 10, days = 3 } },
    { id = "two", exercises = { "drift" }, points = 20, over_budget_percent = 50,
      due = "2026-03-08 17:00", late = { percent_a_day = 25 } },
    { id = "three", title = "Week 3", exercises = { "vector_scale" }, points = 10,
      due = "2026-03-15", late = { percent_a_day = 20 } },
    { id = "open", title = "Project", exercises = { "matvec" }, release = "2026-01-01", due = "2099-01-02 09:00" },
    { id = "secret", exercises = { "hello" }, release = "2099-01-01" },
  },
}
EOF
}

# push STUDENT TIME EXERCISE FILE
push() {
    git init -q "class/$1" 2>/dev/null
    hand_in "$4" "class/$1/exercises/$3.cpp"
    commit_at "class/$1" "$2"
}

column() { tail -n +"$2" "$1" | cut -d, -f"$3" | paste -sd '|'; }

week_one() {
    local ramp=$ROOT/kernels/ramp.cpp
    printf '%s\n' 'email,Week 1' {ada,bo,cy,di,ed}@example.org, >roster.csv
    push ada 2026-03-01T12:00:00Z ramp "$ramp"
    push ada 2026-03-01T17:10:00Z vector_scale "$RIGHT" # within the grace: 5 + 10
    push bo 2026-03-01T12:00:00Z vector_scale "$WRONG"
    push bo 2026-03-01T12:00:00Z ramp "$ramp"
    push bo 2026-03-02T18:00:00Z vector_scale "$RIGHT" # mended on the second day: 5 + 8
    push cy 2026-03-01T12:00:00Z vector_scale "$RIGHT"
    push cy 2026-03-02T12:00:00Z vector_scale "$WRONG" # broken later, which costs nothing
    push cy 2026-03-05T12:00:00Z ramp "$ramp"          # too late: 10 + 0
    push di 2026-03-04T12:00:00Z vector_scale "$RIGHT" # a day after the extension: 9, and 2.5 by override
    expect_status 0 hiptutor --course course grade class --out one --assignment one --roster roster.csv --zero-missing \
        --extension 'di@example.org=2026-03-03 17:00' --override 'di@example.org,ramp,2.5,Shown in the lab'
    expect_equal "$(column one/gradebook.csv 2 2)" '15|13|10|11.5|0'
    expect_equal "$(grep -F bo@ one/grades.csv | cut -d, -f3,6,10-12 | xargs)" 'pass,late,8,10,2 pass,,5,5,0'
    expect_text one/feedback/cy@example.org.txt 'A later version was checked too, and earns no more.'
}

week_two() {
    cat "$ROOT/templates/drift.cpp" - <<<'// Right, but slow.' >slow.cpp
    sed 's/+=/-=/' slow.cpp >slow_and_wrong.cpp
    hand_in "$ROOT/kernels/drift.cpp" 'moodle/Team Red_7_assignsubmission_file/drift.cpp' # a day late: 15 each
    hand_in slow.cpp 'moodle/Cy Three_13_assignsubmission_file/drift.cpp'                 # half: 10
    hand_in slow.cpp 'moodle/Di Four_14_assignsubmission_file/drift.cpp'                  # half, two days late: 5
    hand_in slow_and_wrong.cpp 'moodle/Ed Five_15_assignsubmission_file/drift.cpp'        # 0
    cat >worksheet.csv <<'EOF'
Identifier,"Full name","Email address",Group,Grade,"Maximum Grade","Feedback comments","Last modified (submission)"
"Participant 11","Ada One",ada@example.org,"Team Red",,20.00,,"Monday, 9 March 2026, 8:30 AM"
"Participant 12","Bo Two",bo@example.org,"Team Red",,20.00,Well done,"Monday, 9 March 2026, 8:30 AM"
"Participant 13","Cy Three",cy@example.org,,,20.00,,"Sunday, 8 March 2026, 5:00 PM"
"Participant 14","Di Four",di@example.org,,,20.00,,"Monday, 9 March 2026, 5:01 PM"
"Participant 15","Ed Five",ed@example.org,,,20.00,,"Friday, 6 March 2026, 9:00 AM"
EOF
    expect_status 0 hiptutor --course course grade moodle --out two --assignment two --roster worksheet.csv
    expect_equal "$(column two/gradebook.csv 2 5)" '15|15|10|5|0'
    expect_equal "$(column two/grades.csv 2 3)" 'pass|pass|fail|fail|fail'
    expect_text two/gradebook.csv '"hiptutor: drift: fail (rule), 10 of 20 points; the result is right, but misses a budget."'
    expect_text two/gradebook.csv ',Well done,'
    expect_equal "$(unzip -p two/moodle-feedback.zip 'Di Four_14_assignsubmission_file_feedback.txt')" \
        "$(<two/feedback/di@example.org.txt)"
}

week_three() {
    printf '%s\n' 'Student,ID,SIS Login ID,Week 3 (77)' 'Points Possible,,,100' 'Ada One,1,ada@example.org,' \
        'Bo Two,2,bo@example.org,' 'Cy Three,3,cy@example.org,' 'Di Four,4,di@example.org,' >canvas.csv
    hand_in "$WRONG" canvas/oneada_1_500_vector_scale.cpp
    hand_in "$RIGHT" canvas/oneada_1_501_vector_scale-1.cpp # resubmitted: 10
    hand_in "$RIGHT" canvas/twobo_LATE_2_502_vector_scale.cpp
    hand_in "$WRONG" canvas/threecy_LATE_3_503_vector_scale.cpp # 0, however late
    expect_status 3 hiptutor --course course grade canvas --out three --assignment three --roster canvas.csv \
        --override 'di@example.org,three,7,On paper'
    expect_text stdout 'bo@example.org, vector_scale: how late it is'
    expect_equal "$(column three/gradebook.csv 3 4)" '100||0|70'
    expect_status 3 hiptutor term one two three
    expect_text stdout 'bo@example.org,13,15,,,'
    expect_status 0 hiptutor grade canvas --out three --submitted 'bo@example.org=2026-03-17 09:00' # two days: 6
    expect_equal "$(column three/gradebook.csv 3 4)" '100|60|0|70'
    expect_text stdout 'bo@example.org, three: was none, now 6'
}

test_a_term_adds_up() {
    make_course
    week_one
    week_two
    week_three
    expect_status 0 hiptutor term one two three
    expect_equal "$(<stdout)" 'student,one,two,three,total,percent
Points possible,15,20,10,45,100
ada@example.org,15,15,10,40,88.89
bo@example.org,13,15,6,34,75.56
cy@example.org,10,10,0,20,44.44
di@example.org,11.5,5,7,23.5,52.22
ed@example.org,0,0,0,0,0'
}

test_unmatched_work_leaves_a_missing_score_open() {
    make_course
    printf '%s\n' 'login,Week 3' ada, >roster.csv
    hand_in "$RIGHT" class/countess/vector_scale.cpp
    hiptutor --course course grade class --out three --assignment three --roster roster.csv --zero-missing
    expect_equal "$(tail -n 1 three/gradebook.csv)" ada,
    expect_status 3 hiptutor term three
    expect_text stdout ada,,,
}

test_learners_see_what_is_due_once_it_is_released() {
    make_course
    hiptutor --course course init work
    expect_status 0 hiptutor -C work progress
    expect_text stdout 'Project is due 2099-01-02 09:00 UTC. To do: matvec.'
    expect_text stdout 'Week 1 was due'
    expect_no_text stdout secret
    terminal_open 80 24 hiptutor -C work
    wait_for 'Project is due'
    expect_no_text screen 'Week 1'
}

test_a_faulty_assignment_is_named() {
    local fault
    make_course
    expect_status 2 hiptutor --course course grade . --out out --assignment four
    expect_text stderr 'It has one, two, three'
    for fault in 's/"drift"/"draft"/;no graded exercise' 's/2026-03-15/15 March/;is not a time' \
        's/, ramp = 5//;the points of ramp' 's/percent_a_day = 25/percent_a_day = 125/;from 0 to 100'; do
        make_course
        sed -i "${fault%;*}" course/lessons/course.lua
        expect_status 2 hiptutor --course course list
        expect_text stderr "${fault#*;}"
        expect_text stderr course.lua:
    done
}

test_an_overridden_verdict_is_not_shown_as_a_checked_one() {
    hand_in "$WRONG" class/ada/vector_scale.cpp
    expect_status 0 grade_scale class --override 'ada,vector_scale,pass,Shown <here>'
    expect_json out/verdicts.json '.[0] | .verdict == "pass" and .overridden_from == "fail"'
    expect_text out/verdicts.html 'set by the instructor; checked as fail'
    expect_status 0 hiptutor review out
    expect_text stdout 'pass (override)'
}

test_graders_browse_verdicts_and_see_answers_that_are_alike() {
    hand_in "$RIGHT" class/ada/vector_scale.cpp
    mkdir class/bo
    sed 's/alpha/factor/g; s/^ *//; $a // <script>mine</script>' "$RIGHT" >class/bo/vector_scale.cpp
    hand_in "$ROOT/kernels/vector_scale.cpp" class/cy/vector_scale.cpp
    hand_in "$WRONG" class/di/vector_scale.cpp
    expect_status 0 grade_scale class
    expect_equal "$(column out/similar.csv 2 2,3)" 'ada,bo|bo,ada|cy,the solution'
    expect_equal "$(column out/grades.csv 2 3)" 'pass|pass|pass|fail'
    cmp class/di/vector_scale.cpp out/sources/vector_scale/students/di/vector_scale.cpp
    cmp "$ROOT/templates/vector_scale.cpp" out/sources/vector_scale/template/vector_scale.cpp
    expect_text out/verdicts.html '&#60;script&#62;mine'
    expect_equal "$(grep -c '</li>$' out/verdicts.html)" "$(cat class/*/vector_scale.cpp | wc -l)"
    terminal_open 160 40 hiptutor review out
    wait_for 'the solution'
    press Enter && wait_for 'The same, but for names and layout, as bo.'
    press n n n && wait_for 'di, vector_scale: fail'
    expect_text screen 'out of bounds'
    expect_text screen '__global__'
}

test_a_workbook_is_a_roster() {
    /usr/bin/python3 - <<'EOF'
import openpyxl
book = openpyxl.Workbook()
for row in (["Marks"], [], ["Name", "Student ID", None, "vector_scale"], ['Zoë "Z", Doe', 20261234, None, None], ["Bo", 7, "x", 0.1]):
    book.active.append(row)
book.create_sheet("Other").append(["login"])
book.save("roster.xlsx")
EOF
    hand_in "$RIGHT" class/20261234/vector_scale.cpp
    expect_status 0 grade_scale class --roster roster.xlsx
    expect_equal "$(tail -n 2 out/gradebook.csv)" '"Zoë ""Z"", Doe",20261234,,1
Bo,7,x,0.1'
    head -c 2000 roster.xlsx >cut.xlsx
    expect_status 2 grade_scale class --roster cut.xlsx
    expect_text stderr 'workbook that cannot be read'
}

run_tests "$@"
