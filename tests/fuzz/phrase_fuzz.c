/* Any bytes, as a short text: an entry's signature, the name of a record's entry or of a download,
 * a due time, a position, an element of a map, a typed answer, and the numbers that a project's
 * program writes. */
#include "grader/base/due_time.h"
#include "grader/course/question.h"
#include "grader/insight/recording.h"
#include "grader/project/numbers.h"
#include "tests/fuzz/input.h"
#include "tutor/classroom/download.h"
#include "tutor/classroom/name.h"
#include "tutor/classroom/sheet_time.h"
#include "tutor/progress/event.h"
#include "tutor/sheet/map_sheet.h"

#include <locale.h>
#include <string.h>

static void read_as_signature(const char *text) {
    struct signature first, second;
    struct error error;
    if (!signature_parse(text, &first, &error))
        return;
    require(signature_parse(first.text, &second, &error) && strcmp(first.name, second.name) == 0 &&
            first.parameters.count == second.parameters.count);
    signature_free(&second);
    signature_free(&first);
}

static void read_as_event(const char *text) {
    char *name = text_copy(text);
    struct event first = {0}, second = {0};
    if (event_parse(name, &first)) {
        char *again = event_name(&first);
        require(event_parse(again, &second) && first.kind == second.kind &&
                first.stamp == second.stamp && strcmp(first.exercise, second.exercise) == 0);
        json_decref(event_time_json(&first));
        free(again);
    }
    free(name);
}

static void read_as_download(const char *text) {
    struct download download = download_parse(text);
    require(download.platform == PLATFORM_NONE ||
            (download.person && download.id && download.file));
    download_free(&download);
    int copy;
    free(download_original(text, &copy));
    download_is_source(text);
    free(name_squash(text));
    char *file = name_for_file(text);
    require(*file != '.' && !strchr(file, '/'));
    free(file);
}

static void read_as_typed(const char *text) {
    time_t moment;
    struct error error;
    if (due_time_parse(text, &moment, &error))
        free(due_time_show(moment));
    if (sheet_time_parse(text, sheet_time_order(text), &moment, &error))
        require(moment > 0);
    int64_t position[RECORDING_AXES];
    if (position_parse(text, position))
        require(position_within(position, (const int64_t[]){2, 3, 4}) < 2L * 3 * 4);
    for (enum question_kind kind = QUESTION_NUMBER; kind <= QUESTION_CHOICE; kind++) {
        char *choices[] = {"one", "two"};
        struct question question = {.kind = kind,
                                    .choices = {.items = choices, .count = COUNT_OF(choices)},
                                    .answer = "1",
                                    .explanation = ""};
        const char *reply = NULL;
        question_judge(&question, text, &reply);
        require(reply);
    }
}

static void read_as_element(const char *text) {
    struct map_buffer buffer = {.name = "out", .elements = 1 << 20, .columns = 1 << 10};
    struct map map = {.buffers = {.items = &buffer, .count = 1}};
    struct map_focus focus = {.buffer = &buffer};
    require(map_focus_parse(&focus, &map, text) == focus.has_element);
}

static void read_as_numbers(const char *text) {
    static const struct exercise exercise;
    const struct parameter parameter = {.name = "y", .pointer = true};
    struct argument arguments[] = {
        {&parameter, DIRECTION_OUT, .value = {.type = ELEMENT_UINT8, .count = 2}},
        {&parameter, DIRECTION_OUT, .value = {.type = ELEMENT_FLOAT, .count = 2}}};
    struct test_case test_case = {.exercise = &exercise,
                                  .arguments = {.items = arguments, .count = COUNT_OF(arguments)}};
    struct typed_array outputs[COUNT_OF(arguments) + 1] = {0};
    free(numbers_read_output(&test_case, text, outputs));
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        typed_array_free(&outputs[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    setlocale(LC_CTYPE, "C.UTF-8");
    char *text = input_string(bytes, size);
    read_as_signature(text);
    read_as_event(text);
    read_as_download(text);
    read_as_typed(text);
    read_as_element(text);
    read_as_numbers(text);
    free(text);
    return 0;
}
