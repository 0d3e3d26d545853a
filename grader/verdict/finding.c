/* Findings: lists, order and JSON. */
#include "grader/verdict/finding.h"

#include "grader/base/json.h"
#include "grader/base/text.h"

#include <limits.h>
#include <string.h>

/* Beyond this many of a kind, more tell the reader nothing. */
enum { MOST_OF_A_KIND = 50 };

struct finding *findings_add(struct findings *list, enum finding_kind kind, const char *format,
                             ...) {
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(*list, (struct finding){.kind = kind,
                                       .severity = finding_kind_severity(kind),
                                       .message = text_format_list(format, arguments)});
    va_end(arguments);
    return &list->items[list->count - 1];
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool repeats(const struct finding *a, const struct finding *b) {
    if (a->kind != b->kind || a->severity != b->severity || a->line != b->line ||
        !same_text(a->file, b->file) || !same_text(a->kernel, b->kernel))
        return false;
    /* Without a line, or from a tool with one message for each slip, only the words tell. */
    if (!a->line || a->kind == FINDING_COMPILE_ERROR || a->kind == FINDING_RULE)
        return same_text(a->message, b->message);
    return true;
}

void findings_merge(struct findings *list, struct finding finding) {
    size_t alike = 0;
    ARRAY_EACH(earlier, *list) {
        alike += earlier->kind == finding.kind && earlier->severity == finding.severity;
        if (!repeats(earlier, &finding))
            continue;
        bool same_buffer = same_text(earlier->range.buffer, finding.range.buffer);
        if (same_buffer && same_text(earlier->test_case, finding.test_case) &&
            __builtin_add_overflow(earlier->count, finding.count, &earlier->count))
            earlier->count = INT64_MAX;
        finding_free(&finding);
        return;
    }
    if (alike < MOST_OF_A_KIND)
        ARRAY_PUSH(*list, finding);
    else
        finding_free(&finding);
}

void findings_absorb(struct findings *list, struct findings *from) {
    ARRAY_EACH(finding, *from)
        findings_merge(list, *finding);
    ARRAY_FREE(*from);
}

static int rank(const struct finding *finding) {
    return (int)finding->severity * FINDING_KIND_COUNT + (int)finding->kind;
}

/* By insertion, which keeps equals in the order in which they were found. */
void findings_order(struct findings *list) {
    for (size_t i = 1; i < list->count; i++) {
        struct finding moving = list->items[i];
        size_t place = i;
        for (; place > 0 && rank(&list->items[place - 1]) > rank(&moving); place--)
            list->items[place] = list->items[place - 1];
        list->items[place] = moving;
    }
}

struct finding *findings_find(const struct findings *list, enum finding_kind kind) {
    ARRAY_EACH(finding, *list)
        if (finding->kind == kind)
            return finding;
    return NULL;
}

void findings_remove(struct findings *list, enum finding_kind kind) {
    size_t kept = 0;
    ARRAY_EACH(finding, *list)
        if (finding->kind == kind)
            finding_free(finding);
        else
            list->items[kept++] = *finding;
    list->count = kept;
}

bool findings_fail(const struct findings *list) {
    ARRAY_EACH(finding, *list)
        if (finding->severity == SEVERITY_ERROR && finding->kind != FINDING_UNSUPPORTED)
            return true;
    return false;
}

void findings_free(struct findings *list) {
    ARRAY_EACH(finding, *list)
        finding_free(finding);
    ARRAY_FREE(*list);
}

static json_t *triple_to_json(const int64_t triple[3]) {
    return json_pack("[III]", (json_int_t)triple[0], (json_int_t)triple[1], (json_int_t)triple[2]);
}

static json_t *range_to_json(const struct finding_range *range) {
    json_t *json =
        json_pack("{sIsIsIsIsI}", "elements", (json_int_t)range->elements, "index",
                  (json_int_t)range->index, "threads", (json_int_t)range->threads, "block_size",
                  (json_int_t)range->block_size, "blocks", (json_int_t)range->blocks);
    json_put_text(json, "buffer", range->buffer);
    return json;
}

json_t *finding_to_json(const struct finding *finding) {
    json_t *json = json_pack("{ssss}", "kind", finding_kind_name(finding->kind), "severity",
                             severity_name(finding->severity));
    json_put_text(json, "message", finding->message);
    json_put_text(json, "file", finding->file);
    json_put_nonzero(json, "line", finding->line);
    json_put_nonzero(json, "column", finding->column);
    json_put_text(json, "kernel", finding->kernel);
    if (finding->has_thread) {
        json_object_set_new(json, "block", triple_to_json(finding->block));
        json_object_set_new(json, "thread", triple_to_json(finding->thread));
    }
    if (finding->has_other) {
        json_object_set_new(json, "other_block", triple_to_json(finding->other_block));
        json_object_set_new(json, "other_thread", triple_to_json(finding->other_thread));
    }
    if (finding->has_launch)
        json_object_set_new(json, "launch", json_integer(finding->launch));
    if (finding->doubtful)
        json_object_set_new(json, "doubtful", json_true());
    json_put_nonzero(json, "count", finding->count);
    json_t *related = json_array();
    ARRAY_EACH(place, finding->related) {
        json_t *item = json_object();
        json_put_text(item, "file", place->file);
        json_put_nonzero(item, "line", place->line);
        json_put_text(item, "note", place->note);
        json_array_append_new(related, item);
    }
    json_object_set_new(json, "related", related);
    json_put_text(json, "advice", finding->advice);
    json_put_text(json, "case", finding->test_case);
    if (finding->range.elements || finding->range.threads)
        json_object_set_new(json, "range", range_to_json(&finding->range));
    return json;
}

static int position_from_json(const json_t *json, const char *key) {
    int64_t value = json_key_integer(json, key);
    return value > 0 && value <= INT_MAX ? (int)value : 0;
}

static bool triple_from_json(const json_t *json, int64_t triple[3]) {
    for (size_t i = 0; i < 3; i++)
        triple[i] = json_integer_value(json_array_get(json, i));
    return json_array_size(json) == 3;
}

static struct finding_range range_from_json(const json_t *json) {
    return (struct finding_range){.buffer = json_key_printable(json, "buffer"),
                                  .elements = json_key_integer(json, "elements"),
                                  .index = json_key_integer(json, "index"),
                                  .threads = json_key_integer(json, "threads"),
                                  .block_size = json_key_integer(json, "block_size"),
                                  .blocks = json_key_integer(json, "blocks")};
}

bool finding_from_json(const json_t *json, struct finding *finding) {
    enum finding_kind kind;
    if (!finding_kind_parse(json_key_string(json, "kind"), &kind))
        return false;
    *finding = (struct finding){
        .kind = kind,
        .severity = json_key_is(json, "severity", "warning") ? SEVERITY_WARNING
                    : json_key_is(json, "severity", "error") ? SEVERITY_ERROR
                                                             : finding_kind_severity(kind),
        .message = json_key_printable(json, "message"),
        .advice = json_key_printable(json, "advice"),
        .test_case = json_key_printable(json, "case"),
        .file = json_key_printable(json, "file"),
        .line = position_from_json(json, "line"),
        .column = position_from_json(json, "column"),
        .kernel = json_key_printable(json, "kernel"),
        .count = json_key_integer(json, "count"),
        .has_launch = json_is_integer(json_object_get(json, "launch")),
        .launch = json_key_integer(json, "launch"),
        .doubtful = json_is_true(json_object_get(json, "doubtful")),
        .range = range_from_json(json_object_get(json, "range")),
    };
    if (!finding->message)
        finding->message = text_copy("");
    bool has_block = triple_from_json(json_object_get(json, "block"), finding->block);
    finding->has_thread =
        triple_from_json(json_object_get(json, "thread"), finding->thread) && has_block;
    finding->has_other =
        triple_from_json(json_object_get(json, "other_block"), finding->other_block) &&
        triple_from_json(json_object_get(json, "other_thread"), finding->other_thread);
    size_t index;
    const json_t *item;
    json_array_foreach(json_object_get(json, "related"), index, item)
        ARRAY_PUSH(finding->related, (struct finding_related){json_key_printable(item, "file"),
                                                              position_from_json(item, "line"),
                                                              json_key_printable(item, "note")});
    return true;
}

void finding_free(struct finding *finding) {
    free(finding->message);
    free(finding->advice);
    free(finding->test_case);
    free(finding->file);
    free(finding->kernel);
    free(finding->range.buffer);
    ARRAY_EACH(place, finding->related) {
        free(place->file);
        free(place->note);
    }
    ARRAY_FREE(finding->related);
    *finding = (struct finding){0};
}
