/* Telling the learner's files from headers that came with the tools. */
#include "simulator/protocol/learners_file.h"

#include <string.h>

static const char *const header_folders[] = {
    "/usr/include/",      "/usr/lib/",         "/include/hip/",     "/include/c++/",
    "/lib/clang/",        "/include/rocprim/", "/include/rocrand/", "/include/hiprand/",
    "/include/hipcub/",   "/include/thrust/",  "/include/rocwmma/", "/include/hipblas/",
    "/hiptutor/harness/", "/grader/harness/",  "<library>/"};

static bool ends_with_path(const char *path, const char *tail) {
    size_t length = strlen(path), tail_length = strlen(tail);
    return length >= tail_length && strcmp(path + length - tail_length, tail) == 0 &&
           (length == tail_length || path[length - tail_length - 1] == '/');
}

bool is_learners_file(const struct string_array *sources, const char *file) {
    if (!file)
        return false;
    for (size_t i = 0; sources && i < sources->count; i++)
        if (sources->items[i] && ends_with_path(file, sources->items[i]))
            return true;
    for (size_t i = 0; i < sizeof header_folders / sizeof *header_folders; i++)
        if (strstr(file, header_folders[i]))
            return false;
    return true;
}

bool is_library_file(const char *file) {
    static const char *const language[] = {"/include/hip/", "/c++/", "/clang/", "/harness/"};
    if (!file || strstr(file, "/stand-ins/") || strstr(file, "<library>/"))
        return file;
    for (size_t i = 0; i < sizeof language / sizeof *language; i++)
        if (strstr(file, language[i]))
            return false;
    return true;
}
