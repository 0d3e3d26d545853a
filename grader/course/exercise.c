/* Loads an exercise from what its lesson declares. */
#include "grader/course/exercise.h"

#include <string.h>

#include "grader/base/file.h"
#include "grader/course/lab.h"
#include "grader/course/loader.h"
#include "grader/course/project.h"
#include "grader/course/reply.h"

static void add_answer(struct exercise *exercise, const char *root, const json_t *declared) {
    struct answer answer = {.name = reply_string(declared, "name"),
                            .ask = reply_prose(json_object_get(declared, "ask")),
                            .right = reply_flag(declared, "right"),
                            .from_template = reply_flag(declared, "from_template"),
                            .fails_with = reply_kinds(declared, "kinds")};
    const json_t *edit;
    REPLY_EACH(edit, json_object_get(declared, "edits"))
        ARRAY_PUSH(answer.edits,
                   (struct edit){reply_string(edit, "file"), reply_string(edit, "from"),
                                 reply_string(edit, "to")});
    if (answer.edits.count == 0)
        answer.path = text_format("%s/kernels/%s/%s%s", root, exercise->id, answer.name,
                                  exercise->project ? "" : ".cpp");
    ARRAY_PUSH(exercise->answers, answer);
}

static struct project *read_project(const json_t *declared) {
    if (!declared)
        return NULL;
    const char *build = json_key_string(declared, "build");
    struct project *project = NEW(struct project);
    *project = (struct project){.build = strcmp(build, "make") == 0    ? PROJECT_MAKE
                                         : strcmp(build, "cmake") == 0 ? PROJECT_CMAKE
                                                                       : PROJECT_HIPCC,
                                .program = reply_string(declared, "program"),
                                .given = reply_texts(declared, "given"),
                                .watched = reply_texts(declared, "watched"),
                                .cleans = reply_flag(declared, "cleans"),
                                .ranks = reply_string(declared, "ranks"),
                                .batch = reply_string(declared, "batch")};
    return project;
}

static void read_answers(struct exercise *exercise, const char *root, const json_t *declared) {
    const char *id = exercise->id;
    const json_t *project = json_object_get(declared, "project");
    exercise->project = read_project(project);
    exercise->expected = text_format("%s/expected/%s", root, id);
    exercise->file = project ? text_format("exercises/%s/%s", id, json_key_string(project, "open"))
                             : text_format("exercises/%s.cpp", id);
    exercise->solution = (struct answer){
        .name = text_copy("solution"),
        .path = text_format("%s/kernels/%s%s", root, id, project ? "/solution" : ".cpp"),
        .right = true};
    exercise->template = (struct answer){
        .name = text_copy("template"),
        .path = exercise->graded ? text_format("%s/templates/%s%s", root, id, project ? "" : ".cpp")
                                 : text_copy(exercise->solution.path),
        .right = !exercise->graded,
        .fails_with = reply_kinds(declared, "template_fails")};
    const json_t *answer;
    REPLY_EACH(answer, json_object_get(declared, "right"))
        add_answer(exercise, root, answer);
    REPLY_EACH(answer, json_object_get(declared, "wrong"))
        add_answer(exercise, root, answer);
}

static struct case_plan read_plan(const json_t *declared) {
    const json_t *gpu = json_object_get(declared, "gpu");
    return (struct case_plan){.large = reply_flag(declared, "large"),
                              .hidden = reply_flag(declared, "hidden"),
                              .run = (size_t)json_key_integer(declared, "run"),
                              .compute_units = (int)json_key_integer(gpu, "compute_units"),
                              .warp_size = (int)json_key_integer(gpu, "warp_size")};
}

static char *read_folder(const char *root, const json_t *declared, const char *key) {
    const char *name = json_string_value(json_object_get(declared, key));
    return name ? text_format("%s/kernels/%s", root, name) : NULL;
}

static struct need read_need(const char *root, const json_t *declared) {
    return (struct need){.program = reply_string(declared, "program"),
                         .header = reply_string(declared, "header"),
                         .library = reply_string(declared, "library"),
                         .install = reply_prose(json_object_get(declared, "install")),
                         .stand_in = read_folder(root, declared, "stand_in"),
                         .examines = reply_string(declared, "examines")};
}

static struct lab *read_lab(const char *root, const json_t *declared) {
    const json_t *program = json_object_get(declared, "program"), *run;
    const json_t *tolerance = json_object_get(declared, "tolerance");
    if (!program)
        return NULL;
    const char *compare = json_key_string(program, "compare");
    struct lab *lab = NEW(struct lab);
    *lab = (struct lab){.defines = reply_texts(program, "defines"),
                        .files = read_folder(root, program, "files"),
                        .compares_memory = strcmp(compare, "output") != 0,
                        .compares_output = strcmp(compare, "memory") != 0,
                        .ignored = reply_texts(program, "ignore"),
                        .unordered = reply_texts(program, "unordered"),
                        .relative = json_object_get(tolerance, "relative")
                                        ? json_key_number(tolerance, "relative")
                                        : -1,
                        .absolute = json_key_number(tolerance, "absolute")};
    REPLY_EACH(run, json_object_get(program, "runs"))
        ARRAY_PUSH(lab->runs,
                   (struct lab_run){reply_texts(run, "arguments"), reply_string(run, "input")});
    return lab;
}

static void read_grading(struct exercise *exercise, const char *root, const json_t *declared) {
    const json_t *item, *variants = json_object_get(declared, "variants");
    REPLY_EACH(item, json_object_get(declared, "cases"))
        ARRAY_PUSH(exercise->cases, read_plan(item));
    REPLY_EACH(item, json_object_get(declared, "rules"))
        ARRAY_PUSH(exercise->rules,
                   (struct rule){reply_text(item, "statement"), reply_flag(item, "budget"),
                                 reply_text(item, "bound"), json_key_number(item, "solution")});
    REPLY_EACH(item, json_object_get(declared, "needs"))
        ARRAY_PUSH(exercise->needs, read_need(root, item));
    exercise->headers = read_folder(root, declared, "headers");
    exercise->lab = read_lab(root, declared);
    exercise->raised = reply_kinds(declared, "raise");
    exercise->on_gpu = reply_flag(declared, "on_gpu");
    exercise->parallel = reply_flag(declared, "parallel");
    exercise->amd_only = reply_flag(declared, "amd_only");
    REPLY_EACH(item, json_object_get(declared, "speed_levels"))
        ARRAY_PUSH(exercise->speed_levels, json_number_value(item));
    exercise->timed = reply_flag(declared, "timed");
    exercise->devices = (unsigned)json_key_integer(declared, "devices");
    exercise->variant_macro = reply_string(variants, "macro");
    exercise->variants = reply_texts(variants, "values");
    exercise->compare_times = reply_flag(declared, "compare_times");
}

static bool has_count_named(const struct signature *entry, const char *name) {
    ARRAY_EACH(parameter, entry->parameters)
        if (strcmp(parameter->name, name) == 0)
            return !parameter->pointer && !element_is_real(parameter->type);
    return false;
}

static bool admit(struct loader *loader, struct exercise *exercise, const json_t *declared) {
    const struct exercise *twin = course_exercise(loader->course, exercise->id);
    if (twin)
        return error_refuse(loader->error, "the id %s is taken by an exercise in %s", exercise->id,
                            twin->lesson->path);
    if (!exercise->lab &&
        !signature_parse(json_key_string(declared, "entry"), &exercise->entry, loader->error))
        return false;
    const char *ranks = exercise->project ? exercise->project->ranks : NULL;
    if (ranks && !has_count_named(&exercise->entry, ranks))
        return error_refuse(loader->error, "`ranks` must name an integer parameter of `entry`");
    /* Only the template must exist: a course for students has no solutions. */
    if (!file_exists(exercise->template.path))
        return error_refuse(loader->error, "%s needs the file %s", exercise->id,
                            exercise->template.path);
    if (exercise->headers && !file_is_folder(exercise->headers))
        return error_refuse(loader->error, "%s needs the folder %s", exercise->id,
                            exercise->headers);
    if (exercise->graded)
        ARRAY_PUSH(loader->course->exercises, exercise);
    else
        ARRAY_PUSH(loader->course->examples, exercise);
    return true;
}

bool exercise_load(struct loader *loader, struct lesson_part *part, const json_t *declared) {
    struct exercise *exercise = part->exercise = NEW(struct exercise);
    exercise->lesson = part->lesson;
    exercise->part = part->index;
    exercise->id = reply_string(declared, "id");
    exercise->title = reply_prose(json_object_get(declared, "title"));
    if (!exercise->title)
        exercise->title = text_copy(part->lesson->title);
    exercise->task = reply_text(declared, "task");
    exercise->explanation = reply_text(declared, "explanation");
    exercise->hints = reply_texts(declared, "hints");
    exercise->graded = reply_flag(declared, "graded");
    read_answers(exercise, loader->root, declared);
    read_grading(exercise, loader->root, declared);
    return admit(loader, exercise, declared) ||
           error_refuse(loader->error, "%s:%d: %s", part->lesson->path,
                        (int)json_key_integer(declared, "line"), loader->error->message);
}

void string_list_free(string_list *list) {
    ARRAY_EACH(string, *list)
        free(*string);
    ARRAY_FREE(*list);
}

static void answer_free(struct answer *answer) {
    ARRAY_EACH(edit, answer->edits) {
        free(edit->file);
        free(edit->from);
        free(edit->to);
    }
    ARRAY_FREE(answer->edits);
    free(answer->name);
    free(answer->ask);
    free(answer->path);
}

static void need_free(struct need *need) {
    free(need->program);
    free(need->header);
    free(need->library);
    free(need->install);
    free(need->stand_in);
    free(need->examines);
}

static void project_free(struct project *project) {
    if (!project)
        return;
    string_list_free(&project->given);
    string_list_free(&project->watched);
    free(project->program);
    free(project->ranks);
    free(project->batch);
    free(project);
}

static void lab_free(struct lab *lab) {
    if (!lab)
        return;
    ARRAY_EACH(run, lab->runs) {
        string_list_free(&run->arguments);
        free(run->input);
    }
    ARRAY_FREE(lab->runs);
    string_list_free(&lab->defines);
    string_list_free(&lab->ignored);
    string_list_free(&lab->unordered);
    free(lab->files), free(lab);
}

void exercise_free(struct exercise *exercise) {
    if (!exercise)
        return;
    project_free(exercise->project);
    lab_free(exercise->lab);
    answer_free(&exercise->template);
    answer_free(&exercise->solution);
    ARRAY_EACH(answer, exercise->answers)
        answer_free(answer);
    ARRAY_FREE(exercise->answers);
    ARRAY_EACH(rule, exercise->rules) {
        free(rule->statement);
        free(rule->bound);
    }
    ARRAY_FREE(exercise->rules);
    ARRAY_EACH(need, exercise->needs)
        need_free(need);
    ARRAY_FREE(exercise->needs);
    ARRAY_FREE(exercise->cases);
    signature_free(&exercise->entry);
    string_list_free(&exercise->hints);
    string_list_free(&exercise->variants);
    ARRAY_FREE(exercise->speed_levels);
    free(exercise->expected);
    free(exercise->headers);
    free(exercise->variant_macro);
    free(exercise->id);
    free(exercise->title);
    free(exercise->task);
    free(exercise->explanation);
    free(exercise->file);
    free(exercise);
}
