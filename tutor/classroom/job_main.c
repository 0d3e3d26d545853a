/* What each element of a grading's job array runs: lib/hiptutor/grade-job FOLDER. */
#include "grader/process/cancel.h"
#include "tutor/classroom/batch.h"

#include <stdio.h>

int main(int count, char **words) {
    const char *element = getenv("SLURM_ARRAY_TASK_ID");
    struct error error = {.message =
                              "This program is for the job arrays of `hiptutor grade` alone."};
    cancel_on_signals();
    if (count == 2 && element && batch_work_in_job(words[1], strtoul(element, NULL, 10), &error))
        return STATUS_SUCCESS;
    fprintf(stderr, "%s\n", error.message);
    return STATUS_COULD_NOT_TELL;
}
