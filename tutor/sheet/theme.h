/* Every colour, in one table. Text has a role, and the theme says how a role looks. */
#ifndef TUTOR_SHEET_THEME_H
#define TUTOR_SHEET_THEME_H

#include <stdbool.h>

enum { THEME_SHADES = 12, THEME_FEW_COLOURS = 8, THEME_MANY_COLOURS = 256 };

enum role {
    ROLE_TEXT,
    ROLE_STRONG,
    ROLE_EMPHASIS,
    ROLE_HEADING,
    ROLE_CODE,
    ROLE_LINK,
    ROLE_QUIET,
    ROLE_ACCENT,
    ROLE_PASS,
    ROLE_FAIL,
    ROLE_WARNING,
    ROLE_ADDED,
    ROLE_REMOVED,
    ROLE_KEYWORD,
    ROLE_TYPE,
    ROLE_GPU_WORD,
    ROLE_LITERAL,
    ROLE_COMMENT,
    ROLE_DIRECTIVE,
    ROLE_BAR,
    ROLE_KEY,
    ROLE_SELECTED,
    ROLE_MATCH,
    ROLE_SHADE, /* the darkest of a picture's shades; the others follow */
    ROLE_COUNT = ROLE_SHADE + THEME_SHADES
};

enum emphasis { LOOK_BOLD = 1, LOOK_UNDERLINE = 2, LOOK_REVERSE = 4, LOOK_ITALIC = 8 };

/* A colour is the terminal's number for it, or -1 for its usual one. */
struct look {
    int foreground, background;
    unsigned emphasis;
};

/* `colours` is how many the terminal has. */
struct look theme_look(enum role role, int colours);
/* False under NO_COLOR and on a dumb terminal. */
bool theme_allows_colour(void);
/* Whether the locale can show more than ASCII. */
bool theme_allows_unicode(void);

#endif
