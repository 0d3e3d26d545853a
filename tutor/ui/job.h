/* A check in a child process, so that the screen stays live. The child also records the attempt. */
#ifndef TUTOR_UI_JOB_H
#define TUTOR_UI_JOB_H

#include "tutor/study/study.h"

#include <sys/types.h>

/* Idle when zeroed. */
struct job {
    const struct exercise *exercise; /* NULL while idle */
    struct snapshot files;           /* as they were when it started */
    char *news;                      /* what it is doing, or NULL */
    bool cancelled;
    struct result result; /* once job_poll() has said so */
    char *trouble;        /* then, why the attempt is not recorded; or NULL */

    pid_t child;
    int pipe;
    struct text unread;
    ARRAY(pid_t) lingering; /* earlier children, which may still be packing the workspace */
};

bool job_start(struct job *job, struct study *study, const struct exercise *exercise,
               const struct settings *settings, struct error *error);
/* A descriptor that is readable when there is news, or -1. */
int job_descriptor(const struct job *job);
/* Never waits. True when the result is there; call job_finish() after taking it. */
bool job_poll(struct job *job);
/* Asks it to stop. Its result still comes, as a cancelled one unless it was too late. */
void job_cancel(struct job *job);
void job_finish(struct job *job);
/* For when the tutor ends: stops it as a hang-up would, and waits a little for that. */
void job_abandon(struct job *job);

#endif
