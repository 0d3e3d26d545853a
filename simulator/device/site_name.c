/* Reading a variable's name from the source, since line tables have columns but no names. */
#include "simulator/device/site.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static char *read_line(struct place place) {
    FILE *file = fopen(place.file, "re");
    char *line = NULL;
    size_t capacity = 0;
    int number = 0;
    while (file && number < place.line && getline(&line, &capacity, file) >= 0)
        number++;
    if (file)
        fclose(file);
    if (number == place.line)
        return line;
    free(line);
    return NULL;
}

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_assignment(const char *at) {
    size_t operator_length = strspn(at, "+-*/%&|^<>");
    return at[operator_length] == '=' || strncmp(at, "++", 2) == 0 || strncmp(at, "--", 2) == 0;
}

/* From an assignment's operator back over any subscripts, to the start of the name that is assigned
 * to. */
static const char *assigned_name(const char *line, const char *at) {
    for (int depth = 0; at > line && (depth > 0 || !is_in_name(at[-1])); at--) {
        if (depth == 0 && at[-1] != ']' && !isspace((unsigned char)at[-1]))
            return "";
        depth += (at[-1] == ']') - (at[-1] == '[');
    }
    while (at > line && is_in_name(at[-1]))
        at--;
    return at;
}

/* A load's column is that of its variable, and a store's that of its operator. */
void site_identifier(struct site *site, char *name, size_t size) {
    struct place place = site_place(site);
    char *line = place.file && place.column > 0 && site_is_learners(site) ? read_line(place) : NULL;
    size_t length = 0;
    if (line && (size_t)place.column <= strlen(line)) {
        const char *at = line + place.column - 1;
        if (is_assignment(at))
            at = assigned_name(line, at);
        for (; !isdigit((unsigned char)*at) && is_in_name(at[length]) && length + 1 < size;
             length++)
            name[length] = at[length];
        /* An argument that is passed by value has the column of the call. */
        if (at[length + strspn(at + length, " ")] == '(')
            length = 0;
    }
    name[length] = '\0';
    free(line);
}
