/* Grades an answer that is a folder of files: builds it, and takes it through the cases in turn. */
#include "grader/project/project.h"

#include "grader/judge/hearing.h"
#include "grader/judge/provenance.h"
#include "grader/process/cancel.h"
#include "grader/project/batch.h"
#include "grader/project/construct.h"
#include "grader/project/launch.h"
#include "grader/project/makefile.h"
#include "grader/project/submit.h"

#include <math.h>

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

static enum backend backend_of(const struct check_request *request) {
    return request->settings ? request->settings->backend : BACKEND_SIM;
}

/* A job would run outside the sandbox, so someone else's script is never submitted. */
static bool submits(const struct site *site) {
    return site->job && backend_of(site->request) == BACKEND_SLURM && !site->request->sandbox;
}

/* What the cases that have passed say of who does the work. */
struct evidence {
    struct hearing *largest;
    double sharing;
};

static void discard(struct hearing *hearing) {
    if (hearing)
        hearing_close(hearing);
    free(hearing);
}

static void probe(const struct site *site, struct hearing *hearing) {
    if (site->request->exercise->on_gpu)
        provenance_probe(&hearing->request, &hearing->trial, &hearing->findings, site->result);
}

/* NULL if the case could not be made, or the program built. */
static struct hearing *hear(struct site *site, const struct bench *bench, size_t index) {
    const struct exercise *exercise = site->request->exercise;
    struct result *result = site->result;
    bool large = exercise->cases.items[index].large;
    const char *program = construct_program(site, large);
    struct hearing *hearing = NEW(struct hearing);
    if (!program || !hearing_open(hearing, exercise, index, site->request->seed, NULL, result)) {
        free(hearing);
        return NULL;
    }
    watcher_tell(bench->watcher, WATCHER_RUNNING, "Running %s (case %zu of %zu)", hearing->label,
                 index + 1, exercise->cases.count);
    hearing_run(hearing, bench, program, construct_flavour(site, large), result);
    /* What a script asks for can be judged even if it does not run the program yet. */
    if (large && goes_on(result, site->job ? &result->findings : &hearing->findings))
        hearing_apply_rules(hearing, result);
    if (goes_on(result, &hearing->findings) && hearing->trial.execution.totals.launches == 0 &&
        trial_size(&hearing->test_case) >= PROVENANCE_LEAST_WORK)
        probe(site, hearing);
    hearing_report(hearing, result);
    return hearing;
}

/* Takes the hearing over. */
static void add_evidence(struct evidence *evidence, struct hearing *hearing) {
    evidence->sharing =
        fmax(evidence->sharing, provenance_sharing(&hearing->trial.execution.totals));
    bool is_largest = !evidence->largest ||
                      trial_size(&hearing->test_case) >= trial_size(&evidence->largest->test_case);
    discard(is_largest ? evidence->largest : hearing);
    if (is_largest)
        evidence->largest = hearing;
}

static void judge_provenance(const struct site *site, const struct evidence *evidence) {
    struct hearing *largest = evidence->largest;
    probe(site, largest);
    if (site->request->exercise->parallel && !largest->findings.count &&
        trial_size(&largest->test_case) >= PROVENANCE_LEAST_WORK)
        provenance_judge_sharing(evidence->sharing, &largest->trial.execution, &largest->findings);
    ARRAY_EACH(finding, largest->findings)
        stage_rename(&site->stage, finding);
    hearing_report(largest, site->result);
}

static void hear_all(struct site *site) {
    const struct check_request *request = site->request;
    struct result *result = site->result;
    struct evidence evidence = {0};
    struct bench bench = {.target = TARGET_SIMULATOR,
                          .stage = &site->stage,
                          .sandbox = request->sandbox,
                          .watcher = &request->watcher,
                          .run = launch_trial,
                          .site = site};
    for (size_t i = 0; i < request->exercise->cases.count && goes_on(result, &result->findings);
         i++) {
        struct hearing *hearing = hear(site, &bench, i);
        if (hearing)
            add_evidence(&evidence, hearing);
        result->cases_passed += goes_on(result, &result->findings);
    }
    if (evidence.largest && goes_on(result, &result->findings))
        judge_provenance(site, &evidence);
    if (evidence.largest && goes_on(result, &result->findings) && submits(site))
        submit_script(site, &evidence.largest->test_case, evidence.largest->request.program);
    discard(evidence.largest);
}

static void judge(struct site *site) {
    const struct check_request *request = site->request;
    struct result *result = site->result;
    hear_all(site);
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
