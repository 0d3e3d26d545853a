/* hiptutor workshop, join, leave and ask */
#include "tutor/classroom/live.h"
#include "tutor/cli/command.h"
#include "tutor/cli/output.h"
#include "tutor/study/sharing.h"

static enum status prepare(const struct invocation *invocation, struct error *error) {
    if (!live_prepare(invocation->operands.items[0], error))
        return error->status;
    char *folder = realpath(invocation->operands.items[0], NULL);
    output_say("The workshop is ready. The folders above it must let the students through.\n"
               "Students run:  hiptutor join %s\nYou run:       hiptutor review --watch %s",
               folder, folder);
    free(folder);
    return STATUS_SUCCESS;
}

const struct command command_workshop = {
    .name = "workshop",
    .operands = "DIR",
    .least = 1,
    .most = 1,
    .summary = "Prepare a shared folder for a live class",
    .details = "Students who join it share each attempt there, and `review --watch DIR` follows "
               "them. They cannot see each other's.",
    .run = prepare,
};

static enum status join(const struct invocation *invocation, struct study *study,
                        struct error *error) {
    if (!sharing_join(study, invocation->operands.items[0], invocation_value(invocation, FLAG_NAME),
                      error))
        return error->status;
    output_say("You have joined. The instructor now sees your name, where you are, and your latest "
               "attempt with its source.\n"
               "`hiptutor ask`, or ! in the tutor, asks for help. `hiptutor leave` stops sharing.");
    return STATUS_SUCCESS;
}

static enum status run_join(const struct invocation *invocation, struct error *error) {
    return invocation_with_study(invocation, STUDY_FIRST_USE, join, error);
}

const struct command command_join = {
    .name = "join",
    .operands = "DIR",
    .least = 1,
    .most = 1,
    .summary = "Share your attempts with a workshop's instructor",
    .flags = (const struct flag[]){{FLAG_NAME, "NAME", "What to be called; else your login"}, {0}},
    .run = run_join,
};

static enum status leave(const struct invocation *invocation, struct study *study,
                         struct error *error) {
    (void)invocation;
    if (!sharing_leave(study, error))
        return error->status;
    output_say("You have left the workshop, and what you shared is removed.");
    return STATUS_SUCCESS;
}

static enum status run_leave(const struct invocation *invocation, struct error *error) {
    return invocation_with_study(invocation, STUDY_WORKSPACE, leave, error);
}

const struct command command_leave = {
    .name = "leave", .operands = "", .summary = "Stop sharing with the workshop", .run = run_leave};

static enum status ask(const struct invocation *invocation, struct study *study,
                       struct error *error) {
    bool asks = !invocation_has(invocation, FLAG_DONE);
    if (!sharing_ask_for_help(study, asks, error))
        return error->status;
    output_say(asks ? "The instructor sees that you would like help, until you pass or run "
                      "`hiptutor ask --done`."
                    : "You no longer ask for help.");
    return STATUS_SUCCESS;
}

static enum status run_ask(const struct invocation *invocation, struct error *error) {
    return invocation_with_study(invocation, STUDY_WORKSPACE, ask, error);
}

const struct command command_ask = {
    .name = "ask",
    .operands = "",
    .summary = "Ask the workshop's instructor for help",
    .flags = (const struct flag[]){{FLAG_DONE, NULL, "Take the request back"}, {0}},
    .run = run_ask,
};
