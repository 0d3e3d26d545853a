/* The cells that the lanes of a row touch, as words of a bitmap. Touch maps and the written bits
 * are both such bitmaps, and take far less time by the word than by the lane. */
#ifndef SIMULATOR_DEVICE_ROW_CELLS_H
#define SIMULATOR_DEVICE_ROW_CELLS_H

#include "simulator/device/observer.h"

#include <stdlib.h>

/* An element may lie in two words. */
enum { WORD_CELLS = 64, MOST_ROW_WORDS = 2 * LANES };

/* A word may be listed more than once. */
struct row_cells {
    unsigned count;
    bool overlap; /* two lanes have one cell, and it is listed for both at once */
    alignas(64) uint64_t indices[MOST_ROW_WORDS], words[MOST_ROW_WORDS];
};

/* Between the elements of these lanes of the plan's row, if they follow one another; else 0. */
static inline uint64_t row_spacing(const struct global_plan *plan, lane_mask lanes) {
    return lanes & (lanes + (lanes & -lanes)) ? 0 : (uint64_t)labs(plan->row.stride);
}

/* A word with `count` cells from `first` on. */
static inline uint64_t row_cells_word(unsigned first, unsigned count) {
    return UINT64_MAX >> (WORD_CELLS - count) << first;
}

/* A cell is 1 << shift bytes, and the elements of the plan's row are made of whole ones. `part` has
 * a bit for each cell of an element that counts. The `indices` do not depend on it. */
void row_cells_find_part(struct row_cells *cells, const struct global_plan *plan, lane_mask lanes,
                         unsigned bytes, unsigned shift, uint64_t part);

static inline void row_cells_find(struct row_cells *cells, const struct global_plan *plan,
                                  lane_mask lanes, unsigned bytes, unsigned shift) {
    row_cells_find_part(cells, plan, lanes, bytes, shift, row_cells_word(0, bytes >> shift));
}

#endif
