/* The help screen, written from the bindings of the screen below it. */
#include "tutor/sheet/table.h"
#include "tutor/ui/ui.h"
#include "tutor/ui/views.h"

static bool is_taken(const struct binding *const *lists, size_t count,
                     const struct binding *binding, int key) {
    enum request request = keys_request(lists, count, key);
    return request && request != binding->request;
}

static void add_binding(struct table *table, const struct binding *const *lists, size_t earlier,
                        const struct binding *binding) {
    enum { KEYS_WIDTH = 22 };
    struct line keys = {0};
    for (int i = 0; i < BINDING_KEYS && binding->keys[i]; i++) {
        if (is_taken(lists, earlier, binding, binding->keys[i]))
            continue;
        char *name = keys_name(binding->keys[i]);
        line_add(&keys, ROLE_QUIET, keys.cells.count ? ", " : " ");
        line_add(&keys, ROLE_KEY, name);
        free(name);
    }
    if (keys.cells.count == 0)
        return;
    line_fill(&keys, ROLE_TEXT, " ", KEYS_WIDTH);
    *table_cell(table) = keys;
    line_add(table_cell(table), ROLE_TEXT, binding->help);
}

static void fill_help(struct view *view) {
    const struct view_kind *kind = view->below->kind;
    const struct binding *const lists[] = {kind->bindings, kind->shared_bindings, general_bindings};
    struct table table = {.columns = 2};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const struct binding *binding = lists[i]; binding && binding->request; binding++)
            if (binding->help &&
                ((view->ui && view->ui->study) || !keys_need_course(binding->request)))
                add_binding(&table, lists, i, binding);
        if (i > 0) {
            sheet_section(&view->main.sheet, ROLE_HEADING,
                          i == 1 ? "On the screen you came from" : "Everywhere");
            table_finish(&table, &view->main.sheet);
        }
    }
}

void help_view_open(struct display *display) {
    static const struct view_kind kind = {.shared_bindings = overlay_bindings, .fill = fill_help};
    if (display->view->kind == &kind) {
        display_pop(display);
        return;
    }
    struct view *view = NEW(struct view);
    *view = (struct view){.kind = &kind, .title = text_copy("Keys")};
    display_push(display, view);
}
