/* A workbook in the .xlsx format. */
#ifndef TUTOR_CLASSROOM_WORKBOOK_H
#define TUTOR_CLASSROOM_WORKBOOK_H

#include "grader/base/text.h"

/* Adds its first sheet as CSV in UTF-8, with each row on the line of its number. A formula gives
 * its last value, and a date its count of days. False if it is no such workbook, or is too large.
 */
bool workbook_to_csv(const struct text *file, struct text *csv);

#endif
