/* Sending records to the grader. */
#include "simulator/support/report.h"

#include "simulator/protocol/channel.h"
#include "simulator/support/options.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_SENTENCE = 2048 };

void report_set_text(json_t *record, const char *key, const char *text) {
    json_t *value = json_string(text);
    if (!value) {
        char plain[LONGEST_SENTENCE];
        snprintf(plain, sizeof plain, "%s", text ? text : "");
        for (char *at = plain; *at; at++)
            *at = *at < 0 ? '?' : *at;
        value = json_string(plain);
    }
    json_object_set_new(record, key, value);
}

__attribute__((format(printf, 3, 0))) static void
set_formatted(json_t *record, const char *key, const char *format, va_list arguments) {
    char sentence[LONGEST_SENTENCE];
    vsnprintf(sentence, sizeof sentence, format, arguments);
    report_set_text(record, key, sentence);
}

void report_set_number(json_t *record, const char *key, uint64_t value) {
    json_object_set_new(record, key, json_integer((json_int_t)value));
}

void report_set_place(json_t *record, struct place place) {
    if (!place.file)
        return;
    report_set_text(record, "file", place.file);
    report_set_number(record, "line", (uint64_t)place.line);
}

json_t *report_record(const char *type) {
    return json_pack("{ss}", "record", type);
}

void report_set_severity(json_t *finding, enum severity severity) {
    report_set_text(finding, "severity", severity_name(severity));
}

json_t *report_finding(enum finding_kind kind, struct place place, const char *format, ...) {
    json_t *finding = report_record("finding");
    report_set_text(finding, "kind", finding_kind_name(kind));
    report_set_severity(finding, finding_kind_severity(kind));
    report_set_place(finding, place);
    va_list arguments;
    va_start(arguments, format);
    set_formatted(finding, "message", format, arguments);
    va_end(arguments);
    return finding;
}

void report_set_advice(json_t *finding, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_formatted(finding, "advice", format, arguments);
    va_end(arguments);
}

void report_add_related(json_t *finding, struct place place, const char *note) {
    if (!place.file)
        return;
    json_t *related = json_object();
    report_set_place(related, place);
    report_set_text(related, "note", note);
    if (!json_object_get(finding, "related"))
        json_object_set_new(finding, "related", json_array());
    json_array_append_new(json_object_get(finding, "related"), related);
}

static const char *text_of(const json_t *record, const char *key) {
    const char *text = json_string_value(json_object_get(record, key));
    return text ? text : "";
}

static void write_line(const char *line) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    dprintf(options_get()->report, "%s\n", line);
    pthread_mutex_unlock(&lock);
}

void report_send(json_t *record) {
    int saved_errno = errno;
    enum finding_kind kind;
    bool is_finding = finding_kind_parse(text_of(record, "kind"), &kind);
    bool wanted =
        !is_finding || options_get()->checks || kind == FINDING_HANG || kind == FINDING_UNSUPPORTED;
    if (wanted && options_get()->report >= 0) {
        char *line = json_dumps(record, JSON_COMPACT);
        if (!line)
            report_out_of_memory();
        write_line(line);
        free(line);
    } else if (wanted && is_finding) {
        dprintf(STDERR_FILENO, "%s:%lld: %s: %s: %s\n", text_of(record, "file"),
                json_integer_value(json_object_get(record, "line")), text_of(record, "severity"),
                finding_kind_name(kind), text_of(record, "message"));
    }
    json_decref(record);
    errno = saved_errno;
}

void report_stop(void) {
    /* Another thread may be holding the stream, for good. */
    if (ftrylockfile(stdout) == 0)
        fflush(stdout);
    _exit(CHANNEL_STOPPED_STATUS);
}

void report_out_of_memory(void) {
    static const char line[] =
        "{\"record\":\"finding\",\"kind\":\"limit\",\"severity\":\"error\",\"message\":\"The "
        "program ran out of memory.\","
        "\"advice\":\"Check the sizes that it allocates, or try a smaller input.\"}\n";
    int report = options_get()->report;
    while (write(report >= 0 ? report : STDERR_FILENO, line, sizeof line - 1) < 0 && errno == EINTR)
        continue;
    report_stop();
}
