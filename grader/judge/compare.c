/* Holds outputs against what a case expects, and says how they differ. */
#include "grader/judge/compare.h"

#include "grader/judge/driver_run.h"

#include <math.h>
#include <string.h>

struct difference {
    size_t wrong, first;
    size_t left_alone, not_numbers, close; /* among the wrong */
};

static struct difference differ(const struct argument *argument, const struct typed_array *actual) {
    /* What single precision could account for. */
    const double float_error = 1e-4;
    struct difference difference = {0};
    const struct typed_array *wanted = &argument->expected;
    if (wanted->count && wanted->type == actual->type &&
        memcmp(wanted->bytes, actual->bytes, typed_array_size(wanted)) == 0)
        return difference;
    for (size_t i = 0; i < argument->expected.count; i++) {
        if (argument_accepts(argument, actual, i))
            continue;
        difference.first = difference.wrong++ ? difference.first : i;
        double value = typed_array_real(actual, i),
               expected = typed_array_real(&argument->expected, i);
        difference.left_alone += driver_left_alone(argument, actual, i);
        difference.not_numbers += isnan(value);
        difference.close += fabs(value - expected) <= float_error * fmax(fabs(expected), 1e-2);
    }
    return difference;
}

static bool holds_expected(const struct argument *argument, const struct typed_array *actual,
                           size_t at, size_t expected) {
    return fabs(typed_array_real(actual, at) - typed_array_real(&argument->expected, expected)) <=
           argument_allowance(argument, expected);
}

static bool is_shifted(const struct argument *argument, const struct typed_array *actual,
                       bool later) {
    for (size_t i = 0; i + 1 < argument->expected.count; i++)
        if (!holds_expected(argument, actual, i + later, i + !later))
            return false;
    return true;
}

static bool is_transposed(const struct argument *argument, const struct typed_array *actual) {
    size_t columns = argument->columns, rows = columns ? argument->expected.count / columns : 0;
    for (size_t i = 0; i < rows * columns; i++)
        if (!holds_expected(argument, actual, i % columns * rows + i / columns, i))
            return false;
    return rows > 1 && columns > 1;
}

static bool is_reversed(const struct argument *argument, const struct typed_array *actual) {
    for (size_t i = 0, count = argument->expected.count; i < count; i++)
        if (!holds_expected(argument, actual, count - 1 - i, i))
            return false;
    return true;
}

static bool is_ordered(const struct argument *argument) {
    enum { LEAST_FOR_ORDER = 4 };
    return argument->comparison == COMPARE_IN_ORDER && argument->expected.count >= LEAST_FOR_ORDER;
}

enum disorder compare_disorder(const struct argument *argument, const struct typed_array *actual) {
    if (!is_ordered(argument))
        return DISORDER_NONE;
    if (is_transposed(argument, actual))
        return DISORDER_TRANSPOSED;
    if (is_shifted(argument, actual, true) || is_shifted(argument, actual, false))
        return DISORDER_SHIFTED;
    return is_reversed(argument, actual) ? DISORDER_REVERSED : DISORDER_NONE;
}

static char *describe_tail(const struct argument *argument, const struct difference *difference) {
    size_t right = difference->first, count = argument->expected.count;
    size_t size = element_size(argument->expected.type);
    if (size > 1 && right == count / size)
        return text_format("Only the first %zu elements are right, which is about %zu bytes. Are "
                           "your sizes in bytes, or in elements?",
                           right, count);
    return text_format(
        "The result is right for the first %zu, and wrong for the last %zu. Which thread, or "
        "which copy, should reach element %zu?",
        right, difference->wrong, right);
}

/* NULL if it shows no pattern. */
static char *name_pattern(const struct argument *argument, const struct typed_array *actual,
                          const struct difference *difference) {
    size_t count = argument->expected.count;
    enum disorder disorder = compare_disorder(argument, actual);
    if (!argument->parameter->pointer)
        return NULL;
    if (difference->left_alone == count)
        return text_format("Nothing was stored in %s. How does the result get back to the host?",
                           argument->parameter->name);
    if (disorder == DISORDER_TRANSPOSED)
        return text_copy("The values are right but transposed. Which index picks the row?");
    if (disorder == DISORDER_SHIFTED)
        return text_copy("The values are right but shifted by one place. Where do indices start?");
    if (disorder == DISORDER_REVERSED)
        return text_copy("The values are right but in reverse order.");
    if (is_ordered(argument) && difference->first > 0 &&
        difference->first + difference->wrong == count &&
        difference->not_numbers <= difference->left_alone)
        return describe_tail(argument, difference);
    if (actual->type == ELEMENT_DOUBLE && difference->close == difference->wrong)
        return text_copy("The values are close, but not close enough. Does a float take part where "
                         "a double should?");
    if (difference->not_numbers == difference->wrong && !difference->left_alone)
        return text_copy("The wrong values are not numbers. Do they come from memory that nothing "
                         "wrote, or from 0/0?");
    return NULL;
}

static void add_element_name(struct text *text, const struct argument *argument, size_t index) {
    const char *name = argument->parameter->name;
    if (!argument->parameter->pointer)
        text_add(text, "The returned value");
    else if (argument->comparison == COMPARE_UNORDERED)
        text_add_format(text, "Once sorted, %s[%zu]", name, index);
    else if (argument->columns > 1)
        text_add_format(text, "%s[%zu] (row %zu, column %zu)", name, index,
                        index / argument->columns, index % argument->columns);
    else
        text_add_format(text, "%s[%zu]", name, argument->first_index + index);
}

static void report_difference(const struct argument *argument, const struct typed_array *actual,
                              const struct difference *difference, bool hidden,
                              struct findings *findings) {
    struct text message = {0};
    char *got = typed_array_format(actual, difference->first);
    char *expected = typed_array_format(&argument->expected, difference->first);
    add_element_name(&message, argument, difference->first);
    if (hidden)
        text_add(&message, " is wrong.");
    else if (argument->direction == DIRECTION_OUT &&
             driver_left_alone(argument, actual, difference->first))
        text_add_format(&message, " was never written. It should be %s.", expected);
    else
        text_add_format(&message, " is %s, but should be %s.", got, expected);
    if (argument->expected.count > 1)
        text_add_format(&message, " %zu of %zu elements %s wrong.", difference->wrong,
                        argument->expected.count, difference->wrong == 1 ? "is" : "are");
    findings_add(findings, FINDING_WRONG_RESULT, "%s", message.bytes)->advice =
        name_pattern(argument, actual, difference);
    free(expected);
    free(got);
    text_free(&message);
}

static void compare_output(const struct argument *argument, const struct typed_array *output,
                           bool hidden, struct findings *findings) {
    struct typed_array sorted = {0};
    if (argument->comparison == COMPARE_UNORDERED) {
        sorted = typed_array_copy(
            &(struct typed_array){output->type, argument->expected.count, output->bytes});
        typed_array_sort(&sorted);
        output = &sorted;
    }
    struct difference difference = differ(argument, output);
    if (difference.wrong)
        report_difference(argument, output, &difference, hidden, findings);
    typed_array_free(&sorted);
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Spaces at a line's end, and empty lines, are not held against anyone. */
static struct words sorted_lines(const char *text) {
    struct words raw = {0}, lines = {0};
    words_split(&raw, text, "\r\n");
    ARRAY_EACH(line, raw) {
        int length = (int)strlen(*line);
        while (length > 0 && strchr(" \t", (*line)[length - 1]))
            length--;
        if (length)
            words_add_format(&lines, "%.*s", length, *line);
    }
    words_free(&raw);
    if (lines.count)
        qsort(lines.items, lines.count, sizeof *lines.items, by_text);
    return lines;
}

static void compare_printed(const struct test_case *test_case, const char *printed,
                            struct findings *findings) {
    struct text all = {0}, message = {0};
    ARRAY_EACH(line, test_case->printed)
        text_add_format(&all, "%s\n", *line);
    struct words wanted = sorted_lines(text_string(&all)), got = sorted_lines(printed);
    const char *missing = NULL, *extra = NULL;
    for (size_t w = 0, g = 0; w < wanted.count || g < got.count;) {
        int order = w == wanted.count ? 1
                    : g == got.count  ? -1
                                      : strcmp(wanted.items[w], got.items[g]);
        missing = order < 0 && !missing ? wanted.items[w] : missing;
        extra = order > 0 && !extra ? got.items[g] : extra;
        w += order <= 0;
        g += order >= 0;
    }
    if (wanted.count != got.count || test_case->plan.hidden)
        text_add_format(&message, "It printed %zu line%s, where %zu are expected. ", got.count,
                        got.count == 1 ? "" : "s", wanted.count);
    if (missing && !test_case->plan.hidden)
        text_add_format(&message, "This line is missing:\n  %.200s\n", missing);
    if (extra && !test_case->plan.hidden)
        text_add_format(&message, "This line is not expected:\n  %.200s\n", extra);
    if (missing || extra)
        findings_add(findings, FINDING_WRONG_RESULT, "%.*s", (int)message.length - 1,
                     message.bytes);
    words_free(&got);
    words_free(&wanted);
    text_free(&message);
    text_free(&all);
}

bool compare_case(const struct test_case *test_case, const struct typed_array *outputs,
                  const char *printed, struct findings *findings, struct error *error) {
    size_t before = findings->count;
    for (size_t i = 0; i < case_slot_count(test_case); i++)
        if (case_slot(test_case, i)->comparison != COMPARE_NOTHING)
            compare_output(case_slot(test_case, i), &outputs[i], test_case->plan.hidden, findings);
    if (test_case->checks_printed)
        compare_printed(test_case, printed, findings);
    if (findings->count > before || !test_case->verified)
        return true;
    char *complaint = NULL;
    if (!case_verify(test_case, outputs, &complaint, error))
        return false;
    if (complaint)
        findings_add(findings, FINDING_WRONG_RESULT, "%s", complaint);
    free(complaint);
    return true;
}
