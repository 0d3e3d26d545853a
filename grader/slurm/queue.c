/* Slurm's queue, through its own commands. */
#include "grader/slurm/queue.h"

#include "grader/base/file.h"
#include "grader/process/process.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#define USUAL_TIME "10"

enum { ANSWER_SECONDS = 90, ANSWER_BYTES = 1 << 20 };

/* A user's own defaults for these commands would hide our job, or change the answer's shape. */
static const char *const unwanted_variables[] = {
    "SQUEUE_STATES",     "SQUEUE_PARTITION", "SQUEUE_USERS",        "SQUEUE_ACCOUNT",
    "SQUEUE_NAMES",      "SQUEUE_QOS",       "SQUEUE_FORMAT",       "SQUEUE_FORMAT2",
    "SBATCH_WAIT",       "SBATCH_ARRAY_INX", "SCANCEL_STATE",       "SCANCEL_NAME",
    "SCANCEL_PARTITION", "SCANCEL_BATCH",    "SCANCEL_INTERACTIVE", NULL};

/* `setting` is one more change to the environment, or NULL. */
static struct process_outcome ask(const struct words *command, const char *folder,
                                  const char *setting, bool uncancelable) {
    struct words environment = {0};
    words_add_list(&environment, unwanted_variables);
    WORDS_ADD(&environment, setting);
    struct process_outcome outcome = process_run(&(struct process_request){
        .command = command,
        .folder = folder,
        .environment = &environment,
        .limits = {.wall_seconds = ANSWER_SECONDS, .output_bytes = ANSWER_BYTES},
        .uncancelable = uncancelable});
    words_free(&environment);
    return outcome;
}

static void add_quoted(struct text *script, const char *word) {
    text_add(script, " '");
    for (; *word; word++)
        if (*word == '\'')
            text_add(script, "'\\''");
        else
            text_add_bytes(script, word, 1);
    text_add(script, "'");
}

static char *make_script(const struct settings *settings, const struct words *command) {
    struct text script = {0};
    /* Only a login shell is sure to have the `module` function. It may change folder. */
    text_add_format(&script, "#!/bin/bash%s\n", settings->modules.count ? " -l" : "");
    text_add(&script, "cd \"$SLURM_SUBMIT_DIR\" || exit\necho \"$SLURM_JOB_ID\" >noted-id\n");
    ARRAY_EACH(module, settings->modules) {
        text_add(&script, "module load");
        add_quoted(&script, *module);
        text_add(&script, " || exit\n");
    }
    text_add(&script, "exec");
    ARRAY_EACH(word, *command)
        add_quoted(&script, *word);
    text_add(&script, "\n");
    return text_take(&script);
}

static void add_option(struct words *command, const char *name, const char *value) {
    if (value)
        words_add_format(command, "--%s=%s", name, value);
}

static void add_site_options(struct words *command, const struct settings *settings) {
    add_option(command, "partition", settings->partition);
    add_option(command, "account", settings->account);
    add_option(command, "reservation", settings->reservation);
}

/* Its lines as one, without the prefix on each. */
static char *in_a_sentence(const struct process_outcome *outcome) {
    struct words lines = {0};
    struct text sentence = {0};
    words_split(&lines, text_string(&outcome->errors), "\n");
    ARRAY_EACH(line, lines) {
        const char *rest = strstr(*line, "error: ");
        text_add_format(&sentence, "%s%s", sentence.length ? "; " : "",
                        rest ? rest + strlen("error: ") : *line);
    }
    if (!sentence.length)
        text_add(&sentence, "it did not answer");
    words_free(&lines);
    return text_take(&sentence);
}

/* With --parsable the last line is "ID" or "ID;CLUSTER". Sites print notices before it. */
char *queue_parse_id(const char *printed) {
    struct words lines = {0};
    words_split(&lines, printed, "\n");
    const char *last = lines.count ? lines.items[lines.count - 1] : "";
    int digits = (int)strspn(last, "0123456789");
    char *id = digits && strchr(";", last[digits]) ? text_format("%.*s", digits, last) : NULL;
    words_free(&lines);
    return id;
}

static char *run_sbatch(const struct words *command, const char *folder, const char *setting,
                        struct error *error) {
    /* Not cancellable: a job whose id we never heard could be neither stopped nor collected. */
    struct process_outcome outcome = ask(command, folder, setting, true);
    char *id = process_succeeded(&outcome) ? queue_parse_id(text_string(&outcome.output)) : NULL;
    char *said = in_a_sentence(&outcome);
    if (outcome.end == PROCESS_NOT_STARTED)
        error_trouble(error, "There is no sbatch here, so Slurm cannot be reached. Log in to the "
                             "cluster, or use --on sim.");
    else if (!id)
        error_trouble(error,
                      "Slurm refused the job: %s. Check the partition and account in your "
                      "settings; `hiptutor doctor` shows them.",
                      said);
    free(said);
    process_outcome_free(&outcome);
    return id;
}

char *queue_submit(const struct settings *settings, const char *folder, const struct words *command,
                   const struct words *more, struct error *error) {
    char *script = make_script(settings, command), *path = text_format("%s/job.sh", folder);
    struct words sbatch = {0};
    WORDS_ADD(&sbatch, "sbatch", "--parsable", "--job-name=hiptutor", "--nodes=1", "--ntasks=1",
              "--no-requeue", "--output=log");
    add_option(&sbatch, "time", settings->time ? settings->time : USUAL_TIME);
    add_site_options(&sbatch, settings);
    add_option(&sbatch, "gres", settings->gres);
    if (more)
        words_add_all(&sbatch, more);
    words_add(&sbatch, "job.sh");
    char *id = file_write(path, script, strlen(script), error)
                   ? run_sbatch(&sbatch, folder, NULL, error)
                   : NULL;
    words_free(&sbatch);
    free(path);
    free(script);
    return id;
}

char *queue_submit_script(const struct settings *settings, const char *folder, const char *script,
                          const char *setting, struct error *error) {
    struct words sbatch = {0};
    WORDS_ADD(&sbatch, "sbatch", "--parsable");
    add_site_options(&sbatch, settings);
    words_add(&sbatch, script);
    char *id = run_sbatch(&sbatch, folder, setting, error);
    words_free(&sbatch);
    return id;
}

char *queue_make_folder(const struct settings *settings, const char *kind, struct error *error) {
    char *parent = settings->job_folder
                       ? text_copy(settings->job_folder)
                       : file_for_user("XDG_STATE_HOME", ".local/state", "hiptutor/jobs");
    if (!parent) {
        error_trouble(error, "There is no home folder for jobs. Set job_folder in the settings.");
        return NULL;
    }
    char *folder = text_format("%s/%s-XXXXXX", parent, kind);
    if (!file_make_folder(parent, error) ||
        !(mkdtemp(folder) ||
          error_trouble(error, "Cannot make a folder in %s: %m. Set job_folder in the settings.",
                        parent)))
        text_replace(&folder, NULL);
    free(parent);
    return folder;
}

static bool is_among(const char *word, const char *list) {
    struct words words = {0};
    words_split(&words, list, " ");
    bool found = words_has(&words, word);
    words_free(&words);
    return found;
}

static enum queue_phase phase_of(const struct queue_status *status) {
    static const char ended[] = "BOOT_FAIL CANCELLED COMPLETED DEADLINE FAILED NODE_FAIL "
                                "OUT_OF_MEMORY PREEMPTED REVOKED SPECIAL_EXIT TIMEOUT";
    static const char hopeless[] = "PartitionTimeLimit PartitionNodeLimit PartitionConfig "
                                   "BadConstraints InvalidAccount InvalidQOS AccountNotAllowed "
                                   "QOSNotAllowed DependencyNeverSatisfied";
    if (is_among(status->state, ended))
        return QUEUE_ENDED;
    if (strcmp(status->state, "PENDING") != 0)
        return QUEUE_RUNNING;
    /* A limit for each job, unlike one for a user or a group, is not lifted as other jobs end. */
    bool stuck = is_among(status->reason, hopeless) || strstr(status->reason, "PerJob") ||
                 text_starts_with(status->reason, "QOSMin") ||
                 strstr(status->reason, "launch failed");
    /* Of an account or a QOS that the partition bars, squeue gives a sentence and not the name. */
    stuck = stuck || fnmatch("*use?this?partition*", status->reason, 0) == 0;
    return stuck ? QUEUE_STUCK : QUEUE_WAITING;
}

static struct queue_status parse_line(const char *line) {
    struct queue_status status = {0};
    char *copy = text_printable(line, strcspn(line, "\n")), *rest = copy;
    const char *state = strsep(&rest, "|"), *nodes = strsep(&rest, "|");
    snprintf(status.state, sizeof status.state, "%.*s", (int)strcspn(state, " "), state);
    snprintf(status.nodes, sizeof status.nodes, "%s", nodes ? nodes : "");
    snprintf(status.reason, sizeof status.reason, "%s",
             rest && strcmp(rest, "None") != 0 ? rest : "");
    status.phase = *status.state ? phase_of(&status) : QUEUE_ENDED;
    free(copy);
    return status;
}

/* An array has a line for each element, and stands as the liveliest of them does. Once all have
 * ended, one that went wrong speaks for it. */
struct queue_status queue_parse_status(const char *lines) {
    struct queue_status status = parse_line(lines);
    while ((lines = strchr(lines, '\n')) && *++lines) {
        struct queue_status other = parse_line(lines);
        if (other.phase == QUEUE_RUNNING ||
            (status.phase == QUEUE_ENDED &&
             (other.phase != QUEUE_ENDED || strcmp(status.state, "COMPLETED") == 0)))
            status = other;
    }
    return status;
}

/* The controller forgets a job after some minutes. The accounts, where a site keeps them, do not.
 */
static struct queue_status look_in_accounts(const char *id) {
    struct words command = {0};
    WORDS_ADD(&command, "sacct", "--noheader", "--parsable2", "--allocations",
              "--format=State,NodeList,Reason", "--jobs", id);
    struct process_outcome outcome = ask(&command, NULL, NULL, false);
    struct queue_status status =
        parse_line(process_succeeded(&outcome) ? text_string(&outcome.output) : "");
    status.phase = QUEUE_ENDED;
    process_outcome_free(&outcome);
    words_free(&command);
    return status;
}

struct queue_status queue_look(const char *id) {
    struct words command = {0};
    WORDS_ADD(&command, "squeue", "--noheader", "--states=all", "--format=%T|%N|%r", "--jobs", id);
    struct process_outcome outcome = ask(&command, NULL, NULL, false);
    struct queue_status status = {.phase = QUEUE_UNKNOWN};
    if (process_succeeded(&outcome) && outcome.output.length) {
        status = queue_parse_status(outcome.output.bytes);
    } else if (process_succeeded(&outcome) ||
               strstr(text_string(&outcome.errors), "Invalid job id")) {
        status = look_in_accounts(id);
    } else {
        char *said = in_a_sentence(&outcome);
        snprintf(status.reason, sizeof status.reason, "%s", said);
        free(said);
    }
    process_outcome_free(&outcome);
    words_free(&command);
    return status;
}

void queue_cancel(const char *id) {
    struct words command = {0};
    WORDS_ADD(&command, "scancel", id);
    struct process_outcome outcome = ask(&command, NULL, NULL, true);
    process_outcome_free(&outcome);
    words_free(&command);
}

char *queue_noted_id(const char *folder) {
    char *path = text_format("%s/noted-id", folder);
    struct text contents = {0};
    struct error ignored;
    char *id =
        file_read(path, ANSWER_BYTES, &contents, &ignored) ? queue_parse_id(contents.bytes) : NULL;
    text_free(&contents);
    free(path);
    return id;
}
