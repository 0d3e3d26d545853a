/* A small map or a picture under an exercise's result. */
#include "tutor/sheet/map_sheet.h"
#include "tutor/sheet/picture_sheet.h"
#include "tutor/sheet/wrong_value_sheet.h"
#include "tutor/ui/insight_view.h"

bool preview_has_run(const struct ui *ui) {
    const struct result *result = &ui->outcome.result;
    return ui->outcome.present && exercise_is_function(ui->exercise) &&
           result->verdict != VERDICT_ERROR &&
           !findings_find(&result->findings, FINDING_COMPILE_ERROR);
}

void preview_poll(struct recorder *recorder, struct ui *ui) {
    const struct result *result = &ui->outcome.result;
    if (recorder->outcomes != ui->outcomes) {
        recorder_free(recorder);
        recorder->outcomes = ui->outcomes;
        bool wrong = record_merits_preview(result);
        bool picture = preview_has_run(ui) && result->verdict == VERDICT_PASS &&
                       record_has_picture(ui->exercise, result->seed);
        if (preview_has_run(ui) && (wrong || picture))
            recorder_start(
                recorder, ui,
                (struct record_wish){.map = wrong, .explains = wrong, .picture = picture});
    }
    ui->display.stale |= recorder_poll(recorder);
}

void preview_add(struct sheet *sheet, const struct recorder *recorder, const struct ui *ui) {
    enum { PICTURE_ROWS = 14 };
    static const char *const keys[][2] = {
        {"m", "index map"}, {"t", "stepper"}, {"P", "profile"}, {"T", "timeline"}, {"i", "image"}};
    if (!preview_has_run(ui))
        return;
    bool ready = recorder->ready && recorder->outcomes == ui->outcomes;
    bool picture = ready && picture_sheet_is_meant(&recorder->recording);
    if (ready && ui->outcome.result.verdict != VERDICT_PASS) {
        map_sheet_add_preview(sheet, &recorder->recording);
        wrong_value_sheet_add(sheet, &recorder->recording);
    } else if (picture) {
        picture_sheet_add(sheet, &recorder->recording, PICTURE_ROWS);
    }
    sheet_gap(sheet);
    struct line *line = sheet_line(sheet);
    line_add(line, ROLE_QUIET, "See the threads:");
    for (size_t i = 0; i < COUNT_OF(keys) - !picture; i++) {
        line_add_format(line, ROLE_KEY, "  %s", keys[i][0]);
        line_add_format(line, ROLE_QUIET, " %s", keys[i][1]);
    }
}
