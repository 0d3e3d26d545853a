/* What all screens do alike: layout, scrolling, selecting and finding. */
#include "tutor/ui/view.h"

enum { MARGIN = 1, READING_WIDTH = 100, TWO_PANES_FROM = 150, DIVIDER = 3, WHEEL_LINES = 3 };

const struct binding overlay_bindings[] = {
    {REQUEST_BACK, {PRESS_ESCAPE, 'q', PRESS_LEFT, 'h'}, "close", "Close this screen"},
    {REQUEST_FIND, {'/'}, "find", NULL},
    {REQUEST_VIEW_HELP, {'?'}, "help", NULL},
    {REQUEST_QUIT, {'Q'}, "quit", "Quit the tutor"},
    {0},
};

static int clamp(int value, int least, int most) {
    return value > most ? (most > least ? most : least) : value < least ? least : value;
}

static int line_count(const struct pane *pane) {
    return (int)pane->sheet.lines.count;
}

static void scroll_to(const struct view *view, struct pane *pane, int top) {
    pane->top = clamp(top, 0, line_count(pane) - view->height);
}

void view_reveal(const struct view *view, struct pane *pane, int first, int last) {
    int top = last >= pane->top + view->height ? last - view->height + 1 : pane->top;
    first -= pane == &view->main ? view->pinned : 0;
    scroll_to(view, pane, first < top ? first : top);
}

/* False if the sheet has no such item. */
static bool locate(const struct view *view, int item, int *first, int *last) {
    *first = *last = -1;
    for (int i = 0; item && i < line_count(&view->main); i++)
        if (view->main.sheet.lines.items[i].item == item) {
            *first = *first < 0 ? i : *first;
            *last = i;
        }
    return *first >= 0;
}

static void share_columns(struct view *view, int columns) {
    int room = columns - 2 * MARGIN;
    bool two = view->kind->has_side && columns >= TWO_PANES_FROM;
    int width = two ? (room - DIVIDER) / 2 : room;
    if (two || !view->kind->full_width)
        width = clamp(width, 1, READING_WIDTH);
    view->main.sheet.width = width;
    view->main.left = two ? MARGIN : (columns - width) / 2;
    view->side.sheet.width = two ? room - DIVIDER - width : 0;
    view->side.left = MARGIN + width + DIVIDER;
    view->side_has_keys &= two;
}

void view_lay_out(struct view *view, int columns, int height) {
    int old_width = view->main.sheet.width, old_count = line_count(&view->main), first, last;
    bool was_in_sight = locate(view, view->selected, &first, &last) && first >= view->main.top &&
                        last < view->main.top + view->height;
    sheet_free(&view->main.sheet);
    sheet_free(&view->side.sheet);
    share_columns(view, columns);
    bool resized = old_count > 0 && (old_width != view->main.sheet.width || view->height != height);
    view->height = height;
    view->kind->fill(view);
    if (resized && old_width != view->main.sheet.width)
        view->main.top = (int)((long)view->main.top * line_count(&view->main) / old_count);
    scroll_to(view, &view->main, view->main.top);
    scroll_to(view, &view->side, view->side.top);
    if ((view->follows || (resized && was_in_sight)) && locate(view, view->selected, &first, &last))
        view_reveal(view, &view->main, first, last);
    view->follows = false;
}

void view_free(struct view *view) {
    if (view->kind->close)
        view->kind->close(view);
    sheet_free(&view->main.sheet);
    sheet_free(&view->side.sheet);
    line_free(&view->wanted);
    free(view->title);
    free(view);
}

void view_select(struct view *view, int item) {
    view->selected = item;
    view->follows = true;
}

bool view_is_at_end(const struct view *view) {
    return view->main.top + view->height >= line_count(&view->main);
}

/* The first item other than `except` from line `from` on in that direction, or 0. */
static int item_from(const struct view *view, int from, int direction, int except) {
    for (int i = from; i >= 0 && i < line_count(&view->main); i += direction) {
        int item = view->main.sheet.lines.items[i].item;
        if (item && item != except)
            return item;
    }
    return 0;
}

static struct pane *pane_with_keys(struct view *view) {
    return view->side_has_keys ? &view->side : &view->main;
}

/* The selection comes along, so that Enter never acts on something out of sight. */
static void scroll_by(struct view *view, int lines) {
    struct pane *pane = pane_with_keys(view);
    scroll_to(view, pane, pane->top + lines);
    int first, last, top = view->main.top + view->pinned,
                     bottom = view->main.top + view->height - 1;
    if (!locate(view, view->selected, &first, &last) || (last >= top && first <= bottom))
        return;
    int item = last < top ? item_from(view, top, 1, 0)
                          : item_from(view, clamp(bottom, 0, line_count(&view->main) - 1), -1, 0);
    view->selected = item ? item : view->selected;
}

/* Text between items, and past the last, is scrolled through a line at a time. */
static void step_by(struct view *view, int direction) {
    enum { REACH = 4 };
    int first, last, item = 0;
    if (!view->side_has_keys && locate(view, view->selected, &first, &last))
        item = item_from(view, first, direction, view->selected);
    if (locate(view, item, &first, &last) && last > view->main.top - REACH &&
        first < view->main.top + view->height + REACH)
        view_select(view, item);
    else
        scroll_by(view, direction);
}

/* Past the end of the sheet, the selection goes to the last item. */
static void leap_by(struct view *view, int lines) {
    struct pane *pane = pane_with_keys(view);
    int wanted = pane->top + lines;
    scroll_by(view, lines);
    if (pane == &view->main && view->selected && pane->top != wanted)
        view->selected =
            lines < 0 ? item_from(view, 0, 1, 0) : item_from(view, line_count(pane) - 1, -1, 0);
}

static bool find_from(struct view *view, int from, int direction) {
    enum { CONTEXT = 2 };
    struct pane *pane = pane_with_keys(view);
    int count = line_count(pane);
    for (int tried = 0; tried < count; tried++) {
        int at = ((from + tried * direction) % count + count) % count;
        const struct line *line = &pane->sheet.lines.items[at];
        if (line_find(line, &view->wanted, 0) < 0)
            continue;
        view->found_at = at;
        view_reveal(view, pane, at - CONTEXT, at + CONTEXT);
        view->selected = line->item && view->selected ? line->item : view->selected;
        return true;
    }
    return false;
}

bool view_find(struct view *view, const char *text) {
    line_free(&view->wanted);
    line_add(&view->wanted, ROLE_TEXT, text);
    for (int pane = 0; pane < 2; pane++) {
        if (find_from(view, pane_with_keys(view)->top, 1))
            return true;
        view->side_has_keys = !view->side_has_keys && view->side.sheet.width > 0;
    }
    line_free(&view->wanted);
    return false;
}

bool view_move(struct view *view, enum request request) {
    int page = view->height - 2, all = line_count(pane_with_keys(view)) + 1;
    switch (request) {
    case REQUEST_UP: step_by(view, -1); break;
    case REQUEST_DOWN: step_by(view, 1); break;
    case REQUEST_SCROLL_UP: scroll_by(view, -WHEEL_LINES); break;
    case REQUEST_SCROLL_DOWN: scroll_by(view, WHEEL_LINES); break;
    case REQUEST_HALF_UP: leap_by(view, -page / 2); break;
    case REQUEST_HALF_DOWN: leap_by(view, page / 2); break;
    case REQUEST_PAGE_UP: leap_by(view, -page); break;
    case REQUEST_PAGE_DOWN: leap_by(view, page); break;
    case REQUEST_TOP: leap_by(view, -all); break;
    case REQUEST_BOTTOM: leap_by(view, all); break;
    case REQUEST_OTHER_PANE:
        view->side_has_keys = !view->side_has_keys && view->side.sheet.width > 0;
        break;
    case REQUEST_FIND_NEXT: find_from(view, view->found_at + 1, 1); break;
    case REQUEST_FIND_PREVIOUS: find_from(view, view->found_at - 1, -1); break;
    default: return false;
    }
    return true;
}
