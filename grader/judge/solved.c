/* The outputs of a function's case whose expected values are the solution's. */
#include "grader/judge/solved.h"

#include "grader/base/file.h"
#include "grader/judge/expected.h"
#include "grader/judge/function.h"

#include <math.h>

enum { EXPORTED_SEED = 1 };

static bool needs_solution(const struct test_case *test_case) {
    for (size_t i = 0; i < case_slot_count(test_case); i++)
        if (case_slot(test_case, i)->from_solution)
            return true;
    return false;
}

static bool collect(const struct case_run_request *request, struct expected *expected,
                    struct error *error) {
    const struct test_case *test_case = request->test_case;
    struct case_run run;
    bool done = case_run_solution(request, "Its solution", &run, error);
    for (size_t i = 0; done && i < case_slot_count(test_case); i++)
        if (case_slot(test_case, i)->from_solution)
            ARRAY_PUSH(expected->buffers,
                       (struct expected_buffer){
                           .name = text_copy(case_slot(test_case, i)->parameter->name),
                           .values = typed_array_copy(&run.outputs.items[i])});
    case_run_free(&run);
    return done;
}

static bool run_solution(const struct exercise *solved, const struct test_case *test_case,
                         const struct settings *settings, struct expected *expected,
                         struct error *error) {
    struct snapshot source = {0};
    if (!answer_read(solved, &solved->solution, &source, error))
        return false;
    struct check_request request = {.exercise = solved, .answer = &source, .settings = settings};
    struct build_plan plan = {.variant = solved->variants.count ? solved->variants.items[0] : NULL,
                              .flavours = {FLAVOUR_PLAIN},
                              .flavour_count = 1};
    struct staged_answer solution;
    struct built_program program =
        staged_answer_simulate(&solution, &function_kind, &request, &plan, error);
    bool done = program.path && collect(&(struct case_run_request){.answer = &solution,
                                                                   .program = program,
                                                                   .test_case = test_case},
                                        expected, error);
    staged_answer_close(&solution);
    snapshot_free(&source);
    return done;
}

/* As for any output, an element may be the small difference of numbers as large as the largest. */
static void take_values(struct argument *argument, const struct typed_array *values) {
    argument->expected = typed_array_copy(values);
    if (argument->comparison == COMPARE_UNORDERED)
        typed_array_sort(&argument->expected);
    for (size_t i = 0; argument->terms.count == 1 && i < values->count; i++) {
        double size = fabs(typed_array_real(values, i));
        if (isfinite(size) && size > typed_array_real(&argument->terms, 0))
            typed_array_set_real(&argument->terms, 0, size);
    }
}

static bool take_all(struct test_case *test_case, const struct expected *expected) {
    size_t taken = 0;
    for (size_t i = 0; i < case_slot_count(test_case); i++) {
        struct argument *argument =
            i < test_case->arguments.count ? &test_case->arguments.items[i] : &test_case->result;
        if (!argument->from_solution)
            continue;
        const struct typed_array *values =
            taken < expected->buffers.count ? &expected->buffers.items[taken++].values : NULL;
        if (!values || values->type != argument->value.type ||
            values->count != argument->value.count)
            return false;
        take_values(argument, values);
    }
    return true;
}

static char *exported_path(const struct test_case *test_case) {
    return text_format("%s/%zu", test_case->exercise->expected, test_case->index + 1);
}

bool solved_fill(const struct check_request *request, struct test_case *test_case,
                 struct error *error) {
    const struct exercise *exercise = test_case->exercise;
    if (!needs_solution(test_case))
        return true;
    struct expected expected = {0};
    char *path = exported_path(test_case);
    bool done;
    if (file_exists(exercise->solution.path)) {
        done = run_solution(exercise, test_case, request->settings, &expected, error);
    } else {
        case_free(test_case);
        done = case_make(exercise, test_case->index, EXPORTED_SEED, test_case, error) &&
               expected_read(path, &expected, error);
    }
    done =
        done &&
        (take_all(test_case, &expected) ||
         error_trouble(error, "%s is not of this case. Ask for a new copy of the course.", path));
    expected_free(&expected);
    free(path);
    return done;
}

bool solved_export(const struct exercise *original, const struct exercise *exported,
                   struct error *error) {
    bool done = true;
    for (size_t i = 0; done && i < exported->cases.count; i++) {
        struct test_case made;
        struct expected expected = {0};
        done = case_make(exported, i, EXPORTED_SEED, &made, error);
        char *path = exported_path(&made);
        if (done && needs_solution(&made))
            done = run_solution(original, &made, NULL, &expected, error) &&
                   expected_write(path, &expected, error);
        free(path);
        expected_free(&expected);
        case_free(&made);
    }
    return done;
}
