/* hiptutor review */
#include "tutor/ui/review.h"
#include "grader/base/file.h"
#include "tutor/classroom/listing.h"
#include "tutor/classroom/name.h"
#include "tutor/classroom/review_sheet.h"
#include "tutor/classroom/token.h"
#include "tutor/classroom/verdicts.h"
#include "tutor/cli/class.h"
#include "tutor/cli/output.h"
#include "tutor/progress/remote.h"
#include "tutor/study/sharing.h"

#include <string.h>
#include <unistd.h>

enum { USUAL_STUCK_AFTER = 3, MOST_STUCK_AFTER = 1000 };

/* Gives why the member's remote could not be fetched, or NULL. An earlier copy is read anyway. */
static char *fetch_one(struct class *class, const struct member *member, const char *folder,
                       const struct words *token_hosts) {
    char *name = name_for_file(member->label), *path = text_format("%s/%s.git", folder, name);
    char *withheld = token_withheld(token_hosts, &class->roster, member);
    struct error failure;
    bool failed = *member->remote && !remote_fetch(member->remote, path, withheld, &failure);
    if (file_exists(path))
        intake_add(&class->intake, member, path);
    free(withheld), free(path), free(name);
    return failed ? text_copy(failure.message) : NULL;
}

/* Fills in `failures`, which has a place for each member. */
static bool fetch_all(const struct invocation *invocation, struct class *class, char **failures,
                      struct error *error) {
    const char *folder = invocation_value(invocation, FLAG_FETCH);
    if (!folder)
        return !invocation_has(invocation, FLAG_TOKEN_HOST) ||
               error_refuse(error, "--token-host goes with --fetch.");
    if (!roster_has(&class->roster, FIELD_REMOTE))
        return error_refuse(
            error, "--fetch needs a --roster with a column named remote, repository or url.");
    struct words hosts = {0};
    bool done = token_add_hosts(&hosts, invocation_values(invocation, FLAG_TOKEN_HOST), error) &&
                file_make_folder(folder, error);
    struct watcher watcher = output_watcher();
    for (size_t i = 0; done && i < class->roster.members.count; i++) {
        watcher_tell(&watcher, WATCHER_RUNNING, "Fetching %zu of %zu", i + 1,
                     class->roster.members.count);
        failures[i] = fetch_one(class, &class->roster.members.items[i], folder, &hosts);
    }
    output_watcher_end();
    words_free(&hosts);
    return done;
}

static void print_text(const struct review *review) {
    struct sheet sheet = sheet_for(stdout);
    struct grid grid = grid_make(review);
    sheet_say(&sheet, ROLE_TEXT, "%s", REVIEW_CAVEAT);
    do {
        grid_fit(&grid, sheet.width);
        sheet_gap(&sheet);
        grid_add_heading(&sheet, review, &grid);
        for (size_t row = 0; row < review->rows.count; row++)
            grid_add_row(&sheet, review, &grid, row);
        grid.first += grid.count;
    } while (grid.first < grid.columns.count);
    sheet_gap(&sheet);
    grid_add_legend(&sheet);
    review_add_attention(&sheet, review);
    review_add_exercises(&sheet, review);
    sheet_print(&sheet, stdout);
    ARRAY_FREE(grid.columns);
}

/* Takes the text over. */
static bool write_out(const char *path, char *text, struct error *error) {
    bool done = strcmp(path, "-") == 0 ? fputs(text, stdout) >= 0
                                       : file_write(path, text, strlen(text), error);
    free(text);
    return done;
}

static bool write_if_asked(const struct invocation *invocation, enum flag_id flag,
                           char *(*make)(const struct review *), const struct review *review,
                           struct error *error) {
    const char *path = invocation_value(invocation, flag);
    return !path || write_out(path, make(review), error);
}

static bool show(const struct invocation *invocation, const struct review *review,
                 struct error *error) {
    bool to_file = invocation_has(invocation, FLAG_CSV) || invocation_has(invocation, FLAG_HTML);
    if (review->rows.count == 0)
        return error_refuse(error, "There are no students there. Name a folder of workspaces, bare "
                                   "repositories or submitted files.");
    if (!write_if_asked(invocation, FLAG_CSV, review_csv, review, error) ||
        !write_if_asked(invocation, FLAG_HTML, review_html, review, error))
        return false;
    if (invocation_has(invocation, FLAG_JSON))
        output_json(review_json(review));
    else if (invocation_has(invocation, FLAG_TEXT) ||
             (!to_file && !(isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))))
        print_text(review);
    else if (!to_file)
        return review_run(review, error);
    return true;
}

static enum status review_class(const struct invocation *invocation, struct class *class,
                                struct error *error) {
    char **failures = memory_zeroed(class->roster.members.count + 1, sizeof *failures);
    uint64_t stuck_after = USUAL_STUCK_AFTER;
    bool done =
        invocation_number(invocation, FLAG_STUCK, 1, MOST_STUCK_AFTER, &stuck_after, error) &&
        fetch_all(invocation, class, failures, error);
    bool any_course =
        !invocation_has(invocation, FLAG_COURSE) && !invocation_has(invocation, FLAG_EXERCISES);
    struct review review = {0};
    if (done)
        review = review_read(&class->intake, &class->exercises, any_course, (int)stuck_after);
    bool fetched = true;
    for (size_t i = 0; done && i < class->roster.members.count; i++)
        if (failures[i]) {
            output_complain(failures[i]);
            text_replace(&review.rows.items[i].problem, failures[i]);
            fetched = false;
        }
    done = done && show(invocation, &review, error);
    review_free(&review);
    free(failures);
    return !done ? error->status : fetched ? STATUS_SUCCESS : STATUS_COULD_NOT_TELL;
}

static bool review_verdicts(const struct invocation *invocation, const char *folder,
                            struct error *error) {
    if (invocation_has(invocation, FLAG_CSV))
        return error_refuse(error, "The verdicts are in %s/grades.csv already.", folder);
    json_t *list = verdicts_read(folder, error);
    bool done = list != NULL;
    if (done && invocation_has(invocation, FLAG_HTML)) {
        done =
            write_out(invocation_value(invocation, FLAG_HTML), verdicts_html(folder, list), error);
    } else if (done && invocation_has(invocation, FLAG_JSON)) {
        output_json(json_incref(list));
    } else if (done && !invocation_has(invocation, FLAG_TEXT) && isatty(STDIN_FILENO) &&
               isatty(STDOUT_FILENO)) {
        done = verdicts_run(folder, list, error);
    } else if (done) {
        struct sheet sheet = sheet_for(stdout);
        verdicts_add_table(&sheet, list);
        sheet_print(&sheet, stdout);
    }
    json_decref(list);
    return done;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    const char *only = invocation->operands.count == 1 ? invocation->operands.items[0] : NULL;
    if (invocation_has(invocation, FLAG_WATCH) || invocation_has(invocation, FLAG_ANONYMOUS) ||
        (only && sharing_is_workshop(only)))
        return review_live(invocation, error) ? STATUS_SUCCESS : error->status;
    if (only && listing_has(only, FOLDER_MARK))
        return review_verdicts(invocation, only, error) ? STATUS_SUCCESS : error->status;
    if (invocation->operands.count == 0 && !invocation_has(invocation, FLAG_FETCH)) {
        error_refuse(error, "Name the class's folder. Usage: hiptutor review PATH...");
        return error->status;
    }
    struct class class;
    enum status status = class_read(&class, invocation, error)
                             ? review_class(invocation, &class, error)
                             : error->status;
    class_free(&class);
    return status;
}

const struct command command_review = {
    .name = "review",
    .operands = "PATH...",
    .most = SIZE_MAX,
    .summary = "Show a class's progress: who is stuck on what",
    .details = "A PATH is a folder of workspaces, bare repositories or submitted files, or one of "
               "those. In a terminal it opens a screen. " REVIEW_CAVEAT
               " Given a grading folder, it shows those verdicts beside the source.",
    .flags =
        (const struct flag[]){
            EXERCISES_FLAG,
            ROSTER_FLAG,
            ALIASES_FLAG,
            {FLAG_FETCH, "DIR", "First fetch the roster's remotes into DIR, and read them too"},
            {FLAG_TOKEN_HOST, "HOST",
             "Who may have HIPTUTOR_GIT_TOKEN; else the roster's one host"},
            {FLAG_STUCK, "N", "Stuck means N failed attempts and no pass; else 3"},
            {FLAG_WATCH, NULL, "Follow the class as it works"},
            {FLAG_ANONYMOUS, NULL, "Show where the class is, without names"},
            {FLAG_TEXT, NULL, "Print it, even in a terminal"},
            {FLAG_CSV, "F", "Write it as CSV; - is stdout"},
            {FLAG_HTML, "F", "Write it as one web page; - is stdout"},
            JSON_FLAG,
            {0},
        },
    .run = run,
};
