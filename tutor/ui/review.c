/* The screens of a whole class: the grid, who needs attention, and the exercises. */
#include "tutor/ui/review.h"

#include "tutor/classroom/review_sheet.h"

struct class_view {
    struct view view;
    const struct review *review;
    struct grid grid;
};

static void fill_attention(struct view *view) {
    review_add_attention(&view->main.sheet, ((struct class_view *)view)->review);
    ARRAY_EACH(line, view->main.sheet.lines)
        if (line->item && !view->selected)
            view_select(view, line->item);
}

static bool request_in_attention(struct view *view, enum request request) {
    const struct review *review = ((struct class_view *)view)->review;
    size_t cell = (size_t)view->selected - 1, columns = review->columns.count;
    if (request == REQUEST_ENTER && view->selected)
        student_view_open(view->display, review, &review->rows.items[cell / columns],
                          review->columns.items[cell % columns].exercise);
    return request == REQUEST_ENTER;
}

static void fill_exercises(struct view *view) {
    review_add_exercises(&view->main.sheet, ((struct class_view *)view)->review);
}

static void open_list(const struct class_view *grid, enum request request) {
    static const struct binding bindings[] = {
        {REQUEST_ENTER, {PRESS_ENTER}, "attempts", "That student's attempts"}, {0}};
    static const struct view_kind attention = {.bindings = bindings,
                                               .shared_bindings = overlay_bindings,
                                               .fill = fill_attention,
                                               .request = request_in_attention};
    static const struct view_kind exercises = {.shared_bindings = overlay_bindings,
                                               .fill = fill_exercises};
    bool stuck = request == REQUEST_VIEW_STUCK;
    struct class_view *self = NEW(struct class_view);
    self->review = grid->review;
    self->view = (struct view){.kind = stuck ? &attention : &exercises,
                               .title = text_copy(stuck ? "Who needs help" : "Commonest findings")};
    display_push(grid->view.display, &self->view);
}

static const struct effort_cell *cell_at_cursor(const struct class_view *self,
                                                const struct exercise **exercise) {
    *exercise = NULL;
    if (self->grid.columns.count == 0)
        return NULL;
    size_t column = self->grid.columns.items[self->grid.cursor_column];
    *exercise = self->review->columns.items[column].exercise;
    return &self->review->rows.items[self->view.selected - 1].cells[column];
}

static void describe_cursor(const struct class_view *self) {
    const struct review_row *row = &self->review->rows.items[self->view.selected - 1];
    const struct exercise *exercise;
    const struct effort_cell *cell = cell_at_cursor(self, &exercise);
    struct line *line = &self->view.display->busy;
    line_free(line);
    if (row->problem || !cell) {
        line_add(line, ROLE_WARNING,
                 row->problem ? row->problem : "Nobody has begun any exercise.");
        return;
    }
    char *description = review_describe(cell);
    line_add_format(line, ROLE_TEXT, "%s: %s", exercise->id, description);
    free(description);
}

static void fill_grid(struct view *view) {
    struct class_view *self = (struct class_view *)view;
    struct grid *grid = &self->grid;
    struct sheet *sheet = &view->main.sheet;
    view->selected = grid->cursor_row = view->selected ? view->selected : 1;
    grid->first = grid->cursor_column < grid->first ? grid->cursor_column : grid->first;
    for (grid_fit(grid, sheet->width);
         grid->count && grid->cursor_column >= grid->first + grid->count; grid->first++)
        continue;
    grid_add_legend(sheet);
    grid_add_heading(sheet, self->review, grid);
    view->pinned = (int)sheet->lines.count;
    for (size_t row = 0; row < self->review->rows.count; row++)
        grid_add_row(sheet, self->review, grid, row);
    describe_cursor(self);
}

static bool request_in_grid(struct view *view, enum request request) {
    struct class_view *self = (struct class_view *)view;
    struct grid *grid = &self->grid;
    const struct exercise *exercise;
    const struct effort_cell *cell = cell_at_cursor(self, &exercise);
    switch (request) {
    case REQUEST_LEFT: grid->cursor_column -= grid->cursor_column > 0; return true;
    case REQUEST_RIGHT:
        grid->cursor_column += grid->cursor_column + 1 < grid->columns.count;
        return true;
    case REQUEST_VIEW_STUCK:
    case REQUEST_VIEW_FINDINGS: open_list(self, request); break;
    case REQUEST_ENTER:
    case REQUEST_VIEW_HISTORY:
        student_view_open(view->display, self->review,
                          &self->review->rows.items[view->selected - 1],
                          request == REQUEST_ENTER && cell && cell->attempts ? exercise : NULL);
        break;
    default: return false;
    }
    line_free(&view->display->busy);
    return true;
}

static void close_grid(struct view *view) {
    ARRAY_FREE(((struct class_view *)view)->grid.columns);
}

bool review_run(const struct review *review, struct error *error) {
    static const struct binding bindings[] = {
        {REQUEST_ENTER, {PRESS_ENTER}, "attempts", "The student's attempts at this exercise"},
        {REQUEST_VIEW_HISTORY, {'a'}, "all", "All of the student's exercises"},
        {REQUEST_VIEW_STUCK, {'s'}, "stuck", "Who is stuck, and who never started"},
        {REQUEST_VIEW_FINDINGS, {'f'}, "findings", "The commonest findings of each exercise"},
        {REQUEST_FIND, {'/'}, "find", NULL},
        {REQUEST_RIGHT, {PRESS_RIGHT, 'l'}, NULL, "The next exercise"},
        {REQUEST_LEFT, {PRESS_LEFT, 'h'}, NULL, "The exercise before"},
        {0},
    };
    static const struct view_kind kind = {.bindings = bindings,
                                          .full_width = true,
                                          .fill = fill_grid,
                                          .request = request_in_grid,
                                          .close = close_grid};
    struct class_view *self = NEW(struct class_view);
    *self = (struct class_view){
        {.kind = &kind, .title = text_format("%zu students", review->rows.count)},
        review,
        grid_make(review)};
    return review_run_view(&self->view, "the learners' own claims", error);
}

bool review_run_view(struct view *view, const char *corner, struct error *error) {
    enum { IDLE_MILLISECONDS = 500 };
    if (!terminal_start(error)) {
        view_free(view);
        return false;
    }
    struct display display = {.corner = text_copy(corner)};
    display_push(&display, view);
    while (!display.quitting && !terminal_ending() && !terminal_interrupted()) {
        if (display.view->kind->poll)
            display.view->kind->poll(display.view);
        display_draw(&display);
        struct press press = terminal_read();
        if (press.key == PRESS_NONE)
            terminal_wait(-1, IDLE_MILLISECONDS);
        else
            display_press(&display, press);
    }
    terminal_stop();
    display_free(&display);
    return true;
}
