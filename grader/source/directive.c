/* A scanner for preprocessor directives. */
#include "grader/source/directive.h"

#include "grader/base/text.h"

#include <string.h>

int directive_name_length(const char *text) {
    return (int)strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

/* To the end of the line, and of the lines that backslashes join to it. */
static const char *skip_line(const char *at) {
    while (*at && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at;
}

/* Past comments and any of the `spaces`. */
static const char *skip_blanks(const char *at, const char *spaces) {
    for (;;) {
        at += strspn(at, spaces);
        if (text_starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else if (text_starts_with(at, "//")) {
            at = skip_line(at);
        } else if (text_starts_with(at, "\\\n")) {
            at += 2;
        } else {
            return at;
        }
    }
}

/* Returns where the scan goes on. */
static const char *read_include(const char *at, struct directive *directive) {
    const char *closing = *at == '<' ? ">\n" : "\"\n";
    size_t length = *at == '<' || *at == '"' ? strcspn(at + 1, closing) : 0;
    if (!length || at[1 + length] != *closing) {
        directive->kind = DIRECTIVE_COMPUTED_INCLUDE;
        return at;
    }
    *directive = (struct directive){
        *at == '<' ? DIRECTIVE_SYSTEM_INCLUDE : DIRECTIVE_QUOTED_INCLUDE, at + 1, (int)length};
    return at + length + 2;
}

bool directive_next(struct directive_scan *scan, struct directive *directive) {
    const char *at = scan->at;
    while (*(at = skip_blanks(at, " \t\n")) && *at != '#') {
        scan->passed_code = true;
        at = skip_line(at);
    }
    if (!*at)
        return false;
    const char *word = skip_blanks(at + 1, " \t");
    const char *rest = skip_blanks(word + directive_name_length(word), " \t");
    *directive = (struct directive){DIRECTIVE_OTHER, rest, directive_name_length(rest)};
    if (text_starts_with(word, "include")) {
        scan->at = read_include(rest, directive);
        return true;
    }
    if (text_starts_with(word, "define"))
        directive->kind = DIRECTIVE_DEFINE;
    scan->at = skip_line(rest);
    if (text_starts_with(word, "line") && directive_name_length(word) == (int)strlen("line"))
        *directive = (struct directive){DIRECTIVE_LINE, at, (int)strcspn(at, "\n")};
    /* A comment that opens on this line could hide the directives that follow. */
    scan->passed_code |= memmem(rest, (size_t)(scan->at - rest), "/*", 2) != NULL;
    return true;
}

/* One that goes on over the end of its line, by a backslash or a comment, is left alone. */
void directive_blank_lines(char *source) {
    struct directive_scan scan = {.at = source};
    for (struct directive found; source && directive_next(&scan, &found);)
        if (found.kind == DIRECTIVE_LINE && found.name + found.length == scan.at &&
            !memmem(found.name, (size_t)found.length, "/*", 2))
            memset(source + (found.name - source), ' ', (size_t)found.length);
}
