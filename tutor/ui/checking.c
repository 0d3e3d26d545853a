/* The tutor's checks: when they start, and what becomes of their results. */
#include "grader/process/process.h"
#include "tutor/study/orphans.h"
#include "tutor/ui/ui.h"
#include "tutor/ui/views.h"

enum { LOOK_MILLISECONDS = 150, SPIN_MILLISECONDS = 120, COLLECT_MILLISECONDS = 3000 };

static int64_t milliseconds(void) {
    return (int64_t)(process_clock() * 1000);
}

static void replace_outcome(struct ui *ui, struct outcome outcome) {
    result_free(&ui->outcome.result);
    snapshot_free(&ui->outcome.files);
    ui->outcome = outcome;
    ui->outcomes++;
    ui->display.stale = true;
}

void ui_select_exercise(struct ui *ui, const struct exercise *exercise) {
    if (ui->exercise == exercise)
        return;
    ui->exercise = exercise;
    ui->saves = saves_start(ui->study, exercise);
    const struct history *history = &ui->study->history;
    const struct event *last = history_tally(history, exercise->id)->last_attempt;
    struct outcome outcome = {0};
    struct error ignored;
    outcome.present = last && history_result(history, last, &outcome.result, &ignored) &&
                      history_files(history, last, &outcome.files, &ignored);
    replace_outcome(ui, outcome);
}

void ui_files_replaced(struct ui *ui) {
    if (ui->check.exercise == ui->exercise)
        background_check_cancel(&ui->check);
    if (ui->queued == ui->exercise)
        ui->queued = NULL;
    ui->saves = saves_start(ui->study, ui->exercise);
    replace_outcome(ui, (struct outcome){0});
}

static void start_check(struct ui *ui, const struct exercise *exercise) {
    struct error error;
    ui->check.on_save = !ui->is_asked;
    ui->is_asked = false;
    if (!background_check_start(&ui->check, ui->study, exercise, ui->settings, &error))
        trouble_view_open(&ui->display, error.message);
    else if (exercise == ui->exercise)
        ui->saves.known = saves_digest(&ui->check.files);
    ui->display.stale = true;
}

void ui_check(struct ui *ui, const struct exercise *exercise) {
    line_free(&ui->display.message);
    if (study_missing(ui->study, exercise)) {
        display_say(&ui->display, ROLE_WARNING, "%s cannot be checked on this machine.",
                    exercise->id);
    } else if (!ui->check.exercise) {
        start_check(ui, exercise);
    } else if (ui->check.exercise != exercise || ui->check.cancelled ||
               saves_start(ui->study, exercise).known != saves_digest(&ui->check.files)) {
        if (ui->check.exercise == exercise)
            background_check_cancel(&ui->check);
        ui->queued = exercise;
    }
}

void ui_cancel_check(struct ui *ui) {
    ui->queued = NULL;
    if (ui->check.exercise)
        background_check_cancel(&ui->check);
}

static void announce(struct ui *ui, const struct exercise *exercise, const struct result *result) {
    struct display *display = &ui->display;
    if (result->verdict == VERDICT_PASS)
        display_say(display, ROLE_PASS, "✓ %s passed.", exercise->id);
    else if (result->verdict == VERDICT_ERROR)
        display_say(display, ROLE_WARNING, "? %s could not be checked.", exercise->id);
    else
        display_say(display, ROLE_FAIL, "✗ %s failed: %s.", exercise->id,
                    result->findings.count ? finding_kind_title(result->findings.items[0].kind)
                                           : "see why");
}

static void take_result(struct ui *ui) {
    struct background_check *check = &ui->check;
    struct error error;
    if (check->result.cancelled) {
        if (!ui->queued)
            display_say(&ui->display, ROLE_TEXT, "The check was cancelled, and is not recorded.");
    } else {
        announce(ui, check->exercise, &check->result);
        if (check->exercise == ui->exercise) {
            replace_outcome(ui, (struct outcome){true, check->result, check->files});
            check->result = (struct result){0};
            check->files = (struct snapshot){0};
        }
    }
    if (check->trouble)
        trouble_view_open(&ui->display, check->trouble);
    else if (!study_refresh(ui->study, &error))
        trouble_view_open(&ui->display, error.message);
    background_check_finish(check);
    ui->display.stale = true;
}

static void show_progress(struct ui *ui) {
    struct line *busy = &ui->display.busy;
    line_free(busy);
    if (!ui->check.exercise)
        return;
    line_add_format(busy, ROLE_KEY, "%c ", "|/-\\"[milliseconds() / SPIN_MILLISECONDS % 4]);
    line_add_format(busy, ROLE_STRONG, "Checking %s  ", ui->check.exercise->id);
    line_add(busy, ROLE_TEXT,
             ui->check.cancelled ? "Stopping"
             : ui->check.news    ? ui->check.news
                                 : "");
}

static int attempts_so_far(const struct ui *ui) {
    return ui->exercise ? history_tally(&ui->study->history, ui->exercise->id)->attempts : 0;
}

/* Slurm is asked once, at the start. After that a job's result shows in its folder. */
static void collect_jobs(struct ui *ui) {
    struct words news = {0};
    int attempts = attempts_so_far(ui);
    orphans_collect(ui->study, ui->collected_at == 0, &news);
    ui->collected_at = milliseconds();
    if (attempts != attempts_so_far(ui)) {
        const struct exercise *exercise = ui->exercise;
        ui->exercise = NULL;
        ui_select_exercise(ui, exercise);
    }
    ARRAY_EACH(sentence, news) {
        display_say(&ui->display, ROLE_TEXT, "%s", *sentence);
        ui->display.stale = true;
    }
    words_free(&news);
}

void ui_poll_checks(struct ui *ui) {
    if (!ui->collected_at || milliseconds() - ui->collected_at >= COLLECT_MILLISECONDS)
        collect_jobs(ui);
    if (background_check_poll(&ui->check))
        take_result(ui);
    if (ui->queued && !ui->check.exercise) {
        start_check(ui, ui->queued);
        ui->queued = NULL;
    }
    if (ui->exercise && milliseconds() - ui->looked_at >= LOOK_MILLISECONDS) {
        ui->looked_at = milliseconds();
        if (saves_poll(&ui->saves, ui->study))
            ui_check(ui, ui->exercise);
    }
    show_progress(ui);
}

void ui_end_checks(struct ui *ui) {
    background_check_abandon(&ui->check);
    replace_outcome(ui, (struct outcome){0});
}
