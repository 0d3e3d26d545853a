/* Screens of plain text: trouble, and what the compiler printed. */
#include "tutor/ui/opened.h"
#include "tutor/ui/views.h"

struct text_view {
    struct view view;
    enum role role;
    char *text;
};

static void fill(struct view *view) {
    const struct text_view *self = (struct text_view *)view;
    sheet_line(&view->main.sheet);
    sheet_say(&view->main.sheet, self->role, "%s", self->text);
}

static void close_view(struct view *view) {
    free(((struct text_view *)view)->text);
}

static void open_text(struct display *display, const char *title, enum role role,
                      const char *text) {
    static const struct binding bindings[] = {{REQUEST_BACK, {PRESS_ENTER}, NULL, NULL}, {0}};
    static const struct view_kind kind = {.bindings = bindings,
                                          .shared_bindings = overlay_bindings,
                                          .full_width = true,
                                          .fill = fill,
                                          .close = close_view};
    struct text_view *self = NEW(struct text_view);
    *self = (struct text_view){{.kind = &kind, .title = text_copy(title)}, role, text_copy(text)};
    display_push(display, &self->view);
}

void trouble_view_open(struct display *display, const char *message) {
    open_text(display, "Something went wrong", ROLE_WARNING, message);
}

void compiler_view_open(struct ui *ui) {
    const char *output =
        (ui->opened ? &ui->opened->run.result : &ui->outcome.result)->compiler_output;
    if (output && *output)
        open_text(&ui->display, "What the compiler printed", ROLE_TEXT, output);
    else
        display_say(&ui->display, ROLE_TEXT, "The compiler has printed nothing.");
}
