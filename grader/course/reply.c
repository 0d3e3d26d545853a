/* Reads the fields of a script's reply. */
#include "grader/course/reply.h"

#include <string.h>

static size_t shared_indentation(const char *text) {
    size_t least = SIZE_MAX;
    for (const char *line = text; *line; line += *line == '\n') {
        size_t indentation = strspn(line, " \t");
        line += indentation;
        if (*line && *line != '\n' && indentation < least)
            least = indentation;
        line = strchrnul(line, '\n');
    }
    return least;
}

char *reply_prose(const json_t *value) {
    if (!json_is_string(value))
        return NULL;
    char *raw = text_printable(json_string_value(value), json_string_length(value));
    size_t indentation = shared_indentation(raw);
    struct text text = {0};
    for (const char *line = raw, *end; *line; line = end + (*end == '\n')) {
        end = strchrnul(line, '\n');
        if (line + strspn(line, " \t") < end)
            text_add_bytes(&text, line + indentation, (size_t)(end - line) - indentation);
        if (text.length)
            text_add(&text, "\n");
    }
    while (text.length && strchr(" \t\n", text.bytes[text.length - 1]))
        text.bytes[--text.length] = '\0';
    free(raw);
    return text_take(&text);
}

char *reply_text(const json_t *object, const char *key) {
    char *text = reply_prose(json_object_get(object, key));
    return text ? text : text_copy("");
}

char *reply_string(const json_t *object, const char *key) {
    return text_copy(json_string_value(json_object_get(object, key)));
}

bool reply_flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

string_list reply_texts(const json_t *object, const char *key) {
    string_list texts = {0};
    const json_t *item;
    REPLY_EACH(item, json_object_get(object, key))
        ARRAY_PUSH(texts, reply_prose(item));
    return texts;
}

finding_set reply_kinds(const json_t *object, const char *key) {
    finding_set set = 0;
    const json_t *item;
    enum finding_kind kind;
    REPLY_EACH(item, json_object_get(object, key))
        if (finding_kind_parse(json_string_value(item), &kind))
            set |= (finding_set)1 << kind;
    return set;
}
