/* An answer as it stood at one moment. */
#include "grader/source/snapshot.h"

#include "grader/base/file.h"
#include "grader/base/words.h"
#include "grader/source/directive.h"
#include "grader/source/encoding.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { FILE_LIMIT = 1 << 20, MOST_FILES = 200, DEEPEST = 8 };

void snapshot_add(struct snapshot *snapshot, const char *name, const char *bytes, size_t length) {
    struct text contents = {0};
    text_add_bytes(&contents, bytes, length);
    ARRAY_EACH(file, snapshot->files)
        if (strcmp(file->name, name) == 0) {
            text_free(&file->contents);
            file->contents = contents;
            return;
        }
    ARRAY_PUSH(snapshot->files, (struct snapshot_file){text_copy(name), contents});
}

const struct snapshot_file *snapshot_find(const struct snapshot *snapshot, const char *name) {
    ARRAY_EACH(file, snapshot->files)
        if (strcmp(file->name, name) == 0)
            return file;
    return NULL;
}

static bool stays_inside(const char *name) {
    return *name && *name != '/' && strcmp(file_name(name), "..") != 0 &&
           !text_starts_with(name, "../") && !strstr(name, "/../");
}

static bool add_file(struct snapshot *snapshot, const char *path, const char *name,
                     struct error *error) {
    if (snapshot->files.count >= MOST_FILES)
        return error_refuse(error, "An answer may have %d files, and %s is one more.", MOST_FILES,
                            path);
    struct text contents = {0};
    bool done = file_read(path, FILE_LIMIT, &contents, error);
    if (done)
        snapshot_add(snapshot, name, contents.bytes, contents.length);
    text_free(&contents);
    return done;
}

static bool is_plain_file(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* The names in the file's `#include "..."` lines, relative to the snapshot. */
static struct words quoted_includes(const struct snapshot_file *file) {
    struct text clean = {0};
    struct words names = {0};
    encoding_clean(file->contents.bytes, file->contents.length, &clean);
    struct directive_scan scan = {.at = text_string(&clean)};
    for (struct directive found; directive_next(&scan, &found);) {
        if (found.kind != DIRECTIVE_QUOTED_INCLUDE)
            continue;
        for (; text_starts_with(found.name, "./"); found.length -= 2)
            found.name += 2;
        words_add_format(&names, "%.*s%.*s", (int)(file_name(file->name) - file->name), file->name,
                         found.length, found.name);
    }
    text_free(&clean);
    return names;
}

static bool add_with_headers(struct snapshot *snapshot, const char *path, struct error *error) {
    size_t next = snapshot->files.count;
    bool done = add_file(snapshot, path, file_name(path), error);
    char *folder = file_folder(path);
    for (; done && next < snapshot->files.count; next++) {
        struct words names = quoted_includes(&snapshot->files.items[next]);
        ARRAY_EACH(name, names) {
            char *header = text_format("%s/%s", folder, *name);
            if (done && stays_inside(*name) && !snapshot_find(snapshot, *name) &&
                is_plain_file(header))
                done = add_file(snapshot, header, *name, error);
            free(header);
        }
        words_free(&names);
    }
    free(folder);
    return done;
}

/* Objects, programs and other products of a build hold NULs even once they are decoded. */
static bool is_text_file(const char *path) {
    char start[1024];
    FILE *stream = is_plain_file(path) ? fopen(path, "rbe") : NULL;
    if (!stream)
        return is_plain_file(path);
    struct text clean = {0};
    encoding_clean(start, fread(start, 1, sizeof start, stream), &clean);
    fclose(stream);
    bool is_text = strlen(clean.bytes) == clean.length;
    text_free(&clean);
    return is_text;
}

static int is_wanted(const struct dirent *entry) {
    return entry->d_name[0] != '.' && !text_ends_with(entry->d_name, "~");
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool add_folder(struct snapshot *snapshot, const char *folder, const char *prefix, int depth,
                       struct error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_wanted, by_name);
    if (count < 0)
        return error_refuse(error, "Cannot read the folder %s: %s. Check its permissions.", folder,
                            strerror(errno));
    bool done = true;
    for (int i = 0; i < count; i++) {
        const char *entry = entries[i]->d_name;
        char *path = text_format("%s/%s", folder, entry);
        struct stat status;
        bool is_folder = lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
        char *name = text_format("%s%s%s", prefix, entry, is_folder ? "/" : "");
        bool is_entered =
            is_folder && strcmp(entry, "build") != 0 && strcmp(entry, "CMakeFiles") != 0;
        if (done && is_entered && depth == DEEPEST)
            done =
                error_refuse(error, "%s lies more than %d folders deep in the answer. Move it up.",
                             path, DEEPEST);
        else if (done && is_entered)
            done = add_folder(snapshot, path, name, depth + 1, error);
        else if (done && is_text_file(path))
            done = add_file(snapshot, path, name, error);
        free(name);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return done;
}

bool snapshot_read(struct snapshot *snapshot, const char *path, struct error *error) {
    return file_is_folder(path) ? add_folder(snapshot, path, "", 0, error)
                                : add_with_headers(snapshot, path, error);
}

bool snapshot_write(const struct snapshot *snapshot, const char *folder, struct error *error) {
    bool done = file_make_folder(folder, error);
    for (size_t i = 0; done && i < snapshot->files.count; i++) {
        const struct snapshot_file *file = &snapshot->files.items[i];
        if (!stays_inside(file->name))
            return error_refuse(error, "The name %s leads out of the answer's folder. Rename it.",
                                file->name);
        char *path = text_format("%s/%s", folder, file->name), *parent = file_folder(path);
        struct text clean = {0};
        encoding_clean(file->contents.bytes, file->contents.length, &clean);
        done =
            file_make_folder(parent, error) && file_write(path, clean.bytes, clean.length, error);
        text_free(&clean);
        free(parent);
        free(path);
    }
    return done;
}

void snapshot_free(struct snapshot *snapshot) {
    ARRAY_EACH(file, snapshot->files) {
        free(file->name);
        text_free(&file->contents);
    }
    ARRAY_FREE(snapshot->files);
}
