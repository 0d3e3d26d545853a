/* What the screens about a recorded run share. */
#include "tutor/ui/insight_view.h"

#include "tutor/ui/opened.h"

static const struct binding shared_bindings[] = {
    {REQUEST_BACK, {PRESS_ESCAPE, 'q'}, "close", "Back to the screen before"},
    {REQUEST_VIEW_MAP, {'m'}, "map", "The index map"},
    {REQUEST_VIEW_STEPS, {'t'}, "step", "The wavefront stepper"},
    {REQUEST_VIEW_PROFILE, {'P'}, "profile", "The profile and the budgets"},
    {REQUEST_VIEW_TIMELINE, {'T'}, "timeline", "The timeline"},
    {REQUEST_VIEW_PICTURE, {'i'}, NULL, "A matrix result as an image"},
    {REQUEST_VIEW_HELP, {'?'}, "help", NULL},
    {REQUEST_QUIT, {'Q'}, "quit", "Quit the tutor"},
    {0},
};

static void unload(struct insight_view *self) {
    if (self->loaded && self->screen->unload)
        self->screen->unload(self);
    self->loaded = false;
}

void insight_view_record(struct insight_view *view) {
    unload(view);
    recorder_start(&view->recorder, view->view.ui, view->wish);
    view->view.display->stale = true;
}

static void poll_recorder(struct view *view) {
    struct insight_view *self = (struct insight_view *)view;
    ui_select_exercise(view->ui, self->exercise); /* a search may have led through another */
    if (self->recorder.outcomes != view->ui->outcomes) {
        display_end_prompt(view->display);
        insight_view_record(self);
    }
    if (!recorder_poll(&self->recorder))
        return;
    const char *trouble = self->recorder.recording.trouble;
    self->loaded = *trouble ? error_refuse(&self->error, "%s", trouble)
                            : !self->screen->load || self->screen->load(self, &self->error);
    view->display->stale = true;
}

static void fill(struct view *view) {
    struct insight_view *self = (struct insight_view *)view;
    if (self->loaded) {
        self->screen->fill(self);
        return;
    }
    sheet_line(&view->main.sheet);
    if (self->recorder.ready)
        sheet_say(&view->main.sheet, ROLE_WARNING, "%s", self->error.message);
    else
        sheet_say(&view->main.sheet, ROLE_QUIET,
                  self->wish.goal    ? "Searching the other blocks…"
                  : view->ui->opened ? "Recording the program on the simulator…"
                                     : "Recording one case on the simulator…");
}

static bool request(struct view *view, enum request request) {
    struct insight_view *self = (struct insight_view *)view;
    return request == self->screen->opener ||
           (self->loaded && self->screen->request && self->screen->request(self, request));
}

static bool offers(const struct view *view, enum request request) {
    const struct insight_view *self = (const struct insight_view *)view;
    if (request == self->screen->opener)
        return false;
    for (const struct binding *shared = shared_bindings; shared->request; shared++)
        if (shared->request == request)
            return true;
    return self->loaded && (!self->screen->offers || self->screen->offers(self, request));
}

static void close_view(struct view *view) {
    struct insight_view *self = (struct insight_view *)view;
    unload(self);
    recorder_free(&self->recorder);
}

void insight_view_open(struct ui *ui, struct insight_view *view,
                       const struct insight_screen *screen, struct record_wish wish) {
    view->kind = (struct view_kind){.bindings = screen->bindings,
                                    .shared_bindings = shared_bindings,
                                    .full_width = true,
                                    .has_side = screen->has_side,
                                    .fill = fill,
                                    .request = request,
                                    .offers = offers,
                                    .poll = poll_recorder,
                                    .close = close_view};
    view->view.kind = &view->kind;
    view->view.title =
        text_format("%s: %s", screen->title, ui->opened ? ui->opened->name : ui->exercise->id);
    view->screen = screen;
    view->exercise = ui->exercise;
    view->wish = wish;
    /* The stepper is opened from a cell of the map, and so leads back there. */
    const struct insight_view *top = (const struct insight_view *)ui->display.view;
    bool from_map = top->view.kind->fill == fill && top->screen->opener == REQUEST_VIEW_MAP &&
                    screen->opener == REQUEST_VIEW_STEPS;
    while (!from_map && ui->display.view->kind->fill == fill)
        display_pop(&ui->display);
    display_push(&ui->display, &view->view);
    insight_view_record(view);
}
