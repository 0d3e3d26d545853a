/* What a solution produced on one case, to and from a file. */
#include "grader/judge/expected.h"

#include "grader/base/file.h"
#include "grader/base/json.h"

#include <string.h>

enum { FORMAT = 1, LARGEST_FILE = 256 << 20 };

struct text expected_pack(const struct expected *expected) {
    json_t *buffers = json_array(), *lines = json_array();
    ARRAY_EACH(buffer, expected->buffers)
        json_array_append_new(buffers, json_pack("{ss ss sI sI sI sb sb}", "name", buffer->name,
                                                 "type", element_name(buffer->values.type), "count",
                                                 (json_int_t)buffer->values.count, "offset",
                                                 (json_int_t)buffer->offset, "skipped",
                                                 (json_int_t)buffer->skipped, "given",
                                                 buffer->is_given, "partial", buffer->is_partial));
    ARRAY_EACH(line, expected->lines)
        json_array_append_new(lines, json_string(*line));
    json_t *heading =
        json_pack("{si si sb so so}", "format", FORMAT, "status", expected->status, "parallel",
                  expected->is_parallel, "buffers", buffers, "lines", lines);
    char *line = json_dumps(heading, JSON_COMPACT);
    struct text file = {0};
    text_add_format(&file, "%s\n", line);
    ARRAY_EACH(buffer, expected->buffers)
        text_add_bytes(&file, (const char *)buffer->values.bytes,
                       typed_array_size(&buffer->values));
    free(line);
    json_decref(heading);
    return file;
}

static bool unpack_buffer(const json_t *json, const struct text *file, size_t *at,
                          struct expected *expected) {
    enum element_type type = 0;
    while (type < ELEMENT_TYPE_COUNT &&
           strcmp(element_name(type), json_key_string(json, "type")) != 0)
        type++;
    size_t count = (size_t)json_key_integer(json, "count");
    if (type == ELEMENT_TYPE_COUNT || count > (file->length - *at) / element_size(type))
        return false;
    struct typed_array values = typed_array_new(type, count);
    if (count)
        memcpy(values.bytes, file->bytes + *at, typed_array_size(&values));
    *at += typed_array_size(&values);
    ARRAY_PUSH(expected->buffers, (struct expected_buffer){
                                      .name = text_copy(json_key_string(json, "name")),
                                      .offset = (uint64_t)json_key_integer(json, "offset"),
                                      .skipped = (uint64_t)json_key_integer(json, "skipped"),
                                      .is_given = json_is_true(json_object_get(json, "given")),
                                      .is_partial = json_is_true(json_object_get(json, "partial")),
                                      .values = values});
    return true;
}

bool expected_unpack(const struct text *file, struct expected *expected) {
    size_t at = strcspn(text_string(file), "\n"), index;
    json_t *heading = json_loadb(text_string(file), at, 0, NULL);
    const json_t *item;
    bool whole = at++ < file->length && json_key_integer(heading, "format") == FORMAT;
    *expected =
        (struct expected){.status = (int)json_key_integer(heading, "status"),
                          .is_parallel = json_is_true(json_object_get(heading, "parallel"))};
    json_array_foreach(json_object_get(heading, "buffers"), index, item)
        whole = whole && unpack_buffer(item, file, &at, expected);
    json_array_foreach(json_object_get(heading, "lines"), index, item)
        if (json_is_string(item))
            words_add(&expected->lines, json_string_value(item));
    json_decref(heading);
    return whole && at == file->length && expected->buffers.count + expected->lines.count > 0;
}

bool expected_read(const char *path, struct expected *expected, struct error *error) {
    struct text packed = {0};
    bool done =
        (file_read(path, LARGEST_FILE, &packed, error) && expected_unpack(&packed, expected)) ||
        error_trouble(error, "%s is missing or damaged. Ask for a new copy of the course.", path);
    text_free(&packed);
    return done;
}

bool expected_write(const char *path, const struct expected *expected, struct error *error) {
    struct text packed = expected_pack(expected);
    char *folder = file_folder(path);
    bool done =
        file_make_folder(folder, error) && file_write(path, packed.bytes, packed.length, error);
    free(folder);
    text_free(&packed);
    return done;
}

void expected_free(struct expected *expected) {
    ARRAY_EACH(buffer, expected->buffers) {
        free(buffer->name);
        typed_array_free(&buffer->values);
    }
    ARRAY_FREE(expected->buffers);
    words_free(&expected->lines);
}
