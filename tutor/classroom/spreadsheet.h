/* A CSV file as spreadsheets really save it, which can be written back with a few cells changed and
 * every other byte as it was. A workbook is read as if its first sheet had been saved so. */
#ifndef TUTOR_CLASSROOM_SPREADSHEET_H
#define TUTOR_CLASSROOM_SPREADSHEET_H

#include "grader/base/error.h"
#include "grader/base/memory.h"
#include "grader/base/text.h"

struct spreadsheet_cell {
    char *value;       /* UTF-8, without spaces at the ends */
    size_t start, end; /* in the decoded text */
    char *replacement; /* or NULL */
};

struct spreadsheet_row {
    ARRAY(struct spreadsheet_cell) cells;
    int line;
};

struct spreadsheet {
    char *path;
    const char *encoding; /* as iconv names it */
    struct text text;     /* decoded, with any byte-order mark */
    char separator;
    ARRAY(struct spreadsheet_row) rows; /* those that hold anything */
    size_t heading;                     /* the row of headings */
};

/* `weigh` says how much a row looks like the headings, or 0 for not at all. That decides both the
 * separator and the row. `wanted` names the headings in a refusal. Free the sheet in any case. */
bool spreadsheet_read(struct spreadsheet *sheet, const char *path,
                      int (*weigh)(const struct spreadsheet *sheet, size_t row), const char *wanted,
                      struct error *error);
/* "" outside the sheet, and for column -1. */
const char *spreadsheet_cell(const struct spreadsheet *sheet, size_t row, int column);
/* The column of that row whose squashed text (name.h) is `name`, or -1. */
int spreadsheet_find(const struct spreadsheet *sheet, size_t row, const char *name);
void spreadsheet_set(struct spreadsheet *sheet, size_t row, int column, const char *value);
bool spreadsheet_write(const struct spreadsheet *sheet, const char *path, struct error *error);
void spreadsheet_free(struct spreadsheet *sheet);

#endif
