/* Submits a learner's own batch script to the real Slurm. */
#include "grader/project/submit.h"

#include "grader/base/file.h"
#include "grader/judge/compare.h"
#include "grader/project/launch.h"
#include "grader/run/cancel.h"
#include "grader/slurm/queue.h"

#include <string.h>
#include <unistd.h>

enum { COMMAND_SECONDS = 120, FIRST_PAUSE_MS = 250, LONGEST_PAUSE_MS = 5000, MOST_SILENCES = 12 };

struct submission {
    const struct site *site;
    char *folder, *id;
};

static struct process_outcome run_sbatch(const struct submission *submission,
                                         const struct words *command) {
    struct words environment = {0};
    if (submission->site->request->settings->job_on_sim) {
        char *simulator = file_installed("lib/hiptutor/sim");
        words_add_format(&environment, "LD_LIBRARY_PATH=%s", simulator);
        free(simulator);
    }
    struct process_outcome outcome =
        process_run(&(struct process_request){.command = command,
                                              .folder = submission->folder,
                                              .environment = &environment,
                                              .limits = {.wall_seconds = COMMAND_SECONDS},
                                              .uncancelable = true});
    words_free(&environment);
    return outcome;
}

/* The nodes cannot see this machine's /tmp. */
static bool make_folder(struct submission *submission, struct error *error) {
    const char *chosen = submission->site->request->settings->job_folder;
    char *jobs =
        chosen ? text_copy(chosen) : file_for_user("XDG_CACHE_HOME", ".cache", "hiptutor/jobs");
    if (!jobs)
        return error_trouble(error, "There is no home folder for the job's files.");
    char *folder = text_format("%s/script-XXXXXX", jobs);
    if (file_make_folder(jobs, error) &&
        (mkdtemp(folder) || error_trouble(error, "cannot make a folder in %s: %m", jobs)))
        submission->folder = text_copy(folder);
    free(folder);
    free(jobs);
    return submission->folder != NULL;
}

static bool queue(struct submission *submission, struct error *error) {
    const struct settings *settings = submission->site->request->settings;
    const char *const overrides[][2] = {{"partition", settings->partition},
                                        {"account", settings->account},
                                        {"reservation", settings->reservation}};
    struct words command = {0};
    WORDS_ADD(&command, "sbatch", "--parsable");
    for (size_t i = 0; i < COUNT_OF(overrides); i++)
        if (overrides[i][1])
            words_add_format(&command, "--%s=%s", overrides[i][0], overrides[i][1]);
    words_add(&command, submission->site->project->batch);
    struct process_outcome outcome = run_sbatch(submission, &command);
    long id = strtol(text_string(&outcome.output), NULL, 10);
    if (process_succeeded(&outcome) && id > 0)
        submission->id = text_format("%ld", id);
    else
        error_trouble(error, "The script passes without Slurm, but could not be submitted. %.600s",
                      text_string(&outcome.errors));
    process_outcome_free(&outcome);
    words_free(&command);
    return submission->id != NULL;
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
    struct submission submission = {.site = site};
    struct error error;
    bool keep = false;
    if (!make_folder(&submission, &error) ||
        !snapshot_write(&site->files, submission.folder, &error) ||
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
