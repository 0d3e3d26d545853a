/* Keys, and the named requests that they stand for. Views act on requests, never on keys. */
#ifndef TUTOR_UI_KEYS_H
#define TUTOR_UI_KEYS_H

#include <stdbool.h>
#include <stddef.h>

/* A key is a character, or one of these. */
enum key {
    PRESS_NONE = 0,
    PRESS_TAB = '\t',
    PRESS_ENTER = '\n',
    PRESS_ESCAPE = 27,
    PRESS_BACKSPACE = 127,
    PRESS_UP = 0x110000, /* past all of Unicode */
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_WHEEL_UP,
    PRESS_WHEEL_DOWN,
    PRESS_CLICK,
    PRESS_OTHER, /* also a resize */
};

#define PRESS_CONTROL(letter) ((letter) - 'A' + 1)

enum request {
    REQUEST_NONE,

    REQUEST_UP,
    REQUEST_DOWN,
    REQUEST_LEFT,
    REQUEST_RIGHT,
    REQUEST_SCROLL_UP,
    REQUEST_SCROLL_DOWN,
    REQUEST_HALF_UP,
    REQUEST_HALF_DOWN,
    REQUEST_PAGE_UP,
    REQUEST_PAGE_DOWN,
    REQUEST_TOP,
    REQUEST_BOTTOM,
    REQUEST_OTHER_PANE,

    REQUEST_ENTER,
    REQUEST_READ_ON,
    REQUEST_NEXT,
    REQUEST_PREVIOUS,
    REQUEST_BACK,
    REQUEST_OUTLINE,
    REQUEST_FIND,
    REQUEST_FIND_NEXT,
    REQUEST_FIND_PREVIOUS,
    REQUEST_SEARCH,
    REQUEST_REDRAW,
    REQUEST_QUIT,

    REQUEST_EDIT,
    REQUEST_CHECK,
    REQUEST_CANCEL,
    REQUEST_HINT,
    REQUEST_ASK,
    REQUEST_REVEAL,
    REQUEST_RESET,
    REQUEST_RESTORE,
    REQUEST_NEXT_FILE,

    REQUEST_NEXT_BUFFER,
    REQUEST_NEXT_LAUNCH,
    REQUEST_PREVIOUS_LAUNCH,
    REQUEST_NEXT_WAVE,
    REQUEST_CHOOSE_BLOCK,
    REQUEST_ZOOM,
    REQUEST_RACE,
    REQUEST_INSTRUCTIONS,
    REQUEST_SHARED_MEMORY,
    REQUEST_VARIABLES,

    /* Each of these opens a view: see views.c. */
    REQUEST_VIEW_HELP,
    REQUEST_VIEW_GLOSSARY,
    REQUEST_VIEW_REFERENCE,
    REQUEST_VIEW_HISTORY,
    REQUEST_VIEW_COMPILER,
    REQUEST_VIEW_EXPLANATION,
    REQUEST_VIEW_MAP,
    REQUEST_VIEW_STEPS,
    REQUEST_VIEW_PROFILE,
    REQUEST_VIEW_TIMELINE,
    REQUEST_VIEW_PICTURE,
    REQUEST_VIEW_PROGRAM,
    REQUEST_VIEW_MISSED,
    REQUEST_VIEW_PATHS,

    /* Of the review. */
    REQUEST_VIEW_ANONYMOUS,
    REQUEST_VIEW_STUCK,
    REQUEST_VIEW_FINDINGS,

    REQUEST_COUNT
};

enum { BINDING_KEYS = 4 };

/* A list of bindings ends with a zeroed one. */
struct binding {
    enum request request;
    int keys[BINDING_KEYS];
    const char *label; /* beside its first key in the key bar, or NULL to leave it out */
    const char *help;  /* on the help screen, or NULL */
};

/* The keys of every screen. A view's own bindings come first. */
extern const struct binding general_bindings[];
/* The keys that override a view's own while matches of `/` are shown. */
extern const struct binding match_bindings[];

/* What the key stands for in the first of the lists that has it. Any list may be NULL. */
enum request keys_request(const struct binding *const *lists, size_t count, int key);
/* Whether a general request means anything only in the tutor. */
bool keys_need_course(enum request request);
/* As on a keyboard: "Enter", "Ctrl-D", "q". */
char *keys_name(int key);

#endif
