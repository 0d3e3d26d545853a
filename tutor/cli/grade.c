/* hiptutor grade */
#include "grader/base/due_time.h"
#include "grader/base/file.h"
#include "grader/process/cancel.h"
#include "grader/process/sandbox.h"
#include "tutor/classroom/adjustments.h"
#include "tutor/classroom/batch.h"
#include "tutor/classroom/gradebook_plan.h"
#include "tutor/classroom/receipt.h"
#include "tutor/classroom/reports.h"
#include "tutor/classroom/summary.h"
#include "tutor/cli/class.h"
#include "tutor/cli/output.h"
#include "tutor/cli/policy.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { MOST_JOBS = 1024, USUAL_ELEMENTS = 8 };

struct session {
    const struct policy *policy;
    const struct invocation *invocation;
    struct folder folder;
    struct grading grading;
    struct gradebook_plan gradebook;
    struct changes changes;
    struct sandbox *sandbox;
    struct words hidden, warnings;
    uint64_t jobs;
};

static bool read_pass_mark(const char *given, struct grading *grading, struct error *error) {
    char *end = "";
    double total = (double)grading->exercises.count, mark = given ? strtod(given, &end) : total;
    if (strcmp(end, "%") == 0)
        mark = ceil(mark * total / 100 - 1e-9);
    else if (*end || mark != floor(mark))
        mark = 0;
    if (!(mark >= 1 && mark <= total))
        return error_refuse(error,
                            "--pass-mark takes a number of exercises from 1 to %.0f, or a share "
                            "such as 60%%, not '%s'.",
                            total, given);
    grading->pass_mark = (size_t)mark;
    return true;
}

static bool read_flags(struct session *session, struct error *error) {
    const struct invocation *invocation = session->invocation;
    const char *due = invocation_value(invocation, FLAG_DUE),
               *points = invocation_value(invocation, FLAG_POINTS);
    session->gradebook.points = points ? points : "1";
    char *end;
    session->grading.points = strtod(session->gradebook.points, &end);
    if (*end || !(session->grading.points > 0 && session->grading.points < 1e9) ||
        (points && points[strspn(points, "0123456789.")]))
        return error_refuse(error, "--points takes a number above 0, not '%s'.", points);
    if (!due && !session->grading.due && invocation_has(invocation, FLAG_EXTENSION))
        return error_refuse(error, "--extension needs --due, for everyone else.");
    if (!session->gradebook.roster->members.count && invocation_has(invocation, FLAG_COLUMN))
        return error_refuse(error, "--column needs --roster, the gradebook that has the column.");
    return (!due || due_time_parse(due, &session->grading.due, error)) &&
           invocation_number(invocation, FLAG_JOBS, 1, MOST_JOBS, &session->jobs, error) &&
           read_pass_mark(invocation_value(invocation, FLAG_PASS_MARK), &session->grading, error);
}

static bool plan_gradebook(struct session *session, struct error *error) {
    struct words columns = invocation_values(session->invocation, FLAG_COLUMN);
    bool done = gradebook_plan_make(&session->gradebook, &session->grading, &columns,
                                    &session->warnings, error);
    words_free(&columns);
    return done;
}

static bool has_submissions(const struct intake *intake, struct error *error) {
    ARRAY_EACH(student, intake->students)
        if (student->uploads.count > 0)
            return true;
    if (intake->strays.count == 0 && intake->students.count > 0)
        return true;
    const struct stray *stray = intake->strays.items;
    return error_refuse(
        error,
        "There is nothing to grade%s%s%s%s. Name a folder with a subfolder for each "
        "student, repositories, or a Canvas or Moodle download.",
        stray ? ": " : "", stray ? stray->shown : "", stray ? ": " : "",
        stray ? stray->reason : "");
}

static bool isolate(struct session *session, struct error *error) {
    const struct invocation *invocation = session->invocation;
    const struct intake *intake = session->grading.intake;
    struct words *hidden = &session->hidden;
    words_add_format(hidden, "%s/kernels", intake->course->folder);
    words_add_format(hidden, "%s/expected", intake->course->folder);
    words_add_format(hidden, "%s/lessons", intake->course->folder);
    WORDS_ADD(hidden, session->folder.path, intake->scratch,
              invocation_value(invocation, FLAG_ROSTER));
    struct words aliases = invocation_values(invocation, FLAG_ALIASES);
    words_add_all(hidden, &aliases);
    words_free(&aliases);
    words_add_list(hidden, invocation->operands.items);
    /* A node starts in another folder. */
    ARRAY_EACH(path, *hidden) {
        char *real = realpath(*path, NULL);
        if (real)
            text_replace(path, real);
    }
    if (!session->grading.sandboxed || invocation->settings.backend == BACKEND_SLURM)
        return true;
    session->sandbox =
        sandbox_open(&invocation->settings, (const char *const *)hidden->items, error);
    return session->sandbox ||
           error_refuse(error,
                        "%s\nNothing was graded. --no-sandbox grades all the same, and lets every "
                        "submission do whatever you can.",
                        error->message);
}

static bool open_folder(struct session *session, struct error *error) {
    const struct invocation *invocation = session->invocation;
    uint64_t seed = 0;
    return invocation_number(invocation, FLAG_SEED, 0, INT64_MAX, &seed, error) &&
           folder_open(&session->folder, invocation_value(invocation, FLAG_OUT),
                       invocation_has(invocation, FLAG_SEED) ? &seed : NULL, error);
}

/* Once the flags have proved sound, and before any check, so that a stopped run keeps them too. */
static bool keep_policy(struct session *session, struct error *error) {
    const struct policy *policy = session->policy;
    if (policy->is_unknown)
        words_add(&session->warnings,
                  "This folder had no record of its earlier flags, so only those given now were "
                  "used. If there was a --due, give it again.");
    if (policy_kept(policy, FLAG_ROSTER))
        words_add(&session->warnings, "The roster for gradebook.csv is from an earlier run. If the "
                                      "gradebook has changed since, give --roster a new export.");
    return policy_write(policy, &session->folder, error);
}

static bool take_adjustments(struct session *session, struct error *error) {
    bool done = true;
    grading_start(&session->grading);
    ARRAY_EACH(given, session->invocation->flags) {
        if (given->flag->id == FLAG_EXTENSION)
            done = done && adjustments_add_extension(&session->grading, given->value, error);
        if (given->flag->id == FLAG_SUBMITTED)
            done = done && adjustments_add_submitted(&session->grading, given->value, error);
        if (given->flag->id == FLAG_OVERRIDE)
            done = done && adjustments_add_override(&session->grading, given->value, error);
    }
    return done && adjustments_apply(&session->grading, &session->warnings, error);
}

/* On a terminal one line changes. A log gets a line for each tenth. */
static void show_progress(size_t done, size_t total, const char *news) {
    static size_t tenths;
    bool terminal = isatty(STDERR_FILENO);
    if (total == 0)
        return;
    char *shown = news ? text_printable(news, strlen(news)) : NULL;
    if (shown)
        fprintf(stderr, "%s%s\n", terminal ? "\r\033[K" : "", shown);
    free(shown);
    if (terminal)
        fprintf(stderr, done < total ? "\rChecked %zu of %zu" : "\r\033[K", done, total);
    else if (done * 10 / total > tenths)
        fprintf(stderr, "Checked %zu of %zu\n", done, total);
    tenths = done * 10 / total;
}

static bool run_checks(struct session *session, struct error *error) {
    const struct grading *grading = &session->grading;
    bool in_slurm = grading->settings->backend == BACKEND_SLURM;
    struct batch batch = {.folder = &session->folder,
                          .course = grading->intake->course,
                          .settings = grading->settings,
                          .sandbox = session->sandbox,
                          .sandboxed = grading->sandboxed,
                          .hidden = &session->hidden,
                          .tasks = &grading->tasks,
                          .jobs = session->jobs ? (int)session->jobs
                                  : in_slurm    ? USUAL_ELEMENTS
                                                : process_cores(),
                          .show = show_progress};
    fprintf(stderr, "%zu different answers to check; %zu more are unchanged since the last run.\n",
            grading->tasks.count, grading->reused);
    if (!in_slurm)
        batch_run_here(&batch);
    else if (!batch_run_in_slurm(&batch, error))
        return false;
    return !cancel_requested() ||
           error_trouble(error, "Stopped. The same command goes on from here.");
}

static bool conclude(struct session *session, struct error *error) {
    struct grading *grading = &session->grading;
    grading_conclude(grading);
    if (grading->due)
        receipt_compare_zones(grading->intake, &session->warnings);
    changes_compare(&session->changes, grading, &session->warnings);
    return reports_write(grading, error) &&
           gradebook_plan_write(&session->gradebook, grading, &session->changes, &session->warnings,
                                error) &&
           changes_write(&session->changes, grading, error);
}

static enum status grade(const struct policy *policy, struct class *class, struct error *error) {
    const struct invocation *invocation = &policy->invocation;
    struct session session = {
        .policy = policy,
        .invocation = invocation,
        .grading = {.intake = &class->intake,
                    .folder = &session.folder,
                    .exercises = class->exercises,
                    .assignment = class->assignment,
                    .due = class->assignment ? class->assignment->due : 0,
                    .settings = &invocation->settings,
                    .own_course = invocation_has(invocation, FLAG_COURSE),
                    .sandboxed = !invocation_has(invocation, FLAG_NO_SANDBOX)},
        .gradebook = {.roster = &class->roster,
                      .zero_missing = invocation_has(invocation, FLAG_ZERO_MISSING),
                      .spares_earlier = policy_kept(policy, FLAG_ZERO_MISSING),
                      .keep_filled = invocation_has(invocation, FLAG_KEEP_FILLED)}};
    struct grading *grading = &session.grading;
    bool done = read_flags(&session, error) && has_submissions(&class->intake, error) &&
                plan_gradebook(&session, error) && open_folder(&session, error) &&
                isolate(&session, error) && take_adjustments(&session, error) &&
                keep_policy(&session, error) && grading_collect(grading, error) &&
                run_checks(&session, error) && conclude(&session, error);
    enum status status = error->status;
    if (done) {
        struct sheet sheet = sheet_for(stdout);
        status = summary_add(&sheet, grading, &session.changes, &session.warnings);
        sheet_print(&sheet, stdout);
        output_say("Written to %s: grades.csv%s, feedback/, and more.",
                   invocation_value(invocation, FLAG_OUT),
                   class->roster.members.count ? ", gradebook.csv" : "");
        *error = (struct error){0};
    }
    sandbox_free(session.sandbox);
    words_free(&session.warnings);
    words_free(&session.hidden);
    ARRAY_FREE(session.gradebook.columns);
    changes_free(&session.changes);
    grading_free(grading);
    folder_close(&session.folder);
    return status;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    if (!invocation_has(invocation, FLAG_OUT)) {
        error_refuse(error, "Say where the grades go: hiptutor grade PATH... --out DIR");
        return error->status;
    }
    cancel_on_signals();
    struct policy policy;
    struct class class = {0};
    bool read = policy_read(&policy, invocation, error);
    if (read && *policy.described)
        fprintf(stderr, "Kept from earlier runs (--forget NAME drops one): %s\n", policy.described);
    read = read && class_read(&class, &policy.invocation, error);
    enum status status = read ? grade(&policy, &class, error) : error->status;
    class_free(&class);
    policy_free(&policy);
    if (cancel_requested())
        output_complain(error->message);
    output_end_if_cancelled();
    return status;
}

const struct command command_grade = {
    .name = "grade",
    .operands = "PATH... --out DIR",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "Grade a class from source, and fill in its gradebook",
    .details =
        "A PATH is a folder with a subfolder for each student, a Canvas, Moodle or Blackboard "
        "download, or one "
        "student's folder, repository or submitted file. Answers are built and run in a sandbox, "
        "with private seeds. Run it again to go on after a stop, or to redo only what changed. "
        "The grading folder keeps the flags that decide grades, until you give them other values.",
    .flags =
        (const struct flag[]){
            {FLAG_OUT, "DIR", "The grading folder"},
            {FLAG_STUDENT, "NAME", "Every PATH is the work of this one student"},
            {FLAG_ASSIGNMENT, "ID",
             "Take the exercises, points, due time and late policy from the course"},
            EXERCISES_FLAG,
            ROSTER_FLAG,
            ALIASES_FLAG,
            {FLAG_COLUMN, "[ID=]HEADING",
             "The gradebook's column for an exercise, or for the whole set"},
            {FLAG_POINTS, "N", "What a pass earns where the gradebook does not say; else 1"},
            {FLAG_ZERO_MISSING, NULL,
             "Enter 0 for missing work, where it would leave the cell alone"},
            {FLAG_KEEP_FILLED, NULL, "Leave alone the cells that the roster has filled already"},
            {FLAG_PASS_MARK, "N[%]", "How many exercises pass the whole set; else all"},
            {FLAG_DUE, "TIME", "Leave out later work: 2026-03-01, or '2026-03-01 17:00'"},
            {FLAG_EXTENSION, "WHO=TIME", "Give a student another due time, in later runs too"},
            {FLAG_SUBMITTED, "WHO=TIME", "Say when a student's work came, in later runs too"},
            {FLAG_OVERRIDE, "WHO,ID,V,WHY",
             "Set pass, fail or a number of points, in later runs too"},
            {FLAG_FORGET, "FLAG,...", "Drop flags that the folder keeps, such as due, or all"},
            {FLAG_SEED, "N", "Replace the folder's private seed"},
            {FLAG_JOBS, "N", "Run N checks or Slurm jobs side by side"},
            {FLAG_NO_SANDBOX, NULL, "Run submissions as yourself, with all your rights"},
            {0},
        },
    .has_backend = true,
    .runs_others_work = true,
    .run = run,
};
