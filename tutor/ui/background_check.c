/* A check in a child process. The child writes lines of JSON to a pipe: any number with "news", and
 * then one with "result". */
#include "tutor/ui/background_check.h"

#include "grader/base/json.h"
#include "tutor/study/attempt.h"
#include "tutor/ui/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void send_line(FILE *stream, json_t *json) {
    json_dumpf(json, stream, JSON_COMPACT);
    fputc('\n', stream);
    fflush(stream);
    json_decref(json);
}

static void send_news(void *context, enum watcher_stage stage, const char *text) {
    (void)stage;
    send_line(context, json_pack("{so}", "news", json_printable(text)));
}

static void outlive(int number) {
    (void)number;
}

static _Noreturn void be_child(const struct background_check *check, struct study *study,
                               const struct settings *settings, int fd) {
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = outlive}, NULL);
    FILE *stream = fdopen(fd, "w");
    struct check_request request = {.exercise = check->exercise,
                                    .answer = &check->files,
                                    .settings = settings,
                                    .watcher = {send_news, stream}};
    struct attempt attempt =
        attempt_make(study, request, (struct attempt_options){.on_save = check->on_save});
    json_t *last = json_pack("{so}", "result", result_to_json(&attempt.result));
    json_put_text(last, "trouble", attempt.lost ? attempt.why_lost.message : NULL);
    send_line(stream, last);
    fclose(stream);
    attempt_finish(&attempt, study);
    _exit(0);
}

static bool fork_child(struct background_check *check, struct study *study,
                       const struct settings *settings) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    check->child = terminal_fork(SIGHUP);
    if (check->child == 0) {
        close(ends[0]);
        be_child(check, study, settings, ends[1]);
    }
    close(ends[1]);
    if (check->child < 0)
        close(ends[0]);
    check->pipe = ends[0];
    return check->child > 0 && fcntl(check->pipe, F_SETFL, O_NONBLOCK) == 0;
}

bool background_check_start(struct background_check *check, struct study *study,
                            const struct exercise *exercise, const struct settings *settings,
                            struct error *error) {
    check->exercise = exercise;
    if (study_read(study, exercise, &check->files, error) &&
        (fork_child(check, study, settings) ||
         error_trouble(error, "Cannot start the check: %s. Try again.", strerror(errno))))
        return true;
    check->exercise = NULL;
    snapshot_free(&check->files);
    return false;
}

int background_check_descriptor(const struct background_check *check) {
    return check->exercise ? check->pipe : -1;
}

/* True if it was the last line. */
static bool take_line(struct background_check *check, const char *line, size_t length) {
    json_t *json = json_loadb(line, length, 0, NULL);
    if (json_object_get(json, "news"))
        text_replace(&check->news, json_key_printable(json, "news"));
    bool last = result_from_json(json_object_get(json, "result"), &check->result);
    if (last)
        check->trouble = json_key_printable(json, "trouble");
    json_decref(json);
    return last;
}

static void reap(struct background_check *check) {
    size_t kept = 0;
    ARRAY_EACH(child, check->lingering)
        if (waitpid(*child, NULL, WNOHANG) == 0)
            check->lingering.items[kept++] = *child;
    check->lingering.count = kept;
}

bool background_check_poll(struct background_check *check) {
    reap(check);
    if (!check->exercise)
        return false;
    char chunk[65536];
    ssize_t got;
    while ((got = read(check->pipe, chunk, sizeof chunk)) > 0)
        text_add_bytes(&check->unread, chunk, (size_t)got);
    const char *line = text_string(&check->unread);
    for (const char *end; (end = strchr(line, '\n')); line = end + 1)
        if (take_line(check, line, (size_t)(end - line)))
            return true;
    struct text rest = {0};
    text_add(&rest, line);
    text_free(&check->unread);
    check->unread = rest;
    if (got != 0)
        return false;
    check->result = (struct result){.verdict = VERDICT_ERROR, .cancelled = check->cancelled};
    result_give_up(&check->result, "The check was killed before it had a result. Check again.");
    return true;
}

void background_check_cancel(struct background_check *check) {
    check->cancelled = true;
    kill(check->child, SIGTERM);
}

void background_check_finish(struct background_check *check) {
    close(check->pipe);
    ARRAY_PUSH(check->lingering, check->child);
    snapshot_free(&check->files);
    result_free(&check->result);
    text_free(&check->unread);
    free(check->news);
    free(check->trouble);
    struct background_check idle = {0};
    idle.lingering = check->lingering;
    *check = idle;
}

void background_check_abandon(struct background_check *check) {
    enum { PAUSES = 300, PAUSE_MICROSECONDS = 10000 };
    if (check->exercise) {
        kill(check->child, SIGHUP);
        background_check_finish(check);
    }
    reap(check);
    for (int pauses = 0; check->lingering.count > 0 && pauses < PAUSES; pauses++) {
        usleep(PAUSE_MICROSECONDS);
        reap(check);
    }
    ARRAY_FREE(check->lingering);
}
