/* An answer in, a verdict out: chooses where it runs. */
#include "grader/judge/check.h"

#include "grader/course/exercise.h"
#include "grader/judge/grading.h"
#include "grader/judge/hardware.h"
#include "grader/project/project.h"

/* The one place where a check on a given target starts. */
static void check_on(const void *work, const struct target *target, bool simulated_first,
                     struct result *result) {
    const struct check_request *request = work;
    if (request->exercise->amd_only && target->kind == TARGET_NVIDIA)
        result_give_up(result, "This exercise is about AMD's hardware. Check it with --on sim.");
    else
        grading_run(request, target, simulated_first, result);
    result_conclude(result);
}

struct result check_answer(const struct check_request *request) {
    const struct settings *settings = request->settings;
    struct result result = {0};
    if (request->exercise->project) {
        project_check(request, &result);
        return result;
    }
    if (!settings || settings->backend == BACKEND_SIM) {
        struct target simulator = target_simulator();
        check_on(request, &simulator, false, &result);
        target_free(&simulator);
    } else {
        hardware_after_simulator(check_on, request, settings, &result);
    }
    result.backend = settings ? settings->backend : BACKEND_SIM;
    result.seed = request->seed;
    return result;
}
