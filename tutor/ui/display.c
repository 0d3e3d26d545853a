/* A stack of views, and the way of a key to the one on top. */
#include "tutor/ui/display.h"

#include "tutor/ui/views.h"

void display_push(struct display *display, struct view *view) {
    display_end_prompt(display); /* it belongs to the view on top */
    view->display = display;
    view->ui = display->ui;
    view->below = display->view;
    display->view = view;
    display->stale = true;
}

void display_pop(struct display *display) {
    struct view *view = display->view;
    display_end_prompt(display);
    display->view = view->below;
    view_free(view);
    display->stale = true;
}

void display_free(struct display *display) {
    while (display->view)
        display_pop(display);
    display_end_prompt(display);
    line_free(&display->message);
    line_free(&display->busy);
    free(display->corner);
}

void display_say(struct display *display, enum role role, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    va_end(arguments);
    line_free(&display->message);
    line_add(&display->message, role, text);
    free(text);
}

void display_end_prompt(struct display *display) {
    text_replace(&display->prompt.label, NULL);
    text_free(&display->prompt.typed);
    display->prompt.done = NULL;
    display->prompt.yes_or_no = false;
}

void display_ask(struct display *display, const char *label, const char *typed,
                 void (*done)(struct view *view, const char *typed)) {
    display_end_prompt(display);
    display->prompt.done = done;
    display->prompt.label = text_copy(label);
    text_add(&display->prompt.typed, typed);
}

void display_confirm(struct display *display, const char *question,
                     void (*done)(struct view *view, const char *typed)) {
    display_ask(display, question, "", done);
    display->prompt.yes_or_no = true;
}

static void finish_prompt(struct display *display, bool accepted) {
    void (*done)(struct view *, const char *) = display->prompt.done;
    char *typed = text_take(&display->prompt.typed);
    display_end_prompt(display);
    if (accepted)
        done(display->view, typed);
    free(typed);
}

static void erase_character(struct text *typed) {
    while (typed->length > 0 && (typed->bytes[--typed->length] & 0xc0) == 0x80)
        continue;
    text_add(typed, "");
}

/* False for a key that the view should have: one that scrolls, or leaves an empty prompt. */
static bool press_in_prompt(struct display *display, int key) {
    enum { LONGEST_LINE = 200 };
    struct text *typed = &display->prompt.typed;
    if (display->prompt.yes_or_no) {
        finish_prompt(display, key == 'y' || key == 'Y');
    } else if (key == PRESS_ENTER || key == PRESS_ESCAPE) {
        finish_prompt(display, key == PRESS_ENTER && typed->length > 0);
    } else if (key == PRESS_BACKSPACE) {
        erase_character(typed);
    } else if (key == PRESS_CONTROL('U') || key == PRESS_CONTROL('W')) {
        text_free(typed);
    } else if ((key == PRESS_LEFT || key == PRESS_RIGHT) && typed->length == 0) {
        finish_prompt(display, false);
        return false;
    } else if (key >= ' ' && key < PRESS_UP && typed->length < LONGEST_LINE) {
        text_add_format(typed, "%lc", (wint_t)key);
    } else {
        return key < PRESS_UP || key == PRESS_LEFT || key == PRESS_RIGHT || key == PRESS_CLICK;
    }
    return true;
}

/* A click selects an item, and a click on the selected item enters it. */
static enum request click(struct view *view, struct press press) {
    size_t at = (size_t)(view->main.top + press.row - 1);
    if (view->side_has_keys || press.row <= view->pinned || press.row > view->height ||
        at >= view->main.sheet.lines.count || !view->selected)
        return REQUEST_NONE;
    int item = view->main.sheet.lines.items[at].item;
    if (item == view->selected)
        return REQUEST_ENTER;
    view->selected = item ? item : view->selected;
    return REQUEST_NONE;
}

static enum request request_of(struct view *view, struct press press) {
    if (press.key >= PRESS_WHEEL_UP && press.key <= PRESS_CLICK)
        view->side_has_keys = view->side.sheet.width > 0 && press.column >= view->side.left;
    if (press.key == PRESS_CLICK)
        return click(view, press);
    const struct binding *const lists[] = {view->is_finding ? match_bindings : NULL,
                                           view->kind->bindings, view->kind->shared_bindings,
                                           general_bindings};
    return keys_request(lists, COUNT_OF(lists), press.key);
}

static void find(struct view *view, const char *typed) {
    if (!(view->is_finding = view_find(view, typed)))
        display_say(view->display, ROLE_WARNING, "'%s' is not on this screen.", typed);
}

static enum request carry_out(struct display *display, enum request request) {
    struct view *view = display->view;
    if (request == REQUEST_BACK && view->is_finding) {
        view->is_finding = false;
        line_free(&view->wanted);
        return REQUEST_NONE;
    }
    if ((view->kind->request && view->kind->request(view, request)) || view_move(view, request))
        return REQUEST_NONE;
    switch (request) {
    case REQUEST_BACK:
        if (view->below)
            display_pop(display);
        break;
    case REQUEST_FIND: display_ask(display, "Find: ", "", find); break;
    case REQUEST_VIEW_HELP: help_view_open(display); break;
    case REQUEST_REDRAW: display->soiled = true; break;
    case REQUEST_QUIT: display->quitting = true; break;
    default: return request;
    }
    return REQUEST_NONE;
}

enum request display_press(struct display *display, struct press press) {
    if (press.key == PRESS_OTHER)
        return REQUEST_NONE;
    if (terminal_columns() < DISPLAY_LEAST_COLUMNS || terminal_rows() < DISPLAY_LEAST_ROWS) {
        display->quitting |= press.key == 'q';
        return REQUEST_NONE;
    }
    line_free(&display->message);
    display->stale = true;
    if (display->prompt.done && press_in_prompt(display, press.key))
        return REQUEST_NONE;
    struct view *view = display->view;
    enum request request = request_of(view, press);
    if (request)
        return carry_out(display, request);
    if (view->kind->type)
        view->kind->type(view, press.key);
    return REQUEST_NONE;
}
