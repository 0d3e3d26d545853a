/* What `review` and `grade` both read from a command line. */
#include "tutor/cli/class.h"

#include "tutor/classroom/aliases.h"

static void add_once(exercise_list *list, const struct exercise *exercise) {
    ARRAY_EACH(earlier, *list)
        if (*earlier == exercise)
            return;
    ARRAY_PUSH(*list, exercise);
}

static bool add_named(const struct study *study, const char *name, exercise_list *list,
                      struct error *error) {
    bool is_chapter = false;
    ARRAY_EACH(exercise, study->course->exercises)
        if (!course_exercise(study->course, name) &&
            study_names_chapter(name, (*exercise)->lesson->chapter)) {
            add_once(list, *exercise);
            is_chapter = true;
        }
    const struct exercise *exercise = is_chapter ? NULL : study_find(study, name, error);
    if (exercise && !exercise->graded)
        return error_refuse(error, "%s is a worked example, which is not graded.", exercise->id);
    if (exercise)
        add_once(list, exercise);
    return is_chapter || exercise;
}

static bool choose_exercises(const struct invocation *invocation, const struct study *study,
                             exercise_list *list, struct error *error) {
    const char *given = invocation_value(invocation, FLAG_EXERCISES);
    struct words names = {0};
    bool done = true;
    if (given)
        words_split(&names, given, ", ");
    ARRAY_EACH(name, names)
        done = done && add_named(study, *name, list, error);
    ARRAY_EACH(exercise, study->course->exercises)
        if (!given)
            ARRAY_PUSH(*list, *exercise);
    words_free(&names);
    return done && (list->count > 0 ||
                    error_refuse(error, "There are no exercises. `hiptutor list` names them all."));
}

static bool read_roster(const struct invocation *invocation, struct roster *roster,
                        struct error *error) {
    const char *path = invocation_value(invocation, FLAG_ROSTER);
    struct words aliases = invocation_values(invocation, FLAG_ALIASES);
    bool done =
        path
            ? roster_read(roster, path, error)
            : aliases.count == 0 ||
                  error_refuse(
                      error, "--aliases needs --roster, which has the students that it speaks of.");
    ARRAY_EACH(list, aliases)
        done = done && aliases_read(roster, *list, error);
    words_free(&aliases);
    return done;
}

static bool take_assignment(const struct invocation *invocation, struct class *class,
                            struct error *error) {
    if (invocation_has(invocation, FLAG_EXERCISES) || invocation_has(invocation, FLAG_POINTS))
        return error_refuse(
            error, "--assignment gives the exercises and the points. Leave out --exercises and "
                   "--points, or if the folder keeps them, add --forget exercises,points.");
    class->assignment =
        course_assignment(class->course, invocation_value(invocation, FLAG_ASSIGNMENT), error);
    if (class->assignment)
        ARRAY_EACH(assigned, class->assignment->exercises)
            ARRAY_PUSH(class->exercises, assigned->exercise);
    return class->assignment != NULL;
}

bool class_choose(struct class *class, const struct invocation *invocation, struct error *error) {
    /* Not through a workspace: the one around here may be a student's, and it names a course. */
    *class =
        (struct class){.course = course_load(invocation_value(invocation, FLAG_COURSE), error)};
    return class->course &&
           (invocation_has(invocation, FLAG_ASSIGNMENT)
                ? take_assignment(invocation, class, error)
                : choose_exercises(invocation, &(struct study){.course = class->course},
                                   &class->exercises, error));
}

bool class_read(struct class *class, const struct invocation *invocation, struct error *error) {
    return class_choose(class, invocation, error) &&
           read_roster(invocation, &class->roster, error) &&
           intake_read_student(&class->intake, class->course, &class->roster,
                               invocation->operands.items,
                               invocation_value(invocation, FLAG_STUDENT), error);
}

void class_free(struct class *class) {
    intake_free(&class->intake);
    roster_free(&class->roster);
    ARRAY_FREE(class->exercises);
    course_free(class->course);
}
