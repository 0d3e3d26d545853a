/* The table of commands, and a command line as each of them receives it. */
#ifndef TUTOR_CLI_COMMAND_H
#define TUTOR_CLI_COMMAND_H

#include "grader/base/words.h"
#include "grader/settings/settings.h"
#include "tutor/cli/flag.h"
#include "tutor/study/study.h"

/* X(name) for each `command_name`. --help keeps this order. */
#define COMMANDS(X)      \
    X(init)              \
    X(list)              \
    X(show)              \
    X(search)            \
    X(check)             \
    X(watch)             \
    X(hint)              \
    X(solution)          \
    X(reset)             \
    X(run)               \
    X(open)              \
    X(progress)          \
    X(history)           \
    X(restore)           \
    X(doctor)            \
    X(submit)            \
    X(update)            \
    X(join)              \
    X(ask)               \
    X(leave)             \
    X(review)            \
    X(grade)             \
    X(feedback)          \
    X(term)              \
    X(workshop)          \
    X(course_add)        \
    X(course_new)        \
    X(course_export)     \
    X(course_gradescope) \
    X(course_workflow)   \
    X(course_check)

#define JSON_FLAG \
    { FLAG_JSON, NULL, "Print one JSON value on stdout" }

typedef ARRAY(const char *) word_list;

struct invocation {
    const struct command *command;
    /* Each of these lists has a NULL after its last item. */
    word_list operands;
    word_list compiler_flags, arguments; /* of a command that runs a program */
    ARRAY(struct given_flag {
        const struct flag *flag;
        const char *value;
    })
    flags;
    struct settings settings; /* of a command with a back end */
};

struct command {
    const char *name;     /* "check", "course check" */
    const char *operands; /* as in the help: "[ID]" */
    size_t least, most;   /* operands */
    const char *summary;  /* one short line */
    const char *details;  /* Markdown, or NULL */
    const struct flag *flags;
    bool has_backend;      /* it takes backend_flags too */
    bool runs_program;     /* it takes compiler flags, and arguments after "--" */
    bool runs_others_work; /* so the workspace around it may be a student's */
    /* Gives the exit status. If it fills in `error`, the message is printed for it. */
    enum status (*run)(const struct invocation *invocation, struct error *error);
};

#define X(name) extern const struct command command_##name;
COMMANDS(X)
#undef X
/* What `hiptutor` alone does. */
extern const struct command command_tutor;
/* All the others, ending with NULL. */
extern const struct command *const commands[];

extern const struct flag common_flags[], backend_flags[];

/* Does what the words after the program's name ask, and gives the exit status. */
enum status command_line_run(int count, const char *const *words);

/* Call invocation_free() whatever it returns. */
bool invocation_parse(struct invocation *invocation, int count, const char *const *words,
                      struct error *error);
void invocation_free(struct invocation *invocation);
bool invocation_has(const struct invocation *invocation, enum flag_id flag);
/* The value last given, or NULL. */
const char *invocation_value(const struct invocation *invocation, enum flag_id flag);
/* All that were given, in order, for the caller to free. */
struct words invocation_values(const struct invocation *invocation, enum flag_id flag);
/* Leaves *number alone if the flag was not given. */
bool invocation_number(const struct invocation *invocation, enum flag_id flag, uint64_t least,
                       uint64_t most, uint64_t *number, struct error *error);
/* The workspace whose settings apply, or NULL. */
char *invocation_own_workspace(const struct invocation *invocation);
/* Fills in invocation->settings from the settings files and backend_flags. */
bool invocation_settle_backend(struct invocation *invocation, struct error *error);

/* Opens the study that -C and --course name, calls `act` and closes it again. */
enum status invocation_with_study(const struct invocation *invocation, enum study_need need,
                                  enum status (*act)(const struct invocation *invocation,
                                                     struct study *study, struct error *error),
                                  struct error *error);
/* The exercise that the first operand names, or with none the current one. */
const struct exercise *invocation_exercise(const struct invocation *invocation, struct study *study,
                                           struct error *error);

#endif
