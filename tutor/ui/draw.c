/* Drawing a display: title bar, panes, status line and key bar. */
#include "tutor/ui/display.h"

enum { BARS = 3, MORE_WIDTH = 15 };

static void draw_and_free(int row, struct line *line) {
    terminal_draw(row, 0, terminal_columns(), line);
    line_free(line);
}

static void draw_too_small(void) {
    struct sheet sheet = {.width = terminal_columns()};
    sheet_say(&sheet, ROLE_STRONG, "This window is too small.");
    sheet_say(&sheet, ROLE_TEXT,
              "It is %dx%d, and hiptutor needs %dx%d. Enlarge it, or press q to quit.",
              terminal_columns(), terminal_rows(), DISPLAY_LEAST_COLUMNS, DISPLAY_LEAST_ROWS);
    for (int row = 0; row < (int)sheet.lines.count && row < terminal_rows(); row++)
        terminal_draw(row, 0, sheet.width, &sheet.lines.items[row]);
    sheet_free(&sheet);
}

/* Joins the two into `left`, with `filler` between them, as wide as the window. */
static void spread(struct line *left, struct line *right, enum role role, const char *filler) {
    int room = terminal_columns() - line_width(right);
    line_clip(left, room - 1);
    line_fill(left, role, filler, room);
    line_add_line(left, right);
    line_free(right);
}

static void draw_title(const struct display *display) {
    struct line left = {0}, right = {0};
    line_add_format(&left, ROLE_BAR, " hiptutor │ %s", display->view->title);
    if (display->corner)
        line_add_format(&right, ROLE_BAR, " %s ", display->corner);
    spread(&left, &right, ROLE_BAR, " ");
    draw_and_free(0, &left);
}

static void draw_pane(const struct view *view, const struct pane *pane) {
    for (int row = 0; row < view->height && pane->top + row < (int)pane->sheet.lines.count; row++) {
        int top = pane == &view->main && row < view->pinned ? 0 : pane->top;
        const struct line *source = &pane->sheet.lines.items[top + row];
        struct line line = {0};
        bool selected = source->item && source->item == view->selected;
        /* The sign is for when neither colour nor reverse video can be seen. */
        line_add(&line, ROLE_KEY,
                 selected && (row == 0 || source[-1].item != source->item) ? "▶" : " ");
        line_add_line(&line, source);
        if (selected)
            line_fill(&line, ROLE_TEXT, " ", pane->sheet.width + 1);
        for (size_t i = 1; selected && i < line.cells.count; i++)
            line.cells.items[i].role = ROLE_SELECTED;
        for (int at = 0; (at = line_find(&line, &view->wanted, at)) >= 0; at++)
            for (size_t i = 0; i < view->wanted.cells.count; i++)
                line.cells.items[(size_t)at + i].role = ROLE_MATCH;
        terminal_draw(row + 1, pane->left - 1, pane->sheet.width + 1, &line);
        line_free(&line);
    }
}

static void draw_body(const struct view *view) {
    draw_pane(view, &view->main);
    if (view->side.sheet.width == 0)
        return;
    draw_pane(view, &view->side);
    struct line divider = {0};
    line_add(&divider, view->side_has_keys ? ROLE_KEY : ROLE_QUIET,
             view->side_has_keys ? "┃" : "│");
    for (int row = 1; row <= view->height; row++)
        terminal_draw(row, view->side.left - 2, 1, &divider);
    line_free(&divider);
}

static void draw_status(const struct display *display, int row) {
    const struct view *view = display->view;
    const struct pane *pane = view->side_has_keys ? &view->side : &view->main;
    const struct line *const news[] = {&display->message, &display->busy};
    struct line left = {0}, right = {0};
    for (size_t i = 0; i < COUNT_OF(news); i++) {
        if (news[i]->cells.count == 0)
            continue;
        line_add(&left, ROLE_QUIET, "─ ");
        line_add_line(&left, news[i]);
        line_add(&left, ROLE_TEXT, " ");
    }
    bool crowded = line_width(&left) > terminal_columns() - MORE_WIDTH;
    int below = (int)pane->sheet.lines.count - pane->top - view->height;
    if (crowded)
        line_add(&right, ROLE_KEY, below > 0 ? " ▼" : "");
    else if (below > 0)
        line_add_format(&right, ROLE_KEY, " ▼ %d more ", below);
    else if (pane->top > 0)
        line_add(&right, ROLE_QUIET, " end ");
    line_add(&right, ROLE_QUIET, "─");
    spread(&left, &right, ROLE_QUIET, "─");
    draw_and_free(row, &left);
}

/* Gives the cursor's column. */
static int draw_prompt(const struct display *display, int row) {
    struct line left = {0}, right = {0}, typed = {0};
    line_add_format(&left, ROLE_KEY, " %s", display->prompt.label);
    line_add(&right, ROLE_QUIET,
             display->prompt.yes_or_no ? " y/n " : " Enter accepts, Esc leaves ");
    line_add(&typed, ROLE_TEXT, text_string(&display->prompt.typed));
    int excess =
        line_width(&left) + line_width(&typed) + line_width(&right) + 1 - terminal_columns();
    ARRAY_EACH(cell, typed.cells) {
        if (excess <= 0)
            ARRAY_PUSH(left.cells, *cell);
        excess -= cell_width(*cell);
    }
    int cursor = line_width(&left);
    spread(&left, &right, ROLE_TEXT, " ");
    draw_and_free(row, &left);
    line_free(&typed);
    return cursor;
}

struct key_bar {
    struct line left, right; /* help and quit keep their place at the right */
    bool shown[REQUEST_COUNT];
    const struct binding *lists[5];
};

/* An earlier list may have taken the key for something else. */
static bool is_in_force(const struct key_bar *bar, const struct binding *binding) {
    return keys_request(bar->lists, COUNT_OF(bar->lists), binding->keys[0]) == binding->request;
}

static void add_key(struct key_bar *bar, const struct view *view, const struct binding *binding) {
    enum { RIGHT_WIDTH = 16 };
    enum request request = binding->request;
    if (!binding->label || bar->shown[request] || !is_in_force(bar, binding) ||
        (view->kind->offers && !view->kind->offers(view, request)))
        return;
    struct line entry = {0};
    char *name = keys_name(binding->keys[0]);
    line_add_format(&entry, ROLE_KEY, " %s", name);
    line_add_format(&entry, ROLE_TEXT, " %s ", binding->label);
    if (request == REQUEST_VIEW_HELP || request == REQUEST_QUIT)
        line_add_line(&bar->right, &entry);
    else if (line_width(&bar->left) + line_width(&entry) < terminal_columns() - RIGHT_WIDTH)
        line_add_line(&bar->left, &entry);
    bar->shown[request] = true;
    line_free(&entry);
    free(name);
}

static void draw_keys(const struct view *view, int row) {
    static const struct binding busy_bindings[] = {{REQUEST_CANCEL, {'x'}, "cancel", NULL}, {0}};
    struct key_bar bar = {
        .lists = {view->ui && view->display->busy.cells.count ? busy_bindings : NULL,
                  view->is_finding ? match_bindings : NULL, view->kind->bindings,
                  view->kind->shared_bindings, general_bindings}};
    for (size_t i = 0; i < COUNT_OF(bar.lists); i++)
        for (const struct binding *binding = bar.lists[i]; binding && binding->request; binding++)
            add_key(&bar, view, binding);
    spread(&bar.left, &bar.right, ROLE_TEXT, " ");
    draw_and_free(row, &bar.left);
}

void display_draw(struct display *display) {
    int rows = terminal_rows(), columns = terminal_columns(), cursor = -1;
    terminal_clear(display->soiled);
    display->soiled = false;
    if (columns < DISPLAY_LEAST_COLUMNS || rows < DISPLAY_LEAST_ROWS) {
        draw_too_small();
    } else {
        if (display->stale || display->view->height != rows - BARS || display->columns != columns)
            view_lay_out(display->view, columns, rows - BARS);
        display->stale = false;
        display->columns = columns;
        draw_title(display);
        draw_body(display->view);
        draw_status(display, rows - 2);
        if (display->prompt.done)
            cursor = draw_prompt(display, rows - 1);
        else
            draw_keys(display->view, rows - 1);
    }
    terminal_show(cursor < 0 ? -1 : rows - 1, cursor);
}
