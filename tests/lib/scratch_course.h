/* A course in a temporary folder, for tests of lessons. Each function fails the test on trouble. */
#ifndef TESTS_LIB_SCRATCH_COURSE_H
#define TESTS_LIB_SCRATCH_COURSE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "grader/course/course.h"

/* cmocka's setup and teardown. The folder starts with templates/e.cpp and kernels/e.cpp. */
int scratch_course_begin(void **state);
int scratch_course_end(void **state);
#define SCRATCH_COURSE_TEST(test) \
    cmocka_unit_test_setup_teardown(test, scratch_course_begin, scratch_course_end)

const char *scratch_course_folder(void);
void scratch_course_write(const char *path, const char *text);
/* What these return lasts until the next load. */
const struct course *scratch_course_load(void);
/* Makes `source` the lesson lessons/1-c/1-l.lua, and loads the course. */
const struct lesson *scratch_course_lesson(const char *source);
/* A lesson with one exercise, whose id is e and whose other fields start on line 2. */
const struct exercise *scratch_course_exercise(const char *fields);

/* Expects the course to be refused, with a message that holds `part`. */
void scratch_course_refused(const char *part);
void assert_holds(const char *text, const char *part);

#endif
