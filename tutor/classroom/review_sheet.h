/* The parts of a review that its screens and its text share. */
#ifndef TUTOR_CLASSROOM_REVIEW_SHEET_H
#define TUTOR_CLASSROOM_REVIEW_SHEET_H

#include "tutor/classroom/review.h"
#include "tutor/sheet/sheet.h"

/* A part of the grid, whose columns are the exercises that someone has begun. */
struct grid {
    ARRAY(size_t) columns; /* places in review->columns */
    size_t first, count;   /* of those, the ones in sight */
    int name_width;
    int cursor_row; /* from 1, or 0 */
    size_t cursor_column;
};

/* With the first columns in sight. Free its `columns`. */
struct grid grid_make(const struct review *review);
/* Sets grid->count to as many as fit in that width. */
void grid_fit(struct grid *grid, int width);
/* The exercises' names, on GRID_HEADING_LINES lines. */
enum { GRID_HEADING_LINES = 3 };
void grid_add_heading(struct sheet *sheet, const struct review *review, const struct grid *grid);
/* The line's item is the row's place, plus 1. */
void grid_add_row(struct sheet *sheet, const struct review *review, const struct grid *grid,
                  size_t row);
void grid_add_legend(struct sheet *sheet);

/* "✓ passed", in its colour. */
void review_add_progress(struct line *line, enum progress progress);
/* Who is stuck, who never started, and what was not read. The item of one who is stuck is the place
 * of that cell among all the cells, plus 1. */
void review_add_attention(struct sheet *sheet, const struct review *review);
/* How the class stands on each exercise, with its commonest findings. */
void review_add_exercises(struct sheet *sheet, const struct review *review);

#endif
