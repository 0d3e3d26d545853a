/* The screen of a question. */
#include "tutor/sheet/markdown.h"
#include "tutor/study/describe.h"
#include "tutor/ui/lesson.h"
#include "tutor/ui/views.h"

struct question_view {
    struct view view;
    struct question question;
    char *fault; /* of its script, or NULL */
    char *given; /* the last answer, or NULL */
    const char *reply;
    enum response response;
    bool settled; /* answered rightly, or revealed */
    bool reply_is_new;
    bool is_noted; /* how this try began */
};

static void add_reply(struct question_view *self, struct sheet *sheet) {
    const struct question *question = &self->question;
    if (self->settled && self->response != RESPONSE_RIGHT)
        sheet_say(sheet, ROLE_WARNING, "The answer is %s.", question->answer);
    else if (self->response == RESPONSE_RIGHT)
        sheet_say(sheet, ROLE_PASS, "✓ %s is right.", self->given);
    else if (self->response == RESPONSE_WRONG)
        sheet_say(sheet, ROLE_FAIL, "✗ Not %s.", self->given);
    markdown_add(sheet, self->settled ? question->explanation : self->reply);
    sheet_gap(sheet);
}

static void fill(struct view *view) {
    struct question_view *self = (struct question_view *)view;
    struct sheet *sheet = &view->main.sheet;
    lesson_add_heading(view, "Question");
    sheet_gap(sheet);
    if (self->fault) {
        sheet_say(sheet, ROLE_WARNING, "This question cannot be asked. %s", self->fault);
        return;
    }
    describe_question(sheet, &self->question);
    sheet_gap(sheet);
    int reply = (int)sheet->lines.count;
    if (self->given || self->settled)
        add_reply(self, sheet);
    sheet_say(sheet, ROLE_QUIET, "%s",
              self->settled ? "Press Enter to go on."
              : self->question.kind == QUESTION_CHOICE
                  ? "Press a number, or choose with the arrows and Enter."
              : self->question.kind == QUESTION_NUMBER ? "Type a number and press Enter."
                                                       : "Type your answer below and press Enter.");
    if (self->reply_is_new)
        view_reveal(view, &view->main, reply, (int)sheet->lines.count - 1);
    self->reply_is_new = false;
}

static void note(struct question_view *self, bool missed) {
    if (!self->is_noted)
        bookmark_note_answer(&self->view.ui->bookmark, self->view.part, missed);
    self->is_noted = true;
}

static void judge(struct view *view, const char *typed);

static void ask(struct view *view, const char *typed) {
    display_ask(view->display, "Your answer: ", typed, judge);
}

static void judge(struct view *view, const char *typed) {
    struct question_view *self = (struct question_view *)view;
    text_replace(&self->given, text_copy(typed));
    self->response = question_judge(&self->question, typed, &self->reply);
    self->settled = self->response == RESPONSE_RIGHT;
    self->reply_is_new = true;
    if (self->response != RESPONSE_UNREADABLE)
        note(self, !self->settled);
    if (self->settled)
        bookmark_finish(&view->ui->bookmark, view->part);
    else if (self->question.kind == QUESTION_TEXT)
        ask(view, "");
}

static void choose(struct view *view, int choice) {
    char *typed = text_format("%d", choice);
    view->selected = choice;
    judge(view, typed);
    free(typed);
}

static void close_view(struct view *view) {
    struct question_view *self = (struct question_view *)view;
    if (!self->fault)
        question_free(&self->question);
    free(self->fault);
    free(self->given);
}

static void pose(struct question_view *self) {
    struct view *view = &self->view;
    *self = (struct question_view){.view = *view, .response = RESPONSE_UNREADABLE};
    struct error error;
    if (!question_make(view->part, view->ui->seed + view->part->index, &self->question, &error))
        self->fault = text_copy(error.message);
    view->selected = !self->fault && self->question.kind == QUESTION_CHOICE;
    /* Any letter may start the answer, so none of them can be a command. */
    if (!self->fault && self->question.kind == QUESTION_TEXT &&
        (!bookmark_is_finished(&view->ui->bookmark, view->part) ||
         bookmark_is_missed(&view->ui->bookmark, view->part)))
        ask(view, "");
}

/* Each comes with fresh numbers. `after` may be NULL. */
static void review_next(struct ui *ui, const struct lesson_part *after) {
    int count;
    const struct lesson_part *part =
        bookmark_next_missed(&ui->bookmark, ui->study->course, after, &count);
    if (!part) {
        display_say(&ui->display, ROLE_TEXT, "No missed question is left to review.");
        return;
    }
    ui->seed++;
    lesson_open(ui, part);
    ui->display.view->is_detour = true;
    display_say(&ui->display, ROLE_TEXT, "%d missed question%s left. Esc ends the review.", count,
                count == 1 ? " is" : "s are");
}

void missed_view_open(struct ui *ui) {
    review_next(ui, NULL);
}

static bool request(struct view *view, enum request request) {
    struct question_view *self = (struct question_view *)view;
    if (view->is_detour && (request == REQUEST_NEXT || request == REQUEST_VIEW_MISSED ||
                            (request == REQUEST_ENTER && (self->settled || self->fault)))) {
        struct ui *ui = view->ui;
        const struct lesson_part *part = view->part;
        display_pop(&ui->display);
        review_next(ui, part);
        return true;
    }
    if (request == REQUEST_ENTER && (self->settled || self->fault))
        return lesson_request(view, REQUEST_NEXT);
    if (request == REQUEST_ENTER && self->question.kind == QUESTION_CHOICE) {
        choose(view, view->selected);
    } else if (request == REQUEST_ENTER) {
        ask(view, "");
    } else if (request == REQUEST_REVEAL && !self->fault) {
        note(self, true);
        self->settled = self->reply_is_new = true;
    } else if (request == REQUEST_RESET) {
        view->ui->seed++;
        close_view(view);
        pose(self);
    } else {
        return lesson_request(view, request);
    }
    return true;
}

static void type(struct view *view, int key) {
    const struct question_view *self = (struct question_view *)view;
    const struct question *question = &self->question;
    if (self->settled || self->fault || key < ' ' || key > '~')
        return;
    if (question->kind != QUESTION_CHOICE)
        ask(view, (char[]){(char)key, '\0'});
    else if (key >= '1' && key <= '9' && (size_t)(key - '0') <= question->choices.count)
        choose(view, key - '0');
}

static bool offers(const struct view *view, enum request request) {
    const struct question_view *self = (const struct question_view *)view;
    if (request == REQUEST_RESET)
        return self->settled;
    if (request == REQUEST_REVEAL)
        return self->given && !self->settled;
    return request != REQUEST_ENTER || !self->settled;
}

void question_view_open(struct ui *ui, const struct lesson_part *part) {
    static const struct binding bindings[] = {
        {REQUEST_ENTER, {PRESS_ENTER}, "answer", "Answer; after the right answer, go on"},
        {REQUEST_REVEAL, {'S'}, "show it", "Show the answer"},
        {REQUEST_RESET, {'R'}, "ask again", "Ask again, with other numbers"},
        {0},
    };
    static const struct view_kind kind = {.bindings = bindings,
                                          .shared_bindings = lesson_bindings,
                                          .fill = fill,
                                          .request = request,
                                          .type = type,
                                          .offers = offers,
                                          .close = close_view};
    struct question_view *self = NEW(struct question_view);
    self->view = (struct view){.kind = &kind, .part = part};
    display_push(&ui->display, &self->view);
    pose(self);
}
