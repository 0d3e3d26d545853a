/* The parts of a course and a history that commands and screens both show. */
#include "tutor/study/describe.h"

#include "grader/base/due_time.h"
#include "grader/course/assignment.h"
#include "tutor/sheet/markdown.h"
#include "tutor/sheet/table.h"

#include <string.h>

void describe_standing(struct line *line, enum standing standing, bool in_words) {
    static const struct {
        enum role role;
        const char *sign, *word;
    } looks[] = {
        [STANDING_TODO] = {ROLE_QUIET, "○", "to do"},
        [STANDING_FAIL] = {ROLE_FAIL, "✗", "not yet"},
        [STANDING_PASS] = {ROLE_PASS, "✓", "passed"},
        [STANDING_UNAVAILABLE] = {ROLE_QUIET, "-", "unavailable"},
    };
    line_add(line, looks[standing].role, looks[standing].sign);
    if (in_words)
        line_add_format(line, looks[standing].role, " %s", looks[standing].word);
}

void describe_share(struct line *line, int done, int total, int width) {
    int start = line_width(line), filled = total ? done * width / total : 0;
    line_fill(line, ROLE_ADDED, "█", start + (done > 0 && filled == 0 ? 1 : filled));
    line_fill(line, ROLE_QUIET, "░", start + width);
    line_add_format(line, ROLE_TEXT, " %d/%d", done, total);
}

char *describe_lesson(const struct lesson *lesson) {
    size_t number = 1;
    while (lesson->chapter->lessons.items[number - 1] != lesson)
        number++;
    return text_format("%d.%zu %s", lesson->chapter->number, number, lesson->title);
}

void describe_task(struct sheet *sheet, const struct exercise *exercise) {
    struct text task = {0};
    text_add_format(&task, "%s\n\n", exercise->task);
    if (exercise->entry.text && exercise->graded && !exercise->project)
        text_add_format(&task, "The check calls:\n\n```cpp\n%s\n```\n\n", exercise->entry.text);
    if (exercise->lab)
        text_add(&task, "The check runs your whole program, and compares what its kernels produce "
                        "with the solution's results.\n\n");
    if (exercise->rules.count > 0)
        text_add(&task, "To pass, it must also keep these rules:\n\n");
    ARRAY_EACH(rule, exercise->rules)
        text_add_format(&task, "- %s%s%s\n", rule->statement, *rule->bound ? ": " : "",
                        rule->bound);
    markdown_add(sheet, task.bytes);
    text_free(&task);
}

void describe_hint(struct sheet *sheet, const struct exercise *exercise, size_t index) {
    char *label = text_format("Hint %zu of %zu  ", index + 1, exercise->hints.count);
    markdown_add_labelled(sheet, ROLE_WARNING, label, exercise->hints.items[index]);
    free(label);
}

void describe_question(struct sheet *sheet, const struct question *question) {
    markdown_add(sheet, question->ask);
    sheet_gap(sheet);
    for (size_t i = 0; i < question->choices.count; i++) {
        size_t top = sheet->lines.count;
        char *label = text_format(" %zu  ", i + 1);
        markdown_add_labelled(sheet, ROLE_KEY, label, question->choices.items[i]);
        sheet_mark(sheet, top, (int)i + 1);
        free(label);
    }
}

void describe_figure(struct sheet *sheet, const struct lesson_part *part, const int64_t *values) {
    string_list lines = {0};
    struct error error;
    if (!figure_draw(part, values, sheet->width, theme_allows_unicode(), &lines, &error))
        sheet_say(sheet, ROLE_WARNING, "This figure cannot be drawn. %s", error.message);
    ARRAY_EACH(text, lines) {
        struct line line = {0};
        line_add(&line, ROLE_TEXT, *text);
        ARRAY_EACH(cell, line.cells)
            if (cell->code >= L'▀' && cell->code <= L'▟')
                cell->role = cell->code == L'▒'   ? ROLE_REMOVED
                             : cell->code == L'░' ? ROLE_QUIET
                                                  : ROLE_ACCENT;
        sheet_wrap(sheet, NULL, NULL, &line);
        line_free(&line);
    }
    string_list_free(&lines);
}

void describe_definitions(struct sheet *sheet, const definition_list *definitions,
                          bool by_chapter) {
    ARRAY_EACH(definition, *definitions) {
        if (by_chapter && definition->chapter &&
            (definition == definitions->items || definition[-1].chapter != definition->chapter))
            sheet_section(sheet, ROLE_HEADING, definition->chapter->title);
        sheet_gap(sheet);
        sheet_say(sheet, ROLE_STRONG, "%s", definition->name);
        markdown_add_labelled(sheet, ROLE_TEXT, "    ", definition->text);
    }
}

const struct lesson *describe_lesson_for(const struct exercise *exercise, enum finding_kind kind) {
    const struct lesson *own = exercise->lesson;
    const struct lesson *nearest = NULL;
    ARRAY_EACH(lesson, own->chapter->course->lessons) {
        if (finding_set_has((*lesson)->teaches, kind))
            nearest = *lesson;
        if (*lesson == own)
            break;
    }
    /* No other lesson knows what this exercise's result should be. */
    return kind == FINDING_RULE || kind == FINDING_WRONG_RESULT ? own
           : nearest                                            ? nearest
                     : course_lesson_teaching(own->chapter->course, kind);
}

lesson_list describe_lessons_for(const struct exercise *exercise, const struct findings *findings) {
    lesson_list lessons = {0};
    ARRAY_EACH(finding, *findings) {
        const struct lesson *lesson = describe_lesson_for(exercise, finding->kind);
        ARRAY_EACH(earlier, lessons)
            if (*earlier == lesson)
                lesson = NULL;
        if (lesson)
            ARRAY_PUSH(lessons, lesson);
    }
    return lessons;
}

static void describe_event(struct line *line, const struct event *event) {
    static const char *const words[EVENT_KIND_COUNT] = {
        [EVENT_SOLUTION] = "saw the solution",
        [EVENT_SAVED] = "your files, saved before they were replaced",
        [EVENT_RESET] = "reset to the template",
        [EVENT_RESTORE] = "restored an earlier version",
    };
    if (event->kind == EVENT_HINT)
        line_add_format(line, ROLE_QUIET, "read hint %d", event->number);
    else if (event->kind != EVENT_ATTEMPT)
        line_add(line, ROLE_QUIET, words[event->kind]);
    else if (event->verdict == VERDICT_ERROR)
        line_add(line, ROLE_WARNING, "? could not tell");
    else if (event->verdict == VERDICT_PASS)
        line_add(line, ROLE_PASS, "✓ pass");
    else
        line_add(line, ROLE_FAIL, "✗ fail");
    for (int i = 0; i < event->finding_count; i++)
        line_add_format(line, ROLE_TEXT, "%s %s", i ? "," : ":",
                        finding_kind_title(event->findings[i]));
}

void describe_history(struct sheet *sheet, const struct history *history, const char *exercise) {
    struct table table = {.columns = 3, .has_heading = true, .right_aligned = {true}};
    const char *const headings[] = {"Attempt", "When", "What"};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        line_add(table_cell(&table), ROLE_STRONG, headings[i]);
    ARRAY_EACH(event, history->events) {
        if (strcmp(event->exercise, exercise) != 0)
            continue;
        struct line *key = table_cell(&table);
        if (event->kind == EVENT_ATTEMPT)
            line_add_format(key, ROLE_TEXT, "%d", event->number);
        else if (event->kind == EVENT_SAVED)
            line_add(key, ROLE_TEXT, event->id);
        key->item = key->cells.count ? (int)(event - history->events.items) + 1 : 0;
        time_t seconds = event_time(event);
        struct tm parts;
        char when[32];
        strftime(when, sizeof when, "%F %R", localtime_r(&seconds, &parts));
        line_add(table_cell(&table), ROLE_QUIET, when);
        describe_event(table_cell(&table), event);
    }
    table_finish(&table, sheet);
}

void describe_assignments(struct sheet *sheet, struct study *study, bool open_only) {
    time_t now = time(NULL);
    ARRAY_EACH(each, study->course->assignments) {
        const struct assignment *assignment = *each;
        struct text left = {0};
        ARRAY_EACH(assigned, assignment->exercises)
            if (study_standing(study, assigned->exercise) != STANDING_PASS)
                text_add_format(&left, "%s%s",
                                left.length ? ", " : "To do: ", assigned->exercise->id);
        bool is_over = assignment->due && now > assignment_deadline(assignment, assignment->due,
                                                                    assignment->late_days);
        bool is_late = assignment->due && now > assignment->due;
        char *due = due_time_show(assignment->due);
        if (now >= assignment->release && !(open_only && (is_over || !left.length)))
            sheet_say(sheet, left.length && is_late ? ROLE_WARNING : ROLE_TEXT, "%s%s%s. %s.",
                      assignment->title,
                      !assignment->due ? ""
                      : is_late        ? " was due "
                                       : " is due ",
                      assignment->due ? due : "",
                      left.length ? left.bytes : "All of it has passed");
        text_free(&left);
        free(due);
    }
}
