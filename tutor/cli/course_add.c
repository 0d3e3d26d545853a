/* hiptutor course add */
#include "grader/process/cancel.h"
#include "tutor/classroom/lab_import.h"
#include "tutor/cli/command.h"
#include "tutor/cli/output.h"
#include "tutor/sheet/source.h"

#include <string.h>

static bool read_flags(const struct invocation *invocation, struct lab_import *wanted,
                       struct error *error) {
    const char *tolerance = invocation_value(invocation, FLAG_TOLERANCE);
    char *end = NULL;
    wanted->tolerance = tolerance ? strtod(tolerance, &end) : -1;
    if (!wanted->template || !wanted->solution)
        return error_refuse(error, "Name both files: --template FILE --solution FILE.");
    if (tolerance && (*end || !(wanted->tolerance >= 0 && wanted->tolerance < 1)))
        return error_refuse(error, "--tolerance is a relative error below 1, such as 1e-3.");
    if (wanted->compare && strcmp(wanted->compare, "memory") != 0 &&
        strcmp(wanted->compare, "output") != 0 && strcmp(wanted->compare, "both") != 0)
        return error_refuse(error, "--compare is memory, output or both.");
    for (const char *const *flag = invocation->compiler_flags.items; *flag; flag++) {
        if (!text_starts_with(*flag, "-D"))
            return error_refuse(error, "Of the compiler's flags, a lab takes only -D. For a "
                                       "library, add `needs` to its lesson.");
        const char *define = (*flag)[2] ? *flag + 2 : *++flag;
        words_add(&wanted->defines, define);
    }
    words_add_list(&wanted->arguments, invocation->arguments.items);
    return true;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    struct lab_import wanted = {.course = invocation->operands.items[0],
                                .id = invocation->operands.items[1],
                                .template = invocation_value(invocation, FLAG_TEMPLATE),
                                .solution = invocation_value(invocation, FLAG_SOLUTION),
                                .input = invocation_value(invocation, FLAG_INPUT),
                                .compare = invocation_value(invocation, FLAG_COMPARE),
                                .files = invocation_values(invocation, FLAG_FILE)};
    struct lab_imported imported = {0};
    cancel_on_signals();
    bool done = read_flags(invocation, &wanted, error) && lab_import(&wanted, &imported, error);
    output_end_if_cancelled();
    if (imported.solution.findings.count || imported.solution.reason) {
        struct sheet sheet = sheet_for(stdout);
        sheet_say(&sheet, ROLE_STRONG, "The solution:");
        source_add_report(&sheet, &imported.solution,
                          (struct report_options){.findings_only = true});
        sheet_print(&sheet, stdout);
    }
    if (done)
        output_say(
            "Added %s. Its solution passes, and its template fails. An answer must produce:\n%s"
            "Its title, task and hints go in %s.",
            wanted.id, imported.compared, imported.lesson);
    ARRAY_EACH(warning, imported.warnings)
        output_complain(*warning);
    lab_imported_free(&imported);
    words_free(&wanted.files), words_free(&wanted.arguments), words_free(&wanted.defines);
    return done ? STATUS_SUCCESS : error->status;
}

const struct command command_course_add = {
    .name = "course add",
    .operands = "DIR ID [-DNAME=VALUE...] [-- ARGS]",
    .least = 2,
    .most = 2,
    .summary = "Make an exercise from a whole program and its solution",
    .details = "An answer must produce what the solution's kernels do. The program is built with "
               "each `-D`, "
               "and started with ARGS. A macro that is given several values is checked with each. "
               "DIR is made if need be.",
    .flags =
        (const struct flag[]){
            {FLAG_TEMPLATE, "FILE", "The program that students start from"},
            {FLAG_SOLUTION, "FILE", "The finished program"},
            {FLAG_INPUT, "FILE", "Its standard input"},
            {FLAG_FILE, "FILE", "A data file that it opens. May be repeated"},
            {FLAG_TOLERANCE, "X", "The relative error that a real number may have"},
            {FLAG_COMPARE, "WHAT", "memory, output or both (the default)"},
            {0},
        },
    .runs_program = true,
    .run = run,
};
