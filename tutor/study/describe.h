/* The parts of a course and a history that commands and screens both show. */
#ifndef TUTOR_STUDY_DESCRIBE_H
#define TUTOR_STUDY_DESCRIBE_H

#include "grader/course/question.h"
#include "tutor/sheet/sheet.h"
#include "tutor/study/study.h"

/* Adds an exercise's status as a sign, and with `in_words` also as a word: "✓ passed". */
void describe_standing(struct line *line, enum standing standing, bool in_words);
/* Adds a progress bar of that width, and then "3/8". */
void describe_share(struct line *line, int done, int total, int width);
/* "1.4 The global index". */
char *describe_lesson(const struct lesson *lesson);

/* The task, the entry function and the rules. */
void describe_task(struct sheet *sheet, const struct exercise *exercise);
/* Adds one hint. `index` counts from 0. */
void describe_hint(struct sheet *sheet, const struct exercise *exercise, size_t index);
/* Each choice is an item of the sheet. */
void describe_question(struct sheet *sheet, const struct question *question);
/* `values` is as for figure_draw(). A fault in its script is shown in its place. */
void describe_figure(struct sheet *sheet, const struct lesson_part *part, const int64_t *values);
void describe_definitions(struct sheet *sheet, const definition_list *definitions, bool by_chapter);

/* The lesson that explains a finding in that exercise, or NULL. A rule is explained by the lesson
 * that sets it. */
const struct lesson *describe_lesson_for(const struct exercise *exercise, enum finding_kind kind);
/* The lessons that explain the findings, each once, in the findings' order. */
typedef ARRAY(const struct lesson *) lesson_list;
lesson_list describe_lessons_for(const struct exercise *exercise, const struct findings *findings);

/* A table of all that happened to an exercise, newest last. A row's item is its event's place in
 * the history, plus 1. */
void describe_history(struct sheet *sheet, const struct history *history, const char *exercise);
/* A line for each assignment that has been released, with how the learner stands on it. With
 * `open_only`, those that are done, or can no longer be handed in, are left out. */
void describe_assignments(struct sheet *sheet, struct study *study, bool open_only);

#endif
