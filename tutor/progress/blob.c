/* Reading files out of anyone's repository. */
#include "tutor/progress/blob.h"

#include <string.h>

bool blob_refuse(const git_tree_entry *entry, const char *fault, struct error *error) {
    const char *name = git_tree_entry_name(entry);
    char *shown = text_printable(name, strlen(name));
    error_refuse(error, "%s in the repository %s, so it was not read.", shown, fault);
    free(shown);
    return false;
}

bool blob_read(git_repository *repository, const git_tree_entry *entry, struct text *contents,
               struct error *error) {
    git_filemode_t mode = git_tree_entry_filemode(entry);
    if (mode != GIT_FILEMODE_BLOB && mode != GIT_FILEMODE_BLOB_EXECUTABLE)
        return blob_refuse(entry, "is not a plain file", error);
    git_odb *odb = NULL;
    git_blob *blob = NULL;
    size_t size = 0;
    git_object_t type;
    bool found = git_repository_odb(&odb, repository) == 0 &&
                 git_odb_read_header(&size, &type, odb, git_tree_entry_id(entry)) == 0;
    git_odb_free(odb);
    if (size > BLOB_MOST_BYTES)
        return blob_refuse(entry, "is larger than 64 MiB", error);
    if (!found || git_blob_lookup(&blob, repository, git_tree_entry_id(entry)) != 0)
        return blob_refuse(entry, "is damaged", error);
    text_add_bytes(contents, git_blob_rawcontent(blob), git_blob_rawsize(blob));
    git_blob_free(blob);
    return true;
}
