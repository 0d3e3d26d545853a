/* Adds lines to a report: what the parts of report.c share. */
#ifndef GRADER_VERDICT_LAYOUT_H
#define GRADER_VERDICT_LAYOUT_H

#include "grader/verdict/report.h"

struct layout {
    struct report report;
    struct report_options options; /* with a width that is not 0 */
    int finding;                   /* that new lines belong to */
};

/* Starts a line. */
void layout_line(struct layout *layout);
/* Adds an empty line, unless the report is empty or ends with one. */
void layout_gap(struct layout *layout);
/* Adds any text to the current line. */
void layout_span(struct layout *layout, enum report_style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Adds `count` cells to the current line, solid or shaded. */
void layout_cells(struct layout *layout, enum report_style style, bool solid, int count);
/* Adds wrapped lines. A newline in the text starts a new one. */
void layout_prose(struct layout *layout, enum report_style style, int indent, const char *text);
/* Adds at most `most` lines as they are, and says how many are left out. */
void layout_verbatim(struct layout *layout, const char *text, int most);

/* Draws which threads of a launch lie past the end of a buffer, if the range shows that. */
void layout_strip(struct layout *layout, const struct finding *finding);
/* Draws the timings as a bar chart. */
void layout_timings(struct layout *layout, const timing_list *timings);

#endif
