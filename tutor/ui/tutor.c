/* The tutor's main loop. */
#include "tutor/ui/tutor.h"

#include "tutor/study/actions.h"
#include "tutor/study/sharing.h"
#include "tutor/ui/lesson.h"
#include "tutor/ui/opened.h"
#include "tutor/ui/views.h"

#include <signal.h>

static void search(struct view *view, const char *typed) {
    search_view_open(view->ui, typed);
}

static void ask_for_help(struct ui *ui) {
    struct error error;
    if (!sharing_ask_for_help(ui->study, sharing_state(ui->study) != SHARING_ASKS, &error))
        display_say(&ui->display, ROLE_WARNING, "%s", error.message);
}

static void carry_out(struct ui *ui, enum request request) {
    if (!ui->study && keys_need_course(request))
        return;
    if (request == REQUEST_OUTLINE)
        while (ui->display.view->below)
            display_pop(&ui->display);
    else if (request == REQUEST_SEARCH)
        display_ask(&ui->display, "Search the course: ", "", search);
    else if (request == REQUEST_ASK)
        ask_for_help(ui);
    else if (request == REQUEST_CANCEL)
        ui_cancel_check(ui);
    else
        views_open(ui, request);
}

static void interrupt(struct ui *ui) {
    if (ui->display.prompt.done)
        display_end_prompt(&ui->display);
    else if (ui->check.exercise && !ui->check.cancelled)
        ui_cancel_check(ui);
    else
        ui->display.quitting = true;
}

static void draw(struct ui *ui) {
    if (ui->display.stale && ui->study) {
        const struct lesson_part *part =
            ui->display.view->is_detour ? NULL : ui->display.view->part;
        if (part && part != bookmark_place(&ui->bookmark, ui->study->course))
            sharing_tell_place(ui->study, part);
        if (part)
            bookmark_move(&ui->bookmark, part);
        int passed, total;
        study_count(ui->study, ui->study->path, NULL, &passed, &total);
        text_replace(&ui->display.corner, text_format("%d of %d passed", passed, total));
        int missed;
        if (bookmark_next_missed(&ui->bookmark, ui->study->course, NULL, &missed))
            text_replace(&ui->display.corner,
                         text_format("M reviews %d  %s", missed, ui->display.corner));
        enum sharing sharing = sharing_state(ui->study);
        if (sharing != SHARING_OFF)
            text_replace(&ui->display.corner,
                         text_format("%s  %s",
                                     sharing == SHARING_ASKS ? "asking for help" : "sharing",
                                     ui->display.corner));
    }
    display_draw(&ui->display);
}

static void run(struct ui *ui) {
    enum { BUSY_MILLISECONDS = 100, IDLE_MILLISECONDS = 200 };
    while (!ui->display.quitting && !terminal_ending()) {
        if (ui->study)
            ui_poll_checks(ui);
        if (ui->opened)
            opened_poll(ui->opened, ui);
        if (ui->display.view->kind->poll)
            ui->display.view->kind->poll(ui->display.view);
        draw(ui);
        struct press press = terminal_read();
        if (terminal_interrupted())
            interrupt(ui);
        else if (press.key == PRESS_NONE)
            terminal_wait(background_check_descriptor(&ui->check),
                          ui->check.exercise || ui->opened ? BUSY_MILLISECONDS : IDLE_MILLISECONDS);
        else
            carry_out(ui, display_press(&ui->display, press));
    }
}

bool tutor_run(struct study *study, const struct settings *settings, struct error *error) {
    if (!terminal_start(error))
        return false;
    struct ui ui = {.study = study,
                    .settings = settings,
                    .bookmark = bookmark_open(study->workspace),
                    .seed = action_seed()};
    ui.display.ui = &ui;
    outline_view_open(&ui);
    const struct lesson_part *place = bookmark_place(&ui.bookmark, study->course);
    if (place)
        lesson_open(&ui, place);
    run(&ui);
    terminal_stop();
    ui_end_checks(&ui);
    display_free(&ui.display);
    bookmark_close(&ui.bookmark);
    if (terminal_ending())
        raise(terminal_ending());
    return true;
}

bool tutor_open_program(const struct program_request *request, struct error *error) {
    if (!terminal_start(error))
        return false;
    struct ui ui = {.settings = request->settings};
    ui.display.ui = &ui;
    program_view_open(&ui, request);
    run(&ui);
    terminal_stop();
    display_free(&ui.display);
    if (terminal_ending())
        raise(terminal_ending());
    return true;
}
