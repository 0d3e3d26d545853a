/* ASCII in place of other characters, for a terminal that has nothing else. */
#ifndef TUTOR_SHEET_ASCII_H
#define TUTOR_SHEET_ASCII_H

#include <wchar.h>

/* One character, so that a diagram keeps its shape. */
char ascii_for_diagram(wchar_t code);
/* A better spelling for running text, such as "->" or "<=", or NULL if there is none. */
const char *ascii_for_prose(wchar_t code);

#endif
