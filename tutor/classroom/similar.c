/* Answers that are the same but for names and layout. */
#include "tutor/classroom/similar.h"

#include "grader/source/encoding.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>

static bool is_in_word(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

static const char *end_of_token(const char *at) {
    const char *end = at + 1;
    if (text_starts_with(at, "//") || text_starts_with(at, "#include"))
        return strchrnul(at, '\n');
    if (text_starts_with(at, "/*"))
        return (end = strstr(at + 2, "*/")) ? end + 2 : at + strlen(at);
    if (*at == '"') {
        for (; *end && *end != '"' && *end != '\n'; end++)
            end += *end == '\\' && end[1];
        return end + (*end == '"');
    }
    while (is_in_word(*at) && is_in_word(*end))
        end++;
    return end;
}

static void add_tokens(const char *source, json_t *names, struct text *tokens) {
    for (const char *at = source, *end; *at; at = end) {
        end = end_of_token(at);
        char *token = text_format("%.*s", (int)(end - at), at);
        bool is_name = is_in_word(*at) && !isdigit((unsigned char)*at);
        if (is_name && !json_object_get(names, token))
            json_object_set_new(names, token, json_integer((json_int_t)json_object_size(names)));
        if (is_name)
            text_add_format(tokens, "$%lld ", json_integer_value(json_object_get(names, token)));
        else if (!isspace((unsigned char)*at) && !(strchr("/#", *at) && token[1]))
            text_add_format(tokens, "%s ", token);
        free(token);
    }
}

struct digest similar_digest(const struct snapshot *answer, bool is_program) {
    struct digest digest = {0};
    struct text tokens = {0};
    json_t *names = json_object();
    ARRAY_EACH(file, answer->files) {
        struct text clean = {0};
        encoding_clean(text_string(&file->contents), file->contents.length, &clean);
        char *main_function = is_program ? NULL : strstr(text_string(&clean), "\nint main(");
        if (main_function)
            *main_function = '\0';
        add_tokens(text_string(&clean), names, &tokens);
        text_free(&clean);
    }
    digest_add(&digest, text_string(&tokens));
    json_decref(names);
    text_free(&tokens);
    return digest;
}
