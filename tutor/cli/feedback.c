/* hiptutor feedback */
#include "grader/base/file.h"
#include "tutor/classroom/name.h"
#include "tutor/classroom/token.h"
#include "tutor/cli/command.h"
#include "tutor/cli/output.h"
#include "tutor/progress/remote.h"

#define BRANCH "hiptutor-feedback"

/* Gives whether the member had feedback to send. `error` says if that failed. */
static bool send_one(const char *folder, const struct roster *roster, const struct member *member,
                     const struct words *hosts, struct error *error) {
    char *name = name_for_file(member->label),
         *path = text_format("%s/feedback/%s.txt", folder, name);
    char *there = text_format("%s-%s.txt", file_name(folder), name),
         *withheld = token_withheld(hosts, roster, member);
    struct text text = {0};
    bool is_due = *member->remote && file_exists(path);
    if (is_due && file_read(path, SIZE_MAX, &text, error))
        remote_put_file(member->remote, withheld, BRANCH, there, &text, error);
    text_free(&text);
    free(name), free(path), free(there), free(withheld);
    return is_due;
}

static enum status send_all(const char *folder, const struct roster *roster,
                            const struct words *hosts) {
    size_t sent = 0, failed = 0;
    ARRAY_EACH(member, roster->members) {
        struct error failure = {0};
        if (!send_one(folder, roster, member, hosts, &failure))
            output_say("%s has no remote, or no feedback in this folder.", member->label);
        else
            ++*(*failure.message ? &failed : &sent);
        if (*failure.message)
            output_complain(failure.message);
    }
    output_say("%zu student%s feedback on the branch " BRANCH ".", sent,
               sent == 1 ? " has their" : "s have their");
    return failed ? STATUS_COULD_NOT_TELL : STATUS_SUCCESS;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    const char *path = invocation_value(invocation, FLAG_ROSTER);
    char *folder = realpath(invocation->operands.items[0], NULL),
         *inner = text_format("%s/feedback", invocation->operands.items[0]);
    struct words hosts = {0};
    struct roster roster = {0};
    bool done =
        (file_is_folder(inner) ||
         error_refuse(error, "There is no %s. Name the folder that `grade --out` wrote.", inner)) &&
        (!path || roster_read(&roster, path, error)) &&
        (roster_has(&roster, FIELD_REMOTE) ||
         error_refuse(error, "Give a --roster with a column named remote, repository or url.")) &&
        token_add_hosts(&hosts, invocation_values(invocation, FLAG_TOKEN_HOST), error);
    enum status status = done ? send_all(folder, &roster, &hosts) : error->status;
    roster_free(&roster);
    words_free(&hosts);
    free(folder), free(inner);
    return status;
}

const struct command command_feedback = {
    .name = "feedback",
    .operands = "DIR --roster CSV",
    .least = 1,
    .most = 1,
    .summary = "Send each student's feedback to their repository",
    .details = "DIR is a grading folder. Each file goes on the branch " BRANCH
               ", so the student's own branches stay as they are.",
    .flags = (const struct flag[]){{FLAG_ROSTER, "CSV", "The class, with each student's remote"},
                                   {FLAG_TOKEN_HOST, "HOST",
                                    "Who may have HIPTUTOR_GIT_TOKEN; else the roster's one host"},
                                   {0}},
    .run = run,
};
