/* Reading lines of source, and finding identifiers in them. */
#include "simulator/loader/source.h"

#include "simulator/loader/name.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *source_line(const char *path, int number) {
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t capacity = 0;
    int lines_read = 0;
    while (file && lines_read < number && getline(&line, &capacity, file) >= 0)
        lines_read++;
    if (file)
        fclose(file);
    if (lines_read == number)
        return line;
    free(line);
    return NULL;
}

bool source_is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

const char *source_name_before(const char *line, const char *at) {
    for (int depth = 0; at > line && (depth > 0 || !source_is_in_name(at[-1])); at--) {
        if (depth == 0 && at[-1] != ']' && !isspace((unsigned char)at[-1]))
            return "";
        depth += (at[-1] == ']') - (at[-1] == '[');
    }
    while (at > line && source_is_in_name(at[-1]))
        at--;
    return at;
}

static bool is_assignment(const char *at) {
    size_t operator_length = strspn(at, "+-*/%&|^<>");
    return at[operator_length] == '=' || strncmp(at, "++", 2) == 0 || strncmp(at, "--", 2) == 0;
}

const char *source_at_column(const char *line, int column) {
    if (!line || column < 1 || (size_t)column > strlen(line))
        return "";
    const char *at = line + column - 1;
    const char *assigned = is_assignment(at) ? source_name_before(line, at) : "";
    return source_is_in_name(*assigned) ? assigned : at + strspn(at, "+-* ");
}

bool source_mentions(const char *text, const char *name) {
    size_t length = strlen(name);
    for (const char *at = text; length && at && (at = strstr(at, name)); at += length)
        if ((at == text || !source_is_in_name(at[-1])) && !source_is_in_name(at[length]))
            return true;
    return false;
}

static size_t name_length(const char *text) {
    size_t length = 0;
    while (source_is_in_name(text[length]))
        length++;
    return length;
}

size_t source_next_name(char **text) {
    for (size_t length; **text && strncmp(*text, "//", 2) != 0; *text += length ? length : 1) {
        length = name_length(*text);
        if (length && !isdigit((unsigned char)**text))
            return length;
    }
    return 0;
}

static bool has_small_letter(const char *name, size_t length) {
    while (length && !islower((unsigned char)name[length - 1]))
        length--;
    return length;
}

static const char *first_called(char *text) {
    size_t length;
    for (char *at = text; (length = source_next_name(&at)); at += length) {
        while (strncmp(at + length, "::", 2) == 0)
            length += 2 + name_length(at + length + 2);
        char after = at[length + strspn(at + length, " ")];
        if ((after == '(' || after == '<') && has_small_letter(at, length))
            return name_intern(at, length);
    }
    return NULL;
}

const char *source_called_function(const char *path, int number, int column) {
    enum { MOST_LINES = 3 };
    const char *name = NULL;
    bool goes_on = path && column > 0;
    for (int i = 0; goes_on && !name && i < MOST_LINES; i++, column = 1) {
        char *line = source_line(path, number + i);
        goes_on = line && (size_t)column <= strlen(line);
        name = goes_on ? first_called(line + column - 1) : NULL;
        goes_on = goes_on && !strchr(line + column - 1, ';');
        free(line);
    }
    return name;
}

const char *source_indexed_argument(const char *call) {
    const char *at = call + name_length(call);
    at += strspn(at, " ");
    size_t before = strspn(at, "(& "), length = name_length(at + before);
    char after = at[before + length + strspn(at + before + length, " ")];
    bool is_indexed = after == (memchr(at, '&', before) ? '[' : '+');
    return strncmp(call, "atomic", strlen("atomic")) == 0 && *at == '(' && length && is_indexed
               ? name_intern(at + before, length)
               : "";
}

/* The last character before `*at` that is no space, or 0. Moves to it. */
static char step_back(const char *line, const char **at) {
    while (*at > line)
        if (*--*at != ' ')
            return **at;
    return 0;
}

static bool starts_with_digit(const char *text) {
    return isdigit((unsigned char)text[strspn(text, " ")]);
}

bool source_makes_varying_pointer(const char *line, const char *at) {
    const char *back = at, *subscript = at + name_length(at);
    char before = step_back(line, &back);
    if (*at == '+' || *at == '-')
        return before == ']' || !starts_with_digit(at + 1);
    if (before != '&' || step_back(line, &back) != '=' || *subscript != '[')
        return false;
    const char *index = subscript + 1, *end = index + strcspn(index, "[]");
    return index + strspn(index, "0123456789 ") < end && strncmp(end, "];", strlen("];")) == 0;
}

bool source_never_offsets(const char *path, const char *name) {
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t capacity = 0, length;
    bool mentioned = false, offsets = false;
    while (file && !offsets && getline(&line, &capacity, file) >= 0)
        for (char *at = line; (length = source_next_name(&at)); at += length) {
            if (length != strlen(name) || strncmp(at, name, length) != 0)
                continue;
            const char *before = at;
            while (before > line && strchr("( ", before[-1]))
                before--;
            char after = at[length + strspn(at + length, ") ")];
            mentioned = true;
            offsets |= !strchr("[,;", after) || (before > line && strchr("&+", before[-1]) &&
                                                 (before[-1] == '&' || after != '['));
        }
    if (file)
        fclose(file);
    free(line);
    return mentioned && !offsets;
}

/* As in `extern __shared__ int a[], b[];` or `HIP_DYNAMIC_SHARED(int, a)`. */
static struct extern_arrays declared_on(char *line) {
    struct extern_arrays arrays = {0};
    bool by_macro = source_mentions(line, "HIP_DYNAMIC_SHARED");
    if (!by_macro && !(source_mentions(line, "extern") && source_mentions(line, "__shared__")))
        return arrays;
    size_t length;
    for (char *at = line; arrays.count < MOST_EXTERN_ARRAYS && (length = source_next_name(&at));
         at += length) {
        const char *rest = at + length + strspn(at + length, " ");
        if (by_macro ? *rest == ')' : *rest == '[' && rest[1 + strspn(rest + 1, " ")] == ']')
            arrays.names[arrays.count++] = name_intern(at, length);
    }
    return arrays;
}

static bool has_name(const struct extern_arrays *arrays, const char *name) {
    for (size_t i = 0; i < arrays->count; i++)
        if (strcmp(arrays->names[i], name) == 0)
            return true;
    return false;
}

/* Gathers the arrays of the lines up to `last`, and gives the last that declares `wanted`. */
static int read_declarations(const char *path, int last, const char *wanted,
                             struct extern_arrays *all) {
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t capacity = 0;
    int found = 0;
    for (int number = 0; file && number < last && getline(&line, &capacity, file) >= 0; number++) {
        struct extern_arrays here = declared_on(line);
        found = has_name(&here, wanted) ? number + 1 : found;
        for (size_t i = 0; i < here.count && all->count < MOST_EXTERN_ARRAYS; i++)
            if (!has_name(all, here.names[i]))
                all->names[all->count++] = here.names[i];
    }
    if (file)
        fclose(file);
    free(line);
    return found;
}

struct extern_arrays source_extern_arrays(const char *path) {
    struct extern_arrays all = {0};
    read_declarations(path, INT_MAX, "", &all);
    return all;
}

int source_extern_array_line(const char *path, const char *name, int before) {
    return read_declarations(path, before, name, &(struct extern_arrays){0});
}
