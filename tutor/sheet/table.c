/* Tables whose columns fit the sheet. */
#include "tutor/sheet/table.h"

enum { GAP = 2 };

struct line *table_cell(struct table *table) {
    ARRAY_PUSH(table->cells, (struct line){0});
    return &table->cells.items[table->cells.count - 1];
}

static void share_width(const struct table *table, int room, int *widths) {
    for (size_t i = 0; i < table->cells.count; i++) {
        int width = line_width(&table->cells.items[i]), *column = &widths[i % table->columns];
        *column = width > *column ? width : *column;
    }
    int excess = GAP * ((int)table->columns - 1) - room;
    for (size_t column = 0; column < table->columns; column++)
        excess += widths[column];
    for (int left = excess; left > 0; left--) {
        size_t widest = 0;
        for (size_t column = 1; column < table->columns; column++)
            if (widths[column] > widths[widest])
                widest = column;
        widths[widest] -= widths[widest] > 1;
    }
}

static void add_row(const struct table *table, const struct line *cells, const int *widths,
                    struct sheet *sheet) {
    size_t top = sheet->lines.count;
    int left = 0;
    for (size_t column = 0; column < table->columns; column++) {
        struct sheet wrapped = {.width = widths[column]};
        sheet_wrap(&wrapped, NULL, NULL, &cells[column]);
        for (size_t i = 0; i < wrapped.lines.count; i++) {
            const struct line *part = &wrapped.lines.items[i];
            struct line *line =
                top + i < sheet->lines.count ? &sheet->lines.items[top + i] : sheet_line(sheet);
            int spare = table->right_aligned[column] ? widths[column] - line_width(part) : 0;
            line_fill(line, ROLE_TEXT, " ", left + spare);
            line_add_line(line, part);
        }
        sheet_free(&wrapped);
        left += widths[column] + GAP;
    }
    sheet_mark(sheet, top, cells[0].item);
}

static void add_rule(const struct table *table, const int *widths, struct sheet *sheet) {
    struct line *line = sheet_line(sheet);
    for (size_t column = 0; column < table->columns; column++) {
        line_fill(line, ROLE_TEXT, " ", column ? line_width(line) + GAP : 0);
        line_fill(line, ROLE_QUIET, "─", line_width(line) + widths[column]);
    }
}

void table_finish(struct table *table, struct sheet *sheet) {
    int widths[TABLE_MOST_COLUMNS] = {0};
    share_width(table, sheet->width, widths);
    for (size_t at = 0; at + table->columns <= table->cells.count; at += table->columns) {
        add_row(table, &table->cells.items[at], widths, sheet);
        if (at == 0 && table->has_heading)
            add_rule(table, widths, sheet);
    }
    ARRAY_EACH(cell, table->cells)
        line_free(cell);
    ARRAY_FREE(table->cells);
}
