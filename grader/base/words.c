/* A list of strings that is also an argument vector. */
#include "grader/base/words.h"

#include "grader/base/memory.h"
#include "grader/base/text.h"

#include <string.h>

static void adopt(struct words *words, char *word) {
    ARRAY_PUSH(*words, word);
    ARRAY_PUSH(*words, NULL);
    words->count--;
}

void words_add(struct words *words, const char *word) {
    adopt(words, text_copy(word));
}

void words_add_format(struct words *words, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    adopt(words, text_format_list(format, arguments));
    va_end(arguments);
}

void words_add_list(struct words *words, const char *const *list) {
    for (; list && *list; list++)
        words_add(words, *list);
}

void words_add_all(struct words *words, const struct words *more) {
    ARRAY_EACH(word, *more)
        words_add(words, *word);
}

void words_add_new(struct words *words, const struct words *more) {
    ARRAY_EACH(word, *more)
        if (!words_has(words, *word))
            words_add(words, *word);
}

void words_split(struct words *words, const char *string, const char *separators) {
    while (*(string += strspn(string, separators))) {
        size_t length = strcspn(string, separators);
        words_add_format(words, "%.*s", (int)length, string);
        string += length;
    }
}

bool words_has(const struct words *words, const char *word) {
    ARRAY_EACH(item, *words)
        if (strcmp(*item, word) == 0)
            return true;
    return false;
}

void words_free(struct words *words) {
    ARRAY_EACH(word, *words)
        free(*word);
    ARRAY_FREE(*words);
}
