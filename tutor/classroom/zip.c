/* Writing a zip file, through libarchive. */
#include "tutor/classroom/zip.h"

#include "grader/base/file.h"
#include "grader/base/memory.h"
#include "tutor/classroom/listing.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LARGEST_FILE = 256 << 20 };

struct zip {
    struct archive *archive;
    struct text bytes;
    char *path;
    bool failed;
    struct error error;
};

static la_ssize_t take_bytes(struct archive *archive, void *context, const void *bytes,
                             size_t length) {
    (void)archive;
    text_add_bytes(&((struct zip *)context)->bytes, bytes, length);
    return (la_ssize_t)length;
}

static void expect(struct zip *zip, bool done) {
    if (!done && !zip->failed)
        error_trouble(&zip->error, "Cannot make %s: %s.", zip->path,
                      archive_error_string(zip->archive));
    zip->failed |= !done;
}

struct zip *zip_create(const char *path) {
    struct zip *zip = NEW(struct zip);
    zip->path = text_copy(path);
    zip->archive = archive_write_new();
    expect(zip, archive_write_set_format_zip(zip->archive) == ARCHIVE_OK &&
                    archive_write_set_bytes_in_last_block(zip->archive, 1) == ARCHIVE_OK &&
                    archive_write_open(zip->archive, zip, NULL, take_bytes, NULL) == ARCHIVE_OK);
    return zip;
}

static void add(struct zip *zip, const char *name, const char *bytes, size_t length, bool runs) {
    struct archive_entry *entry = archive_entry_new();
    archive_entry_copy_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | (runs ? 0755 : 0644));
    archive_entry_set_size(entry, (la_int64_t)length);
    archive_entry_set_mtime(entry, time(NULL), 0);
    expect(zip,
           archive_write_header(zip->archive, entry) >= ARCHIVE_WARN &&
               (!length || archive_write_data(zip->archive, bytes, length) == (la_ssize_t)length));
    archive_entry_free(entry);
}

void zip_add_script(struct zip *zip, const char *name, const char *script) {
    add(zip, name, script, strlen(script), true);
}

void zip_add_path(struct zip *zip, const char *name, const char *path) {
    struct words names = {0};
    struct text contents = {0};
    if (zip->failed)
        return;
    if (!listing_read(path, &names) &&
        !(zip->failed = !file_read(path, LARGEST_FILE, &contents, &zip->error)))
        add(zip, name, contents.bytes, contents.length, access(path, X_OK) == 0);
    ARRAY_EACH(inner, names) {
        char *inner_name = text_format("%s/%s", name, *inner),
             *inner_path = text_format("%s/%s", path, *inner);
        zip_add_path(zip, inner_name, inner_path);
        free(inner_name), free(inner_path);
    }
    words_free(&names);
    text_free(&contents);
}

bool zip_finish(struct zip *zip, struct error *error) {
    expect(zip, archive_write_close(zip->archive) == ARCHIVE_OK);
    if (zip->failed)
        *error = zip->error;
    bool done = !zip->failed && file_write(zip->path, zip->bytes.bytes, zip->bytes.length, error);
    archive_write_free(zip->archive);
    text_free(&zip->bytes);
    free(zip->path), free(zip);
    return done;
}
