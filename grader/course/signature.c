/* Parses the declaration of an entry function: numbers, and pointers to numbers. */
#include "grader/course/signature.h"

#include <ctype.h>
#include <string.h>

#include "grader/base/text.h"

static const struct {
    const char *spelling;
    enum element_type type;
} spellings[] = {
    {"bool", ELEMENT_BOOL},
    {"char", ELEMENT_INT8},
    {"signed char", ELEMENT_INT8},
    {"unsigned char", ELEMENT_UINT8},
    {"short", ELEMENT_INT16},
    {"short int", ELEMENT_INT16},
    {"unsigned short", ELEMENT_UINT16},
    {"unsigned short int", ELEMENT_UINT16},
    {"int", ELEMENT_INT32},
    {"unsigned", ELEMENT_UINT32},
    {"unsigned int", ELEMENT_UINT32},
    {"long", ELEMENT_INT64},
    {"long int", ELEMENT_INT64},
    {"long long", ELEMENT_INT64},
    {"long long int", ELEMENT_INT64},
    {"unsigned long", ELEMENT_UINT64},
    {"unsigned long int", ELEMENT_UINT64},
    {"unsigned long long", ELEMENT_UINT64},
    {"unsigned long long int", ELEMENT_UINT64},
    {"size_t", ELEMENT_UINT64},
    {"ptrdiff_t", ELEMENT_INT64},
    {"int8_t", ELEMENT_INT8},
    {"uint8_t", ELEMENT_UINT8},
    {"int16_t", ELEMENT_INT16},
    {"uint16_t", ELEMENT_UINT16},
    {"int32_t", ELEMENT_INT32},
    {"uint32_t", ELEMENT_UINT32},
    {"int64_t", ELEMENT_INT64},
    {"uint64_t", ELEMENT_UINT64},
    {"float", ELEMENT_FLOAT},
    {"double", ELEMENT_DOUBLE},
};

static bool type_named(const char *spelling, enum element_type *type) {
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcmp(spelling, spellings[i].spelling) == 0) {
            *type = spellings[i].type;
            return true;
        }
    return false;
}

static const char *skip_spaces(const char *at) {
    return at + strspn(at, " \t\r\n");
}

static size_t word_length(const char *at) {
    size_t length = 0;
    while (at[length] == '_' || isalpha((unsigned char)at[length]) ||
           (length && isdigit((unsigned char)at[length])))
        length++;
    return length;
}

/* The latest word is the name until another follows it, which makes it part of the type. */
static void take_word(struct parameter *parameter, struct text *spelling, char *word) {
    if (strcmp(word, "const") == 0 || strcmp(word, "__restrict__") == 0) {
        parameter->constant |= word[0] == 'c' && !parameter->pointer;
        free(word);
        return;
    }
    if (parameter->name)
        text_add_format(spelling, "%s%s", spelling->length ? " " : "", parameter->name);
    free(parameter->name);
    parameter->name = word;
}

/* Reads words and a star, as in "const double *input", up to the first other character. */
static const char *read_declaration(const char *at, struct parameter *parameter) {
    struct text spelling = {0};
    for (at = skip_spaces(at);; at = skip_spaces(at)) {
        size_t length = word_length(at);
        if (length)
            take_word(parameter, &spelling, text_format("%.*s", (int)length, at));
        else if (*at == '*' && !parameter->pointer)
            parameter->pointer = true;
        else
            break;
        at += length ? length : 1;
    }
    parameter->spelling = text_take(&spelling);
    return at;
}

static bool resolve(struct parameter *parameter, struct error *error) {
    enum element_type unused;
    if (!parameter->name || !*parameter->spelling || type_named(parameter->name, &unused))
        return error_refuse(error, "each parameter of `entry` needs a type and a name");
    if (!type_named(parameter->spelling, &parameter->type))
        return error_refuse(error,
                            "`entry` uses the type '%s'; use an integer type, float, double or "
                            "bool, or a pointer to one",
                            parameter->spelling);
    return true;
}

static bool malformed(struct error *error) {
    return error_refuse(error, "`entry` must read like \"void name(const float *in, float *out, "
                               "int n)\", with only numbers and pointers to numbers");
}

static bool read_parameters(const char *at, struct signature *signature, struct error *error) {
    if (word_length(at) == 4 && text_starts_with(at, "void") && *skip_spaces(at + 4) == ')')
        at = skip_spaces(at + 4);
    while (*at != ')') {
        if (signature->parameters.count && *at++ != ',')
            return malformed(error);
        ARRAY_PUSH(signature->parameters, (struct parameter){0});
        struct parameter *added = &signature->parameters.items[signature->parameters.count - 1];
        at = read_declaration(at, added);
        if (*at != ',' && *at != ')')
            return malformed(error);
        if (!resolve(added, error))
            return false;
        for (struct parameter *earlier = signature->parameters.items; earlier < added; earlier++)
            if (strcmp(earlier->name, added->name) == 0)
                return error_refuse(error, "`entry` has two parameters named %s", added->name);
    }
    return at[1 + strspn(at + 1, "; \t\r\n")] == '\0' || malformed(error);
}

static bool read_signature(const char *text, struct signature *signature, struct error *error) {
    struct parameter *result = &signature->result;
    const char *at = read_declaration(text, result);
    if (*at != '(' || !result->name || !*result->spelling || result->pointer)
        return malformed(error);
    signature->returns = strcmp(result->spelling, "void") != 0;
    if (signature->returns && !resolve(result, error))
        return false;
    signature->name = result->name;
    result->name = text_copy("return");
    if (!read_parameters(skip_spaces(at + 1), signature, error))
        return false;
    signature->text = text_format("%.*s", (int)(strrchr(text, ')') - text + 1), text);
    return true;
}

bool signature_parse(const char *text, struct signature *signature, struct error *error) {
    *signature = (struct signature){0};
    if (read_signature(skip_spaces(text), signature, error))
        return true;
    signature_free(signature);
    return false;
}

static void parameter_free(struct parameter *parameter) {
    free(parameter->name);
    free(parameter->spelling);
}

void signature_free(struct signature *signature) {
    ARRAY_EACH(parameter, signature->parameters)
        parameter_free(parameter);
    ARRAY_FREE(signature->parameters);
    parameter_free(&signature->result);
    free(signature->text);
    free(signature->name);
    *signature = (struct signature){0};
}
