/* What the screens about a recorded run share. Each waits for its recording, and makes it again
 * after each check. A screen puts `struct insight_view` first in a struct of its own. */
#ifndef TUTOR_UI_INSIGHT_VIEW_H
#define TUTOR_UI_INSIGHT_VIEW_H

#include "tutor/ui/recorder.h"
#include "tutor/ui/ui.h"
#include "tutor/ui/views.h"

struct insight_view;

/* Any but `fill` may be NULL. None but `load` is called unless the view has its model. */
struct insight_screen {
    enum request opener;
    const char *title;
    /* Makes the model from the new recording. False, with nothing to unload, if there is none. */
    bool (*load)(struct insight_view *view, struct error *error);
    void (*unload)(struct insight_view *view);
    void (*fill)(struct insight_view *view);
    bool (*request)(struct insight_view *view, enum request request);
    bool (*offers)(const struct insight_view *view, enum request request);
    const struct binding *bindings;
    bool has_side;
};

struct insight_view {
    struct view view;
    struct view_kind kind;
    const struct insight_screen *screen;
    const struct exercise *exercise;
    struct record_wish wish;
    struct recorder recorder;
    bool loaded;
    struct error error; /* why it is not loaded, once the recorder is ready */
};

/* Takes over a zeroed view, and puts it on top in place of any other of these screens. */
void insight_view_open(struct ui *ui, struct insight_view *view,
                       const struct insight_screen *screen, struct record_wish wish);
/* Drops the model, and records again as view->wish now says. */
void insight_view_record(struct insight_view *view);

/* Opens the stepper at the first step in which that thread of the block touches memory. */
void steps_view_open_at(struct ui *ui, struct record_wish wish, int64_t thread);
/* The finding has a launch and a thread. */
void steps_view_open_finding(struct ui *ui, const struct finding *finding);
/* Lays the stepper's variables over it. It may change the moment's lane. */
struct step_position;
void variables_view_open(struct display *display, struct step_position *moment);

/* In preview.c. For the screen of an exercise: keeps a small map or a picture of the latest result
 * at hand, and adds it with the keys that lead to more. */
void preview_poll(struct recorder *recorder, struct ui *ui);
void preview_add(struct sheet *sheet, const struct recorder *recorder, const struct ui *ui);
/* Whether the latest result is of something that ran, and that can be recorded. */
bool preview_has_run(const struct ui *ui);

#endif
