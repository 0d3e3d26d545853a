/* What the time model says of a kernel: how long it takes, and why. */
#include "tutor/sheet/profile_sheet.h"

#include <math.h>

enum { LABEL_WIDTH = 11 };

static const struct {
    const char *name, *meaning;
} limits[LIMIT_COUNT] = {
    [LIMIT_LAUNCH] = {"the launch", "The kernel is so short that starting it takes longer."},
    [LIMIT_DISPATCH] = {"starting blocks", "Each block does too little. Use fewer, larger ones."},
    [LIMIT_LATENCY] = {"latency",
                       "Wavefronts wait, and too few others are there to run meanwhile."},
    [LIMIT_MEMORY] = {"memory bandwidth", "It is memory-bound: only moving fewer bytes helps."},
    [LIMIT_LINK] = {"the PCIe link", "Its data lies in the host's memory, or in another GPU's."},
    [LIMIT_L2] = {"L2 bandwidth", "The L2 has the data, but the same bytes are fetched often."},
    [LIMIT_L1] = {"L1 look-ups", "There are many accesses, or their lanes lie far apart."},
    [LIMIT_SHARED] = {"shared memory", "Its accesses, with any bank conflicts, take longest."},
    [LIMIT_ATOMICS] = {"atomics", "Updates of one cell take turns."},
    [LIMIT_ARITHMETIC] = {"arithmetic", "It is compute-bound: only fewer instructions help."},
    [LIMIT_SCALAR] = {"scalar instructions", "Loops and branches take longer than their contents."},
    [LIMIT_MATRIX] = {"the matrix cores", "It is compute-bound."},
};

static void add_labelled(struct sheet *sheet, const char *label, struct line *text) {
    struct line first = {0};
    line_add_format(&first, ROLE_QUIET, "%-*s", LABEL_WIDTH, label);
    sheet_hang(sheet, &first, text);
}

static void add_time(struct sheet *sheet, const struct profile_kernel *kernel) {
    struct line text = {0};
    line_add_format(&text, ROLE_STRONG, "about %s", excerpt_seconds(kernel->estimate.seconds).text);
    line_add_format(&text, ROLE_TEXT,
                    " on an %s, of which %s for launching: an estimate, typically "
                    "off by %.0f%%",
                    kernel->gpu->name,
                    excerpt_seconds(kernel->estimate.limits.of[LIMIT_LAUNCH]).text,
                    100 * kernel->gpu->typical_error);
    add_labelled(sheet, "Time", &text);
}

static void add_bottleneck(struct sheet *sheet, const struct recording *recording,
                           const struct profile_kernel *kernel) {
    enum { MOST_LINES = 3 };
    enum limit bottleneck = profile_bottleneck(kernel);
    struct line text = {0};
    line_add(&text, ROLE_STRONG, limits[bottleneck].name);
    line_add_format(&text, ROLE_TEXT, ". %s", limits[bottleneck].meaning);
    add_labelled(sheet, "Bottleneck", &text);
    struct cause_array causes = profile_main_causes(kernel);
    for (size_t i = 0; i < causes.count && i < MOST_LINES; i++) {
        struct place place = causes.items[i].place;
        struct line *line = sheet_line(sheet);
        line_add_format(line, ROLE_TEXT, "%*s%3.0f%% at line %d", LABEL_WIDTH, "",
                        100 * causes.items[i].seconds / kernel->estimate.limits.of[bottleneck],
                        place.line);
        line_add(line, ROLE_QUIET, " │ ");
        excerpt_add_code(line, recording, place.file, place.line);
        line_clip(line, sheet->width);
    }
    ARRAY_FREE(causes);
}

/* The next largest limits show how much there is to win. */
static void add_runners_up(struct sheet *sheet, const struct profile_kernel *kernel) {
    enum { SHOWN = 3 };
    struct limit_seconds left = kernel->estimate.limits;
    struct line text = {0};
    left.of[LIMIT_LAUNCH] = 0;
    for (int i = 0; i < SHOWN; i++) {
        enum limit limit = limit_seconds_largest(&left);
        if (left.of[limit] > 0)
            line_add_format(&text, ROLE_TEXT, "%s%s %s", i ? ", " : "", limits[limit].name,
                            excerpt_seconds(left.of[limit]).text);
        left.of[limit] = 0;
    }
    add_labelled(sheet, "Each alone", &text);
}

static void add_units(struct sheet *sheet, const struct profile_kernel *kernel) {
    const struct estimate *estimate = &kernel->estimate;
    struct line text = {0};
    line_add_format(
        &text, estimate->units_used < kernel->gpu->compute_units ? ROLE_WARNING : ROLE_TEXT,
        "%u of %u compute units used", estimate->units_used, kernel->gpu->compute_units);
    line_add_format(&text, ROLE_TEXT, "; achieved occupancy %.2g wavefronts a SIMD",
                    estimate->achieved_occupancy);
    if (estimate->rounds > 1)
        line_add_format(&text, ROLE_TEXT, "; %.*f rounds of blocks", estimate->rounds < 10,
                        estimate->rounds);
    add_labelled(sheet, "GPU", &text);
}

static void add_caches(struct sheet *sheet, const struct profile_kernel *kernel) {
    const struct traffic *traffic = &kernel->estimate.traffic;
    struct line text = {0};
    line_add_format(&text, ROLE_TEXT, "%s bytes read",
                    excerpt_count((double)traffic->bytes_fetched).text);
    line_add_format(&text, ROLE_TEXT, ", %s written",
                    excerpt_count((double)traffic->bytes_written).text);
    if (isfinite(profile_l1_hits(kernel)))
        line_add_format(&text, ROLE_TEXT, "; L1 hits %.0f%%", 100 * profile_l1_hits(kernel));
    if (isfinite(profile_l2_hits(kernel)))
        line_add_format(&text, ROLE_TEXT, "; L2 hits %.0f%%", 100 * profile_l2_hits(kernel));
    add_labelled(sheet, "Memory", &text);
}

void estimate_sheet_add(struct sheet *sheet, const struct recording *recording,
                        const struct profile_kernel *kernel) {
    if (!(kernel->estimate.seconds > 0))
        return;
    add_units(sheet, kernel);
    add_caches(sheet, kernel);
    add_time(sheet, kernel);
    add_bottleneck(sheet, recording, kernel);
    add_runners_up(sheet, kernel);
}

void estimate_sheet_add_comparison(struct sheet *sheet, const struct result *result) {
    struct line text = {0};
    if (!result->comparison.count)
        return;
    ARRAY_EACH(timing, result->comparison)
        line_add_format(&text, ROLE_TEXT, "%s%s %s", text.cells.count ? ", " : "",
                        timing->label ? timing->label : "", excerpt_seconds(timing->seconds).text);
    sheet_gap(sheet);
    add_labelled(sheet, "Estimates", &text);
}
