/* Every colour, in one table. */
#include "tutor/sheet/theme.h"

#include <langinfo.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL = -1, RED = 1, GREEN = 2, MAGENTA = 5, CYAN = 6 };

/* The background is the user's, and may be light or dark. So the 256 colours are middle tones, with
 * a contrast of 3.5 or more against both black and white; and of the basic 8 there is no yellow,
 * blue, black or white. */
static const struct {
    int of_256, of_8;
    unsigned with_colour, without_colour;
} theme[ROLE_COUNT] = {
    [ROLE_TEXT] = {USUAL, USUAL, 0, 0},
    [ROLE_STRONG] = {USUAL, USUAL, LOOK_BOLD, LOOK_BOLD},
    [ROLE_EMPHASIS] = {USUAL, USUAL, LOOK_ITALIC, LOOK_ITALIC},
    [ROLE_HEADING] = {32, CYAN, LOOK_BOLD, LOOK_BOLD},
    [ROLE_CODE] = {31, CYAN, 0, LOOK_BOLD},
    [ROLE_LINK] = {32, CYAN, LOOK_UNDERLINE, LOOK_UNDERLINE},
    [ROLE_QUIET] = {244, USUAL, 0, 0},
    [ROLE_ACCENT] = {32, CYAN, 0, 0},
    [ROLE_PASS] = {28, GREEN, LOOK_BOLD, LOOK_BOLD},
    [ROLE_FAIL] = {196, RED, LOOK_BOLD, LOOK_BOLD},
    [ROLE_WARNING] = {166, MAGENTA, LOOK_BOLD, LOOK_BOLD},
    [ROLE_ADDED] = {28, GREEN, 0, LOOK_BOLD},
    [ROLE_REMOVED] = {167, RED, 0, 0},
    [ROLE_KEYWORD] = {133, MAGENTA, 0, LOOK_BOLD},
    [ROLE_TYPE] = {31, CYAN, 0, 0},
    [ROLE_GPU_WORD] = {166, USUAL, LOOK_BOLD, LOOK_BOLD},
    [ROLE_LITERAL] = {64, GREEN, 0, 0},
    [ROLE_COMMENT] = {244, CYAN, 0, 0},
    [ROLE_DIRECTIVE] = {98, MAGENTA, 0, 0},
    [ROLE_BAR] = {USUAL, USUAL, LOOK_REVERSE, LOOK_REVERSE},
    [ROLE_KEY] = {32, CYAN, LOOK_BOLD, LOOK_BOLD},
    [ROLE_SELECTED] = {32, CYAN, LOOK_REVERSE, LOOK_REVERSE},
    [ROLE_MATCH] = {166, MAGENTA, LOOK_REVERSE, LOOK_REVERSE | LOOK_UNDERLINE},
};

/* From dark to light, so that the order does not rest on telling hues apart. */
static const int shades[THEME_SHADES] = {16, 17, 54, 55, 91, 126, 161, 167, 208, 214, 221, 230};

struct look theme_look(enum role role, int colours) {
    if (role >= ROLE_SHADE) {
        int colour = colours < THEME_MANY_COLOURS ? USUAL : shades[role - ROLE_SHADE];
        return (struct look){colour, colour, 0};
    }
    enum { BAR_TEXT = 231, BAR = 24, SELECTION = 25 };
    if (colours < THEME_FEW_COLOURS)
        return (struct look){USUAL, USUAL, theme[role].without_colour};
    if (colours < THEME_MANY_COLOURS)
        return (struct look){theme[role].of_8, USUAL, theme[role].with_colour};
    if (role == ROLE_BAR || role == ROLE_SELECTED)
        return (struct look){BAR_TEXT, role == ROLE_BAR ? BAR : SELECTION, 0};
    return (struct look){theme[role].of_256, USUAL, theme[role].with_colour};
}

bool theme_allows_colour(void) {
    const char *refused = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(refused && *refused) && terminal && strcmp(terminal, "dumb") != 0;
}

bool theme_allows_unicode(void) {
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}
