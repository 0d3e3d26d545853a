/* Any bytes, as a workspace's git index, which takes a new entry of the record. */
#include "grader/base/file.h"
#include "tests/fuzz/input.h"
#include "tutor/progress/staging.h"
#include "tutor/progress/workspace.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static struct workspace *workspace;
    static struct difference added = {
        .path = RECORD_FOLDER "/0000/entry/event.json", .after = {{1}}, .mode = GIT_FILEMODE_BLOB};
    struct error error;
    if (!workspace)
        workspace = workspace_create(input_folder(), &error);
    require(workspace);
    char *path = workspace_path(workspace, ".git/index");
    require(file_write(path, (const char *)bytes, size, &error));
    struct staging *staging = staging_open(workspace);
    if (staging) {
        staging_follow(staging, &added);
        staging_save(staging);
    }
    staging_free(staging);
    free(path);
    return 0;
}
