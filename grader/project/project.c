/* Grades an answer that is a folder of files: builds it, and takes it through the cases in turn. */
#include "grader/project/project.h"

#include "grader/judge/hearing.h"
#include "grader/judge/provenance.h"
#include "grader/project/batch.h"
#include "grader/project/construct.h"
#include "grader/project/launch.h"
#include "grader/project/makefile.h"
#include "grader/project/submit.h"
#include "grader/run/cancel.h"

static bool goes_on(const struct result *result, const struct findings *findings) {
    return !result->reason && !result->cancelled && !findings_fail(findings) &&
           !findings_find(findings, FINDING_UNSUPPORTED);
}

static bool read_batch_script(struct site *site) {
    const char *name = site->project->batch;
    if (!name)
        return true;
    char *script = stage_read(&site->stage, name);
    site->job = batch_read(name, script, &site->result->findings);
    free(script);
    return goes_on(site->result, &site->result->findings);
}

static void judge_provenance(const struct exercise *exercise, struct hearing *hearing,
                             struct result *result) {
    const struct execution *execution = &hearing->trial.execution;
    if (exercise->on_gpu)
        provenance_probe(&hearing->request, &hearing->trial, &hearing->findings, result);
    if (exercise->parallel && !findings_fail(&hearing->findings))
        provenance_judge_sharing(provenance_sharing(&execution->totals), execution,
                                 &hearing->findings);
    ARRAY_EACH(finding, hearing->findings)
        stage_rename(hearing->request.bench->stage, finding);
}

static enum backend backend_of(const struct check_request *request) {
    return request->settings ? request->settings->backend : BACKEND_SIM;
}

/* A job would run outside the sandbox, so someone else's script is never submitted. */
static bool submits(const struct site *site) {
    return site->job && backend_of(site->request) == BACKEND_SLURM && !site->request->sandbox;
}

static void hear(struct site *site, const struct bench *bench, size_t index) {
    const struct exercise *exercise = site->request->exercise;
    struct result *result = site->result;
    bool large = exercise->cases.items[index].large, last = index + 1 == exercise->cases.count;
    const char *program = construct_program(site, large);
    struct hearing hearing;
    if (!program || !hearing_open(&hearing, exercise, index, site->request->seed, NULL, result))
        return;
    watcher_tell(bench->watcher, WATCHER_RUNNING, "Running %s (case %zu of %zu)", hearing.label,
                 index + 1, exercise->cases.count);
    hearing_run(&hearing, bench, program, large ? FLAVOUR_PLAIN : FLAVOUR_STRICT, result);
    /* What a script asks for can be judged even if it does not run the program yet. */
    if (large && goes_on(result, site->job ? &result->findings : &hearing.findings))
        hearing_apply_rules(&hearing, result);
    if (last && goes_on(result, &hearing.findings))
        judge_provenance(exercise, &hearing, result);
    if (last && goes_on(result, &hearing.findings) && submits(site))
        submit_script(site, &hearing.test_case, program);
    hearing_report(&hearing, result);
    result->cases_passed += goes_on(result, &result->findings);
    hearing_close(&hearing);
}

static void judge(struct site *site) {
    const struct check_request *request = site->request;
    struct result *result = site->result;
    struct bench bench = {.target = TARGET_SIMULATOR,
                          .stage = &site->stage,
                          .sandbox = request->sandbox,
                          .watcher = &request->watcher,
                          .run = launch_trial,
                          .site = site};
    for (size_t i = 0; i < request->exercise->cases.count && goes_on(result, &result->findings);
         i++)
        hear(site, &bench, i);
    if (site->project->build == PROJECT_MAKE && goes_on(result, &result->findings))
        makefile_check(site);
    if (site->job && !submits(site))
        result_note(result,
                    "The script was read as sbatch reads it, and run here with a stand-in for "
                    "srun. On a cluster, `hiptutor check %s --on slurm` submits it.",
                    request->exercise->id);
    else if (!site->job && backend_of(request) != BACKEND_SIM)
        result_note(result, "An exercise that is a whole project runs only on the simulator.");
}

void project_check(const struct check_request *request, struct result *result) {
    struct site site = {
        .request = request, .project = request->exercise->project, .result = result};
    struct provision provision = exercise_provision(request->exercise);
    struct target simulator = target_simulator();
    result->cases_total = (int)request->exercise->cases.count;
    result->device = text_copy(simulator.device);
    if (provision.note)
        result_note(result, "%s", provision.note);
    if (provision.missing)
        result_give_up(result, "%s", provision.missing);
    else if (site_open(&site) && read_batch_script(&site) && construct_start(&site, &provision))
        judge(&site);
    result->backend = submits(&site) ? BACKEND_SLURM : BACKEND_SIM;
    result->seed = request->seed;
    result->cancelled |= cancel_requested() != 0;
    result_conclude(result);
    site_close(&site);
    target_free(&simulator);
    provision_free(&provision);
}
