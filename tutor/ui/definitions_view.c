/* The screens of the glossary and the quick reference. */
#include "tutor/study/describe.h"
#include "tutor/ui/ui.h"
#include "tutor/ui/views.h"

struct definitions_view {
    struct view view;
    const definition_list *definitions;
    bool by_chapter;
    const struct definition *sought; /* to be put at the top, once */
};

static void fill(struct view *view) {
    struct definitions_view *self = (struct definitions_view *)view;
    struct sheet *sheet = &view->main.sheet;
    if (self->sought) {
        definition_list before = *self->definitions;
        before.count = (size_t)(self->sought - before.items);
        describe_definitions(sheet, &before, self->by_chapter);
        view->main.top = (int)sheet->lines.count;
        sheet_free(sheet);
        self->sought = NULL;
    }
    describe_definitions(sheet, self->definitions, self->by_chapter);
    if (self->definitions->count == 0)
        sheet_say(sheet, ROLE_TEXT, "This course has none.");
}

static void open_definitions(struct ui *ui, const char *title, const definition_list *definitions,
                             bool by_chapter) {
    static const struct view_kind kind = {.shared_bindings = overlay_bindings, .fill = fill};
    if (ui->display.view->kind == &kind)
        display_pop(&ui->display);
    struct definitions_view *self = NEW(struct definitions_view);
    self->view = (struct view){.kind = &kind, .title = text_copy(title)};
    self->definitions = definitions;
    self->by_chapter = by_chapter;
    display_push(&ui->display, &self->view);
}

void glossary_view_open(struct ui *ui) {
    open_definitions(ui, "Glossary", &ui->study->course->glossary, false);
}

void reference_view_open(struct ui *ui) {
    open_definitions(ui, "Quick reference", &ui->study->course->reference, true);
}

void definitions_view_seek(struct view *view, const struct definition *definition) {
    ((struct definitions_view *)view)->sought = definition;
}
