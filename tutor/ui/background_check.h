/* A check in a child process, so that the screen stays live. The child also records the attempt. */
#ifndef TUTOR_UI_BACKGROUND_CHECK_H
#define TUTOR_UI_BACKGROUND_CHECK_H

#include "tutor/study/study.h"

#include <sys/types.h>

/* Idle when zeroed. */
struct background_check {
    const struct exercise *exercise; /* NULL while idle */
    struct snapshot files;           /* as they were when it started */
    char *news;                      /* what it is doing, or NULL */
    bool on_save;                    /* set it before the start, if nobody asked for the check */
    bool cancelled;
    struct result result; /* once background_check_poll() has said so */
    char *trouble;        /* then, why the attempt is not recorded; or NULL */

    pid_t child;
    int pipe;
    struct text unread;
    ARRAY(pid_t) lingering; /* earlier children, which may still be packing the workspace */
};

bool background_check_start(struct background_check *check, struct study *study,
                            const struct exercise *exercise, const struct settings *settings,
                            struct error *error);
/* A descriptor that is readable when there is news, or -1. */
int background_check_descriptor(const struct background_check *check);
/* Never waits. True when the result is there; call background_check_finish() after taking it. */
bool background_check_poll(struct background_check *check);
/* Asks it to stop. Its result still comes, as a cancelled one unless it was too late. */
void background_check_cancel(struct background_check *check);
void background_check_finish(struct background_check *check);
/* For when the tutor ends: stops it as a hang-up would, and waits a little for that. */
void background_check_abandon(struct background_check *check);

#endif
