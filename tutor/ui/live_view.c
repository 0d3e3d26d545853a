/* The screens of a class at work: everyone, the same without names, and one student's last check.
 */
#include "grader/base/json.h"
#include "tutor/sheet/source.h"
#include "tutor/ui/review.h"

#include <string.h>

struct live_view {
    struct view view;
    struct live_source source;
    presence_list class;
    time_t read_at;
    bool is_anonymous;
};

struct attempt_view {
    struct view view;
    json_t *shared;
};

static void fill_attempt(struct view *view) {
    const json_t *shared = ((struct attempt_view *)view)->shared;
    struct sheet *listing = view->side.sheet.width ? &view->side.sheet : &view->main.sheet;
    struct snapshot files = {0};
    struct result result;
    const char *name;
    json_t *text;
    if (!result_from_json(json_object_get(shared, "result"), &result)) {
        sheet_say(&view->main.sheet, ROLE_TEXT, "They have shared no attempt yet.");
        return;
    }
    json_object_foreach(json_object_get(shared, "files"), name, text)
        snapshot_add(&files, name, json_is_string(text) ? json_string_value(text) : "",
                     json_string_length(text));
    source_add_report(&view->main.sheet, &result, (struct report_options){.sources = &files});
    source_add_files(listing, &files, &result.findings);
    snapshot_free(&files);
    result_free(&result);
}

static void close_attempt(struct view *view) {
    json_decref(((struct attempt_view *)view)->shared);
}

static void open_attempt(struct display *display, const struct presence *one) {
    static const struct view_kind kind = {.shared_bindings = overlay_bindings,
                                          .full_width = true,
                                          .has_side = true,
                                          .fill = fill_attempt,
                                          .close = close_attempt};
    struct attempt_view *self = NEW(struct attempt_view);
    *self = (struct attempt_view){{.kind = &kind, .title = text_copy(one->name)},
                                  json_incref(one->shared)};
    display_push(display, &self->view);
}

/* The cursor stays on its student, wherever their row moves. */
static void poll(struct view *view) {
    struct live_view *self = (struct live_view *)view;
    if (difftime(time(NULL), self->read_at) < self->source.seconds)
        return;
    presence_list before = self->class;
    const char *key = view->selected >= 1 && view->selected <= (int)before.count
                          ? before.items[view->selected - 1].key
                          : "";
    self->class = self->source.read(self->source.invocation);
    self->read_at = time(NULL);
    view->selected = self->class.count > 0;
    ARRAY_EACH(one, self->class)
        if (strcmp(one->key, key) == 0)
            view->selected = (int)(one - self->class.items) + 1;
    live_free(&before);
    view->display->stale = true;
}

static void fill(struct view *view) {
    const struct live_view *self = (struct live_view *)view;
    live_add_summary(&view->main.sheet, &self->class, self->is_anonymous);
    view->pinned = self->is_anonymous ? 0 : (int)view->main.sheet.lines.count + 3;
    if (!self->is_anonymous)
        live_add_students(&view->main.sheet, &self->class);
}

static bool request(struct view *view, enum request request) {
    struct live_view *self = (struct live_view *)view;
    self->is_anonymous ^= request == REQUEST_VIEW_ANONYMOUS;
    if (request == REQUEST_ENTER && !self->is_anonymous && view->selected && self->class.count)
        open_attempt(view->display, &self->class.items[view->selected - 1]);
    return request == REQUEST_ENTER || request == REQUEST_VIEW_ANONYMOUS;
}

static void close_view(struct view *view) {
    live_free(&((struct live_view *)view)->class);
}

bool live_run(struct live_source source, bool is_anonymous, struct error *error) {
    static const struct binding bindings[] = {
        {REQUEST_ENTER, {PRESS_ENTER}, "last check", "The student's last attempt, with its source"},
        {REQUEST_VIEW_ANONYMOUS,
         {'a'},
         "anonymous",
         "Hide the names, for a projector; or show them again"},
        {REQUEST_FIND, {'/'}, "find", NULL},
        {0},
    };
    static const struct view_kind kind = {.bindings = bindings,
                                          .full_width = true,
                                          .fill = fill,
                                          .request = request,
                                          .poll = poll,
                                          .close = close_view};
    struct live_view *self = NEW(struct live_view);
    *self = (struct live_view){.view = {.kind = &kind, .title = text_copy("The class, live")},
                               .source = source,
                               .is_anonymous = is_anonymous};
    return review_run_view(&self->view, "the learners' own claims", error);
}
