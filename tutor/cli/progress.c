/* hiptutor progress */
#include "tutor/cli/command.h"
#include "tutor/cli/output.h"
#include "tutor/sheet/table.h"
#include "tutor/study/describe.h"

enum { BAR_WIDTH = 10 };

struct effort {
    int passed, total, attempts, hints, solutions;
};

/* Of a chapter, or with NULL of the course. */
static struct effort effort_of(struct study *study, const struct chapter *chapter) {
    struct effort effort = {0};
    study_count(study, NULL, chapter, &effort.passed, &effort.total);
    ARRAY_EACH(exercise, study->course->exercises) {
        if (chapter && (*exercise)->lesson->chapter != chapter)
            continue;
        const struct tally *tally = history_tally(&study->history, (*exercise)->id);
        effort.attempts += tally->attempts;
        effort.hints += tally->hints;
        effort.solutions += tally->saw_solution;
    }
    return effort;
}

static json_t *effort_json(struct effort effort) {
    return json_pack("{si si si si si}", "passed", effort.passed, "total", effort.total, "attempts",
                     effort.attempts, "hints", effort.hints, "solutions_seen", effort.solutions);
}

static json_t *exercise_json(struct study *study, const struct exercise *exercise) {
    const struct tally *tally = history_tally(&study->history, exercise->id);
    const struct event *last = tally->last_attempt;
    return json_pack("{ss ss si si sb ss? so so}", "id", exercise->id, "status",
                     standing_name(study_standing(study, exercise)), "attempts", tally->attempts,
                     "hints", tally->hints, "solution_seen", tally->saw_solution, "last_verdict",
                     last ? verdict_name(last->verdict) : NULL, "last_attempt", output_time(last),
                     "first_pass", output_time(tally->first_pass));
}

static json_t *paths_json(struct study *study) {
    json_t *paths = json_array();
    ARRAY_EACH(path, study->course->paths) {
        int passed, total;
        study_count(study, path, NULL, &passed, &total);
        const struct exercise *next = study_next_on(study, path, NULL);
        json_array_append_new(paths, json_pack("{ss so si si ss? sb}", "id", path->id, "title",
                                               output_string(path->title), "passed", passed,
                                               "total", total, "next", next ? next->id : NULL,
                                               "followed", path == study->path));
    }
    return paths;
}

static void print_json(struct study *study) {
    json_t *json = effort_json(effort_of(study, NULL));
    json_t *chapters = json_array(), *exercises = json_array();
    ARRAY_EACH(chapter, study->course->chapters) {
        json_t *entry = json_pack("{si so}", "chapter", (*chapter)->number, "title",
                                  output_string((*chapter)->title));
        json_object_update_new(entry, effort_json(effort_of(study, *chapter)));
        json_array_append_new(chapters, entry);
    }
    ARRAY_EACH(exercise, study->course->exercises)
        json_array_append_new(exercises, exercise_json(study, *exercise));
    const struct exercise *next = study_next(study, NULL);
    json_object_set_new(json, "next", output_string(next ? next->id : NULL));
    json_object_set_new(json, "workspace", output_string(workspace_folder(study->workspace)));
    json_object_set_new(json, "chapters", chapters);
    json_object_set_new(json, "exercises", exercises);
    json_object_set_new(json, "paths", paths_json(study));
    output_json(json);
}

static void add_effort(struct table *table, struct effort effort) {
    describe_share(table_cell(table), effort.passed, effort.total, BAR_WIDTH);
    line_add_format(table_cell(table), ROLE_TEXT, "%d", effort.attempts);
    line_add_format(table_cell(table), ROLE_TEXT, "%d", effort.hints);
    line_add_format(table_cell(table), ROLE_TEXT, "%d", effort.solutions);
}

static void add_paths(struct study *study, struct sheet *sheet) {
    const char *const headings[] = {"Path", "Passed", "Next"};
    struct table table = {.columns = COUNT_OF(headings), .has_heading = true};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        line_add(table_cell(&table), ROLE_STRONG, headings[i]);
    ARRAY_EACH(path, study->course->paths) {
        int passed, total;
        study_count(study, path, NULL, &passed, &total);
        const struct exercise *next = study_next_on(study, path, NULL);
        line_add_format(table_cell(&table), ROLE_TEXT, "%s%s", path->id,
                        path == study->path ? " (yours)" : "");
        describe_share(table_cell(&table), passed, total, BAR_WIDTH);
        line_add(table_cell(&table), ROLE_CODE, next ? next->id : "");
    }
    sheet_gap(sheet);
    table_finish(&table, sheet);
}

static void print_text(struct study *study) {
    const char *const headings[] = {"Chapter", "Passed", "Attempts", "Hints", "Solutions seen"};
    struct table table = {.columns = COUNT_OF(headings),
                          .has_heading = true,
                          .right_aligned = {false, false, true, true, true}};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        line_add(table_cell(&table), ROLE_STRONG, headings[i]);
    ARRAY_EACH(chapter, study->course->chapters) {
        line_add_format(table_cell(&table), ROLE_TEXT, "%d %s", (*chapter)->number,
                        (*chapter)->title);
        add_effort(&table, effort_of(study, *chapter));
    }
    line_add(table_cell(&table), ROLE_STRONG, "All");
    add_effort(&table, effort_of(study, NULL));
    struct sheet sheet = sheet_for(stdout);
    table_finish(&table, &sheet);
    if (study->course->paths.count)
        add_paths(study, &sheet);
    if (study->course->assignments.count)
        sheet_gap(&sheet);
    describe_assignments(&sheet, study, false);
    const struct exercise *next = study_next(study, NULL);
    if (next) {
        sheet_gap(&sheet);
        sheet_say(&sheet, ROLE_QUIET, "Next: hiptutor show %s", next->id);
    }
    sheet_print(&sheet, stdout);
}

static enum status progress(const struct invocation *invocation, struct study *study,
                            struct error *error) {
    (void)error;
    if (invocation_has(invocation, FLAG_JSON))
        print_json(study);
    else
        print_text(study);
    return STATUS_SUCCESS;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    return invocation_with_study(invocation, STUDY_WORKSPACE, progress, error);
}

const struct command command_progress = {
    .name = "progress",
    .operands = "",
    .summary = "Sum up your record by chapter",
    .flags = (const struct flag[]){JSON_FLAG, {0}},
    .run = run,
};
