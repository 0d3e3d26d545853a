/* Tries each part of the grader for real, and says how to mend what fails. */
#ifndef GRADER_CHECK_DOCTOR_H
#define GRADER_CHECK_DOCTOR_H

#include "grader/course/course.h"
#include "grader/process/watcher.h"
#include "grader/settings/settings.h"

enum health {
    HEALTH_WORKS,
    HEALTH_LACKING, /* it does not work, and the chosen back end does without it */
    HEALTH_BROKEN,
};

struct diagnosis {
    const char *part; /* "compiler", "simulator", "cache", "gpu", "sandbox", "slurm", "tools" */
    enum health health;
    char *detail; /* what was tried; or what went wrong, and how to mend it */
};

typedef ARRAY(struct diagnosis) diagnosis_list;

/* A Slurm job is submitted only if that is the settings' back end. */
diagnosis_list doctor_examine(const struct course *course, const struct settings *settings,
                              const struct watcher *watcher);
void diagnoses_free(diagnosis_list *list);

#endif
