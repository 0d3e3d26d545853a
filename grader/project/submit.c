/* Submits a learner's own batch script to the real Slurm. */
#include "grader/project/submit.h"

#include "grader/base/file.h"
#include "grader/judge/compare.h"
#include "grader/process/cancel.h"
#include "grader/project/launch.h"
#include "grader/slurm/queue.h"

#include <string.h>
#include <unistd.h>

enum { FIRST_PAUSE_MS = 250, LONGEST_PAUSE_MS = 5000, MOST_SILENCES = 12 };

struct submission {
    const struct site *site;
    char *folder, *id;
};

static bool queue(struct submission *submission, struct error *error) {
    const struct site *site = submission->site;
    char *simulator = file_installed("lib/hiptutor/sim");
    char *setting = text_format("LD_LIBRARY_PATH=%s", simulator);
    submission->id =
        queue_submit_script(site->request->settings, submission->folder, site->project->batch,
                            site->request->settings->job_on_sim ? setting : NULL, error);
    free(setting);
    free(simulator);
    return submission->id ||
           error_trouble(error, "The script passes without Slurm, but could not be submitted. %s",
                         error->message);
}

static bool await(const struct submission *submission, struct error *error) {
    struct queue_status status = {0};
    int silences = 0;
    for (int pause = FIRST_PAUSE_MS; !cancel_requested() && silences < MOST_SILENCES;
         pause += pause < LONGEST_PAUSE_MS ? FIRST_PAUSE_MS : 0) {
        struct queue_status before = status;
        status = queue_look(submission->id);
        if (status.phase == QUEUE_ENDED)
            return true;
        if (status.phase == QUEUE_STUCK)
            break;
        silences = status.phase == QUEUE_UNKNOWN ? silences + 1 : 0;
        if (status.phase != before.phase || strcmp(status.reason, before.reason) != 0)
            watcher_tell(&submission->site->request->watcher, WATCHER_JOB, "Job %s: %s %s",
                         submission->id, status.state, status.reason);
        usleep((useconds_t)pause * 1000);
    }
    queue_cancel(submission->id);
    return error_trouble(error, "The script passes without Slurm, but job %s was withdrawn: %s %s",
                         submission->id, status.state, status.reason);
}

static bool came_out_right(const struct submission *submission, const struct test_case *test_case) {
    struct trial trial = {0};
    struct error ignored;
    launch_collect(submission->folder, test_case, &trial);
    bool right =
        trial.returned &&
        compare_case(test_case, trial.outputs.items, "", &trial.execution.findings, &ignored) &&
        trial.execution.findings.count == 0;
    trial_free(&trial);
    return right;
}

void submit_script(const struct site *site, const struct test_case *test_case,
                   const char *program) {
    struct error error;
    struct submission submission = {
        .site = site, .folder = queue_make_folder(site->request->settings, "script", &error)};
    bool keep = false;
    if (!submission.folder || !snapshot_write(&site->files, submission.folder, &error) ||
        !launch_prepare(submission.folder, test_case, program, &error) ||
        !queue(&submission, &error) || !await(&submission, &error))
        result_give_up(site->result, "%s", error.message);
    else if ((keep = !came_out_right(&submission, test_case)))
        result_give_up(site->result,
                       "The script passes without Slurm, but job %s did not give the right output. "
                       "Its log is in %s.",
                       submission.id, submission.folder);
    else
        result_note(site->result, "Slurm also ran the script, as job %s, with the right result.",
                    submission.id);
    if (submission.folder && !keep)
        file_remove_tree(submission.folder);
    free(submission.folder);
    free(submission.id);
}
