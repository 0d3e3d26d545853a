/* The `map` and `trace` records as JSON. */
#include "simulator/protocol/recordings.h"

#include <string.h>

static const char *const touch_names[] = {"read", "write", "atomic"};
static const char *const space_names[] = {"global", "shared", "constant", "variable"};
static const char *const kind_names[] = {NULL, "signed", "unsigned", "real", "pointer"};
static const char *const end_names[] = {NULL, "barrier", "end"};

SCHEMA_DEFINE_ENUM(map_touch, touch_names)
SCHEMA_DEFINE_ENUM(step_space, space_names)
SCHEMA_DEFINE_ENUM(value_kind, kind_names)
SCHEMA_DEFINE_ENUM(step_end, end_names)

const char *map_touch_name(enum map_touch touch) {
    return touch_names[touch];
}

const char *step_space_name(enum step_space space) {
    return space_names[space];
}

void recorded_run_put(json_t *object, const char *key, const struct recorded_run *value) {
    json_object_set_new_nocheck(object, key,
                                json_pack("[sIIIIII]", map_touch_name(value->touch),
                                          (json_int_t)value->thread, (json_int_t)value->threads,
                                          (json_int_t)value->offset, (json_int_t)value->size,
                                          (json_int_t)value->stride, (json_int_t)value->line));
}

void recorded_run_get(const json_t *object, const char *key, struct recorded_run *value) {
    const json_t *fields = json_object_get(object, key);
    const char *touch = json_string_value(json_array_get(fields, 0));
    for (enum map_touch each = MAP_READ; touch && each <= MAP_ATOMIC; each++)
        if (strcmp(touch, map_touch_name(each)) == 0)
            value->touch = each;
    int64_t *const numbers[] = {&value->thread, &value->threads, &value->offset,
                                &value->size,   &value->stride,  &value->line};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        *numbers[i] = json_integer_value(json_array_get(fields, i + 1));
}

void recorded_run_release(struct recorded_run *value) {
    (void)value;
}

SCHEMA_DEFINE_ARRAY(recorded_run)
SCHEMA_DEFINE(recorded_buffer, RECORDED_BUFFER_FIELDS)
SCHEMA_DEFINE_ARRAY(recorded_buffer)
RECORD_DEFINE(map_record, RECORD_MAP, MAP_FIELDS)

SCHEMA_DEFINE(recorded_access, RECORDED_ACCESS_FIELDS)
SCHEMA_DEFINE_ARRAY(recorded_access)
SCHEMA_DEFINE(recorded_variable, RECORDED_VARIABLE_FIELDS)
SCHEMA_DEFINE_ARRAY(recorded_variable)
SCHEMA_DEFINE(recorded_frame, RECORDED_FRAME_FIELDS)
SCHEMA_DEFINE_ARRAY(recorded_frame)
SCHEMA_DEFINE(recorded_row, RECORDED_ROW_FIELDS)
SCHEMA_DEFINE_ARRAY(recorded_row)
SCHEMA_DEFINE(recorded_address, RECORDED_ADDRESS_FIELDS)
SCHEMA_DEFINE_ARRAY(recorded_address)
SCHEMA_DEFINE(recorded_step, RECORDED_STEP_FIELDS)
SCHEMA_DEFINE_ARRAY(recorded_step)
RECORD_DEFINE(trace_record, RECORD_TRACE, TRACE_FIELDS)
