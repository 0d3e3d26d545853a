/* Ordering a run's operations. */
#include "grader/insight/timeline.h"

#include "grader/base/json.h"

#include <math.h>

/* Takes the schedule's `after` over. */
static struct timeline_operation scheduled(enum operation_kind kind, struct schedule *schedule,
                                           struct place place) {
    struct timeline_operation operation = {
        .kind = kind,
        .serial = (int64_t)schedule->operation,
        .stream = {(int64_t)schedule->device, (int64_t)schedule->stream},
        .file = place.file,
        .line = place.line,
        .after = schedule->after,
        .start = schedule->start,
        .end = fmax(schedule->start, schedule->end)};
    schedule->after = (struct number_array){0};
    return operation;
}

static struct timeline_operation read_launch(const json_t *record) {
    struct launch_record launch = {0};
    launch_record_read(record, &launch);
    struct timeline_operation operation =
        scheduled(OPERATION_KERNEL, &launch.schedule, launch.heading.place);
    operation.kernel = launch.heading.kernel ? launch.heading.kernel : "";
    launch_record_release(&launch);
    return operation;
}

static struct timeline_operation read_fill(const json_t *record) {
    struct fill_record fill = {0};
    fill_record_read(record, &fill);
    struct timeline_operation operation = scheduled(OPERATION_FILL, &fill.schedule, fill.place);
    operation.bytes = (int64_t)fill.bytes;
    return operation;
}

static struct timeline_operation read_copy(const json_t *record) {
    struct copy_record copy = {0};
    copy_record_read(record, &copy);
    enum operation_kind kind = copy.direction == COPY_TO_DEVICE ? OPERATION_UPLOAD
                               : copy.direction == COPY_TO_HOST ? OPERATION_DOWNLOAD
                                                                : OPERATION_COPY;
    struct timeline_operation operation = scheduled(kind, &copy.schedule, copy.place);
    operation.bytes = (int64_t)copy.bytes;
    operation.direction = copy.direction;
    operation.pinned = copy.pinned;
    operation.peer = copy.peer;
    operation.pageable = kind != OPERATION_COPY && !copy.pinned;
    return operation;
}

static void add_operation(struct timeline *timeline, const json_t *record) {
    switch (record_kind_of(record)) {
    case RECORD_LAUNCH: ARRAY_PUSH(timeline->operations, read_launch(record)); break;
    case RECORD_FILL: ARRAY_PUSH(timeline->operations, read_fill(record)); break;
    case RECORD_COPY: ARRAY_PUSH(timeline->operations, read_copy(record)); break;
    default: break;
    }
}

static int by_serial(const void *a, const void *b) {
    const struct timeline_operation *one = a, *other = b;
    return (one->serial > other->serial) - (one->serial < other->serial);
}

static void follow_waits(struct timeline *timeline, struct timeline_operation *operation) {
    ARRAY_EACH(serial, operation->after)
        for (size_t i = 0; &timeline->operations.items[i] < operation; i++) {
            const struct timeline_operation *earlier = &timeline->operations.items[i];
            if (earlier->serial != (int64_t)*serial)
                continue;
            operation->waits_for[i] = true;
            for (size_t j = 0; j < i; j++)
                operation->waits_for[j] |= earlier->waits_for[j];
        }
}

static bool precedes(struct timeline_stream one, struct timeline_stream other) {
    return one.device != other.device ? one.device < other.device : one.number < other.number;
}

static void add_stream(struct timeline *timeline, struct timeline_stream stream) {
    ARRAY_EACH(known, timeline->streams)
        if (timeline_streams_equal(*known, stream))
            return;
    timeline->has_several_devices |= stream.device != 0;
    ARRAY_PUSH(timeline->streams, stream);
    struct timeline_stream *items = timeline->streams.items;
    for (size_t i = timeline->streams.count - 1; i > 0 && precedes(stream, items[i - 1]); i--) {
        items[i] = items[i - 1];
        items[i - 1] = stream;
    }
}

struct timeline timeline_make(const struct recording *recording) {
    struct timeline timeline = {0};
    size_t index;
    const json_t *record;
    json_array_foreach(recording->records, index, record)
        add_operation(&timeline, record);
    if (timeline.operations.count)
        qsort(timeline.operations.items, timeline.operations.count,
              sizeof *timeline.operations.items, by_serial);
    for (; timeline.operations.count > TIMELINE_MOST_OPERATIONS; timeline.left_out++)
        number_array_release(&timeline.operations.items[--timeline.operations.count].after);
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
    ARRAY_EACH(operation, timeline->operations)
        number_array_release(&operation->after);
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
                             "stream", (json_int_t)operation->stream.number);
    integer_put(json, "device", &operation->stream.device);
    bool is_copy = operation->kind != OPERATION_KERNEL && operation->kind != OPERATION_FILL;
    string_put(json, "kernel", &operation->kernel);
    if (is_copy)
        copy_direction_put(json, "direction", &operation->direction);
    if (operation->kind != OPERATION_KERNEL)
        integer_put(json, "bytes", &operation->bytes);
    if (is_copy)
        flag_put(json, "pinned", &operation->pinned);
    if (operation->peer)
        flag_put(json, "peer", &operation->peer);
    place_put(json, NULL, &(struct place){.file = operation->file, .line = operation->line});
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
