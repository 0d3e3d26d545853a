/* A whole program that the tutor has open. It runs again at each save, and is then profiled. */
#ifndef TUTOR_UI_OPENED_H
#define TUTOR_UI_OPENED_H

#include "tutor/ui/recorder.h"
#include "tutor/ui/ui.h"

struct opened {
    struct program_request request; /* its lists belong to the caller */
    const char *name;
    struct snapshot files; /* the sources and their headers, as of the latest run */
    struct saves saves;
    double looked_at;
    struct recorder run, profiler;
    /* As profile_to_json() makes them, of this version and of the last before it that had one; or
     * NULL. */
    json_t *profile, *earlier_profile;
};

/* Makes it ui->opened, and starts its first run. */
void opened_start(struct opened *opened, struct ui *ui, const struct program_request *request);
void opened_run(struct opened *opened, struct ui *ui);
/* Notices a save, and takes in what has ended. Call it several times a second. */
void opened_poll(struct opened *opened, struct ui *ui);
void opened_free(struct opened *opened, struct ui *ui);

/* In program_view.c. */
void program_view_open(struct ui *ui, const struct program_request *program);

#endif
