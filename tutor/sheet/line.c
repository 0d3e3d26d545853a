/* One line of styled text. */
#include "tutor/sheet/sheet.h"

#include "grader/base/text.h"
#include "tutor/sheet/ascii.h"

#include <stdarg.h>
#include <string.h>
#include <wctype.h>

enum { TAB_STOP = 4 };

/* The text is valid UTF-8. */
static wchar_t next_code(const char **text) {
    uint32_t code;
    *text += text_decode(*text, strnlen(*text, 4), &code);
    return (wchar_t)code;
}

static void add_code(struct line *line, enum role role, wchar_t code) {
    if (code >= 0x80 && !theme_allows_unicode())
        code = (unsigned char)ascii_for_diagram(code);
    else if (code >= 0x80 && wcwidth(code) < 0)
        code = L'\ufffd';
    ARRAY_PUSH(line->cells, (struct cell){code, role});
}

static void add(struct line *line, enum role role, const char *bytes, size_t length, bool prose) {
    char *printable = text_printable(bytes, length);
    for (const char *at = printable; *at;) {
        wchar_t code = next_code(&at);
        const char *spelling =
            prose && code >= 0x80 && !theme_allows_unicode() ? ascii_for_prose(code) : NULL;
        if (spelling)
            while (*spelling)
                add_code(line, role, (unsigned char)*spelling++);
        else if (code == '\t')
            do
                add_code(line, role, ' ');
            while (line->cells.count % TAB_STOP != 0);
        else
            add_code(line, role, code == '\n' && !prose ? ' ' : code);
    }
    free(printable);
}

void line_add_bytes(struct line *line, enum role role, const char *bytes, size_t length) {
    add(line, role, bytes, length, false);
}

void line_add_prose(struct line *line, enum role role, const char *bytes, size_t length) {
    add(line, role, bytes, length, true);
}

void line_add(struct line *line, enum role role, const char *text) {
    add(line, role, text, strlen(text), false);
}

void line_add_format(struct line *line, enum role role, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    line_add(line, role, text);
    free(text);
    va_end(arguments);
}

void line_add_line(struct line *line, const struct line *more) {
    if (more)
        ARRAY_EACH(cell, more->cells)
            ARRAY_PUSH(line->cells, *cell);
}

void line_fill(struct line *line, enum role role, const char *glyph, int width) {
    wchar_t code = next_code(&glyph);
    for (int missing = width - line_width(line); missing > 0; missing--)
        add_code(line, role, code);
}

int cell_width(struct cell cell) {
    return cell.code < 0x80 ? 1 : wcwidth(cell.code);
}

int line_width(const struct line *line) {
    int width = 0;
    if (line)
        ARRAY_EACH(cell, line->cells)
            width += cell_width(*cell);
    return width;
}

void line_clip(struct line *line, int width) {
    int now = line_width(line);
    if (now <= width)
        return;
    const char *sign = theme_allows_unicode() ? "…" : "...";
    int room = width - (theme_allows_unicode() ? 1 : 3);
    while (line->cells.count > 0 && now > room)
        now -= cell_width(line->cells.items[--line->cells.count]);
    if (room >= 0)
        line_add(line, line->cells.items[line->cells.count].role, sign);
}

int line_find(const struct line *line, const struct line *wanted, int from) {
    size_t length = wanted->cells.count;
    for (size_t start = (size_t)from; length > 0 && start + length <= line->cells.count; start++) {
        size_t same = 0;
        while (same < length && towlower((wint_t)line->cells.items[start + same].code) ==
                                    towlower((wint_t)wanted->cells.items[same].code))
            same++;
        if (same == length)
            return (int)start;
    }
    return -1;
}

void line_free(struct line *line) {
    ARRAY_FREE(line->cells);
}
