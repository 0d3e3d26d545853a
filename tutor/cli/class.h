/* What `review` and `grade` both read from a command line. */
#ifndef TUTOR_CLI_CLASS_H
#define TUTOR_CLI_CLASS_H

#include "grader/course/assignment.h"
#include "tutor/classroom/choice.h"
#include "tutor/cli/command.h"

#define EXERCISES_FLAG \
    { FLAG_EXERCISES, "A,B", "Only these exercises, or chapters by number or name" }
#define ROSTER_FLAG \
    { FLAG_ROSTER, "CSV", "The class: a Canvas or Moodle export, or a plain list" }
#define ALIASES_FLAG \
    { FLAG_ALIASES, "CSV", "The students' groups, GitHub accounts or other names" }

struct class {
    struct course *course;
    const struct assignment *assignment; /* or NULL */
    struct roster roster;
    struct intake intake;
    exercise_list exercises;
};

/* Reads --assignment or --exercises, --roster, --aliases and the paths. The class must stay where
 * it is, and be freed in any case. */
bool class_read(struct class *class, const struct invocation *invocation, struct error *error);
/* Reads only the course and the exercises. */
bool class_choose(struct class *class, const struct invocation *invocation, struct error *error);
void class_free(struct class *class);

/* `review` of a workshop, or with --watch. */
bool review_live(const struct invocation *invocation, struct error *error);

#endif
