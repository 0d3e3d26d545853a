/* What lies in a folder that someone handed in. */
#include "tutor/classroom/listing.h"

#include "grader/base/file.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

static int is_visible(const struct dirent *entry) {
    const char *name = entry->d_name;
    bool refused_path = text_starts_with(name, "..\\") || text_starts_with(name, ".\\");
    return (*name != '.' || refused_path) && strcmp(name, "__MACOSX") != 0 &&
           strcmp(name, "Thumbs.db") != 0 && strcmp(name, "desktop.ini") != 0;
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool listing_read(const char *folder, struct words *names) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, by_name);
    for (int i = 0; i < count; i++) {
        words_add(names, entries[i]->d_name);
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
    return count >= 0;
}

bool listing_has(const char *folder, const char *name) {
    char *path = text_format("%s/%s", folder, name);
    bool found = file_exists(path);
    free(path);
    return found;
}
