/* Formatting what a kernel passed to printf. The format is the program's, so it is taken apart here
 * and only conversions that we have rebuilt reach the C library. */
#include "simulator/device/hostcall.h"

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

enum { WIDEST_FIELD = 4096 };

struct arguments {
    const uint64_t *words;
    size_t left;
};

static uint64_t next_word(struct arguments *arguments) {
    if (arguments->left == 0)
        return 0;
    arguments->left--;
    return *arguments->words++;
}

static const char *next_string(struct arguments *arguments) {
    const char *string = (const char *)arguments->words;
    size_t words = strnlen(string, arguments->left * sizeof(uint64_t)) / sizeof(uint64_t) + 1;
    if (words > arguments->left)
        return "";
    arguments->words += words;
    arguments->left -= words;
    return string;
}

static int next_number(const char **format, struct arguments *arguments) {
    long number;
    if (**format == '*') {
        ++*format;
        number = (int32_t)next_word(arguments);
    } else {
        size_t digits = strspn(*format, "0123456789");
        number = digits ? strtol(*format, NULL, 10) : 0;
        *format += digits;
    }
    return number > WIDEST_FIELD    ? WIDEST_FIELD
           : number < -WIDEST_FIELD ? -WIDEST_FIELD
                                    : (int)number;
}

/* The bits of an argument that a length modifier leaves out. */
static unsigned spare_bits(const char *length, size_t letters) {
    return letters == 0 ? 32 : *length != 'h' ? 0 : letters == 1 ? 48 : 56;
}

/* `format` is just past a percent sign. Returns what follows the conversion. */
static const char *convert(FILE *to, const char *format, struct arguments *arguments) {
    enum { MOST_FLAGS = 5 };
    const char *flags = format;
    size_t flag_count = strspn(format, "-+ #0");
    format += flag_count;
    int width = next_number(&format, arguments), precision = -1;
    if (*format == '.') {
        format++;
        precision = next_number(&format, arguments);
    }
    size_t letters = strspn(format, "hljztL");
    unsigned spare = spare_bits(format, letters);
    format += letters;
    char letter = *format, rebuilt[sizeof "%*.*lld" + MOST_FLAGS];
    if (!letter)
        return format;
    bool is_integer = strchr("diouxX", letter);
    snprintf(rebuilt, sizeof rebuilt, "%%%.*s*.*%s%c",
             flag_count < MOST_FLAGS ? (int)flag_count : MOST_FLAGS, flags, is_integer ? "ll" : "",
             letter);
    if (letter == 'd' || letter == 'i') {
        fprintf(to, rebuilt, width, precision, (long long)(next_word(arguments) << spare) >> spare);
    } else if (is_integer) {
        fprintf(to, rebuilt, width, precision,
                (unsigned long long)(next_word(arguments) << spare >> spare));
    } else if (strchr("fFeEgGaA", letter)) {
        union {
            uint64_t bits;
            double real;
        } value = {next_word(arguments)};
        fprintf(to, rebuilt, width, precision, value.real);
    } else if (letter == 'c') {
        fprintf(to, rebuilt, width, precision, (int)next_word(arguments));
    } else if (letter == 's') {
        fprintf(to, rebuilt, width, precision, next_string(arguments));
    } else if (letter == 'p') {
        fprintf(to, rebuilt, width, precision, (void *)(uintptr_t)next_word(arguments));
    } else if (letter == '%') {
        fputc('%', to);
    } else {
        fprintf(to, "%%%.*s", (int)(format + 1 - flags), flags);
    }
    return format + 1;
}

void hostcall_format(FILE *to, const uint64_t *words, size_t count) {
    struct arguments arguments = {words, count};
    for (const char *format = next_string(&arguments); *format;) {
        if (*format == '%')
            format = convert(to, format + 1, &arguments);
        else
            fputc(*format++, to);
    }
}
