/* What a Slurm job runs: lib/hiptutor/job FOLDER carries out the order in that folder. */
#include "grader/base/json.h"
#include "grader/check/remote.h"
#include "grader/process/cancel.h"

#include <stdio.h>
#include <unistd.h>

enum { SIGNAL_LAG_MICROSECONDS = 500000 };

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value ? value : "(unknown)";
}

static struct result carry_out(const struct order *order) {
    struct settings settings = {0};
    settings_from_json(&settings, json_object_get(order->details, "settings"));
    settings.backend = settings.job_on_sim ? BACKEND_SIM : BACKEND_GPU;
    struct result result = json_object_get(order->details, "exercise")
                               ? remote_check_here(order, &settings)
                               : remote_run_here(order, &settings);
    result.backend = BACKEND_SLURM;
    result_note(&result, "Slurm job %s ran on the node %s%s.", variable("SLURM_JOB_ID"),
                variable("SLURMD_NODENAME"),
                settings.job_on_sim ? ", with the simulator and not a GPU" : "");
    if (!settings.job_on_sim && !result.device && result.verdict == VERDICT_ERROR)
        result_note(&result, "If that node has a GPU, the job may have to ask for it: try --gres "
                             "gpu:1. If it has none, use --job-on sim.");
    settings_free(&settings);
    return result;
}

int main(int count, char **words) {
    struct order order = {0};
    struct error error = {.message = "This program is for hiptutor's Slurm jobs alone."};
    bool done = count == 2 && order_open(&order, words[1], &error);
    if (done) {
        cancel_on_signals();
        struct result result = carry_out(&order);
        /* Slurm signals a job's processes one by one. If the learner's died first, that failure is
         * not theirs. */
        if (result.verdict != VERDICT_PASS)
            usleep(SIGNAL_LAG_MICROSECONDS);
        done = cancel_requested() ? error_trouble(&error, "The job was stopped before its end.")
                                  : order_put_result(&order, &result, &error);
        result_free(&result);
    }
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    order_free(&order);
    return done ? STATUS_SUCCESS : STATUS_COULD_NOT_TELL;
}
