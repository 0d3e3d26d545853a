/* A kernel's place under its GPU's roofline. Both axes count in powers of two. */
#include "tutor/sheet/profile_sheet.h"

#include <math.h>

enum {
    LEAST_POWER = -5, /* of the operations for each byte */
    MOST_POWER = 7,
    PER_POWER = 5, /* columns */
    ROWS = 10,     /* each half as fast as the one above */
    AXIS = 7,
    LAST_COLUMN = (MOST_POWER - LEAST_POWER) * PER_POWER
};

static int column_for(double intensity) {
    return (int)fmax(0, fmin(LAST_COLUMN, round((log2(intensity) - LEAST_POWER) * PER_POWER)));
}

static int roof_row(const struct gpu *gpu, int column) {
    double intensity = exp2((double)column / PER_POWER + LEAST_POWER);
    return (int)fmin(ROWS - 1, round(log2(gpu->peak_flops / profile_roof(gpu, intensity))));
}

static void add_row(struct sheet *sheet, const struct gpu *gpu, int row, int moved, int cached) {
    enum { LABEL_EVERY = 3 };
    struct line *line = sheet_line(sheet);
    if (row % LABEL_EVERY == 0)
        line_add_format(line, ROLE_QUIET, "%*.*g ┤", AXIS - 2, row ? 2 : 3,
                        gpu->peak_flops / 1e12 / exp2(row));
    else
        line_add_format(line, ROLE_QUIET, "%*s │", AXIS - 2, "");
    for (int column = 0; column <= LAST_COLUMN; column++) {
        int roof = roof_row(gpu, column);
        if (row == roof && (column == moved || column == cached))
            line_add(line, ROLE_WARNING, column == moved ? "●" : "○");
        else if (row == roof)
            line_add(line, ROLE_ACCENT, column > 0 && roof_row(gpu, column - 1) > row ? "╭" : "─");
        else if (row == roof + 1 && column > 0 && roof_row(gpu, column - 1) == row)
            line_add(line, ROLE_ACCENT, "╯");
        else
            line_add(line, ROLE_QUIET, row > roof && column == moved ? "┊" : " ");
    }
}

static void add_axis(struct sheet *sheet) {
    struct line *line = sheet_line(sheet);
    line_add_format(line, ROLE_QUIET, "%*s └", AXIS - 2, "");
    for (int column = 0; column <= LAST_COLUMN; column++)
        line_add(line, ROLE_QUIET, column % (2 * PER_POWER) == PER_POWER ? "┬" : "─");
    line = sheet_line(sheet);
    for (int power = LEAST_POWER + 1; power < MOST_POWER; power += 2) {
        line_fill(line, ROLE_TEXT, " ", AXIS + (power - LEAST_POWER) * PER_POWER - (power < 0));
        line_add_format(line, ROLE_QUIET, power < 0 ? "1/%d" : "%d", 1 << abs(power));
    }
    line_add(line, ROLE_QUIET, "  FLOP/byte");
}

static void add_point(struct sheet *sheet, const struct gpu *gpu, const char *sign,
                      double intensity, const char *what) {
    struct line first = {0}, text = {0};
    line_add_format(&first, ROLE_WARNING, "%s ", sign);
    line_add_format(&text, ROLE_TEXT, "%.3g FLOP/byte %s: the roof there is %.3g TFLOP/s",
                    intensity, what, profile_roof(gpu, intensity) / 1e12);
    sheet_hang(sheet, &first, &text);
}

void roofline_sheet_add(struct sheet *sheet, const struct profile_kernel *kernel) {
    const struct gpu for_kernel = profile_gpu_for(kernel), *gpu = &for_kernel;
    double terabytes = gpu->peak_bytes_per_second / 1e12, teraflops = gpu->peak_flops / 1e12;
    double flops = profile_flops(&kernel->counts),
           bytes = profile_bytes_moved(gpu, &kernel->counts);
    if (flops == 0 || bytes == 0) {
        sheet_say(sheet, ROLE_TEXT, "Roofline: it %s, so only the %s's %.3g %s applies.",
                  flops == 0 ? "has no floating-point work" : "loads and stores nothing", gpu->name,
                  flops == 0 ? terabytes : teraflops,
                  flops == 0 ? "TB/s of memory bandwidth" : "TFLOP/s");
        return;
    }
    double moved = flops / bytes,
           cached = profile_memory_bytes(kernel) > 0 ? flops / profile_memory_bytes(kernel) : moved;
    sheet_say(sheet, ROLE_QUIET, "TFLOP/s under the %s's roofline (%.3g TB/s, %.3g TFLOP/s%s)",
              gpu->name, terabytes, teraflops,
              kernel->counts.matrix_flops ? " with matrix cores" : "");
    for (int row = 0; row < ROWS; row++)
        add_row(sheet, gpu, row, column_for(moved), column_for(cached));
    add_axis(sheet);
    add_point(sheet, gpu, "●", moved, "moved");
    if (column_for(cached) != column_for(moved))
        add_point(sheet, gpu, "○", cached, "that the caches let through to memory");
    if (kernel->estimate.seconds > 0)
        sheet_say(sheet, ROLE_TEXT, "  At its estimated time, the kernel reaches %.3g TFLOP/s.",
                  flops / kernel->estimate.seconds / 1e12);
}
