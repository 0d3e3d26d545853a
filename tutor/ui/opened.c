/* Watching a program's files, and running it. */
#include "tutor/ui/opened.h"

#include "grader/base/file.h"
#include "grader/insight/profile.h"
#include "grader/process/process.h"
#include "grader/source/directive.h"
#include "grader/source/encoding.h"

#include <string.h>
#include <sys/stat.h>

enum { LARGEST_SOURCE = 1 << 20, MOST_SOURCES = 200 };

/* False if there is no such file. Of one that is no source, only the time of change counts. */
static bool add_file(struct snapshot *files, const char *path, uint64_t *times) {
    struct text bytes = {0}, clean = {0};
    struct error ignored;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    bool is_read = file_read(path, LARGEST_SOURCE, &bytes, &ignored);
    encoding_clean(bytes.bytes, bytes.length, &clean);
    if (is_read && strlen(text_string(&clean)) == clean.length && files->files.count < MOST_SOURCES)
        snapshot_add(files, path, clean.bytes, clean.length);
    else
        *times += (uint64_t)status.st_mtim.tv_sec + (uint64_t)status.st_mtim.tv_nsec;
    text_free(&bytes);
    text_free(&clean);
    return true;
}

static struct words include_folders(const char *const *flags) {
    struct words folders = {0};
    for (; flags && *flags; flags++)
        if (text_starts_with(*flags, "-I") && ((*flags)[2] || flags[1]))
            words_add(&folders, (*flags)[2] ? *flags + 2 : flags[1]);
    return folders;
}

static bool add_header(struct snapshot *files, const char *folder, struct directive include,
                       uint64_t *times) {
    bool is_here = strcmp(folder, ".") == 0;
    char *path = text_format("%s%s%.*s", is_here ? "" : folder,
                             is_here || text_ends_with(folder, "/") ? "" : "/", include.length,
                             include.name);
    bool found = snapshot_find(files, path) || add_file(files, path, times);
    free(path);
    return found;
}

/* Reads the named files, and the headers that they include from beside them or from a -I folder.
 * Gives their digest, or 0 while a named file is missing, as it is in the middle of some saves. */
static uint64_t read_files(const struct program_request *request, struct snapshot *files) {
    uint64_t times = 0;
    bool whole = true;
    for (const char *const *path = request->files; *path; path++)
        whole &= add_file(files, *path, &times);
    struct words folders = include_folders(request->flags);
    for (size_t i = 0; i < files->files.count; i++) {
        char *own = file_folder(files->files.items[i].name),
             *text = text_copy(text_string(&files->files.items[i].contents));
        struct directive_scan scan = {.at = text};
        for (struct directive found; directive_next(&scan, &found);) {
            bool quoted = found.kind == DIRECTIVE_QUOTED_INCLUDE;
            bool done = quoted ? add_header(files, own, found, &times)
                               : found.kind != DIRECTIVE_SYSTEM_INCLUDE;
            ARRAY_EACH(folder, folders)
                done = done || add_header(files, *folder, found, &times);
        }
        free(text);
        free(own);
    }
    words_free(&folders);
    return whole ? (saves_digest(files) + times) | 1 : 0;
}

void opened_run(struct opened *opened, struct ui *ui) {
    uint64_t before = saves_digest(&opened->files);
    snapshot_free(&opened->files);
    opened->saves.known = opened->saves.last = read_files(&opened->request, &opened->files);
    if (opened->profile && before != saves_digest(&opened->files)) {
        json_decref(opened->earlier_profile);
        opened->earlier_profile = opened->profile;
        opened->profile = NULL;
    }
    ui->outcomes++;
    recorder_free(&opened->profiler);
    recorder_start(&opened->run, ui, (struct record_wish){0});
    ui->display.stale = true;
}

void opened_start(struct opened *opened, struct ui *ui, const struct program_request *request) {
    *opened = (struct opened){.request = *request, .name = file_name(request->files[0])};
    opened->request.detached = true;
    ui->opened = opened;
    opened_run(opened, ui);
}

static void take_profile(struct opened *opened) {
    const struct recording *recording = &opened->profiler.recording;
    struct profile profile = profile_make(recording);
    json_decref(opened->profile);
    opened->profile = profile.kernels.count ? profile_to_json(&profile, recording) : NULL;
    profile_free(&profile);
    recorder_free(&opened->profiler);
}

void opened_poll(struct opened *opened, struct ui *ui) {
    const double look_seconds = 0.15;
    if (process_clock() - opened->looked_at >= look_seconds) {
        struct snapshot files = {0};
        opened->looked_at = process_clock();
        if (saves_note(&opened->saves, read_files(&opened->request, &files)))
            opened_run(opened, ui);
        snapshot_free(&files);
    }
    if (recorder_poll(&opened->run)) {
        if (opened->run.result.exited)
            recorder_start(&opened->profiler, ui, (struct record_wish){.counts = true});
        ui->display.stale = true;
    }
    if (recorder_poll(&opened->profiler)) {
        take_profile(opened);
        ui->display.stale = true;
    }
}

void opened_free(struct opened *opened, struct ui *ui) {
    recorder_free(&opened->run);
    recorder_free(&opened->profiler);
    snapshot_free(&opened->files);
    json_decref(opened->profile);
    json_decref(opened->earlier_profile);
    ui->opened = NULL;
    ui->outcomes++;
}
