/* Colouring source code, by its words alone. */
#include "tutor/sheet/highlight.h"

#include "grader/base/file.h"
#include "grader/base/text.h"

#include <ctype.h>
#include <string.h>

/* Each list has a space before and after every word. */
struct language {
    const char *names, *comment, *keywords, *types;
    bool like_c;
};

static const struct language languages[] = {
    {" c h cc cpp c++ cxx hpp hip cu cuh cuda ", "//",
     " break case class const constexpr continue default delete do else enum extern false for if"
     " inline namespace new nullptr operator reinterpret_cast return sizeof static static_assert"
     " static_cast struct switch template true typedef typename union using volatile while ",
     " auto bool char dim3 double double2 float float2 float4 int int2 int4 long short signed"
     " unsigned void ",
     true},
    {" f90 f fortran ", "!",
     " allocate bind call contains do else end function if implicit import intent interface module"
     " none print program subroutine then use value ",
     " character integer logical real type ", false},
    {" sh bash shell slurm sbatch make makefile mk cmake cmakelists.txt ", "#",
     " case do done elif else endif esac export fi for if ifeq in then while ", "", false},
};

static const char gpu_words[] = " threadIdx blockIdx blockDim gridDim warpSize ";

static bool lists(const char *list, const char *word, size_t length) {
    for (const char *at = list; (at = strchr(at, ' ')) && *++at;)
        if (strncmp(at, word, length) == 0 && at[length] == ' ')
            return true;
    return false;
}

static const struct language *language_of(const char *name) {
    char *lower = text_copy(file_name(name));
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    const char *dot = strrchr(lower, '.'), *suffix = dot ? dot + 1 : lower;
    const struct language *found = NULL;
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (lists(languages[i].names, lower, strlen(lower)) ||
            lists(languages[i].names, suffix, strlen(suffix)))
            found = &languages[i];
    free(lower);
    return found;
}

static bool in_word(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static enum role role_of_word(const struct language *language, const char *word, size_t length) {
    if (isdigit((unsigned char)word[0]))
        return ROLE_LITERAL;
    if (lists(language->keywords, word, length))
        return ROLE_KEYWORD;
    if (lists(language->types, word, length) ||
        (language->like_c && length > 2 && strncmp(word + length - 2, "_t", 2) == 0))
        return ROLE_TYPE;
    const char *const families[] = {"hip", "cuda", "atomic"};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (text_starts_with(word, families[i]) &&
            isupper((unsigned char)word[strlen(families[i])]))
            return ROLE_GPU_WORD;
    bool gpu = text_starts_with(word, "__") || lists(gpu_words, word, length);
    return language->like_c && gpu ? ROLE_GPU_WORD : ROLE_TEXT;
}

static size_t quoted_length(const char *at) {
    size_t length = 1;
    while (at[length] && at[length] != '\n' && at[length] != at[0])
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] == at[0]);
}

/* The length of the token at `at`, which is not the end. */
static size_t scan(const struct language *language, const char *at, enum role *role) {
    size_t length = 1;
    *role = ROLE_COMMENT;
    if (text_starts_with(at, language->comment))
        return strcspn(at, "\n");
    if (language->like_c && text_starts_with(at, "/*")) {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end + 2 - at) : strlen(at);
    }
    *role = ROLE_LITERAL;
    if (*at == '"' || *at == '\'')
        return quoted_length(at);
    *role = ROLE_GPU_WORD;
    if (language->like_c && (text_starts_with(at, "<<<") || text_starts_with(at, ">>>")))
        return 3;
    *role = ROLE_DIRECTIVE;
    if (text_starts_with(at, "#include"))
        return strcspn(at, "\n");
    if (in_word(*at) || *at == '#') {
        while (in_word(at[length]) || (at[length] == '.' && isdigit((unsigned char)*at)))
            length++;
        if (*at != '#')
            *role = role_of_word(language, at, length);
        return length;
    }
    *role = ROLE_TEXT;
    while ((at[length] & 0xc0) == 0x80)
        length++;
    return length;
}

/* A token may run over several lines. A TODO is where the learner's eye should land. */
static void add_token(struct sheet *sheet, enum role role, const char *at, size_t length) {
    for (const char *end = at + length; at < end;) {
        if (*at == '\n') {
            if (*++at)
                sheet_line(sheet);
            continue;
        }
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        size_t part = (size_t)((newline ? newline : end) - at);
        bool todo = role == ROLE_COMMENT && memmem(at, part, "TODO", strlen("TODO"));
        line_add_bytes(&sheet->lines.items[sheet->lines.count - 1], todo ? ROLE_STRONG : role, at,
                       part);
        at += part;
    }
}

void highlight_add(struct sheet *sheet, const char *language, const char *code) {
    const struct language *known = language_of(language);
    char *printable = text_printable(code, strlen(code));
    if (*printable)
        sheet_line(sheet);
    for (const char *at = printable; *at;) {
        enum role role = ROLE_TEXT;
        size_t length = known ? scan(known, at, &role) : strlen(at);
        add_token(sheet, role, at, length);
        at += length;
    }
    free(printable);
}
