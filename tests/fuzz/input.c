/* A fuzzer's bytes in the forms that the program's parsers take. */
#include "tests/fuzz/input.h"

#include "grader/base/file.h"

#include <string.h>
#include <unistr.h>

static char *folder, *file;

char *input_string(const uint8_t *bytes, size_t size) {
    return strndup((const char *)bytes, size);
}

static void remove_folder(void) {
    file_remove_tree(folder);
}

const char *input_folder(void) {
    struct error error;
    if (!folder) {
        folder = file_make_scratch(&error);
        require(folder && atexit(remove_folder) == 0);
    }
    return folder;
}

const char *input_file(const uint8_t *bytes, size_t size) {
    struct error error;
    if (!file)
        file = text_format("%s/input.cpp", input_folder());
    require(file_write(file, (const char *)bytes, size, &error));
    return file;
}

bool input_is_utf8(const char *bytes, size_t length) {
    return !u8_check((const uint8_t *)bytes, length);
}
