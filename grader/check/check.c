/* An answer in, a verdict out: chooses where it runs. */
#include "grader/check/check.h"

#include "grader/check/hardware.h"
#include "grader/check/remote_check.h"
#include "grader/course/project.h"
#include "grader/judge/function.h"
#include "grader/judge/judge.h"
#include "grader/lab/lab.h"
#include "grader/process/cancel.h"
#include "grader/project/project.h"

static const struct answer_kind *kind_of(const struct exercise *exercise) {
    static const struct answer_kind *const by_build[] = {[PROJECT_HIPCC] = &program_kind,
                                                         [PROJECT_MAKE] = &project_kind,
                                                         [PROJECT_CMAKE] = &project_kind};
    return exercise->project ? by_build[exercise->project->build]
           : exercise->lab   ? &lab_kind
                             : &function_kind;
}

/* The one place where a check on a given target starts. */
static struct result check_on(const struct check_request *request, const struct target *target,
                              bool simulated_first) {
    if (!request->exercise->amd_only || target->kind != TARGET_NVIDIA)
        return judge_answer(kind_of(request->exercise), request, target, simulated_first);
    struct result result = {0};
    result_give_up(&result, "This exercise is about AMD's hardware. Check it with --on sim.");
    result_conclude(&result);
    return result;
}

static struct result simulate(const struct check_request *request) {
    struct target simulator = target_simulator();
    struct result result = check_on(request, &simulator, false);
    target_free(&simulator);
    return result;
}

static bool settles_it(struct result *simulated) {
    if (simulated->verdict == VERDICT_FAIL)
        result_note(simulated, "The simulator goes first, so this took no time on a GPU.");
    return simulated->verdict == VERDICT_FAIL || simulated->cancelled;
}

static struct result check_on_gpu(const struct check_request *request) {
    struct result result = {0}, own = {0};
    struct target gpu;
    struct error error;
    if (!target_find_gpu(request->settings, &gpu, &error)) {
        result.cancelled = cancel_requested() != 0;
        result_give_up(&result, "%s", error.message);
        result_conclude(&result);
        return result;
    }
    const struct result *simulated = request->simulated;
    if (!simulated && !request->settings->skip_simulator) {
        own = simulate(request);
        simulated = &own;
    }
    if (settles_it(&own)) {
        result = own;
    } else {
        result = check_on(request, &gpu, simulated && simulated->verdict == VERDICT_PASS);
        hardware_complete(&result, simulated);
        result_free(&own);
    }
    target_free(&gpu);
    return result;
}

static struct result check_through_slurm(const struct check_request *request) {
    if (request->settings->job_on_sim || request->settings->skip_simulator)
        return remote_check(request, NULL);
    struct result simulated = simulate(request);
    if (settles_it(&simulated))
        return simulated;
    /* If it could not even start here, the node may have the compiler that this machine lacks. */
    struct result result = remote_check(request, simulated.reason ? NULL : &simulated);
    result_free(&simulated);
    return result;
}

/* A broken budget ends a check, so the later cases and the provenance have yet to be tried. */
static void try_without_budgets(const struct check_request *request, struct result *result) {
    ARRAY_EACH(finding, result->findings)
        if (finding->severity == SEVERITY_ERROR && finding->kind != FINDING_RULE)
            return;
    struct check_request lenient = *request;
    lenient.waives_budgets = true;
    struct result again = simulate(&lenient);
    result->only_over_budget = again.verdict == VERDICT_PASS;
    if (result->only_over_budget)
        result_note(
            result,
            "The result is right, and only a budget is missed. That earns part of the points.");
    if (again.verdict == VERDICT_ERROR) {
        result_free(result);
        *result = again;
    } else {
        result_free(&again);
    }
}

struct result check_answer(const struct check_request *request) {
    enum backend backend = request->settings ? request->settings->backend : BACKEND_SIM;
    struct result result;
    if (request->exercise->project) {
        result = simulate(request);
        backend = project_submits(request) ? BACKEND_SLURM : BACKEND_SIM;
    } else if ((request->exercise->devices > 1 || request->exercise->lab) &&
               backend != BACKEND_SIM) {
        result = simulate(request);
        result_note(&result, "An exercise %s is checked only on the simulator.",
                    request->exercise->lab ? "that is a whole program" : "for several GPUs");
        backend = BACKEND_SIM;
    } else {
        result = backend == BACKEND_SIM   ? simulate(request)
                 : backend == BACKEND_GPU ? check_on_gpu(request)
                                          : check_through_slurm(request);
    }
    if (result.verdict == VERDICT_FAIL && request->exercise->credits_over_budget)
        try_without_budgets(request, &result);
    result.backend = backend;
    result.seed = request->seed;
    return result;
}
