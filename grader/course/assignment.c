/* The assignments of course.lua. */
#include "grader/course/assignment.h"

#include "grader/base/due_time.h"
#include "grader/course/loader.h"
#include "grader/course/reply.h"

#include <string.h>

static bool read_time(const json_t *declared, const char *key, time_t *moment,
                      struct error *error) {
    const char *text = json_key_string(declared, key);
    /* A day by itself means its end, but work is released at its start. */
    char *whole = text_format(
        "%s%s", text,
        strcmp(key, "release") == 0 && strlen(text) == strlen("2026-03-01") ? " 00:00:00" : "");
    bool done = !*text || due_time_parse(whole, moment, error);
    free(whole);
    return done;
}

static bool read_exercises(const struct course *course, const json_t *declared,
                           struct assignment *assignment, struct error *error) {
    const json_t *item;
    REPLY_EACH(item, json_object_get(declared, "exercises")) {
        struct exercise *exercise = NULL;
        ARRAY_EACH(each, course->exercises)
            if (json_key_is(item, "id", (*each)->id))
                exercise = *each;
        if (!exercise)
            return error_refuse(error, "the course has no graded exercise '%s'.",
                                json_key_string(item, "id"));
        exercise->credits_over_budget |= assignment->over_budget > 0;
        ARRAY_PUSH(assignment->exercises,
                   (struct assigned){exercise, json_key_number(item, "points")});
    }
    return true;
}

static bool load_assignment(struct course *course, const json_t *declared, struct error *error) {
    const json_t *late = json_object_get(declared, "late");
    struct error ignored;
    const char *id = json_key_string(declared, "id");
    if (course_assignment(course, id, &ignored))
        return error_refuse(error, "another assignment has that id.");
    struct assignment *assignment = *ARRAY_PUSH(course->assignments, NEW(struct assignment));
    *assignment =
        (struct assignment){.id = text_copy(id),
                            .title = reply_text(declared, "title"),
                            .grace_minutes = (int)json_key_integer(late, "grace_minutes"),
                            .late_days = (int)json_key_integer(late, "days"),
                            .penalty = json_key_number(late, "percent_a_day") / 100,
                            .over_budget = json_key_number(declared, "over_budget_percent") / 100};
    return read_time(declared, "release", &assignment->release, error) &&
           read_time(declared, "due", &assignment->due, error) &&
           (!assignment->due || assignment->release < assignment->due ||
            error_refuse(error, "it is due before its release.")) &&
           read_exercises(course, declared, assignment, error);
}

bool loader_add_assignments(struct loader *loader, const json_t *declared) {
    const json_t *item;
    REPLY_EACH(item, json_object_get(declared, "assignments"))
        if (!load_assignment(loader->course, item, loader->error))
            return error_refuse(loader->error,
                                "%s/lessons/course.lua:%d: in the assignment '%s', %s",
                                loader->course->folder, (int)json_key_integer(declared, "line"),
                                json_key_string(item, "id"), loader->error->message);
    return true;
}

const struct assignment *course_assignment(const struct course *course, const char *id,
                                           struct error *error) {
    struct text known = {0};
    ARRAY_EACH(assignment, course->assignments) {
        if (strcmp((*assignment)->id, id) == 0) {
            text_free(&known);
            return *assignment;
        }
        text_add_format(&known, "%s%s", known.length ? ", " : "It has ", (*assignment)->id);
    }
    error_refuse(error, "The course has no assignment '%s'. %s.", id,
                 known.length ? known.bytes
                              : "Give --course, and list `assignments` in its course.lua");
    text_free(&known);
    return NULL;
}

double assignment_points(const struct assignment *assignment) {
    double points = 0;
    ARRAY_EACH(assigned, assignment->exercises)
        points += assigned->points;
    return points;
}

time_t assignment_deadline(const struct assignment *assignment, time_t due, int days) {
    enum { MINUTE = 60, DAY = 24 * 60 * MINUTE };
    time_t grace = (time_t)assignment->grace_minutes * MINUTE, late = (time_t)days * DAY;
    return due + (late > grace ? late : grace);
}
