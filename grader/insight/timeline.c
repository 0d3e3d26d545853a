/* Ordering a run's operations. */
#include "grader/insight/timeline.h"

#include "grader/base/json.h"

#include <math.h>

static enum operation_kind kind_of(const json_t *record) {
    if (!json_key_is(record, "record", "copy"))
        return json_key_is(record, "record", "launch") ? OPERATION_KERNEL : OPERATION_FILL;
    return json_key_is(record, "direction", "h2d")   ? OPERATION_UPLOAD
           : json_key_is(record, "direction", "d2h") ? OPERATION_DOWNLOAD
                                                     : OPERATION_COPY;
}

static struct timeline_operation read_operation(const json_t *record) {
    enum operation_kind kind = kind_of(record);
    return (struct timeline_operation){
        .record = record,
        .kind = kind,
        .serial = json_key_integer(record, "operation"),
        .stream = json_key_integer(record, "stream"),
        .bytes = json_key_integer(record, "bytes"),
        .line = (int)json_key_integer(record, "line"),
        .pageable = (kind == OPERATION_UPLOAD || kind == OPERATION_DOWNLOAD) &&
                    !json_is_true(json_object_get(record, "pinned")),
        .start = json_key_number(record, "start"),
        .end = fmax(json_key_number(record, "start"), json_key_number(record, "end"))};
}

static int by_serial(const void *a, const void *b) {
    const struct timeline_operation *one = a, *other = b;
    return (one->serial > other->serial) - (one->serial < other->serial);
}

static void follow_waits(struct timeline *timeline, struct timeline_operation *operation) {
    size_t index;
    const json_t *serial;
    json_array_foreach(json_object_get(operation->record, "after"), index, serial)
        for (size_t i = 0; &timeline->operations.items[i] < operation; i++) {
            const struct timeline_operation *earlier = &timeline->operations.items[i];
            if (earlier->serial != json_integer_value(serial))
                continue;
            operation->waits_for[i] = true;
            for (size_t j = 0; j < i; j++)
                operation->waits_for[j] |= earlier->waits_for[j];
        }
}

static void add_stream(struct timeline *timeline, int64_t stream) {
    ARRAY_EACH(known, timeline->streams)
        if (*known == stream)
            return;
    ARRAY_PUSH(timeline->streams, stream);
    int64_t *items = timeline->streams.items;
    for (size_t i = timeline->streams.count - 1; i > 0 && items[i - 1] > stream; i--) {
        items[i] = items[i - 1];
        items[i - 1] = stream;
    }
}

struct timeline timeline_make(const struct recording *recording) {
    struct timeline timeline = {0};
    size_t index;
    const json_t *record;
    json_array_foreach(recording->records, index, record)
        if (json_object_get(record, "operation"))
            ARRAY_PUSH(timeline.operations, read_operation(record));
    if (timeline.operations.count)
        qsort(timeline.operations.items, timeline.operations.count,
              sizeof *timeline.operations.items, by_serial);
    if (timeline.operations.count > TIMELINE_MOST_OPERATIONS)
        timeline.left_out = timeline.operations.count - TIMELINE_MOST_OPERATIONS;
    timeline.operations.count -= timeline.left_out;
    double origin = INFINITY;
    ARRAY_EACH(operation, timeline.operations)
        origin = fmin(origin, operation->start);
    ARRAY_EACH(operation, timeline.operations) {
        operation->start -= origin;
        operation->end -= origin;
        timeline.seconds = fmax(timeline.seconds, operation->end);
        timeline.busy_seconds += operation->end - operation->start;
        follow_waits(&timeline, operation);
        add_stream(&timeline, operation->stream);
    }
    return timeline;
}

void timeline_free(struct timeline *timeline) {
    ARRAY_FREE(timeline->operations);
    ARRAY_FREE(timeline->streams);
}

bool timeline_may_overlap(const struct timeline *timeline, size_t one, size_t other) {
    const struct timeline_operation *items = timeline->operations.items;
    return one != other && !items[one].waits_for[other] && !items[other].waits_for[one];
}

static json_t *operation_to_json(const struct timeline *timeline, size_t index) {
    const struct timeline_operation *operation = &timeline->operations.items[index];
    json_t *overlaps = json_array();
    for (size_t i = 0; i < timeline->operations.count; i++)
        if (timeline_may_overlap(timeline, index, i))
            json_array_append_new(overlaps, json_integer((json_int_t)i + 1));
    json_t *json = json_pack("{sI ss sI}", "number", (json_int_t)index + 1, "kind",
                             operation->kind == OPERATION_KERNEL ? "kernel"
                             : operation->kind == OPERATION_FILL ? "fill"
                                                                 : "copy",
                             "stream", (json_int_t)operation->stream);
    static const char *const keys[] = {"kernel", "direction", "bytes", "pinned", "file", "line"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_object_get(operation->record, keys[i]))
            json_object_set(json, keys[i], json_object_get(operation->record, keys[i]));
    json_put_finite(json, "estimated_start", operation->start);
    json_put_finite(json, "estimated_end", operation->end);
    json_object_set_new(json, "may_overlap", overlaps);
    return json;
}

json_t *timeline_to_json(const struct timeline *timeline) {
    json_t *operations = json_array();
    for (size_t i = 0; i < timeline->operations.count; i++)
        json_array_append_new(operations, operation_to_json(timeline, i));
    json_t *json =
        json_pack("{so sI}", "operations", operations, "left_out", (json_int_t)timeline->left_out);
    json_put_finite(json, "estimated_seconds", timeline->seconds);
    return json;
}
