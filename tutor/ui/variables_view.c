/* The screen of the call stack and its variables, over the stepper. */
#include "tutor/sheet/steps_sheet.h"
#include "tutor/ui/insight_view.h"

struct variables_view {
    struct view view;
    struct step_position *moment;
};

static void fill(struct view *view) {
    enum { ROWS_OF_LANES = 8 };
    const struct step_position *moment = ((struct variables_view *)view)->moment;
    struct sheet *sheet = &view->main.sheet;
    variables_sheet_add(sheet, moment, view->selected);
    shared_sheet_add(sheet, moment, GPU_LARGEST_SHARED, false);
    for (size_t i = 0; view->follows && i < sheet->lines.count; i++)
        if (sheet->lines.items[i].item == view->selected)
            view_reveal(view, &view->main, (int)i - 1, (int)i + ROWS_OF_LANES);
}

static bool has_item(const struct view *view, int item) {
    ARRAY_EACH(line, view->main.sheet.lines)
        if (item && line->item == item)
            return true;
    return false;
}

static bool request(struct view *view, enum request request) {
    struct step_position *moment = ((struct variables_view *)view)->moment;
    int lanes = __builtin_popcountll(
        steps_present(moment->steps, moment->steps->list.items[moment->step].wave));
    int next = view->selected + (request == REQUEST_DOWN) - (request == REQUEST_UP);
    if (request == REQUEST_LEFT || request == REQUEST_RIGHT)
        moment->lane = (moment->lane + (request == REQUEST_LEFT ? lanes - 1 : 1)) % lanes;
    else if (next != view->selected && has_item(view, next))
        view_select(view, next);
    else
        return false;
    return true;
}

void variables_view_open(struct display *display, struct step_position *moment) {
    static const struct binding bindings[] = {
        {REQUEST_DOWN, {PRESS_DOWN, 'j'}, "variable", "Show the next variable in all lanes"},
        {REQUEST_RIGHT, {PRESS_RIGHT, 'l'}, "lane", "The next lane"},
        {REQUEST_LEFT, {PRESS_LEFT, 'h'}, NULL, "The lane before"},
        {REQUEST_BACK, {'d'}, NULL, NULL},
        {0},
    };
    static const struct view_kind kind = {.bindings = bindings,
                                          .shared_bindings = overlay_bindings,
                                          .full_width = true,
                                          .fill = fill,
                                          .request = request};
    struct variables_view *self = NEW(struct variables_view);
    self->view = (struct view){.kind = &kind,
                               .title = text_format("Variables after step %zu", moment->step + 1),
                               .selected = 1};
    self->moment = moment;
    display_push(display, &self->view);
}
