/* Results, source files and diffs on a sheet. */
#ifndef TUTOR_SHEET_SOURCE_H
#define TUTOR_SHEET_SOURCE_H

#include "grader/verdict/report.h"
#include "tutor/sheet/sheet.h"

/* The result in words. The sheet and the locale decide the options' `width` and `ascii`. */
void source_add_report(struct sheet *sheet, const struct result *result,
                       struct report_options options);
/* A numbered listing, with each of the findings under its line. `findings` may be NULL. Gives the
 * line of the sheet that matters most: the first finding's, else the first TODO, else the top. */
size_t source_add_listing(struct sheet *sheet, const struct snapshot_file *file,
                          const struct findings *findings);
/* A listing of each, under its name. */
void source_add_files(struct sheet *sheet, const struct snapshot *files,
                      const struct findings *findings);
void source_add_diff(struct sheet *sheet, const char *diff);

#endif
