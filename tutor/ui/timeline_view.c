/* The screen of the timeline. The chart stays in sight while the list moves under it. */
#include "tutor/sheet/timeline_sheet.h"
#include "tutor/ui/insight_view.h"

#include <string.h>

struct timeline_view {
    struct insight_view base;
    struct timeline timeline;
    size_t chosen, first, rows;
    char wanted[DISPLAY_LEAST_COLUMNS]; /* what `/` last looked for */
};

static bool load(struct insight_view *view, struct error *error) {
    struct timeline_view *self = (struct timeline_view *)view;
    self->timeline = timeline_make(&view->recorder.recording);
    self->chosen = self->first = 0;
    return self->timeline.operations.count ||
           error_refuse(error, "Nothing was copied or launched.");
}

static void unload(struct insight_view *view) {
    timeline_free(&((struct timeline_view *)view)->timeline);
}

static void fill(struct insight_view *base) {
    struct timeline_view *self = (struct timeline_view *)base;
    struct view *view = &base->view;
    struct sheet *sheet = &view->main.sheet;
    timeline_sheet_add_chart(sheet, &base->recorder.recording, &self->timeline, self->chosen,
                             (size_t)view->height / 3);
    sheet_gap(sheet);
    int rows = view->height - (int)sheet->lines.count - 1;
    self->rows = rows < 1 ? 1 : (size_t)rows;
    if (self->chosen < self->first)
        self->first = self->chosen;
    if (self->chosen >= self->first + self->rows)
        self->first = self->chosen + 1 - self->rows;
    timeline_sheet_add_list(sheet, &self->timeline, self->first, self->rows, self->chosen);
    view->selected = 1;
}

static void find_again(struct timeline_view *self, int direction) {
    size_t count = self->timeline.operations.count;
    for (size_t tried = 1; tried <= count; tried++) {
        size_t at = (self->chosen + (direction > 0 ? tried : count - tried)) % count;
        char *name = timeline_sheet_name(&self->timeline.operations.items[at]);
        bool found = strcasestr(name, self->wanted) != NULL;
        free(name);
        if (found) {
            self->chosen = at;
            return;
        }
    }
    display_say(self->base.view.display, ROLE_WARNING, "'%s' is not in the list.", self->wanted);
}

static void find(struct view *view, const char *typed) {
    struct timeline_view *self = (struct timeline_view *)view;
    snprintf(self->wanted, sizeof self->wanted, "%s", typed);
    find_again(self, 1);
}

static void move(struct timeline_view *self, int64_t by) {
    int64_t wanted = (int64_t)self->chosen + by,
            last = (int64_t)self->timeline.operations.count - 1;
    self->chosen = (size_t)(wanted < 0 ? 0 : wanted > last ? last : wanted);
}

static bool request(struct insight_view *view, enum request request) {
    struct timeline_view *self = (struct timeline_view *)view;
    switch (request) {
    case REQUEST_UP:
    case REQUEST_LEFT:
    case REQUEST_SCROLL_UP: move(self, -1); break;
    case REQUEST_DOWN:
    case REQUEST_RIGHT:
    case REQUEST_SCROLL_DOWN: move(self, 1); break;
    case REQUEST_HALF_UP:
    case REQUEST_PAGE_UP: move(self, -(int64_t)self->rows); break;
    case REQUEST_HALF_DOWN:
    case REQUEST_PAGE_DOWN: move(self, (int64_t)self->rows); break;
    case REQUEST_TOP: move(self, -TIMELINE_MOST_OPERATIONS); break;
    case REQUEST_BOTTOM: move(self, TIMELINE_MOST_OPERATIONS); break;
    case REQUEST_FIND: display_ask(view->view.display, "Find: ", "", find); break;
    case REQUEST_NEXT: find_again(self, 1); break;
    case REQUEST_PREVIOUS: find_again(self, -1); break;
    default: return false;
    }
    return true;
}

void timeline_view_open(struct ui *ui) {
    static const struct binding bindings[] = {
        {REQUEST_NEXT, {'n'}, NULL, NULL},
        {REQUEST_PREVIOUS, {'N'}, NULL, NULL},
        {0},
    };
    static const struct insight_screen screen = {.opener = REQUEST_VIEW_TIMELINE,
                                                 .title = "Timeline",
                                                 .load = load,
                                                 .unload = unload,
                                                 .fill = fill,
                                                 .request = request,
                                                 .bindings = bindings};
    insight_view_open(ui, &NEW(struct timeline_view)->base, &screen,
                      (struct record_wish){.counts = true});
}
