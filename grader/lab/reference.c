/* Runs a lab's solution to see what it produces, and keeps that. */
#include "grader/lab/reference.h"

#include "grader/base/cache.h"
#include "grader/base/file.h"
#include "grader/course/course.h"
#include "grader/judge/case_result.h"
#include "grader/judge/provenance.h"
#include "grader/lab/buffers.h"
#include "grader/lab/lab.h"
#include "grader/lab/printed.h"

#include <string.h>

static bool run_solution(const struct case_run_request *request, struct case_run *run,
                         struct error *error) {
    const char *path = request->test_case->exercise->solution.path;
    return case_run_solution(request, path, run, error) &&
           (!execution_record(&run->execution, RECORD_DUMP_CUT) ||
            error_trouble(
                error,
                "The results of %s take more than %d MiB. Make its sizes smaller, as with -D.",
                path, PROBE_DUMP_BYTES >> 20));
}

static bool observe(const struct case_run_request *request, struct expected *expected,
                    struct error *error) {
    enum { MANY_THREADS = 256 };
    const struct exercise *exercise = request->test_case->exercise;
    const struct lab *lab = exercise->lab;
    struct case_run first = {0}, second = {0}, skipped = {0};
    bool done = run_solution(request, &first, error) && run_solution(request, &second, error);
    if (done) {
        skipped = lab_run_without_kernels(request, &first);
        done =
            !process_was_disturbed(&skipped.execution.outcome) ||
            error_trouble(error, "A run of %s was disturbed. Try again.", exercise->solution.path);
    }
    if (done) {
        expected->status = first.execution.outcome.code;
        expected->is_parallel = provenance_sharing(&first.execution.totals) >= MANY_THREADS;
        if (lab->compares_output)
            expected->lines = printed_results(text_string(&first.execution.outcome.output),
                                              text_string(&second.execution.outcome.output),
                                              text_string(&skipped.execution.outcome.output));
        if (lab->compares_memory)
            buffers_expect(lab, &first, expected);
        ARRAY_EACH(buffer, expected->buffers)
            buffer->is_given = buffers_hold(lab, buffer, &skipped);
        struct findings changes = {0};
        buffers_compare(request->test_case, expected, &second, &changes);
        if (changes.count)
            done = error_trouble(error,
                                 "%s gives other results each time that it runs. Give its random "
                                 "numbers a fixed seed.",
                                 exercise->solution.path);
        else if (!expected->buffers.count && !expected->lines.count)
            done = error_trouble(error,
                                 "There is nothing to compare: nothing that the kernels of %s make "
                                 "is copied to the host or printed.",
                                 exercise->solution.path);
        findings_free(&changes);
    }
    case_run_free(&first), case_run_free(&second), case_run_free(&skipped);
    return done;
}

/* Unoptimised if any case is, for only then does the program know the types of its buffers. */
static bool build_and_observe(const struct test_case *test_case,
                              const struct check_request *request, struct expected *expected,
                              struct error *error) {
    const struct exercise *exercise = test_case->exercise;
    struct test_case own = *test_case;
    ARRAY_EACH(plan, exercise->cases)
        own.plan.large &= plan->large || plan->run != own.plan.run;
    struct build_plan plan = {.variant = test_case->variant,
                              .flavours = {own.plan.large ? FLAVOUR_PLAIN : FLAVOUR_STRICT},
                              .flavour_count = 1};
    struct staged_answer solution;
    struct built_program program =
        staged_answer_simulate(&solution, &lab_kind, request, &plan, error);
    bool done = program.path && observe(&(struct case_run_request){.answer = &solution,
                                                                   .program = program,
                                                                   .test_case = &own},
                                        expected, error);
    staged_answer_close(&solution);
    return done;
}

static void add_strings(struct digest *key, const string_list *list) {
    ARRAY_EACH(string, *list)
        digest_add(key, *string);
    digest_add(key, NULL);
}

/* Names the way in which the program is run. Taking hidden runs out does not change it. */
static struct digest name_case(const struct test_case *test_case) {
    const struct lab *lab = test_case->exercise->lab;
    const struct lab_run *run = &lab->runs.items[test_case->plan.run];
    struct digest name = {0};
    add_strings(&name, &run->arguments);
    add_strings(&name, &lab->defines);
    digest_add(&name, run->input);
    digest_add(&name, test_case->variant);
    return name;
}

static char *exported_path(const struct test_case *test_case) {
    return text_format("%s/%.12s", test_case->exercise->expected, name_case(test_case).hex);
}

static bool from_solution(const struct test_case *test_case, const struct settings *settings,
                          struct expected *expected, struct error *error) {
    const struct exercise *exercise = test_case->exercise;
    struct snapshot source = {0}, data = {0};
    struct text packed = {0};
    bool done = answer_read(exercise, &exercise->solution, &source, error) &&
                lab_read_files(exercise->lab, &data, error);
    struct digest key = name_case(test_case);
    char *program = file_installed("bin/hiptutor");
    digest_add(&key, program);
    digest_add(&key, exercise->lesson->path);
    digest_add(&key, exercise->id);
    const struct snapshot *const read[] = {&source, &data};
    for (size_t i = 0; i < COUNT_OF(read); i++)
        ARRAY_EACH(file, read[i]->files) {
            digest_add(&key, file->name);
            digest_add_bytes(&key, text_string(&file->contents), file->contents.length);
        }
    if (done && cache_get(&key, &packed)) {
        done = expected_unpack(&packed, expected) ||
               error_trouble(error, "Its cached results are damaged.");
    } else if (done) {
        struct check_request request = {
            .exercise = exercise, .answer = &source, .settings = settings};
        struct words depends = {0};
        WORDS_ADD(&depends, exercise->lesson->path, program);
        if ((done = build_and_observe(test_case, &request, expected, error))) {
            packed = expected_pack(expected);
            cache_put(&key, &packed, &depends);
        }
        words_free(&depends);
    }
    text_free(&packed);
    snapshot_free(&source), snapshot_free(&data);
    free(program);
    return done;
}

bool reference_find(const struct test_case *test_case, const struct settings *settings,
                    struct expected *expected, struct error *error) {
    *expected = (struct expected){0};
    if (file_exists(test_case->exercise->solution.path))
        return from_solution(test_case, settings, expected, error);
    char *path = exported_path(test_case);
    bool done = expected_read(path, expected, error);
    free(path);
    return done;
}

static bool export_case(const struct exercise *original, const struct test_case *test_case,
                        struct error *error) {
    /* The exported lab has the right runs, and the original the solution. */
    struct exercise both = *test_case->exercise;
    struct test_case own = *test_case;
    both.solution = original->solution;
    both.lesson = original->lesson;
    own.exercise = &both;
    struct expected expected = {0};
    char *path = exported_path(test_case);
    bool done =
        from_solution(&own, NULL, &expected, error) && expected_write(path, &expected, error);
    free(path);
    expected_free(&expected);
    return done;
}

bool reference_export(const struct exercise *original, const struct exercise *exported,
                      struct error *error) {
    bool done = true;
    for (size_t v = 0; v < exported->variants.count || v == 0; v++)
        for (size_t i = 0; done && i < exported->cases.count; i++)
            done = export_case(original,
                               &(struct test_case){.exercise = exported,
                                                   .index = i,
                                                   .plan = exported->cases.items[i],
                                                   .variant = exported->variants.count
                                                                  ? exported->variants.items[v]
                                                                  : NULL},
                               error);
    return done;
}
