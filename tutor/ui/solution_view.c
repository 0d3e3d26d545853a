/* The screen of a solution and its explanation. */
#include "tutor/sheet/markdown.h"
#include "tutor/sheet/source.h"
#include "tutor/study/actions.h"
#include "tutor/ui/ui.h"
#include "tutor/ui/views.h"

struct solution_view {
    struct view view;
    const struct exercise *exercise;
    struct snapshot files;
    char *diff; /* from the learner's files, after a pass; or NULL */
};

static void fill(struct view *view) {
    const struct solution_view *self = (struct solution_view *)view;
    struct sheet *sheet = &view->main.sheet;
    if (*self->exercise->explanation) {
        sheet_section(sheet, ROLE_HEADING, "Why it works");
        markdown_add(sheet, self->exercise->explanation);
    }
    if (self->diff) {
        sheet_section(sheet, ROLE_HEADING, "From yours (-) to the solution (+)");
        if (!*self->diff)
            sheet_say(sheet, ROLE_QUIET, "They are the same.");
        source_add_diff(sheet, self->diff);
    }
    source_add_files(sheet, &self->files, NULL);
}

static void close_view(struct view *view) {
    snapshot_free(&((struct solution_view *)view)->files);
    free(((struct solution_view *)view)->diff);
}

void solution_view_open(struct ui *ui) {
    static const struct view_kind kind = {
        .shared_bindings = overlay_bindings, .fill = fill, .close = close_view};
    struct solution_view *self = NEW(struct solution_view);
    self->view =
        (struct view){.kind = &kind, .title = text_format("Solution of %s", ui->exercise->id)};
    self->exercise = ui->exercise;
    struct error error;
    if (action_solution(ui->study, ui->exercise, &self->files, &error)) {
        struct snapshot own = {0};
        if (study_standing(ui->study, ui->exercise) == STANDING_PASS &&
            study_read(ui->study, ui->exercise, &own, &error))
            self->diff = history_diff(&own, &self->files);
        snapshot_free(&own);
        display_push(&ui->display, &self->view);
    } else {
        view_free(&self->view);
        trouble_view_open(&ui->display, error.message);
    }
}
