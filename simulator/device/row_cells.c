/* Gathering the cells of a row's lanes into words. */
#include "simulator/device/row_cells.h"

/* The cells of `part` every `stride`, from `first` up to `end`. */
static void find_evenly_spaced(struct row_cells *cells, uint64_t first, uint64_t end, uint64_t part,
                               unsigned stride) {
    uint64_t comb = part;
    for (unsigned width = stride; width < WORD_CELLS; width *= 2)
        comb |= comb << width;
    const unsigned drift = WORD_CELLS % stride,
                   count = (unsigned)((end - 1) / WORD_CELLS - first / WORD_CELLS + 1);
    for (unsigned i = 0, start = (unsigned)(first % WORD_CELLS) % stride; i < count; i++) {
        cells->indices[i] = first / WORD_CELLS + i;
        cells->words[i] = comb << start | part >> (stride - start);
        start += start < drift ? stride - drift : -drift;
    }
    cells->words[0] &= UINT64_MAX << first % WORD_CELLS;
    cells->words[count - 1] &= row_cells_word(0, (unsigned)((end - 1) % WORD_CELLS) + 1);
    cells->count = count;
    cells->overlap = false;
}

/* A word for each lane, whose element must lie in one. False if many are their neighbours' too. */
static bool find_scattered(struct row_cells *restrict cells, const uint32_t *restrict offsets,
                           uint64_t base, unsigned shift, uint64_t part) {
    enum { FEW_SHARED = LANES / 2 };
    alignas(64) uint32_t before[LANES];
    lanes_shift_up(before, offsets);
    unsigned shared = 0;
    EACH_LANE(lane)
        shared += ((offsets[lane] + (uint32_t)base) ^ (before[lane] + (uint32_t)base)) <
                  (uint32_t)WORD_CELLS << shift;
    if (shared > FEW_SHARED)
        return false;
    EACH_LANE(lane) {
        const uint64_t cell = (base + offsets[lane]) >> shift;
        cells->indices[lane] = cell / WORD_CELLS;
        cells->words[lane] = part << cell % WORD_CELLS;
    }
    cells->count = LANES;
    cells->overlap = false;
    return true;
}

void row_cells_find_part(struct row_cells *cells, const struct global_plan *plan, lane_mask lanes,
                         unsigned bytes, unsigned shift, uint64_t part) {
    const uint32_t *offsets = plan->row.offsets;
    const uint64_t base = plan->row.base, stride = row_spacing(plan, lanes);
    const unsigned size = bytes >> shift;
    if (stride >= bytes && stride >> shift < WORD_CELLS) {
        const uint32_t one = offsets[__builtin_ctzll(lanes)],
                       other = offsets[LANES - 1 - __builtin_clzll(lanes)];
        find_evenly_spaced(cells, (base + LESSER(one, other)) >> shift,
                           (base + GREATER(one, other) + bytes) >> shift, part,
                           (unsigned)stride >> shift);
        return;
    }
    if (lanes == ALL_LANES && !(plan->bits & (bytes - 1)) &&
        find_scattered(cells, offsets, base, shift, part))
        return;
    /* No branch depends on where the words change, since that is seldom regular. */
    uint64_t index = UINT64_MAX, word = 0, twice = 0;
    unsigned count = 0;
    EACH_LANE_IN(lane, lanes) {
        uint64_t cell = (base + offsets[lane]) >> shift, more = part << cell % WORD_CELLS;
        bool goes_on = cell / WORD_CELLS == index;
        word &= -(uint64_t)goes_on;
        twice |= word & more;
        count += !goes_on;
        cells->indices[count - 1] = index = cell / WORD_CELLS;
        cells->words[count - 1] = word |= more;
        if (RARELY(cell % WORD_CELLS + size > WORD_CELLS)) {
            cells->indices[count] = ++index;
            cells->words[count++] = word = part >> (WORD_CELLS - cell % WORD_CELLS);
        }
    }
    cells->count = count;
    cells->overlap = twice != 0;
}
