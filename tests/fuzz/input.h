/* A fuzzer's bytes in the forms that the program's parsers take. */
#ifndef TESTS_FUZZ_INPUT_H
#define TESTS_FUZZ_INPUT_H

#include "tests/fuzz/fuzz.h"

#include <stdbool.h>

/* Up to the first NUL, with no room to spare after it, for the caller to free. */
char *input_string(const uint8_t *bytes, size_t size);
/* The path of a file that holds them, in input_folder(). */
const char *input_file(const uint8_t *bytes, size_t size);
/* A private folder, which is removed at exit. */
const char *input_folder(void);
bool input_is_utf8(const char *bytes, size_t length);

#endif
