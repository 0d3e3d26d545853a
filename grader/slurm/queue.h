/* Slurm's queue, through sbatch, squeue and scancel. */
#ifndef GRADER_SLURM_QUEUE_H
#define GRADER_SLURM_QUEUE_H

#include "grader/base/words.h"
#include "grader/settings/settings.h"

enum queue_phase {
    QUEUE_UNKNOWN, /* Slurm did not answer; `reason` has its words */
    QUEUE_WAITING,
    QUEUE_STUCK, /* pending, for a reason that time will not cure */
    QUEUE_RUNNING,
    QUEUE_ENDED,
};

struct queue_status {
    enum queue_phase phase;
    char state[32];   /* "PENDING", "TIMEOUT"; "" for a job that Slurm has forgotten */
    char reason[256]; /* "Resources"; "" for none */
    char nodes[64];
};

/* Writes `folder`/job.sh, which loads the settings' modules and runs `command` in that folder, and
 * submits it. What it prints goes to `folder`/log. `more` has further flags for sbatch, or is NULL.
 * Gives the job's id, or NULL with Slurm's own reason. */
char *queue_submit(const struct settings *settings, const char *folder, const struct words *command,
                   const struct words *more, struct error *error);
/* Likewise submits a script in `folder` that has its own options, with the settings' partition,
 * account and reservation in place of its own. `setting` is NULL, or "NAME=value" for the job. */
char *queue_submit_script(const struct settings *settings, const char *folder, const char *script,
                          const char *setting, struct error *error);
/* A new folder that the nodes share, whose name starts with `kind`; or NULL. */
char *queue_make_folder(const struct settings *settings, const char *kind, struct error *error);
/* Each call asks the controller, which a whole cluster shares: call it seldom. */
struct queue_status queue_look(const char *id);
/* Works after cancel_requested() too. */
void queue_cancel(const char *id);

/* The id of the job that ran in that folder, as the job itself noted it; or NULL. */
char *queue_noted_id(const char *folder);

/* The id in what sbatch printed, or NULL; and the status in what squeue did. */
char *queue_parse_id(const char *printed);
struct queue_status queue_parse_status(const char *lines);

#endif
