/* The first screen: chapters, lessons and exercises, and how each stands. */
#include "tutor/sheet/markdown.h"
#include "tutor/study/describe.h"
#include "tutor/ui/lesson.h"
#include "tutor/ui/views.h"

#include <string.h>

enum { RIGHT_COLUMN = 17, BAR_WIDTH = 10 };

/* An item is a row's place in `rows`, plus 1. */
struct row {
    const struct chapter *chapter;
    const struct lesson_part *part; /* NULL for the chapter's own row */
    bool is_exercise;
    bool unfolded; /* of a chapter's row */
};

struct outline_view {
    struct view view;
    ARRAY(struct row) rows;
    const struct lesson_part *place; /* the bookmark, as of the last layout */
    const struct path *path;         /* whose lessons the rows are */
};

static void end_with(struct line *line, struct line *right, int width) {
    line_clip(line, width - RIGHT_COLUMN - 1);
    line_fill(line, ROLE_TEXT, " ", width - RIGHT_COLUMN);
    line_add_line(line, right);
    line_free(right);
}

static void describe_row(struct ui *ui, const struct row *row, struct line *line, int width) {
    struct line right = {0};
    if (!row->part) {
        int passed, total;
        study_count(ui->study, ui->study->path, row->chapter, &passed, &total);
        line_add(line, ROLE_QUIET, row->unfolded ? " ▾ " : " ▸ ");
        line_add_format(line, ROLE_HEADING, "%d %s", row->chapter->number, row->chapter->title);
        if (total > 0)
            describe_share(&right, passed, total, BAR_WIDTH);
    } else if (row->is_exercise) {
        const struct exercise *exercise = row->part->exercise;
        line_add_format(line, ROLE_CODE, "         %s", exercise->id);
        if (strcmp(exercise->title, row->part->lesson->title) != 0)
            line_add_format(line, ROLE_QUIET, "  %s", exercise->title);
        describe_standing(&right, study_standing(ui->study, exercise), true);
    } else {
        size_t done = 0;
        const struct lesson *lesson = row->part->lesson;
        ARRAY_EACH(part, lesson->parts)
            done += lesson_part_is_done(ui, part);
        char *title = describe_lesson(lesson);
        line_add_format(line, ROLE_TEXT, "     %s", title);
        free(title);
        if (done == lesson->parts.count)
            line_add(&right, ROLE_ADDED, "✓ done");
        else if (done > 0)
            line_add_format(&right, ROLE_QUIET, "%zu of %zu parts", done, lesson->parts.count);
    }
    end_with(line, &right, width);
}

/* Selects the row of that part, and unfolds its chapter. */
static void go_to(struct outline_view *self, const struct lesson_part *part) {
    ARRAY_EACH(row, self->rows) {
        row->unfolded |= !row->part && row->chapter == part->lesson->chapter;
        if (row->part && (row->is_exercise ? row->part == part : row->part->lesson == part->lesson))
            view_select(&self->view, (int)(row - self->rows.items) + 1);
    }
}

static void list_lesson(struct outline_view *self, const struct lesson *lesson) {
    const struct chapter *chapter = lesson->chapter;
    if (!self->rows.count || self->rows.items[self->rows.count - 1].chapter != chapter)
        ARRAY_PUSH(self->rows, (struct row){.chapter = chapter});
    ARRAY_EACH(part, lesson->parts) {
        if (part->index == 0)
            ARRAY_PUSH(self->rows, (struct row){.chapter = chapter, .part = part});
        if (part->exercise && part->exercise->graded)
            ARRAY_PUSH(self->rows,
                       (struct row){.chapter = chapter, .part = part, .is_exercise = true});
    }
}

static void list_rows(struct outline_view *self, struct ui *ui) {
    const struct course *course = ui->study->course;
    self->path = ui->study->path;
    self->rows.count = 0;
    ARRAY_EACH(lesson, course->lessons)
        if (path_has(self->path, *lesson))
            list_lesson(self, *lesson);
    text_replace(&self->view.title, text_copy(self->path ? self->path->title : course->title));
    view_select(&self->view, self->rows.count > 0);
    if (!bookmark_place(&ui->bookmark, course) && self->rows.count > 1 && self->rows.items[1].part)
        go_to(self, self->rows.items[1].part);
}

static void fill(struct view *view) {
    struct outline_view *self = (struct outline_view *)view;
    struct sheet *sheet = &view->main.sheet;
    const struct lesson_part *place = bookmark_place(&view->ui->bookmark, view->ui->study->course);
    if (place && place != self->place)
        go_to(self, place);
    self->place = place;
    if (self->path != view->ui->study->path) {
        list_rows(self, view->ui);
        const struct exercise *next = study_next_on(view->ui->study, self->path, NULL);
        if (place && next)
            go_to(self, next->lesson->parts.items);
    }
    sheet_line(sheet);
    if (!place) {
        markdown_add(sheet,
                     "**Welcome.** Each lesson explains one idea, then asks a question or hands "
                     "you a small program to finish. You need no GPU: your code can run on a "
                     "simulated one, which checks every access. Press `Enter` to begin.");
        if (view->ui->study->course->paths.count && !self->path)
            markdown_add(sheet,
                         "Short of time, or here for one subject? `P` offers shorter paths.");
        sheet_gap(sheet);
    }
    size_t above = sheet->lines.count;
    describe_assignments(sheet, view->ui->study, true);
    if (sheet->lines.count > above)
        sheet_gap(sheet);
    bool unfolded = false;
    ARRAY_EACH(row, self->rows) {
        if (!row->part && unfolded)
            sheet_gap(sheet);
        unfolded = row->part ? unfolded : row->unfolded;
        if (row->part && !unfolded)
            continue;
        struct line *line = sheet_line(sheet);
        describe_row(view->ui, row, line, sheet->width);
        line->item = (int)(row - self->rows.items) + 1;
    }
}

static bool request(struct view *view, enum request request) {
    struct outline_view *self = (struct outline_view *)view;
    if (!view->selected || (request != REQUEST_ENTER && request != REQUEST_RIGHT &&
                            request != REQUEST_LEFT && request != REQUEST_NEXT))
        return false;
    struct row *row = &self->rows.items[view->selected - 1];
    if (request == REQUEST_NEXT) {
        const struct exercise *next = study_next_on(view->ui->study, self->path,
                                                    row->is_exercise ? row->part->exercise : NULL);
        if (next)
            go_to(self, &next->lesson->parts.items[next->part]);
    } else if (request == REQUEST_LEFT) {
        while (row->part)
            row--;
        row->unfolded = false;
        view_select(view, (int)(row - self->rows.items) + 1);
    } else if (row->part) {
        lesson_open(view->ui, row->part);
    } else {
        row->unfolded = request == REQUEST_RIGHT || !row->unfolded;
        if (row->unfolded && view->selected < (int)self->rows.count && row[1].part)
            view_select(view, view->selected + 1);
    }
    return true;
}

static void close_view(struct view *view) {
    ARRAY_FREE(((struct outline_view *)view)->rows);
}

void outline_view_open(struct ui *ui) {
    static const struct binding bindings[] = {
        {REQUEST_ENTER, {PRESS_ENTER}, "open", "Open the lesson or exercise; unfold a chapter"},
        {REQUEST_LEFT, {PRESS_LEFT, 'h'}, NULL, "Fold the chapter"},
        {REQUEST_NEXT, {'n'}, "next to do", "Go to the next exercise that has not passed"},
        {REQUEST_VIEW_PATHS, {'P'}, "paths", "Choose a path through the course"},
        {REQUEST_SEARCH, {'/'}, "search", "Search all the lessons"},
        {REQUEST_VIEW_GLOSSARY, {'D'}, "glossary", NULL},
        {REQUEST_VIEW_REFERENCE, {'K'}, "reference", NULL},
        {0},
    };
    static const struct view_kind kind = {
        .bindings = bindings, .fill = fill, .request = request, .close = close_view};
    struct outline_view *self = NEW(struct outline_view);
    self->view = (struct view){.kind = &kind};
    list_rows(self, ui);
    display_push(&ui->display, &self->view);
}
