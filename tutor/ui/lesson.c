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

bool lesson_part_is_done(const struct ui *ui, const struct lesson_part *part) {
    if (part->exercise && part->exercise->graded)
        return history_tally(&ui->study->history, part->exercise->id)->passes > 0;
    return bookmark_is_finished(&ui->bookmark, part);
}

void lesson_add_heading(struct view *view, const char *what) {
    const struct lesson *lesson = view->part->lesson;
    struct line place = {0};
    ARRAY_EACH(part, lesson->parts) {
        bool here = part == view->part, done = lesson_part_is_done(view->ui, part);
        line_add(&place,
                 here   ? ROLE_KEY
                 : done ? ROLE_ADDED
                        : ROLE_QUIET,
                 here   ? "●"
                 : done ? "✓"
                        : "○");
        line_add(&place, ROLE_TEXT, " ");
    }
    line_add_format(&place, ROLE_QUIET, "part %zu of %zu", view->part->index + 1,
                    lesson->parts.count);
    struct sheet *sheet = &view->main.sheet;
    struct line *line = sheet_line(sheet);
    line_add(line, ROLE_HEADING, what);
    line_clip(line, sheet->width - line_width(&place) - 2);
    line_fill(line, ROLE_TEXT, " ", sheet->width - line_width(&place));
    line_add_line(line, &place);
    line_free(&place);
}

static void fill_page(struct view *view) {
    lesson_add_heading(view, view->part->lesson->title);
    sheet_gap(&view->main.sheet);
    markdown_add(&view->main.sheet, view->part->text);
}

static void page_view_open(struct ui *ui, const struct lesson_part *part) {
    static const struct binding bindings[] = {
        {REQUEST_READ_ON, {' ', PRESS_ENTER}, "read on", NULL},
        {0},
    };
    static const struct view_kind kind = {.bindings = bindings,
                                          .shared_bindings = lesson_bindings,
                                          .fill = fill_page,
                                          .request = lesson_request};
    struct view *view = NEW(struct view);
    *view = (struct view){.kind = &kind, .part = part};
    display_push(&ui->display, view);
}

void lesson_open(struct ui *ui, const struct lesson_part *part) {
    static void (*const openers[])(struct ui *, const struct lesson_part *) = {
        [PART_PAGE] = page_view_open,
        [PART_QUESTION] = question_view_open,
        [PART_EXERCISE] = exercise_view_open,
        [PART_FIGURE] = figure_view_open,
    };
    openers[part->kind](ui, part);
    ui->display.view->title = describe_lesson(part->lesson);
    if (part->kind != PART_QUESTION)
        bookmark_finish(&ui->bookmark, part);
    if (ui->display.view->below->below)
        display_say(&ui->display, ROLE_TEXT, "Esc goes back to where you were.");
}

/* The part after or before, in any lesson; NULL at the ends of the course. */
static const struct lesson_part *neighbour(const struct path *path, const struct lesson_part *from,
                                           int direction) {
    const struct lesson_part *previous = NULL;
    ARRAY_EACH(lesson, from->lesson->chapter->course->lessons)
        ARRAY_EACH(part, (*lesson)->parts) {
            if (*lesson != from->lesson && !path_has(path, *lesson))
                break;
            if (direction > 0 ? previous == from : part == from)
                return direction > 0 ? part : previous;
            previous = part;
        }
    return NULL;
}

static void go(struct view *view, int direction) {
    struct ui *ui = view->ui;
    const struct lesson_part *part = neighbour(ui->study->path, view->part, direction);
    if (!part) {
        display_say(&ui->display, ROLE_TEXT, "This is the %s of the %s. Press o for the outline.",
                    direction > 0 ? "end" : "start", ui->study->path ? "path" : "course");
        return;
    }
    display_pop(&ui->display);
    lesson_open(ui, part);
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
