/* Names and types, read from the source. */
#include "grader/insight/naming.h"

#include "grader/base/memory.h"
#include "grader/base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool is_word(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static char *word_at(const char *text) {
    int length = 0;
    while (is_word(text[length]))
        length++;
    return length && !isdigit((unsigned char)*text) ? text_format("%.*s", length, text) : NULL;
}

/* The name that ends, with any subscripts, just before `end`. */
static char *word_before(const char *text, int end) {
    for (int depth = 0; end > 0 && (depth > 0 || strchr(" \t]", text[end - 1])); end--)
        depth += (text[end - 1] == ']') - (text[end - 1] == '[');
    int start = end;
    while (start > 0 && is_word(text[start - 1]))
        start--;
    return start < end ? word_at(text + start) : NULL;
}

static bool is_target(const char *name, bool assigned) {
    while (is_word(*name) || *name == ' ')
        name++;
    return assigned ? name[0] == '=' && name[1] != '=' : *name != '(';
}

char *naming_target(const char *source, int line, int column, bool assigned) {
    char *text = text_line(source, line), *name = NULL;
    if (text && column >= 1 && (size_t)column <= strlen(text)) {
        const char *at = text + column - 1;
        bool changes = at[strspn(at, "+-*/%&|^<>")] == '=' || text_starts_with(at, "++") ||
                       text_starts_with(at, "--");
        name = changes ? word_before(text, column - 1) : NULL;
        at += strspn(at, "+-* ");
        if (!name && (changes || is_target(at, assigned)))
            name = word_at(at);
    }
    free(text);
    return name;
}

static enum value_kind kind_of_word(const char *word) {
    static const struct {
        const char *word;
        enum value_kind kind;
    } types[] = {
        {"float", VALUE_REAL},        {"double", VALUE_REAL},      {"unsigned", VALUE_UNSIGNED},
        {"size_t", VALUE_UNSIGNED},   {"uint8_t", VALUE_UNSIGNED}, {"uint32_t", VALUE_UNSIGNED},
        {"uint64_t", VALUE_UNSIGNED}, {"bool", VALUE_UNSIGNED},    {"int", VALUE_SIGNED},
        {"long", VALUE_SIGNED},       {"short", VALUE_SIGNED},     {"char", VALUE_SIGNED},
        {"int32_t", VALUE_SIGNED},    {"int64_t", VALUE_SIGNED}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(word, types[i].word) == 0)
            return types[i].kind;
    return VALUE_UNKNOWN;
}

/* Reads back from a name over the words and stars that declare it: "const unsigned int *". */
static enum value_kind kind_declared(const char *source, const char *name, bool element) {
    const char *start = name;
    while (start > source && (is_word(start[-1]) || strchr(" \t*&", start[-1])))
        start--;
    enum value_kind kind = VALUE_UNKNOWN;
    bool pointer = false;
    for (const char *at = start; at < name;) {
        char *word = word_at(at);
        pointer |= *at == '*';
        kind = word && !kind ? kind_of_word(word) : kind;
        at += word ? strlen(word) : 1;
        free(word);
    }
    return kind && pointer && !element ? VALUE_POINTER : kind;
}

enum value_kind naming_kind(const char *source, int line, const char *name, bool element) {
    const char *end = source;
    while (*end && line > 0)
        line -= *end++ == '\n';
    enum value_kind kind = VALUE_UNKNOWN;
    for (const char *at = source; *name && (at = strstr(at, name)) && at < end; at++) {
        if ((at > source && is_word(at[-1])) || is_word(at[strlen(name)]))
            continue;
        enum value_kind declared = kind_declared(source, at, element);
        kind = declared ? declared : kind;
    }
    return kind;
}

double naming_real(uint64_t bits, int size) {
    float single;
    double wide;
    memcpy(&single, &bits, sizeof single);
    memcpy(&wide, &bits, sizeof wide);
    return size == sizeof single ? single : wide;
}

int64_t naming_integer(uint64_t bits, int size, enum value_kind kind) {
    int spare = size >= (int)sizeof bits || kind != VALUE_SIGNED ? 0 : 64 - 8 * size;
    return (int64_t)(bits << spare) >> spare;
}

enum value_kind naming_guess(const uint64_t *values, size_t count, int size) {
    const double smallest = 1e-20, largest = 1e20;
    if (size != sizeof(float) && size != sizeof(double))
        return size < (int)sizeof(float) ? VALUE_UNSIGNED : VALUE_UNKNOWN;
    for (size_t i = 0; i < count; i++) {
        double magnitude = fabs(naming_real(values[i], size));
        if (magnitude != 0 && !(magnitude > smallest && magnitude < largest))
            return VALUE_SIGNED;
    }
    return VALUE_REAL;
}

static char *format_real(double value, int width) {
    enum { MOST_DIGITS = 7 };
    char *text = NULL;
    for (int digits = MOST_DIGITS; digits > 0 && (!text || (int)strlen(text) > width); digits--)
        text_replace(&text, text_format("%.*g", digits, value));
    return text;
}

char *naming_format(uint64_t bits, int size, enum value_kind kind, int width) {
    if (kind == VALUE_POINTER)
        return text_copy(bits ? "pointer" : "null");
    if (kind == VALUE_UNKNOWN)
        return text_format("%d bytes", size);
    if (kind == VALUE_REAL)
        return format_real(naming_real(bits, size), width);
    int64_t number = naming_integer(bits, size, kind);
    char *text =
        kind == VALUE_SIGNED ? text_format("%" PRId64, number) : text_format("%" PRIu64, bits);
    if ((int)strlen(text) > width)
        text_replace(&text, kind == VALUE_SIGNED ? format_real((double)number, width)
                                                 : text_format("0x%" PRIx64, bits));
    return text;
}
