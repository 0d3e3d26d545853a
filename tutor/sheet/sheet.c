/* Laying lines out on a sheet, and printing it. */
#include "tutor/sheet/sheet.h"

#include "grader/base/text.h"

#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

struct line *sheet_line(struct sheet *sheet) {
    ARRAY_PUSH(sheet->lines, (struct line){0});
    return &sheet->lines.items[sheet->lines.count - 1];
}

void sheet_gap(struct sheet *sheet) {
    if (sheet->lines.count > 0 && sheet->lines.items[sheet->lines.count - 1].cells.count > 0)
        sheet_line(sheet);
}

/* Where the line that starts at `start` ends. A word wider than the room is broken. */
static size_t find_break(const struct line *text, size_t start, int room) {
    const struct cell *cells = text->cells.items;
    size_t space = start;
    bool past_indent = false;
    for (size_t at = start; at < text->cells.count; at++) {
        if (cells[at].code == '\n')
            return at;
        if (cells[at].code == ' ' && past_indent)
            space = at;
        past_indent |= cells[at].code != ' ';
        room -= cell_width(cells[at]);
        if (room < 0 && at > start)
            return space > start ? space : at;
    }
    return text->cells.count;
}

void sheet_wrap(struct sheet *sheet, const struct line *first, const struct line *rest,
                const struct line *text) {
    const struct cell *cells = text->cells.items;
    size_t at = 0;
    do {
        struct line *line = sheet_line(sheet);
        line_add_line(line, at == 0 ? first : rest);
        for (size_t end = find_break(text, at, sheet->width - line_width(line)); at < end; at++)
            ARRAY_PUSH(line->cells, cells[at]);
        if (at < text->cells.count && cells[at].code == '\n')
            at++;
        else
            while (at < text->cells.count && cells[at].code == ' ')
                at++;
    } while (at < text->cells.count);
}

void sheet_hang(struct sheet *sheet, struct line *label, struct line *text) {
    struct line indent = {0};
    line_fill(&indent, ROLE_TEXT, " ", line_width(label));
    sheet_wrap(sheet, label, &indent, text);
    line_free(&indent), line_free(label), line_free(text);
}

void sheet_say(struct sheet *sheet, enum role role, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    struct line line = {0};
    line_add_prose(&line, role, text, strlen(text));
    sheet_wrap(sheet, NULL, NULL, &line);
    line_free(&line);
    free(text);
    va_end(arguments);
}

void sheet_section(struct sheet *sheet, enum role role, const char *title) {
    sheet_gap(sheet);
    struct line *line = sheet_line(sheet);
    line_add(line, ROLE_QUIET, "── ");
    line_add_format(line, role, "%s ", title);
    line_clip(line, sheet->width);
    line_fill(line, ROLE_QUIET, "─", sheet->width);
}

void sheet_nest(struct sheet *sheet, const struct line *first, const struct line *rest,
                struct sheet *inner) {
    ARRAY_EACH(moved, inner->lines) {
        struct line *line = sheet_line(sheet);
        line_add_line(line, moved == inner->lines.items ? first : rest);
        line_add_line(line, moved);
        while (line->cells.count > 0 && line->cells.items[line->cells.count - 1].code == ' ')
            line->cells.count--;
        line->item = moved->item;
    }
    sheet_free(inner);
}

void sheet_mark(struct sheet *sheet, size_t from, int item) {
    for (size_t i = from; i < sheet->lines.count; i++)
        sheet->lines.items[i].item = item;
}

void sheet_free(struct sheet *sheet) {
    ARRAY_EACH(line, sheet->lines)
        line_free(line);
    ARRAY_FREE(sheet->lines);
}

struct sheet sheet_for(FILE *stream) {
    enum { NARROWEST = 40, USUAL = 80, WIDEST = 100 };
    struct winsize window;
    if (ioctl(fileno(stream), TIOCGWINSZ, &window) != 0 || window.ws_col < NARROWEST)
        return (struct sheet){.width = USUAL};
    return (struct sheet){.width = window.ws_col < WIDEST ? window.ws_col : WIDEST};
}

static void print_look(struct look look, FILE *stream) {
    fprintf(stream, "\033[0%s%s%s%s", look.emphasis & LOOK_BOLD ? ";1" : "",
            look.emphasis & LOOK_ITALIC ? ";3" : "", look.emphasis & LOOK_UNDERLINE ? ";4" : "",
            look.emphasis & LOOK_REVERSE ? ";7" : "");
    if (look.foreground >= 0)
        fprintf(stream, look.foreground < THEME_FEW_COLOURS ? ";3%d" : ";38;5;%d", look.foreground);
    if (look.background >= 0)
        fprintf(stream, ";48;5;%d", look.background);
    fputc('m', stream);
}

static void print_line(const struct line *line, int colours, FILE *stream) {
    enum role role = ROLE_TEXT;
    size_t count = line->cells.count;
    while (count > 0 && line->cells.items[count - 1].code == ' ')
        count--;
    for (size_t i = 0; i < count; i++) {
        struct cell cell = line->cells.items[i];
        if (colours && cell.role != role)
            print_look(theme_look(role = cell.role, colours), stream);
        fprintf(stream, "%lc", (wint_t)cell.code);
    }
    fputs(role == ROLE_TEXT ? "\n" : "\033[0m\n", stream);
}

void sheet_print(struct sheet *sheet, FILE *stream) {
    const char *terminal = getenv("TERM");
    int colours = 0;
    if (isatty(fileno(stream)) && terminal && theme_allows_colour())
        colours =
            strstr(terminal, "256") || getenv("COLORTERM") ? THEME_MANY_COLOURS : THEME_FEW_COLOURS;
    ARRAY_EACH(line, sheet->lines)
        print_line(line, colours, stream);
    fflush(stream);
    sheet_free(sheet);
}
