/* The screen of the profile and the budgets. */
#include "tutor/sheet/profile_sheet.h"
#include "tutor/ui/insight_view.h"
#include "tutor/ui/opened.h"

struct profile_view {
    struct insight_view base;
    struct profile profile;
};

static bool load(struct insight_view *view, struct error *error) {
    (void)error;
    ((struct profile_view *)view)->profile = profile_make(&view->recorder.recording);
    return true;
}

static void unload(struct insight_view *view) {
    profile_free(&((struct profile_view *)view)->profile);
}

static void fill(struct insight_view *view) {
    struct sheet *sheet = &view->view.main.sheet;
    profile_sheet_add_budgets(sheet, &view->recorder.result);
    estimate_sheet_add_comparison(sheet, &view->recorder.result);
    const struct opened *opened = view->view.ui->opened;
    if (opened && opened->earlier_profile) {
        json_t *now =
            profile_to_json(&((struct profile_view *)view)->profile, &view->recorder.recording);
        against_sheet_add(sheet, opened->earlier_profile, now);
        json_decref(now);
    }
    profile_sheet_add(sheet, &view->recorder.recording, &((struct profile_view *)view)->profile);
}

void profile_view_open(struct ui *ui) {
    static const struct insight_screen screen = {.opener = REQUEST_VIEW_PROFILE,
                                                 .title = "Profile",
                                                 .load = load,
                                                 .unload = unload,
                                                 .fill = fill};
    insight_view_open(ui, &NEW(struct profile_view)->base, &screen,
                      (struct record_wish){.counts = true});
}
