/* Markdown, highlighting and wrapping, as text and as roles. */
#include "tests/lib/scratch_course.h"
#include "tutor/sheet/highlight.h"
#include "tutor/sheet/markdown.h"

#include <locale.h>

static void assert_renders(const char *markdown, int width, const char *expected) {
    struct sheet sheet = {.width = width};
    markdown_add(&sheet, markdown);
    struct text text = {0};
    ARRAY_EACH(line, sheet.lines) {
        ARRAY_EACH(cell, line->cells)
            text_add_format(&text, "%lc", (wint_t)cell->code);
        text_add(&text, "\n");
    }
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
    sheet_free(&sheet);
}

static void wraps_by_columns(void **state) {
    (void)state;
    assert_renders("one two\nthree  \nfour", 13, "one two three\nfour\n");
    assert_renders("abcdefghij", 4, "abcd\nefgh\nij\n");
    assert_renders("日本語 日本", 8, "日本語\n日本\n");
    assert_renders("- one two\n  - three\n\nend", 9,
                   " • one\n   two\n    • thr\n      ee\n\nend\n");
}

static void keeps_angle_brackets_and_names_links(void **state) {
    (void)state;
    assert_renders("f<T>() &lt; [here](https://example.org)", 80,
                   "f<T>() < here (https://example.org)\n");
}

static void a_diagram_gives_up_its_indent_before_wrapping(void **state) {
    (void)state;
    assert_renders("```\nab\n```", 20, "  ab\n");
    assert_renders("```\nab\n01234567890123456789\n```", 20, "ab\n01234567890123456789\n");
}

static void nothing_steers_the_terminal(void **state) {
    (void)state;
    assert_renders("a\033[2J\xff", 80, "a\ufffd[2J\ufffd\n");
}

static void ascii_keeps_a_diagrams_shape(void **state) {
    (void)state;
    setlocale(LC_CTYPE, "C");
    assert_renders("a → b\n\n```\n┌─→▒\n```", 80, "a -> b\n\n  +->x\n");
    setlocale(LC_CTYPE, "C.UTF-8");
}

static void highlights_by_token(void **state) {
    (void)state;
    struct sheet sheet = {0};
    highlight_add(&sheet, "a.cpp", "if iffy \"//\\\"\" hipFree /* a\nint */ int\n");
    assert_int_equal(sheet.lines.count, 2);
    const struct cell *first = sheet.lines.items[0].cells.items,
                      *second = sheet.lines.items[1].cells.items;
    assert_int_equal(first[0].role, ROLE_KEYWORD);
    assert_int_equal(first[3].role, ROLE_TEXT);
    assert_int_equal(first[13].role, ROLE_LITERAL);
    assert_int_equal(first[15].role, ROLE_GPU_WORD);
    assert_int_equal(second[0].role, ROLE_COMMENT);
    assert_int_equal(second[7].role, ROLE_TYPE);
    sheet_free(&sheet);
}

static void any_markdown_fits_the_width(void **state) {
    (void)state;
    const char *const pieces[] = {
        "word ", "\n",   "\n\n", "\n- ", "**",   "`", "\n```cpp\n",          "\"", "/*",
        "\n# ",  "日本", "\t",   "\\",   "[a](", ")", "\n\n|a|b|\n|-|-:|\n", "|"};
    unsigned seed = 1;
    for (int round = 0; round < 500; round++) {
        struct text markdown = {0};
        for (int i = 0; i < 60; i++)
            text_add(&markdown, pieces[(size_t)rand_r(&seed) % COUNT_OF(pieces)]);
        struct sheet sheet = {.width = 40};
        markdown_add(&sheet, markdown.bytes);
        ARRAY_EACH(line, sheet.lines)
            assert_in_range(line_width(line), 0, sheet.width);
        sheet_free(&sheet);
        text_free(&markdown);
    }
}

int main(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wraps_by_columns),
        cmocka_unit_test(keeps_angle_brackets_and_names_links),
        cmocka_unit_test(a_diagram_gives_up_its_indent_before_wrapping),
        cmocka_unit_test(nothing_steers_the_terminal),
        cmocka_unit_test(ascii_keeps_a_diagrams_shape),
        cmocka_unit_test(highlights_by_token),
        cmocka_unit_test(any_markdown_fits_the_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
