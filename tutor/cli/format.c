/* Findings as gcc prints its errors, and as SARIF 2.1.0. */
#include "tutor/cli/format.h"

#include "grader/base/file.h"
#include "grader/base/json.h"
#include "tutor/cli/output.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

bool format_parse(const struct invocation *invocation, enum format *format, struct error *error) {
    static const char *const names[] = {"text", "gcc", "sarif"};
    const char *value = invocation_value(invocation, FLAG_FORMAT);
    for (*format = FORMAT_TEXT; value && *format < COUNT_OF(names); ++*format)
        if (strcmp(value, names[*format]) == 0)
            return *format == FORMAT_TEXT || !invocation_has(invocation, FLAG_JSON) ||
                   error_refuse(error, "--json and --format %s both print on stdout. Choose one.",
                                value);
    return !value || error_refuse(error, "--format takes text, gcc or sarif, not '%s'.", value);
}

struct naming {
    const char *folder, *main_file;
};

/* From the current folder, if the file lies below it. */
static char *path_of(const struct naming *naming, const char *file) {
    file = file ? file : naming->main_file;
    char *path = naming->folder && *file != '/' && strcmp(naming->folder, ".") != 0
                     ? text_format("%s/%s", naming->folder, file)
                     : text_copy(file);
    char *here = getcwd(NULL, 0);
    if (here && strlen(here) > 1 && file_lies_in(path, here) && path[strlen(here)] == '/')
        text_replace(&path, text_copy(path + strlen(here) + 1));
    free(here);
    return path;
}

static char *message_of(const struct finding *finding) {
    bool has_case = finding->test_case && *finding->test_case;
    return text_format("%s%s%s%s%s%s", finding->message, has_case ? " (With " : "",
                       has_case ? finding->test_case : "", has_case ? ".)" : "",
                       finding->advice ? " " : "", finding->advice ? finding->advice : "");
}

/* A program can fail, or go unjudged, with no finding to say so. NULL if it did neither. */
static char *other_outcome(const struct result *result) {
    return result->reason ? text_copy(result->reason)
           : result->verdict == VERDICT_FAIL && !findings_fail(&result->findings)
               ? text_format("The program exited with status %d.", result->exit_status)
               : NULL;
}

static void print_line(char *path, int line, int column, const char *level, const char *message,
                       const char *kind) {
    char *text = text_format("%s:%d:%d: %s: %s%s%s%s", path, line ? line : 1, column ? column : 1,
                             level, message, kind ? " [" : "", kind ? kind : "", kind ? "]" : "");
    text_replace(&text, text_printable(text, strlen(text)));
    for (char *at = text; (at = strchr(at, '\n'));)
        *at = ' ';
    puts(text);
    free(text);
    free(path);
}

static const char *level_of(const struct finding *finding) {
    return finding->severity == SEVERITY_ERROR ? "error" : "warning";
}

static void print_gcc(const struct result *result, const struct naming *naming) {
    ARRAY_EACH(finding, result->findings) {
        char *message = message_of(finding);
        print_line(path_of(naming, finding->file), finding->line, finding->column,
                   level_of(finding), message, finding_kind_name(finding->kind));
        free(message);
        ARRAY_EACH(place, finding->related)
            if (place->file && place->line)
                print_line(path_of(naming, place->file), place->line, 0, "note",
                           place->note ? place->note : "see also", NULL);
    }
    char *other = other_outcome(result);
    if (other)
        print_line(path_of(naming, NULL), 0, 0, "error", other, NULL);
    free(other);
}

static json_t *sarif_location(const struct naming *naming, const char *file, int line, int column) {
    char *path = path_of(naming, file);
    struct text uri = {0};
    text_add(&uri, *path == '/' ? "file://" : "");
    for (const unsigned char *at = (unsigned char *)path; *at; at++)
        text_add_format(
            &uri, (*at < 0x80 && isalnum(*at)) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    json_t *region = json_pack("{si}", "startLine", line ? line : 1);
    json_put_nonzero(region, "startColumn", column);
    json_t *location = json_pack("{s{s{ss} so}}", "physicalLocation", "artifactLocation", "uri",
                                 text_string(&uri), "region", region);
    text_free(&uri);
    free(path);
    return location;
}

/* SARIF reads single braces as placeholders. */
static json_t *sarif_message(const char *plain) {
    struct text text = {0};
    for (const char *at = plain; *at; at++)
        text_add_format(&text, strchr("{}", *at) ? "%1$c%1$c" : "%1$c", *at);
    json_t *message = json_pack("{so}", "text", json_printable(text_string(&text)));
    text_free(&text);
    return message;
}

static json_t *sarif_result(const struct naming *naming, const struct finding *finding) {
    json_t *related = json_array();
    ARRAY_EACH(place, finding->related) {
        if (!place->file || !place->line)
            continue;
        json_t *location = sarif_location(naming, place->file, place->line, 0);
        json_object_set_new(location, "id", json_integer((json_int_t)json_array_size(related)));
        json_object_set_new(location, "message",
                            sarif_message(place->note ? place->note : "see also"));
        json_array_append_new(related, location);
    }
    char *message = message_of(finding);
    json_t *json =
        json_pack("{ss ss so s[o] so}", "ruleId", finding_kind_name(finding->kind), "level",
                  level_of(finding), "message", sarif_message(message), "locations",
                  sarif_location(naming, finding->file, finding->line, finding->column),
                  "relatedLocations", related);
    free(message);
    return json;
}

static void print_sarif(const struct result *result, const struct naming *naming) {
    json_t *rules = json_array(), *results = json_array(), *notices = json_array();
    ARRAY_EACH(finding, result->findings) {
        if (findings_find(&result->findings, finding->kind) == finding)
            json_array_append_new(rules,
                                  json_pack("{ss so}", "id", finding_kind_name(finding->kind),
                                            "shortDescription",
                                            sarif_message(finding_kind_title(finding->kind))));
        json_array_append_new(results, sarif_result(naming, finding));
    }
    char *other = other_outcome(result);
    if (other)
        json_array_append_new(
            notices, json_pack("{ss so}", "level", "error", "message", sarif_message(other)));
    free(other);
    output_json(json_pack(
        "{ss ss s[{s{s{ss ss so}} s[{sb so}] so s{ss}}]}", "$schema",
        "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs", "tool",
        "driver", "name", "hiptutor", "version", HIPTUTOR_VERSION, "rules", rules, "invocations",
        "executionSuccessful", result->verdict != VERDICT_ERROR, "toolExecutionNotifications",
        notices, "results", results, "properties", "verdict", verdict_name(result->verdict)));
}

void format_print(enum format format, const struct result *result, const char *folder,
                  const char *main_file) {
    (format == FORMAT_GCC ? print_gcc : print_sarif)(result, &(struct naming){folder, main_file});
}
