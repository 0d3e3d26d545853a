/* A real GPU's part in a verdict. */
#include "grader/judge/hardware.h"

#include "grader/base/text.h"

#include <string.h>

static void say_unchecked(struct result *result, const struct result *simulated) {
    const struct finding *unsupported =
        simulated ? findings_find(&simulated->findings, FINDING_UNSUPPORTED) : NULL;
    const char *why = unsupported ? unsupported->message : simulated ? simulated->reason : NULL;
    if (why)
        result_note(result, "The simulator could not judge this. %s", why);
    result_note(result, "Not checked, since only the simulator sees them: races, barriers, reads "
                        "out of bounds or of unwritten memory, missing waits, and an exercise's "
                        "rules.");
}

void hardware_add_simulated(struct result *result, struct result *simulated) {
    if (!simulated || simulated->verdict != VERDICT_PASS) {
        if (result->verdict == VERDICT_PASS)
            say_unchecked(result, simulated);
        return;
    }
    findings_absorb(&result->findings, &simulated->findings);
    findings_order(&result->findings);
    ARRAY_EACH(measure, simulated->measures)
        ARRAY_PUSH(result->measures, *measure);
    simulated->measures.count = 0;
    result_note(result, "It %s on the %s, with every check.",
                result->verdict == VERDICT_PASS ? "also passed" : "had passed", simulated->device);
}

void hardware_after_simulator(hardware_work *perform, const void *work,
                              const struct settings *settings, struct result *result) {
    struct target gpu, simulator = target_simulator();
    struct result simulated = {0};
    struct error error;
    if (!target_find_gpu(settings, &gpu, &error)) {
        result_give_up(result, "%s", error.message);
        result_conclude(result);
        target_free(&simulator);
        return;
    }
    if (!settings->skip_simulator)
        perform(work, &simulator, false, &simulated);
    if (simulated.verdict == VERDICT_FAIL || simulated.cancelled) {
        *result = simulated;
        result_note(result, "The simulator goes first, so this did not run on the %s.", gpu.device);
    } else {
        perform(work, &gpu, simulated.verdict == VERDICT_PASS, result);
        hardware_add_simulated(result, settings->skip_simulator ? NULL : &simulated);
        result_free(&simulated);
    }
    target_free(&simulator);
    target_free(&gpu);
}
