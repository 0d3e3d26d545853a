/* The lines that a lab prints, as words with numbers between them. */
#include "grader/lab/printed.h"

#include "grader/base/memory.h"
#include "grader/base/text.h"

#include <ctype.h>
#include <math.h>
#include <regex.h>
#include <string.h>

enum { MOST_LINES = 2000 };

struct number {
    double value;
    double last_place; /* what one in its last digit is worth; 0 for a whole number */
};

struct line {
    struct text words; /* in lower case, without spaces, and with # for each number */
    ARRAY(struct number) numbers;
};

/* Gives its end, which is `at` if none starts there. */
static const char *read_number(const char *at, struct number *number) {
    const char *digits = at + (*at == '-' || *at == '+');
    char *end;
    if (!isdigit((unsigned char)digits[*digits == '.']))
        return at;
    number->value = strtod(at, &end);
    const char *point = memchr(at, '.', (size_t)(end - at)), *exponent = at + strcspn(at, "eE");
    long place = (exponent < end ? strtol(exponent + 1, NULL, 10) : 0);
    number->last_place =
        point || exponent < end
            ? pow(10, (double)place - (point ? (double)strspn(point + 1, "0123456789") : 0))
            : 0;
    return end;
}

/* Whether the words since the last number announce a rounding error, whose digits are noise. */
static bool names_an_error(const char *words) {
    const char *last = strrchr(words, '#'), *latest = last ? last : words;
    return strstr(latest, "err") || strstr(latest, "diff") || strstr(latest, "resid");
}

static struct line line_read(const char *text) {
    struct line line = {0};
    for (const char *at = text; *at;) {
        struct number number;
        bool in_name = at > text && (isalpha((unsigned char)at[-1]) || at[-1] == '_');
        const char *end = in_name ? at : read_number(at, &number);
        if (end > at && !(number.last_place && names_an_error(text_string(&line.words))))
            ARRAY_PUSH(line.numbers, number);
        if (end > at || !isspace((unsigned char)*at))
            text_add_format(&line.words, "%c", end > at ? '#' : tolower((unsigned char)*at));
        at = end > at ? end : at + 1;
    }
    return line;
}

static void line_free(struct line *line) {
    text_free(&line->words);
    ARRAY_FREE(line->numbers);
}

static struct words lines_of(const char *output) {
    struct words lines = {0};
    char *printable = text_printable(output, strlen(output));
    words_split(&lines, printable, "\n");
    free(printable);
    return lines;
}

struct words printed_results(const char *output, const char *again, const char *without_kernels) {
    static const char about_speed[] =
        "\\b(timing|elapsed|took|bandwidth|speed|speed-?up|throughput|faster|slower|[kmgt]?flop.*)"
        "\\b|"
        "\\btime($|[^ a-z-]|[ -]($|[^s]|s[^t]))|" /* but not "time steps" */
        "[0-9] *(s|[mun]s|µs|[mun]?secs?|(milli|micro|nano)?seconds?|cycles)\\b|/s(ec)?\\b";
    regex_t speed;
    struct words all = lines_of(output), repeated = lines_of(again),
                 idle = lines_of(without_kernels), results = {0};
    if (regcomp(&speed, about_speed, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        abort();
    for (size_t i = 0; i < all.count && results.count < MOST_LINES; i++) {
        const char *text = all.items[i];
        struct line line = line_read(text);
        if (line.numbers.count && regexec(&speed, text, 0, NULL, 0) != 0 &&
            words_has(&repeated, text) && !words_has(&idle, text))
            words_add(&results, text);
        line_free(&line);
    }
    regfree(&speed);
    words_free(&all), words_free(&repeated), words_free(&idle);
    return results;
}

/* A number below 1 may be the small difference of larger ones. */
static bool numbers_agree(const struct line *wanted, const struct line *got, double relative,
                          double absolute) {
    for (size_t i = 0; i < wanted->numbers.count; i++) {
        struct number a = wanted->numbers.items[i], b = got->numbers.items[i];
        double place = a.last_place ? a.last_place : b.last_place;
        double allowance =
            place ? absolute + relative * fmax(fabs(a.value), 1) + 1.01 * a.last_place : 0;
        if (a.value != b.value && !(fabs(a.value - b.value) <= allowance))
            return false;
    }
    return true;
}

void printed_compare(const struct words *wanted, const char *output, double relative,
                     double absolute, bool hidden, struct findings *findings) {
    struct words texts = wanted->count ? lines_of(output) : (struct words){0};
    ARRAY(struct line) lines = {0};
    ARRAY_EACH(text, texts)
        ARRAY_PUSH(lines, line_read(*text));
    bool found = true;
    for (size_t w = 0; found && w < wanted->count; w++) {
        struct line line = line_read(wanted->items[w]);
        const char *alike = NULL;
        found = false;
        for (size_t i = 0; !found && i < lines.count; i++) {
            struct line *got = &lines.items[i];
            if (got->numbers.count != line.numbers.count ||
                strcmp(text_string(&got->words), text_string(&line.words)) != 0)
                continue;
            alike = alike ? alike : texts.items[i];
            if ((found = numbers_agree(&line, got, relative, absolute)))
                text_free(&got->words); /* it counts once */
        }
        if (!found && hidden)
            findings_add(findings, FINDING_WRONG_RESULT,
                         "A result that it prints is wrong or missing.");
        else if (!found && alike)
            findings_add(findings, FINDING_WRONG_RESULT,
                         "It printed\n  %.200s\nwhere it should print\n  %.200s", alike,
                         wanted->items[w]);
        else if (!found)
            findings_add(findings, FINDING_WRONG_RESULT,
                         "This line is missing from what it printed:\n  %.200s", wanted->items[w])
                ->advice = text_copy("Keep the template's words in the lines that print results.");
        line_free(&line);
    }
    ARRAY_EACH(line, lines)
        line_free(line);
    ARRAY_FREE(lines);
    words_free(&texts);
}
