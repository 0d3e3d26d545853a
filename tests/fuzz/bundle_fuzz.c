/* Any bytes, as a git bundle that a student hands in, and then as the repository that it holds. */
#include "grader/base/file.h"
#include "tests/fuzz/input.h"
#include "tutor/progress/bundle.h"
#include "tutor/progress/handed_in.h"

static bool take(void *context, const char *name, const struct text *contents,
                 const char *refusal) {
    (void)context;
    require(*name && (refusal || contents));
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *path = input_file(bytes, size);
    if (!bundle_is(path))
        return 0;
    char *folder = text_format("%s/unpacked", input_folder());
    struct error error = {0};
    require(
        (bundle_unpack(path, folder, &error) && handed_in_files(folder, 0, take, NULL, &error)) ||
        *error.message);
    file_remove_tree(folder);
    free(folder);
    return 0;
}
