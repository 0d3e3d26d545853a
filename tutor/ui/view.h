/* A screen of the tutor. Its kind fills a sheet and acts on requests; scrolling, selecting, finding
 * and drawing are the same for all. A kind with state of its own puts `struct view` first in a
 * larger struct. */
#ifndef TUTOR_UI_VIEW_H
#define TUTOR_UI_VIEW_H

#include "tutor/sheet/sheet.h"
#include "tutor/ui/keys.h"

struct display;
struct lesson_part;
struct ui;
struct view;

/* Any but `fill` may be NULL. */
struct view_kind {
    const struct binding *bindings;
    const struct binding *shared_bindings; /* those of its family, after its own */
    bool full_width;                       /* else a column that is easy to read */
    bool has_side;                         /* in a wide window it has a second pane */
    /* Fills the empty sheets. It is called whenever something may have changed. */
    void (*fill)(struct view *view);
    /* False leaves the request to the usual handling. */
    bool (*request)(struct view *view, enum request request);
    /* For a key that no binding claims. */
    void (*type)(struct view *view, int key);
    /* Whether the key bar should show a request just now. */
    bool (*offers)(const struct view *view, enum request request);
    /* Called several times a second while it is on top, to take in work done elsewhere. */
    void (*poll)(struct view *view);
    /* Frees what the view holds, but not the view. */
    void (*close)(struct view *view);
};

struct pane {
    struct sheet sheet;
    int top;  /* the first line in sight */
    int left; /* its column on the screen */
};

struct view {
    const struct view_kind *kind;
    struct display *display;
    struct ui *ui; /* of a screen of the tutor */
    struct view *below;
    char *title;                    /* the view owns it */
    const struct lesson_part *part; /* the part of a lesson that it shows, or NULL */
    bool is_detour;         /* a missed question under review, which does not move the bookmark */
    struct pane main, side; /* side.sheet.width is 0 while there is none */
    bool side_has_keys;
    int height;
    int pinned;         /* how many of the main sheet's first lines never scroll away */
    int selected;       /* an item of the main sheet, or 0 */
    bool follows;       /* bring the selected item into sight at the next layout */
    struct line wanted; /* what `/` is finding */
    bool is_finding;    /* n and N go to its matches, which a search of the course only marks */
    int found_at;       /* the line of the present match */
};

/* The bindings of a view that is laid over another, and that q closes. */
extern const struct binding overlay_bindings[];

/* Fills the sheets for a body of that size. */
void view_lay_out(struct view *view, int columns, int height);
void view_free(struct view *view);

/* Selects the item, and brings it into sight. */
void view_select(struct view *view, int item);
/* Scrolls as little as brings those lines into sight; the first, if not all fit. */
void view_reveal(const struct view *view, struct pane *pane, int first, int last);
bool view_is_at_end(const struct view *view);
/* Carries out a request to scroll or select. False if it is another. */
bool view_move(struct view *view, enum request request);
/* Starts finding the text. False if the view does not hold it. */
bool view_find(struct view *view, const char *text);

#endif
