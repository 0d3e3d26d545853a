/* What the tutor's screens share. */
#ifndef TUTOR_UI_UI_H
#define TUTOR_UI_UI_H

#include "tutor/study/bookmark.h"
#include "tutor/study/saves.h"
#include "tutor/ui/background_check.h"
#include "tutor/ui/display.h"

/* A result, with the files that it is about. Empty when zeroed. */
struct outcome {
    bool present;
    struct result result;
    struct snapshot files;
};

struct opened;

struct ui {
    struct display display;
    struct study *study; /* NULL under `hiptutor open` */
    /* While the screen of a whole program is open, what threads do is shown of that. */
    struct opened *opened;
    const struct settings *settings;
    struct bookmark bookmark;
    uint64_t seed; /* for the numbers in questions, until the tutor quits */

    /* The exercise that was opened last, or NULL. Its file is watched while the learner reads on.
     */
    const struct exercise *exercise;
    struct saves saves;
    int64_t looked_at;      /* when, in milliseconds */
    struct outcome outcome; /* its latest */
    unsigned outcomes;      /* goes up when that changes */

    struct background_check check;
    const struct exercise *queued; /* to be checked when the present check has ended */
    bool is_asked;                 /* for the next check, by a key and not by a save */
    int64_t collected_at;          /* when we last looked for ended Slurm jobs; 0 for never */
};

/* Makes it ui->exercise, with its last attempt as the outcome. */
void ui_select_exercise(struct ui *ui, const struct exercise *exercise);
/* Starts a check of it, or queues one. A running check of the same exercise is cancelled. */
void ui_check(struct ui *ui, const struct exercise *exercise);
void ui_cancel_check(struct ui *ui);
/* Takes in the running check's news, and notices a save. Call it several times a second. */
void ui_poll_checks(struct ui *ui);
/* Call it when the tutor itself has replaced ui->exercise's files, so that this is not taken for a
 * save. */
void ui_files_replaced(struct ui *ui);
/* Stops any check, and frees the outcome. */
void ui_end_checks(struct ui *ui);

#endif
