/* hiptutor show */
#include "tutor/cli/command.h"
#include "tutor/sheet/markdown.h"
#include "tutor/study/describe.h"

#include <string.h>

static void add_question(struct sheet *sheet, struct sheet *answers, const struct lesson_part *part,
                         int number) {
    struct question question = {0};
    struct error error;
    char *title = text_format("Question %d", number), *label = text_format("%2d. ", number);
    sheet_section(sheet, ROLE_HEADING, title);
    if (question_make(part, 1, &question, &error)) {
        describe_question(sheet, &question);
        char *answer = text_format("`%s`. %s", question.answer, question.explanation);
        markdown_add_labelled(answers, ROLE_ACCENT, label, answer);
        free(answer);
        question_free(&question);
    } else {
        sheet_say(sheet, ROLE_WARNING, "%s", error.message);
    }
    free(title);
    free(label);
}

static void add_exercise(struct sheet *sheet, struct study *study,
                         const struct exercise *exercise) {
    char *title = text_format("%s %s: %s", exercise->graded ? "Exercise" : "Worked example",
                              exercise->id, exercise->title);
    char *path = study->workspace ? workspace_path(study->workspace, exercise->file)
                                  : text_copy(exercise->file);
    sheet_section(sheet, ROLE_HEADING, title);
    describe_task(sheet, exercise);
    sheet_gap(sheet);
    if (study_missing(study, exercise))
        sheet_say(sheet, ROLE_WARNING, "Unavailable here. %s", study_missing(study, exercise));
    line_add_format(sheet_line(sheet), ROLE_STRONG, "File:  %s", path);
    line_add_format(sheet_line(sheet), ROLE_STRONG, "Check: hiptutor check %s", exercise->id);
    if (*exercise->explanation &&
        (!exercise->graded || study_standing(study, exercise) == STANDING_PASS)) {
        sheet_section(sheet, ROLE_HEADING, "Why it works");
        markdown_add(sheet, exercise->explanation);
    }
    free(path);
    free(title);
}

static void add_figure(struct sheet *sheet, const struct lesson_part *part) {
    struct text values = {0};
    ARRAY_EACH(knob, part->knobs)
        text_add_format(&values, "%s%s = %lld", values.length ? ", " : "", knob->name,
                        (long long)knob->initial);
    if (values.length)
        sheet_say(sheet, ROLE_QUIET, "With %s, which the tutor lets you change:", values.bytes);
    text_free(&values);
    describe_figure(sheet, part, NULL);
}

static void add_lesson(struct sheet *sheet, struct study *study, const struct lesson *lesson) {
    char *title = describe_lesson(lesson);
    sheet_say(sheet, ROLE_HEADING, "%s", title);
    free(title);
    struct sheet answers = {.width = sheet->width};
    int questions = 0;
    ARRAY_EACH(part, lesson->parts) {
        sheet_gap(sheet);
        markdown_add(sheet, part->text);
        sheet_gap(sheet);
        if (part->kind == PART_FIGURE)
            add_figure(sheet, part);
        else if (part->kind == PART_QUESTION)
            add_question(sheet, &answers, part, ++questions);
        else if (part->kind == PART_EXERCISE)
            add_exercise(sheet, study, part->exercise);
    }
    if (answers.lines.count > 0)
        sheet_section(sheet, ROLE_HEADING, "Answers to the questions");
    sheet_nest(sheet, NULL, NULL, &answers);
}

/* By its id, the last part of that, or its number. */
static const struct lesson *lesson_named(const struct course *course, const char *name) {
    const struct lesson *found = NULL;
    char *suffix = text_format("/%s", name), *number = text_format("%s ", name);
    ARRAY_EACH(lesson, course->lessons) {
        char *title = describe_lesson(*lesson);
        if (!found && (strcmp((*lesson)->id, name) == 0 || text_ends_with((*lesson)->id, suffix) ||
                       text_starts_with(title, number)))
            found = *lesson;
        free(title);
    }
    free(suffix);
    free(number);
    return found;
}

static void add_contents(struct sheet *sheet, const struct course *course) {
    ARRAY_EACH(chapter, course->chapters) {
        sheet_gap(sheet);
        sheet_say(sheet, ROLE_HEADING, "%d %s", (*chapter)->number, (*chapter)->title);
        ARRAY_EACH(lesson, (*chapter)->lessons) {
            char *title = describe_lesson(*lesson);
            line_add_format(sheet_line(sheet), ROLE_TEXT, "  %s", title);
            free(title);
        }
    }
    sheet_gap(sheet);
    sheet_say(sheet, ROLE_QUIET, "Read one by its number: hiptutor show 1.1");
}

static bool add_named(struct sheet *sheet, struct study *study, const char *name,
                      struct error *error) {
    const struct course *course = study->course;
    const struct lesson *lesson = course_exercise(course, name) ? NULL : lesson_named(course, name);
    bool glossary = strcmp(name, "glossary") == 0;
    if (!lesson && (glossary || strcmp(name, "reference") == 0)) {
        describe_definitions(sheet, glossary ? &course->glossary : &course->reference, !glossary);
        return true;
    }
    const struct exercise *exercise = lesson ? NULL : study_find(study, name, error);
    if (lesson || exercise)
        add_lesson(sheet, study, lesson ? lesson : exercise->lesson);
    return lesson || exercise;
}

static enum status show(const struct invocation *invocation, struct study *study,
                        struct error *error) {
    struct sheet sheet = sheet_for(stdout);
    if (invocation->operands.count == 0)
        add_contents(&sheet, study->course);
    else if (!add_named(&sheet, study, invocation->operands.items[0], error))
        return error->status;
    sheet_print(&sheet, stdout);
    return STATUS_SUCCESS;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    return invocation_with_study(invocation, STUDY_ANY_WORKSPACE, show, error);
}

const struct command command_show = {
    .name = "show",
    .operands = "[ID]",
    .most = 1,
    .summary = "Print an exercise with its lesson",
    .details =
        "ID may also be a lesson, such as `1.2`, or `glossary` or `reference`. With none, it "
        "lists the lessons.",
    .run = run,
};
