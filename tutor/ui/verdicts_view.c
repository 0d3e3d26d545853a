/* The screens of a grading folder: its verdicts, and each beside its source. */
#include "grader/base/json.h"
#include "tutor/classroom/verdicts.h"
#include "tutor/sheet/source.h"
#include "tutor/sheet/table.h"
#include "tutor/ui/review.h"

#include <string.h>

struct verdicts_view {
    struct view view;
    const char *folder;
    const json_t *list;
};

void verdicts_add_table(struct sheet *sheet, const json_t *list) {
    const char *const headings[] = {"Exercise", "Student", "Verdict",
                                    "The same, but for names, as"};
    struct table table = {.columns = COUNT_OF(headings), .has_heading = true};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        line_add(table_cell(&table), ROLE_STRONG, headings[i]);
    size_t index;
    const json_t *item;
    json_array_foreach(list, index, item) {
        struct line *first = table_cell(&table);
        first->item = (int)index + 1;
        line_add(first, ROLE_CODE, json_key_string(item, "exercise"));
        line_add(table_cell(&table), ROLE_TEXT, json_key_string(item, "student"));
        line_add_format(table_cell(&table),
                        json_key_is(item, "verdict", "pass") ? ROLE_ADDED : ROLE_WARNING, "%s%s",
                        json_key_string(item, "verdict"),
                        json_object_get(item, "overridden_from") ? " (override)" : "");
        line_add(table_cell(&table), ROLE_QUIET, json_key_string(item, "same_as"));
    }
    table_finish(&table, sheet);
}

static void fill_answer(struct view *view) {
    const struct verdicts_view *self = (struct verdicts_view *)view;
    const json_t *item = json_array_get(self->list, (size_t)view->below->selected - 1);
    struct sheet *source = view->side.sheet.width ? &view->side.sheet : &view->main.sheet;
    struct snapshot files = {0};
    text_replace(&view->title,
                 text_format("%s, %s: %s", json_key_string(item, "student"),
                             json_key_string(item, "exercise"), json_key_string(item, "verdict")));
    if (json_object_get(item, "same_as"))
        sheet_say(&view->main.sheet, ROLE_WARNING, "The same, but for names and layout, as %s.",
                  json_key_string(item, "same_as"));
    char *feedback = text_copy(json_key_string(item, "feedback")), *rest = feedback;
    for (const char *line; (line = strsep(&rest, "\n"));)
        line_add(sheet_line(&view->main.sheet), ROLE_TEXT, line);
    verdicts_source(self->folder, item, &files);
    source_add_files(source, &files, NULL);
    snapshot_free(&files);
    free(feedback);
}

static bool request_in_answer(struct view *view, enum request request) {
    int item = view->below->selected + (request == REQUEST_NEXT) - (request == REQUEST_PREVIOUS);
    if (item >= 1 && item <= (int)json_array_size(((struct verdicts_view *)view)->list) &&
        item != view->below->selected) {
        view_select(view->below, item);
        view->main.top = view->side.top = 0;
    }
    return request == REQUEST_NEXT || request == REQUEST_PREVIOUS;
}

static void fill_list(struct view *view) {
    verdicts_add_table(&view->main.sheet, ((struct verdicts_view *)view)->list);
    view->pinned = 2;
}

static bool request_in_list(struct view *view, enum request request) {
    static const struct binding bindings[] = {
        {REQUEST_NEXT, {'n'}, "next", "The next answer"},
        {REQUEST_PREVIOUS, {'p'}, "previous", "The one before"},
        {0}};
    static const struct view_kind kind = {.bindings = bindings,
                                          .shared_bindings = overlay_bindings,
                                          .full_width = true,
                                          .has_side = true,
                                          .fill = fill_answer,
                                          .request = request_in_answer};
    const struct verdicts_view *self = (struct verdicts_view *)view;
    if (request != REQUEST_ENTER)
        return false;
    struct verdicts_view *answer = NEW(struct verdicts_view);
    *answer =
        (struct verdicts_view){{.kind = &kind, .title = text_copy("")}, self->folder, self->list};
    display_push(view->display, &answer->view);
    return true;
}

bool verdicts_run(const char *folder, const json_t *list, struct error *error) {
    static const struct binding bindings[] = {
        {REQUEST_ENTER, {PRESS_ENTER}, "source", "The answer, with what its check found"},
        {REQUEST_FIND, {'/'}, "find", NULL},
        {0}};
    static const struct view_kind kind = {
        .bindings = bindings, .full_width = true, .fill = fill_list, .request = request_in_list};
    struct verdicts_view *self = NEW(struct verdicts_view);
    *self = (struct verdicts_view){
        {.kind = &kind, .title = text_copy("Verdicts"), .selected = 1}, folder, list};
    return review_run_view(&self->view, "checked from source", error);
}
