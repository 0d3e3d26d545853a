/* The name that a mistyped one was probably meant to be. */
#include "tutor/study/suggest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST = 63 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours, in either case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool same = tolower((unsigned char)a[i - 1]) == tolower((unsigned char)b[j - 1]);
            cost[i][j] =
                least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + !same);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[rows][columns];
}

void suggestion_offer(struct suggestion *suggestion, const char *name) {
    size_t length = strlen(suggestion->typed), distance = edit_distance(suggestion->typed, name);
    bool near = distance <= 1 + length / 5 || (length >= 3 && strcasestr(name, suggestion->typed));
    if (near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

bool suggestion_refuse(const struct suggestion *suggestion, const char *kind, const char *advice,
                       struct error *error) {
    if (suggestion->best)
        return error_refuse(error, "There is no %s '%s'. Did you mean '%s'? %s", kind,
                            suggestion->typed, suggestion->best, advice);
    return error_refuse(error, "There is no %s '%s'. %s", kind, suggestion->typed, advice);
}
