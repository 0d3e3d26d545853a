/* The way through a lesson, and the screen of a plain page. */
#include "tutor/ui/lesson.h"

#include "tutor/sheet/markdown.h"
#include "tutor/study/describe.h"
#include "tutor/ui/views.h"

const struct binding lesson_bindings[] = {
    {REQUEST_READ_ON, {' '}, NULL, "Read on: a page down, and at the end to the next part"},
    {REQUEST_NEXT, {'n', PRESS_RIGHT, 'l'}, "next", "The next part of the course"},
    {REQUEST_PREVIOUS, {'p', PRESS_LEFT, 'h'}, "previous", "The part before"},
    {REQUEST_OUTLINE, {'o'}, "outline", NULL},
    {REQUEST_SEARCH, {'s'}, "search", NULL},
    {0},
};

bool lesson_step_is_done(const struct ui *ui, const struct step *step) {
    if (step->exercise && step->exercise->graded)
        return record_tally(&ui->study->record, step->exercise->id)->passes > 0;
    return bookmark_is_finished(&ui->bookmark, step);
}

void lesson_add_heading(struct view *view, const char *what) {
    const struct lesson *lesson = view->step->lesson;
    struct line place = {0};
    ARRAY_EACH(step, lesson->steps) {
        bool here = step == view->step, done = lesson_step_is_done(view->ui, step);
        line_add(&place,
                 here   ? ROLE_KEY
                 : done ? ROLE_ADDED
                        : ROLE_QUIET,
                 here   ? "●"
                 : done ? "✓"
                        : "○");
        line_add(&place, ROLE_TEXT, " ");
    }
    line_add_format(&place, ROLE_QUIET, "part %zu of %zu", view->step->index + 1,
                    lesson->steps.count);
    struct sheet *sheet = &view->main.sheet;
    struct line *line = sheet_line(sheet);
    line_add(line, ROLE_HEADING, what);
    line_clip(line, sheet->width - line_width(&place) - 2);
    line_fill(line, ROLE_TEXT, " ", sheet->width - line_width(&place));
    line_add_line(line, &place);
    line_free(&place);
}

static void fill_page(struct view *view) {
    lesson_add_heading(view, view->step->lesson->title);
    sheet_gap(&view->main.sheet);
    markdown_add(&view->main.sheet, view->step->text);
}

static void page_view_open(struct ui *ui, const struct step *step) {
    static const struct binding bindings[] = {
        {REQUEST_READ_ON, {' ', PRESS_ENTER}, "read on", NULL},
        {0},
    };
    static const struct view_kind kind = {.bindings = bindings,
                                          .shared_bindings = lesson_bindings,
                                          .fill = fill_page,
                                          .request = lesson_request};
    struct view *view = NEW(struct view);
    *view = (struct view){.kind = &kind, .step = step};
    display_push(&ui->display, view);
}

void lesson_open(struct ui *ui, const struct step *step) {
    static void (*const openers[])(struct ui *, const struct step *) = {
        [STEP_PAGE] = page_view_open,
        [STEP_QUESTION] = question_view_open,
        [STEP_EXERCISE] = exercise_view_open,
        [STEP_FIGURE] = figure_view_open,
    };
    openers[step->kind](ui, step);
    ui->display.view->title = describe_lesson(step->lesson);
    if (step->kind != STEP_QUESTION)
        bookmark_finish(&ui->bookmark, step);
    if (ui->display.view->below->below)
        display_say(&ui->display, ROLE_TEXT, "Esc goes back to where you were.");
}

/* The step after or before, in any lesson; NULL at the ends of the course. */
static const struct step *neighbour(const struct step *from, int direction) {
    const struct step *previous = NULL;
    ARRAY_EACH(lesson, from->lesson->chapter->course->lessons)
        ARRAY_EACH(step, (*lesson)->steps) {
            if (direction > 0 ? previous == from : step == from)
                return direction > 0 ? step : previous;
            previous = step;
        }
    return NULL;
}

static void go(struct view *view, int direction) {
    struct ui *ui = view->ui;
    const struct step *step = neighbour(view->step, direction);
    if (!step) {
        display_say(&ui->display, ROLE_TEXT,
                    "This is the %s of the course. Press o for the outline.",
                    direction > 0 ? "end" : "start");
        return;
    }
    display_pop(&ui->display);
    lesson_open(ui, step);
}

bool lesson_request(struct view *view, enum request request) {
    if (request == REQUEST_READ_ON && !view_is_at_end(view)) {
        view->side_has_keys = false;
        view_move(view, REQUEST_PAGE_DOWN);
    } else if (request == REQUEST_READ_ON || request == REQUEST_NEXT) {
        go(view, 1);
    } else if (request == REQUEST_PREVIOUS) {
        go(view, -1);
    } else {
        return false;
    }
    return true;
}
