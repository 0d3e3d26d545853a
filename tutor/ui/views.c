/* The table of views that a request opens. A view's key stands in the bindings of the screens that
 * lead to it. */
#include "tutor/ui/views.h"

static void (*const openers[REQUEST_COUNT])(struct ui *ui) = {
    [REQUEST_VIEW_GLOSSARY] = glossary_view_open,
    [REQUEST_VIEW_REFERENCE] = reference_view_open,
    [REQUEST_VIEW_HISTORY] = history_view_open,
    [REQUEST_VIEW_COMPILER] = compiler_view_open,
    [REQUEST_VIEW_EXPLANATION] = explanation_view_open,
    [REQUEST_VIEW_MAP] = map_view_open,
    [REQUEST_VIEW_STEPS] = steps_view_open,
    [REQUEST_VIEW_PROFILE] = profile_view_open,
    [REQUEST_VIEW_TIMELINE] = timeline_view_open,
    [REQUEST_VIEW_PICTURE] = picture_view_open,
    [REQUEST_VIEW_MISSED] = missed_view_open,
    [REQUEST_VIEW_PATHS] = paths_view_open,
    [REQUEST_VIEW_PROGRAM] = main_view_open,
};

void views_open(struct ui *ui, enum request request) {
    if (openers[request])
        openers[request](ui);
}
