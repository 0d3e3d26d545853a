/* The screen of a matrix result as a picture. */
#include "tutor/sheet/picture_sheet.h"
#include "tutor/ui/insight_view.h"

static void fill(struct insight_view *base) {
    enum { CAPTIONS = 3 };
    struct view *view = &base->view;
    if (!picture_sheet_add(&view->main.sheet, &base->recorder.recording, view->height - CAPTIONS))
        sheet_say(&view->main.sheet, ROLE_TEXT, "There is no matrix among the results to draw.");
}

void picture_view_open(struct ui *ui) {
    static const struct insight_screen screen = {
        .opener = REQUEST_VIEW_PICTURE, .title = "Image", .fill = fill};
    insight_view_open(ui, NEW(struct insight_view), &screen, (struct record_wish){.picture = true});
}
