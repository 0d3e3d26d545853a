/* The simulator's records as JSON. */
#include "simulator/protocol/records.h"

#include <limits.h>

void place_put(json_t *object, const char *key, const struct place *place) {
    (void)key;
    if (!place->file)
        return;
    string_put(object, "file", &place->file);
    integer_put(object, "line", &(int64_t){place->line});
    if (place->column > 0)
        integer_put(object, "column", &(int64_t){place->column});
}

void place_get(const json_t *object, const char *key, struct place *place) {
    (void)key;
    int64_t line = 0, column = 0;
    string_get(object, "file", &place->file);
    integer_get(object, "line", &line);
    place->line = line > 0 && line <= INT_MAX ? (int)line : 0;
    integer_get(object, "column", &column);
    place->column = column > 0 && column <= INT_MAX ? (int)column : 0;
}

void place_release(struct place *place) {
    (void)place;
}

static const char *const finding_names[] = {
#define X(constant, name, title, severity) name,
    FINDING_KINDS(X)
#undef X
};
static const char *const severity_names[] = {"error", "warning"};
static const char *const direction_names[] = {"h2h", "h2d", "d2h", "d2d"};

SCHEMA_DEFINE_ENUM(finding_kind, finding_names)
SCHEMA_DEFINE_ENUM(severity, severity_names)
SCHEMA_DEFINE_ENUM(copy_direction, direction_names)

RECORD_DEFINE(start_record, RECORD_START, START_FIELDS)

SCHEMA_DEFINE(related_place, RELATED_PLACE_FIELDS)
SCHEMA_DEFINE_ARRAY(related_place)
SCHEMA_DEFINE(buffer_range, BUFFER_RANGE_FIELDS)
SCHEMA_DEFINE_OPTIONAL(buffer_range)
RECORD_DEFINE(finding_record, RECORD_FINDING, FINDING_FIELDS)

RECORD_DEFINE(progress_record, RECORD_PROGRESS, PROGRESS_FIELDS)
RECORD_DEFINE(cpu_record, RECORD_CPU, CPU_FIELDS)

SCHEMA_DEFINE_FLAT(schedule, SCHEDULE_FIELDS)
SCHEMA_DEFINE_FLAT(launch_heading, LAUNCH_HEADING_FIELDS)
SCHEMA_DEFINE(launch_counts, LAUNCH_COUNTS_FIELDS)
SCHEMA_DEFINE(line_counts, LINE_COUNTS_FIELDS)
SCHEMA_DEFINE_ARRAY(line_counts)
SCHEMA_DEFINE(buffer_traffic, BUFFER_TRAFFIC_FIELDS)
SCHEMA_DEFINE_ARRAY(buffer_traffic)
RECORD_DEFINE(launch_record, RECORD_LAUNCH, LAUNCH_FIELDS)

RECORD_DEFINE(fill_record, RECORD_FILL, FILL_FIELDS)
RECORD_DEFINE(copy_record, RECORD_COPY, COPY_FIELDS)
RECORD_DEFINE(allocate_record, RECORD_ALLOCATE, ALLOCATE_FIELDS)
RECORD_DEFINE(free_record, RECORD_FREE, FREE_FIELDS)
RECORD_DEFINE(wait_record, RECORD_WAIT, WAIT_FIELDS)
RECORD_DEFINE(timing_record, RECORD_TIMING, TIMING_FIELDS)

SCHEMA_DEFINE(call_count, CALL_COUNT_FIELDS)
SCHEMA_DEFINE_ARRAY(call_count)
SCHEMA_DEFINE(ignored_call, IGNORED_CALL_FIELDS)
SCHEMA_DEFINE_ARRAY(ignored_call)
RECORD_DEFINE(calls_record, RECORD_CALLS, CALLS_FIELDS)
