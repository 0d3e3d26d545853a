/* Tables whose columns fit the sheet. */
#ifndef TUTOR_SHEET_TABLE_H
#define TUTOR_SHEET_TABLE_H

#include "tutor/sheet/sheet.h"

enum { TABLE_MOST_COLUMNS = 16 };

/* Zero it and set the columns. */
struct table {
    size_t columns;
    bool right_aligned[TABLE_MOST_COLUMNS];
    bool has_heading; /* the first row is one */
    ARRAY(struct line) cells;
};

/* Adds the next cell, row by row. The pointer lasts until another is added. The `item` of a row's
 * first cell marks the row's lines. */
struct line *table_cell(struct table *table);
/* Adds it to the sheet, wrapping the widest columns if need be, and frees it. */
void table_finish(struct table *table, struct sheet *sheet);

#endif
