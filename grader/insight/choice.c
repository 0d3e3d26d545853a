/* Which case of an exercise to look at. */
#include "grader/insight/choice.h"

#include "grader/judge/case_result.h"

#include <math.h>
#include <string.h>

static const char *variant_of(const struct exercise *exercise, const char *label) {
    const char *found = NULL;
    ARRAY_EACH(variant, exercise->variants) {
        char *start = text_format("%s = %s", exercise->variant_macro, *variant);
        bool named = text_starts_with(label, start) && strchr(",", label[strlen(start)]);
        found = named || !found ? *variant : found;
        free(start);
    }
    return found;
}

/* Gives the case's size, or -1 if it cannot be made. */
static double look_at(const struct check_request *request, const struct choice *choice,
                      const char *label, bool *has_label) {
    struct case_result made = case_result_make(request, choice->index, choice->variant);
    double size = -1;
    if (made.label) {
        *has_label = strcmp(made.label, label) == 0;
        size = (double)case_size(&made.test_case);
    }
    case_result_free(&made);
    return size;
}

bool choice_by_label(const struct check_request *request, const char *label, bool large_only,
                     struct choice *choice) {
    const struct exercise *exercise = request->exercise;
    *choice = (struct choice){.variant = variant_of(exercise, label)};
    for (; choice->index < exercise->cases.count; choice->index++) {
        bool found = false;
        if (!large_only || exercise->cases.items[choice->index].large)
            look_at(request, choice, label, &found);
        if (found)
            return true;
    }
    return false;
}

/* A broken rule shows in the counts, and any other fault in the case itself. */
static const char *failed_label(const struct result *checked, enum choice_size size) {
    ARRAY_EACH(finding, checked->findings)
        if (finding->severity == SEVERITY_ERROR && finding->test_case &&
            (size == CHOICE_LARGE) ==
                (finding->kind == FINDING_RULE || finding->kind == FINDING_NOT_ON_GPU))
            return finding->test_case;
    return size == CHOICE_LARGE && checked->measures.count ? checked->measures.items[0].test_case
                                                           : NULL;
}

static bool choose_by_size(const struct check_request *request, enum choice_size wanted,
                           struct choice *choice) {
    const double easy_size = 1000, hidden_penalty = 100;
    const struct exercise *exercise = request->exercise;
    struct choice tried = *choice;
    double best = INFINITY;
    for (tried.index = 0; tried.index < exercise->cases.count; tried.index++) {
        struct case_plan plan = exercise->cases.items[tried.index];
        bool ignored, suits = wanted == CHOICE_LARGE ? plan.large : !plan.hidden;
        if (!suits || (wanted == CHOICE_SMALL && plan.large && isfinite(best)))
            continue;
        double size = look_at(request, &tried, "", &ignored);
        double distance = wanted == CHOICE_SMALL ? fabs(log((size + 1) / easy_size))
                                                 : hidden_penalty * plan.hidden - log(size + 1);
        if (size >= 0 && distance < best) {
            best = distance;
            *choice = tried;
        }
    }
    return isfinite(best);
}

bool choice_make(const struct check_request *request, const struct result *checked,
                 enum choice_size size, struct choice *choice, struct error *error) {
    const struct exercise *exercise = request->exercise;
    if (exercise->project)
        return error_refuse(error, "This exercise is a whole project. Build it, and look at the "
                                   "program with `hiptutor run`.");
    if (exercise->lab)
        return error_refuse(
            error, "This exercise is a whole program. Look into it with `hiptutor open %s`.",
            exercise->file);
    const char *label = failed_label(checked, size);
    bool found = label && choice_by_label(request, label, size == CHOICE_LARGE, choice);
    if (found && (size == CHOICE_LARGE || !exercise->cases.items[choice->index].hidden))
        return true;
    *choice = (struct choice){
        .variant = variant_of(exercise, label ? label : ""),
        .remark = found ? "The case that failed is a hidden one, so this is another." : NULL};
    return choose_by_size(request, size, choice) ||
           error_refuse(error, "This exercise has no case that may be shown.");
}
