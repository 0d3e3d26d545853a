/* What the commands print in common. */
#include "tutor/cli/output.h"

#include "grader/base/json.h"
#include "grader/process/cancel.h"
#include "tutor/sheet/sheet.h"

#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

void output_json(json_t *json) {
    json_dumpf(json, stdout, JSON_INDENT(2) | JSON_ENCODE_ANY);
    putchar('\n');
    fflush(stdout);
    json_decref(json);
}

json_t *output_string(const char *text) {
    return text ? json_printable(text) : json_null();
}

json_t *output_time(const struct event *event) {
    return event ? event_time_json(event) : json_null();
}

static void print_safely(FILE *stream, const char *prefix, const char *text) {
    char *printable = text_printable(text, strlen(text));
    fprintf(stream, "%s%s\n", prefix, printable);
    fflush(stream);
    free(printable);
}

void output_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    print_safely(stdout, "", text);
    free(text);
    va_end(arguments);
}

void output_complain(const char *message) {
    output_watcher_end();
    print_safely(stderr, "hiptutor: ", message);
}

void output_saved(const struct exercise *exercise, const struct receipt *saved) {
    if (saved->id[0])
        output_say("What was there is committed. To get it back: hiptutor restore %s %s",
                   exercise->id, saved->id);
}

static bool progress_is_shown;

void output_watcher_end(void) {
    if (progress_is_shown)
        fputs("\r\033[K", stderr);
    progress_is_shown = false;
}

static void tell(void *context, enum watcher_stage stage, const char *text) {
    (void)context;
    const char *terminal = getenv("TERM");
    output_watcher_end();
    if (stage == WATCHER_JOB) {
        print_safely(stderr, "", text);
    } else if (isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0) {
        char *start = text_printable(text, strnlen(text, (size_t)sheet_for(stderr).width - 1));
        fputs(start, stderr);
        free(start);
        progress_is_shown = true;
    }
}

struct watcher output_watcher(void) {
    return (struct watcher){.tell = tell};
}

void output_end_if_cancelled(void) {
    int number = cancel_requested();
    if (!number)
        return;
    output_watcher_end();
    fflush(stdout);
    signal(number, SIG_DFL);
    raise(number);
}
