/* hiptutor course export */
#include "tutor/classroom/authoring.h"
#include "tutor/cli/command.h"
#include "tutor/cli/output.h"

#include <string.h>

static enum status run(const struct invocation *invocation, struct error *error) {
    const word_list *operands = &invocation->operands;
    const char *folder = operands->items[operands->count - 1];
    struct course *course = course_load(
        operands->count > 1 ? operands->items[0] : invocation_value(invocation, FLAG_COURSE),
        error);
    bool done = course && authoring_export(course, folder, error), borrows = false;
    if (done) {
        output_say("Wrote the students' copy to %s, without solutions or hidden cases.", folder);
        ARRAY_EACH(chapter, course->chapters)
            borrows |= !text_starts_with((*chapter)->folder, course->folder);
    }
    if (borrows)
        output_say("Its built-in chapters still have theirs, which come with hiptutor.");
    course_free(course);
    return done ? STATUS_SUCCESS : error->status;
}

const struct command command_course_export = {
    .name = "course export",
    .operands = "[COURSE] DIR",
    .least = 1,
    .most = 2,
    .summary = "Copy a course for students",
    .details = "The copy in DIR has no solutions, other answers or hidden cases, and its scripts "
               "have no comments. DIR may be an earlier export, which is brought up to date, or a "
               "new git repository.",
    .run = run,
};
