/* A list of strings that is also an argument vector. */
#ifndef GRADER_BASE_WORDS_H
#define GRADER_BASE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* Empty when zeroed. It owns its strings, and once added to, `items` ends with NULL. */
struct words {
    char **items;
    size_t count, capacity;
};

/* These add copies. */
void words_add(struct words *words, const char *word);
void words_add_format(struct words *words, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* `list` ends with NULL, or is NULL. */
void words_add_list(struct words *words, const char *const *list);
void words_add_all(struct words *words, const struct words *more);
/* Only those that it does not have yet. */
void words_add_new(struct words *words, const struct words *more);
#define WORDS_ADD(words, ...) words_add_list(words, (const char *const[]){__VA_ARGS__, NULL})

/* Adds the pieces between any of the `separators`, without empty ones. */
void words_split(struct words *words, const char *string, const char *separators);
bool words_has(const struct words *words, const char *word);
void words_free(struct words *words);

#endif
