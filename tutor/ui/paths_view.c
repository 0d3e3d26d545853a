/* The screen on which a learner chooses a path through the course. */
#include "tutor/study/describe.h"
#include "tutor/ui/ui.h"
#include "tutor/ui/views.h"

/* The items are the paths, from 1, and then the whole course. */
static const struct path *path_of(const struct course *course, int item) {
    return item <= (int)course->paths.count ? &course->paths.items[item - 1] : NULL;
}

static void fill(struct view *view) {
    enum { SHARE_COLUMN = 34, BAR_WIDTH = 10 };
    struct study *study = view->ui->study;
    struct sheet *sheet = &view->main.sheet;
    sheet_line(sheet);
    for (int item = 1; item <= (int)study->course->paths.count + 1; item++) {
        const struct path *path = path_of(study->course, item);
        int passed, total;
        study_count(study, path, NULL, &passed, &total);
        struct line *line = sheet_line(sheet);
        line->item = item;
        line_add(line, ROLE_ADDED, path == study->path ? " ● " : "   ");
        line_add(line, ROLE_HEADING, path ? path->title : "The whole course");
        line_clip(line, SHARE_COLUMN - 1);
        line_fill(line, ROLE_TEXT, " ", SHARE_COLUMN);
        describe_share(line, passed, total, BAR_WIDTH);
        const struct exercise *next = study_next_on(study, path, NULL);
        if (next)
            line_add_format(line, ROLE_QUIET, "  next: %s", next->id);
        line_clip(line, sheet->width);
        line = sheet_line(sheet);
        line_add_format(line, ROLE_QUIET, "   %s", path ? path->summary : "Every lesson.");
        line_clip(line, sheet->width);
        sheet_gap(sheet);
    }
}

static bool request(struct view *view, enum request request) {
    if (request != REQUEST_ENTER)
        return false;
    struct ui *ui = view->ui;
    ui->study->path = path_of(ui->study->course, view->selected);
    bookmark_choose_path(&ui->bookmark, ui->study->path);
    display_pop(&ui->display);
    return true;
}

void paths_view_open(struct ui *ui) {
    static const struct binding bindings[] = {
        {REQUEST_ENTER, {PRESS_ENTER}, "follow", "Show only this path's lessons in the outline"},
        {0},
    };
    static const struct view_kind kind = {.bindings = bindings,
                                          .shared_bindings = overlay_bindings,
                                          .fill = fill,
                                          .request = request};
    const struct study *study = ui->study;
    struct view *view = NEW(struct view);
    *view = (struct view){.kind = &kind, .title = text_copy("Paths")};
    view_select(view, study->path ? (int)(study->path - study->course->paths.items) + 1 : 1);
    display_push(&ui->display, view);
}
