/* Markdown on a sheet. */
#ifndef TUTOR_SHEET_MARKDOWN_H
#define TUTOR_SHEET_MARKDOWN_H

#include "tutor/sheet/sheet.h"

/* CommonMark with tables. HTML is shown as the text that it is. */
void markdown_add(struct sheet *sheet, const char *markdown);
/* The same, hanging from a label such as "Hint 1  ". */
void markdown_add_labelled(struct sheet *sheet, enum role role, const char *label,
                           const char *markdown);

#endif
