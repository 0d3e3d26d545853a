/* Turns what a compiler printed into findings at the learner's lines. */
#include "grader/compile/diagnose.h"

#include "grader/compile/entry.h"
#include "grader/compile/explain.h"

#include <ctype.h>
#include <string.h>

enum { MOST_ERRORS = 8, MOST_WARNINGS = 3, RAW_BYTES = 32 << 10 };

char *diagnose_raw_output(const char *printed) {
    return text_printable(printed, strnlen(printed, RAW_BYTES));
}

static const char *line_start(const char *text, const char *at) {
    while (at > text && at[-1] != '\n')
        at--;
    return at;
}

/* Under a line of the source, a compiler draws a line that points into it. */
static bool is_quoted_source(const char *at) {
    const char *below = strchr(at, '\n');
    size_t drawn = below ? strspn(++below, " \t|~^") : 0;
    return drawn && strchr("\n", below[drawn]) && memchr(below, '^', drawn);
}

/* The line of the first error if it starts "FILE:LINE:COLUMN:", or else "". */
static char *placed_error(const char *printed) {
    const char *error = strstr(printed, "error: ");
    while (error && is_quoted_source(error))
        error = strstr(error + 1, "error: ");
    const char *line = error ? line_start(printed, error) : "";
    const char *numbers = line + strcspn(line, ":\n"),
               *rest = numbers + strspn(numbers, ":0123456789");
    bool placed = rest - numbers > 1 &&
                  (text_starts_with(rest, " error: ") || text_starts_with(rest, " fatal error: "));
    return text_format("%.*s", placed ? (int)strcspn(line, "\n") : 0, line);
}

bool diagnose_is_about_source(const char *printed) {
    char *error = placed_error(printed);
    /* The back end places these too, and may well accept the same code once it is optimised. */
    bool about_source = *error && !strstr(error, "constraint") && !strstr(error, "in function ");
    free(error);
    return about_source;
}

/* A fatal error may be the machine's, as when gcc cannot write its output. */
static bool has_learners_error(const struct stage *stage, const char *printed) {
    char *error = placed_error(printed);
    const char *kind = strstr(error, ": ");
    bool plain = kind && text_starts_with(kind, ": error: ");
    error[strcspn(error, ":")] = '\0';
    bool learners = plain && stage_is_learners(stage, error);
    free(error);
    return learners;
}

bool diagnose_tool_says(const struct stage *stage, const char *printed, const char *phrase) {
    return strstr(printed, phrase) && !has_learners_error(stage, printed) &&
           !stage_mentions(stage, phrase);
}

bool diagnose_is_about_machine(const struct stage *stage, const char *printed) {
    /* The last two are how clang and gcc tell of a pass that ran the machine out of memory. */
    static const char *const signs[] = {
        "No space left on device", "Disk quota exceeded", "Resource temporarily unavailable",
        "unable to execute command: Killed", "Killed signal terminated program"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (diagnose_tool_says(stage, printed, signs[i]))
            return true;
    return false;
}

char *diagnose_first_error(const char *printed) {
    const char *line = strstr(printed, "error");
    line = line ? line_start(printed, line) : *printed ? printed : "it printed nothing";
    return text_printable(line, strcspn(line, "\n"));
}

/* The first line with that word outside a // comment, from the offset of `after` on; or 0. */
static int line_of(const char *source, const char *word, const char *after) {
    size_t length = strlen(word);
    int line = 1;
    for (const char *at = source; *at && length; at++) {
        if (text_starts_with(at, "//"))
            at += strcspn(at, "\n") - 1;
        line += *at == '\n';
        bool alone = at == source || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');
        if (at >= after && alone && strncmp(at, word, length) == 0 &&
            !(isalnum((unsigned char)at[length]) || at[length] == '_'))
            return line;
    }
    return 0;
}

/* The kernel's plain name, from "in function '_Z5scalePi'" or "in 'scale(int *)'". */
static char *kernel_name(const char *message) {
    char *name = diagnostic_quoted(message);
    if (name && text_starts_with(name, "_Z")) {
        char *rest;
        long length = strtol(name + strcspn(name, "0123456789"), &rest, 10);
        text_replace(&name, text_format("%.*s", (int)length, rest));
    }
    return name;
}

/* The back end and the linkers name no line, but they do name a function. */
static int guess_line(const struct diagnostic *diagnostic, const char *source) {
    const char *symbol = strstr(diagnostic->message, "symbol: ");
    char *name = symbol ? text_copy(symbol + strlen("symbol: ")) : kernel_name(diagnostic->message);
    if (!name)
        return 0;
    name[strcspn(name, "(<")] = '\0';
    int line = line_of(source, name, source);
    if (line && strstr(diagnostic->message, "local memory (")) {
        const char *start = source;
        for (int i = 1; i < line; i++)
            start = strchr(start, '\n') + 1;
        int declared = line_of(source, "__shared__", start);
        line = declared ? declared : line;
    }
    free(name);
    return line;
}

static void add_error(const struct stage *stage, const struct diagnostic *diagnostic,
                      const char *source, struct findings *findings) {
    struct finding finding = {
        .kind = FINDING_COMPILE_ERROR,
        .file = text_copy(diagnostic->file ? diagnostic->file : stage->sources.items[0]),
        .line = diagnostic->file ? diagnostic->line : guess_line(diagnostic, source),
        .column = diagnostic->column};
    /* A newer back end names the kernel's line, but the mistake is in its __shared__ array. */
    if (strstr(diagnostic->message, "local memory (") && finding.column &&
        strcmp(finding.file, stage->sources.items[0]) == 0 && guess_line(diagnostic, source)) {
        finding.line = guess_line(diagnostic, source);
        finding.column = 0;
    }
    explain_diagnostic(diagnostic, &finding);
    /* A line's further errors nearly always follow from its first. */
    const struct finding *last = findings->count ? &findings->items[findings->count - 1] : NULL;
    if (findings->count >= MOST_ERRORS ||
        (last && last->line && last->line == finding.line && strcmp(last->file, finding.file) == 0))
        finding_free(&finding);
    else
        findings_merge(findings, finding);
}

static bool is_about_entry(const struct diagnostic *diagnostic, const struct signature *entry) {
    if (!entry || strstr(diagnostic->message, "expected '}'"))
        return false;
    char *name = diagnostic_quoted(diagnostic->message);
    bool undefined = name && strstr(diagnostic->message, "undefined reference") &&
                     text_starts_with(name, entry->name) && strchr("(", name[strlen(entry->name)]);
    free(name);
    return diagnostic->in_glue || undefined;
}

static void add_entry_error(const struct build_request *request,
                            const struct diagnostic *diagnostic, const char *source,
                            struct findings *findings) {
    const struct signature *entry = request->entry;
    const char *message = diagnostic->message;
    const char *problem =
        strstr(message, "undeclared") || strstr(message, "is undefined") ? "has no function"
        : strstr(message, "undefined reference") ? "declares, but does not define,"
        : strstr(message, "global") || strstr(diagnostic->notes, "__device__")
            ? "has only GPU code, and no host function, named"
            : "has other parameters or another return type for";
    struct finding *finding =
        findings_add(findings, FINDING_COMPILE_ERROR, "This file %s %s. The check calls it as:\n%s",
                     problem, entry->name, entry->text);
    finding->file = text_copy(request->stage->sources.items[0]);
    const char *glue = strstr(source, "#line 1 \"" ENTRY_GLUE_FILE);
    char *own = text_format("%.*s", (int)(glue ? glue - source : 0), source);
    finding->line = line_of(own, entry->name, own);
    finding->advice = text_copy(
        !finding->line && line_of(own, "main", own)
            ? "It looks like a whole program, and a check calls one function. To try a program of "
              "your own, use `hiptutor run FILE`, or `hiptutor open FILE` for the tutor's screens."
            : "Keep that declaration exactly as the template has it.");
    free(own);
}

/* They derail the compiler, so what it says from there on is no guide. */
static bool add_strays(const struct stage *stage, const struct diagnostic *first,
                       struct findings *findings) {
    if (!first->file)
        return false;
    char *source = stage_read(stage, first->file);
    struct findings strays = {0};
    explain_strays(source, &strays);
    bool to_blame = strays.count && (strays.items[0].line <= first->line ||
                                     strstr(strays.items[0].message, "Markdown"));
    for (size_t i = 0; to_blame && i < strays.count && i < MOST_ERRORS; i++) {
        strays.items[i].file = text_copy(first->file);
        findings_merge(findings, strays.items[i]);
        strays.items[i] = (struct finding){0};
    }
    findings_free(&strays);
    free(source);
    return to_blame;
}

static bool add_missing_include(const diagnostic_list *list, const char *printed,
                                const char *source, struct findings *findings) {
    if (strstr(source, "hip_runtime.h") || strstr(printed, "hip_runtime.h"))
        return false;
    ARRAY_EACH(diagnostic, *list) {
        if (!diagnostic->file || !explain_lacks_runtime(diagnostic))
            continue;
        struct finding *finding = findings_add(
            findings, FINDING_COMPILE_ERROR,
            "HIP's names are unknown here, because the file does not include hip/hip_runtime.h.");
        finding->file = text_copy(diagnostic->file);
        finding->line = diagnostic->line;
        finding->column = diagnostic->column;
        finding->advice = text_copy("Put #include <hip/hip_runtime.h> at the top.");
        return true;
    }
    return false;
}

static void add_errors(const struct build_request *request, const diagnostic_list *list,
                       const char *source, struct findings *findings) {
    const struct diagnostic *about_entry = NULL;
    ARRAY_EACH(diagnostic, *list) {
        if (diagnostic->is_error && !is_about_entry(diagnostic, request->entry))
            add_error(request->stage, diagnostic, source, findings);
        else if (diagnostic->is_error && !about_entry)
            about_entry = diagnostic;
    }
    if (about_entry && !findings->count)
        add_entry_error(request, about_entry, source, findings);
}

bool diagnose_errors(const struct build_request *request, const char *printed,
                     struct result *result) {
    const struct stage *stage = request->stage;
    diagnostic_list list = diagnostics_parse(stage, printed);
    char *source =
        stage->sources.count ? stage_read(stage, stage->sources.items[0]) : text_copy("");
    const struct diagnostic *first = NULL;
    ARRAY_EACH(diagnostic, list)
        first = first || !diagnostic->is_error ? first : diagnostic;
    struct findings findings = {0};
    if (first && stage->sources.count && !add_strays(stage, first, &findings) &&
        !add_missing_include(&list, printed, source, &findings))
        add_errors(request, &list, source, &findings);
    if (!findings.count) {
        char *cause = diagnose_first_error(printed);
        findings_add(&findings, FINDING_COMPILE_ERROR, "%s", cause);
        free(cause);
    }
    ARRAY_EACH(finding, findings)
        stage_rename(stage, finding);
    findings_absorb(&result->findings, &findings);
    bool learners = first && first->file && first->column && !strstr(first->message, "not found") &&
                    !strstr(first->message, "No such file");
    free(source);
    diagnostics_free(&list);
    return learners;
}

/* Every size_t put in an int gets this warning, and only a ballot's lost lanes are worth one. */
static char *word_warning(const struct stage *stage, const struct diagnostic *diagnostic) {
    if (!strstr(diagnostic->message, "-Wshorten-64-to-32"))
        return text_copy(diagnostic->message);
    char *source = stage_read(stage, diagnostic->file), *line = text_line(source, diagnostic->line);
    bool ballot = line && strstr(line, "__ballot");
    free(line);
    free(source);
    return ballot ? text_copy("a ballot has 64 bits, one for each lane, and this keeps only 32")
                  : NULL;
}

void diagnose_warnings(const struct stage *stage, const char *printed, struct result *result) {
    diagnostic_list list = diagnostics_parse(stage, printed);
    int shown = 0;
    ARRAY_EACH(diagnostic, list) {
        char *wording = diagnostic->file && shown < MOST_WARNINGS && !diagnostic->in_glue
                            ? word_warning(stage, diagnostic)
                            : NULL;
        if (!wording)
            continue;
        char *file = stage_show(stage, diagnostic->file);
        result_note(result, "%s:%d: the compiler warns: %s", file, diagnostic->line, wording);
        shown++;
        free(file);
        free(wording);
    }
    diagnostics_free(&list);
}
