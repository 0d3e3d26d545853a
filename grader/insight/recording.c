/* Reading a recording. */
#include "grader/insight/recording.h"

#include "grader/base/json.h"
#include "grader/base/words.h"

#include <inttypes.h>
#include <nettle/base16.h>
#include <string.h>

static struct typed_array array_from(const json_t *object, const char *key,
                                     enum element_type type) {
    const char *digits = json_key_string(object, key);
    size_t length = strlen(digits);
    struct typed_array array = typed_array_new(type, length / 2 / element_size(type));
    struct base16_decode_ctx decoder;
    base16_decode_init(&decoder);
    base16_decode_update(&decoder, &length, array.bytes, 2 * typed_array_size(&array), digits);
    return array;
}

static struct recorded_array read_array(const json_t *json) {
    enum element_type type = (enum element_type)json_key_integer(json, "type");
    struct recorded_array array = {.name = json_key_string(json, "name"),
                                   .type = type,
                                   .count = (size_t)json_key_integer(json, "count"),
                                   .columns = json_key_integer(json, "columns"),
                                   .picture = json_is_true(json_object_get(json, "picture")),
                                   .given = array_from(json, "given", type),
                                   .actual = array_from(json, "actual", type),
                                   .expected = array_from(json, "expected", type),
                                   .marks = array_from(json, "marks", ELEMENT_UINT8),
                                   .disorder = (enum disorder)json_key_integer(json, "disorder")};
    for (size_t i = 0; i < array.marks.count; i++)
        array.wrong += array.marks.bytes[i] != MARK_RIGHT;
    return array;
}

/* Figures that the views could not draw are those of no real GPU. */
static void read_gpu(const json_t *record, struct gpu *gpu) {
    enum { MOST_WAVES_PER_SIMD = 32 };
    struct start_record start = {0};
    start_record_read(record, &start);
    if (start.gpu.name && start.gpu.peak_flops >= 1 && start.gpu.peak_bytes_per_second >= 1 &&
        start.gpu.waves_per_simd <= MOST_WAVES_PER_SIMD)
        *gpu = start.gpu;
}

/* The views look at these many times, so they are read once. */
static void read_record(struct recording *recording, const json_t *record) {
    struct map_record map = {0};
    struct finding_record finding = {0};
    switch (record_kind_of(record)) {
    case RECORD_START: read_gpu(record, &recording->gpu); break;
    case RECORD_MAP:
        map_record_read(record, &map);
        ARRAY_PUSH(recording->maps, map);
        break;
    case RECORD_FINDING:
        finding_record_read(record, &finding);
        ARRAY_PUSH(recording->findings, finding);
        break;
    default: break;
    }
}

struct recording recording_open(json_t *json) {
    struct recording recording = {.json = json,
                                  .gpu = gpu_mi210,
                                  .trouble = json_key_string(json, "trouble"),
                                  .test_case = json_key_string(json, "case"),
                                  .remark = json_key_string(json, "remark"),
                                  .optimised = json_is_true(json_object_get(json, "optimised")),
                                  .goal_missed = json_is_true(json_object_get(json, "goal_missed")),
                                  .cut = json_is_true(json_object_get(json, "cut")),
                                  .records = json_object_get(json, "records")};
    size_t index;
    const char *name;
    json_t *item;
    json_array_foreach(recording.records, index, item)
        read_record(&recording, item);
    json_array_foreach(json_object_get(json, "arrays"), index, item)
        ARRAY_PUSH(recording.arrays, read_array(item));
    json_object_foreach(json_object_get(json, "sources"), name, item)
        snapshot_add(&recording.sources, name, json_string_value(item), json_string_length(item));
    return recording;
}

void recording_free(struct recording *recording) {
    ARRAY_EACH(array, recording->arrays) {
        typed_array_free(&array->given);
        typed_array_free(&array->actual);
        typed_array_free(&array->expected);
        typed_array_free(&array->marks);
    }
    ARRAY_FREE(recording->arrays);
    ARRAY_EACH(map, recording->maps)
        map_record_release(map);
    ARRAY_FREE(recording->maps);
    ARRAY_EACH(finding, recording->findings)
        finding_record_release(finding);
    ARRAY_FREE(recording->findings);
    snapshot_free(&recording->sources);
    json_decref(recording->json);
    *recording = (struct recording){0};
}

size_t recording_count(const struct recording *recording, enum record_kind kind) {
    size_t count = 0, index;
    const json_t *record;
    json_array_foreach(recording->records, index, record)
        count += record_kind_of(record) == kind;
    return count;
}

const json_t *recording_record(const struct recording *recording, enum record_kind kind,
                               size_t index) {
    size_t at;
    const json_t *record;
    json_array_foreach(recording->records, at, record)
        if (record_kind_of(record) == kind && index-- == 0)
            return record;
    return NULL;
}

char *recording_printable(const char *name) {
    return name ? text_printable(name, strlen(name)) : NULL;
}

const char *recording_source(const struct recording *recording, const char *file) {
    const struct snapshot_file *found = snapshot_find(&recording->sources, file);
    return found ? text_string(&found->contents) : "";
}

/* The device runs the learner's code, so the numbers in its records are held to what a GPU allows.
 */
static int64_t read_extent(const triple sizes, int64_t most, int64_t extent[RECORDING_AXES]) {
    int64_t product = 1;
    for (size_t axis = 0; axis < RECORDING_AXES; axis++) {
        int64_t size = sizes[axis];
        extent[axis] = size < 1 || size > most / product ? 1 : size;
        product *= extent[axis];
    }
    return product;
}

struct launch_shape launch_shape_of(const struct launch_heading *heading) {
    enum { GRID_BITS = 48 };
    struct launch_shape shape = {.number = (int64_t)(heading->launch & INT32_MAX),
                                 .kernel = heading->kernel ? heading->kernel : "",
                                 .file = heading->place.file ? heading->place.file : "",
                                 .line = heading->place.line};
    shape.blocks = read_extent(heading->grid, INT64_C(1) << GRID_BITS, shape.grid);
    shape.block_size = read_extent(heading->block, GPU_LARGEST_BLOCK, shape.block);
    return shape;
}

static json_t *triple_to_json(const int64_t values[RECORDING_AXES]) {
    return json_pack("[III]", (json_int_t)values[0], (json_int_t)values[1], (json_int_t)values[2]);
}

json_t *launch_shape_to_json(const struct launch_shape *shape) {
    json_t *json =
        json_pack("{sI so so so}", "launch", (json_int_t)shape->number + 1, "kernel",
                  json_printable(shape->kernel), "grid_size", triple_to_json(shape->grid),
                  "block_size", triple_to_json(shape->block));
    json_put_text(json, "file", *shape->file ? shape->file : NULL);
    json_put_nonzero(json, "line", shape->line);
    return json;
}

static char *name_triple(const int64_t values[RECORDING_AXES],
                         const int64_t extent[RECORDING_AXES]) {
    if (extent[2] > 1)
        return text_format("(%" PRId64 ", %" PRId64 ", %" PRId64 ")", values[0], values[1],
                           values[2]);
    return extent[1] > 1 ? text_format("(%" PRId64 ", %" PRId64 ")", values[0], values[1])
                         : text_format("%" PRId64, values[0]);
}

char *launch_shape_name(const struct launch_shape *shape) {
    char *grid = name_triple(shape->grid, shape->grid),
         *block = name_triple(shape->block, shape->block);
    char *name = text_format("%s<<<%s, %s>>>", shape->kernel, grid, block);
    free(grid);
    free(block);
    return name;
}

int64_t position_within(const int64_t position[RECORDING_AXES],
                        const int64_t extent[RECORDING_AXES]) {
    int64_t number = 0;
    for (size_t axis = RECORDING_AXES; axis-- > 0;) {
        if (position[axis] < 0 || position[axis] >= extent[axis])
            return -1;
        number = number * extent[axis] + position[axis];
    }
    return number;
}

int64_t position_number(const triple position, const int64_t extent[RECORDING_AXES]) {
    int64_t values[RECORDING_AXES];
    for (size_t axis = 0; axis < RECORDING_AXES; axis++)
        values[axis] = position[axis];
    return position_within(values, extent);
}

void position_split(int64_t number, const int64_t extent[RECORDING_AXES],
                    int64_t position[RECORDING_AXES]) {
    for (size_t axis = 0; axis < RECORDING_AXES; axis++) {
        position[axis] = number % extent[axis];
        number /= extent[axis];
    }
}

json_t *position_to_json(int64_t number, const int64_t extent[RECORDING_AXES]) {
    int64_t position[RECORDING_AXES];
    position_split(number, extent, position);
    return triple_to_json(position);
}

char *position_name(int64_t number, const int64_t extent[RECORDING_AXES]) {
    int64_t position[RECORDING_AXES];
    position_split(number, extent, position);
    return name_triple(position, extent);
}

bool position_parse(const char *text, int64_t position[RECORDING_AXES]) {
    enum { MOST_DIGITS = 10 };
    struct words numbers = {0};
    words_split(&numbers, text, "(), ");
    bool valid = numbers.count >= 1 && numbers.count <= RECORDING_AXES;
    for (size_t axis = 0; valid && axis < RECORDING_AXES; axis++) {
        const char *digits = axis < numbers.count ? numbers.items[axis] : "0";
        valid = strspn(digits, "0123456789") == strlen(digits) && strlen(digits) <= MOST_DIGITS;
        position[axis] = strtoll(digits, NULL, 10);
    }
    words_free(&numbers);
    return valid;
}
