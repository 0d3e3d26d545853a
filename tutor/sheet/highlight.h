/* Colouring source code. */
#ifndef TUTOR_SHEET_HIGHLIGHT_H
#define TUTOR_SHEET_HIGHLIGHT_H

#include "tutor/sheet/sheet.h"

/* Adds a line for each line of the code, however long. `language` is a fence's tag ("cpp") or a
 * file's name; code in one that we do not know stays plain. */
void highlight_add(struct sheet *sheet, const char *language, const char *code);

#endif
