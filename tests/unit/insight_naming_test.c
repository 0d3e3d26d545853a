/* Names and types of recorded accesses, as read from the source. */
#include "grader/insight/naming.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* The compiler points at the first `mark` in the line. */
static void expect_target(const char *line, const char *mark, bool assigned, const char *wanted) {
    char *name = naming_target(line, 1, (int)(strstr(line, mark) - line) + 1, assigned);
    assert_string_equal(name ? name : "none", wanted);
    free(name);
}

static void names_what_is_accessed(void **state) {
    (void)state;
    expect_target("x = tile[a[i]][j];", "tile", false, "tile");
    expect_target("tile[a[i]] [j] += x;", "+=", false, "tile");
    expect_target("for (;; s >>= 1)", ">>=", true, "s");
    expect_target("for (;; k++)", "++", true, "k");
    expect_target("for (;; ++k)", "++", true, "k");
    expect_target("int i = 0;", "i =", true, "i");
    expect_target("*total = 0;", "=", false, "total");
}

static void names_no_call_or_argument(void **state) {
    (void)state;
    expect_target("atomicAdd(&a[0], 1);", "atomicAdd", false, "none");
    expect_target("m = max(m, scores[i]);", "scores", true, "none");
    assert_null(naming_target("x", 2, 1, false));
    assert_null(naming_target("x", 1, 9, false));
}

static void takes_the_nearest_declaration(void **state) {
    (void)state;
    const char *source = "void a(const float *__restrict__ data) {}\n"
                         "void b(unsigned int *data, T other) {\n"
                         "    int metadata = data[0];\n";
    assert_int_equal(naming_kind(source, 1, "data", true), VALUE_REAL);
    assert_int_equal(naming_kind(source, 3, "data", true), VALUE_UNSIGNED);
    assert_int_equal(naming_kind(source, 3, "data", false), VALUE_POINTER);
    assert_int_equal(naming_kind(source, 3, "other", false), VALUE_UNKNOWN);
}

static void guesses_from_the_bits(void **state) {
    (void)state;
    assert_int_equal(naming_guess((const uint64_t[]){0, 0x3fc00000}, 2, 4), VALUE_REAL);
    assert_int_equal(naming_guess((const uint64_t[]){0, 17}, 2, 4), VALUE_SIGNED);
    assert_int_equal(naming_guess((const uint64_t[]){0xffffffff}, 1, 4), VALUE_SIGNED);
}

static void expect_format(uint64_t bits, int size, enum value_kind kind, const char *wanted) {
    char *text = naming_format(bits, size, kind, 6);
    assert_string_equal(text, wanted);
    free(text);
}

static void formats_values(void **state) {
    (void)state;
    expect_format(0x40490fdb, 4, VALUE_REAL, "3.1416");
    expect_format(0xfffe, 2, VALUE_SIGNED, "-2");
    expect_format(0xffffffff00, 8, VALUE_UNSIGNED, "0xffffffff00");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_what_is_accessed),
        cmocka_unit_test(names_no_call_or_argument),
        cmocka_unit_test(takes_the_nearest_declaration),
        cmocka_unit_test(guesses_from_the_bits),
        cmocka_unit_test(formats_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
