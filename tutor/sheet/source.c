/* Results, source files and diffs on a sheet. */
#include "tutor/sheet/source.h"

#include "grader/base/file.h"
#include "grader/source/encoding.h"
#include "tutor/sheet/highlight.h"

#include <string.h>

static enum role role_of(enum report_style style) {
    switch (style) {
    case REPORT_PASS: return ROLE_PASS;
    case REPORT_ERROR: return ROLE_FAIL;
    case REPORT_WARNING: return ROLE_WARNING;
    case REPORT_PLACE: return ROLE_STRONG;
    case REPORT_SOURCE: return ROLE_CODE;
    case REPORT_QUIET: return ROLE_QUIET;
    case REPORT_GRAPH: return ROLE_ACCENT;
    default: return ROLE_TEXT;
    }
}

/* Frees the text. */
static void add_folded(struct sheet *sheet, struct line *text) {
    enum { CONTINUATION = 8 };
    struct line rest = {0};
    line_fill(&rest, ROLE_TEXT, " ", CONTINUATION);
    sheet_wrap(sheet, NULL, &rest, text);
    line_free(&rest);
    line_free(text);
}

void source_add_report(struct sheet *sheet, const struct result *result,
                       struct report_options options) {
    options.width = sheet->width;
    options.ascii = !theme_allows_unicode();
    struct report report = report_make(result, &options);
    ARRAY_EACH(from, report.lines) {
        struct line line = {0};
        size_t first = sheet->lines.count;
        ARRAY_EACH(span, from->spans)
            line_add(&line, role_of(span->style), span->text);
        add_folded(sheet, &line);
        if (options.marks_findings && from->finding >= 0 &&
            (from == report.lines.items || from[-1].finding != from->finding))
            sheet_mark(sheet, first, from->finding + 1);
    }
    report_free(&report);
}

static bool is_at(const char *file, int line, const struct snapshot_file *listed, int number) {
    return line == number && file && strcmp(file_name(file), file_name(listed->name)) == 0;
}

static void add_remark(struct sheet *sheet, const struct line *gutter, enum role role,
                       const char *title, const char *message) {
    struct line first = {0}, rest = {0}, text = {0};
    line_add_line(&first, gutter);
    line_add(&first, role, "▲ ");
    line_add_line(&rest, gutter);
    line_add(&rest, role, "  ");
    line_add_format(&text, role, "%s: ", title);
    line_add_prose(&text, ROLE_TEXT, message, strlen(message));
    sheet_wrap(sheet, &first, &rest, &text);
    line_free(&first), line_free(&rest), line_free(&text);
}

static void add_remarks(struct sheet *sheet, const struct line *gutter,
                        const struct snapshot_file *file, int number,
                        const struct findings *findings) {
    ARRAY_EACH(finding, *findings) {
        const char *title = finding_kind_title(finding->kind);
        if (is_at(finding->file, finding->line, file, number))
            add_remark(sheet, gutter,
                       finding->severity == SEVERITY_ERROR ? ROLE_FAIL : ROLE_WARNING, title,
                       finding->message);
        ARRAY_EACH(related, finding->related)
            if (related->note && is_at(related->file, related->line, file, number))
                add_remark(sheet, gutter, ROLE_ACCENT, title, related->note);
    }
}

static const struct finding *finding_at(const struct findings *findings,
                                        const struct snapshot_file *file, int number) {
    ARRAY_EACH(finding, *findings)
        if (is_at(finding->file, finding->line, file, number))
            return finding;
    return NULL;
}

/* What does not fit goes on under the line's own indent. */
static void add_source_line(struct sheet *sheet, const struct line *first,
                            const struct line *gutter, const struct line *code) {
    enum { MOST_INDENT = 24 };
    struct line rest = {0};
    line_add_line(&rest, gutter);
    for (size_t i = 0; i < code->cells.count && i < MOST_INDENT && code->cells.items[i].code == ' ';
         i++)
        line_add(&rest, ROLE_TEXT, " ");
    line_add(&rest, ROLE_QUIET, " ↪ ");
    sheet_wrap(sheet, first, &rest, code);
    line_free(&rest);
}

size_t source_add_listing(struct sheet *sheet, const struct snapshot_file *file,
                          const struct findings *findings) {
    static const struct findings none;
    findings = findings ? findings : &none;
    struct text clean = {0};
    encoding_clean(text_string(&file->contents), file->contents.length, &clean);
    struct sheet code = {0};
    highlight_add(&code, file->name, text_string(&clean));
    int digits = snprintf(NULL, 0, "%zu", code.lines.count);
    struct line gutter = {0}, todo = {0};
    line_add_format(&gutter, ROLE_QUIET, " %*s │ ", digits, "");
    line_add(&todo, ROLE_TEXT, "TODO");
    size_t top = sheet->lines.count, notable = top;
    const struct finding *foremost = NULL;
    ARRAY_EACH(line, code.lines) {
        int number = (int)(line - code.lines.items) + 1;
        const struct finding *finding = finding_at(findings, file, number);
        if (finding && (!foremost || finding < foremost)) {
            foremost = finding;
            notable = sheet->lines.count;
        } else if (!foremost && notable == top && line_find(line, &todo, 0) >= 0) {
            notable = sheet->lines.count;
        }
        struct line first = {0};
        line_add_format(&first, finding ? ROLE_FAIL : ROLE_QUIET, "%s%*d", finding ? "▶" : " ",
                        digits, number);
        line_add(&first, ROLE_QUIET, " │ ");
        add_source_line(sheet, &first, &gutter, line);
        line_free(&first);
        add_remarks(sheet, &gutter, file, number, findings);
    }
    line_free(&gutter);
    line_free(&todo);
    sheet_free(&code);
    text_free(&clean);
    return notable;
}

void source_add_files(struct sheet *sheet, const struct snapshot *files,
                      const struct findings *findings) {
    ARRAY_EACH(file, files->files) {
        sheet_section(sheet, ROLE_HEADING, file->name);
        source_add_listing(sheet, file, findings);
    }
}

void source_add_diff(struct sheet *sheet, const char *diff) {
    for (const char *at = diff; *at;) {
        size_t length = strcspn(at, "\n");
        bool heading = text_starts_with(at, "--- ") || text_starts_with(at, "+++ ") || *at == '@';
        enum role role = heading      ? ROLE_QUIET
                         : *at == '+' ? ROLE_ADDED
                         : *at == '-' ? ROLE_REMOVED
                                      : ROLE_TEXT;
        struct line line = {0};
        line_add_bytes(&line, role, at, length);
        add_folded(sheet, &line);
        at += length + (at[length] == '\n');
    }
}
