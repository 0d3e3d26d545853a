/* A learner's part in a live workshop. */
#include "tutor/study/sharing.h"

#include "grader/base/file.h"
#include "grader/base/json.h"
#include "grader/base/random.h"

#include <errno.h>
#include <limits.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_SHARED_BYTES = 128 << 10 };

bool sharing_is_workshop(const char *folder) {
    char *mark = text_format("%s/" WORKSHOP_MARK, folder);
    bool is = file_exists(mark);
    free(mark);
    return is;
}

/* The learner's file in the workshop, or NULL if they have not joined one. */
static char *own_file(const struct study *study) {
    if (!study->workspace || !workspace_is_own(workspace_folder(study->workspace)))
        return NULL;
    char *note = workspace_local_path(study->workspace, "workshop");
    struct text path = {0};
    struct error ignored;
    bool joined = file_read(note, PATH_MAX, &path, &ignored);
    free(note);
    return joined ? text_take(&path) : NULL;
}

/* Takes the keys over, and sets them in the file. */
static bool update_file(const char *path, json_t *keys, struct error *error) {
    json_t *state = json_load_file(path, 0, NULL);
    if (!json_is_object(state)) {
        json_decref(state);
        state = json_object();
    }
    json_object_update_new(state, keys);
    char *text = json_dumps(state, JSON_COMPACT);
    /* Nobody else can list the folder, so only the instructor finds the file. */
    bool done = file_write(path, text, strlen(text), error);
    chmod(path, S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH);
    free(text);
    json_decref(state);
    return done;
}

static bool update(const struct study *study, json_t *keys, struct error *error) {
    char *path = own_file(study);
    bool done = false;
    if (!path)
        error_refuse(error, "You have not joined a workshop. `hiptutor join DIR` does that.");
    else if (!file_exists(path))
        error_refuse(error, "The workshop that you joined is over, or out of reach. `hiptutor join "
                            "DIR` joins one.");
    else
        done = update_file(path, json_incref(keys), error);
    json_decref(keys);
    free(path);
    return done;
}

static json_t *progress_keys(struct study *study) {
    int passed, total;
    study_count(study, study->path, NULL, &passed, &total);
    return json_pack("{si}", "passed", passed);
}

/* Whoever knows the name of the file can read it. file_write() keeps the mode that a file has. */
static bool write_note(const char *note, const char *path, struct error *error) {
    mode_t own_mask = umask(S_IRWXG | S_IRWXO);
    chmod(note, S_IRUSR | S_IWUSR);
    bool done = file_write(note, path, strlen(path), error);
    umask(own_mask);
    return done;
}

bool sharing_join(struct study *study, const char *folder, const char *name, struct error *error) {
    char *real = sharing_is_workshop(folder) ? realpath(folder, NULL) : NULL;
    if (!real)
        return error_refuse(
            error,
            "%s is not a workshop's folder, or may not be read. Ask your instructor for its path.",
            folder);
    const struct passwd *user = getpwuid(getuid());
    char *path =
        text_format("%s/" WORKSHOP_CLASS "/%08x%08x.json", real, random_bits(), random_bits());
    char *note = workspace_local_path(study->workspace, "workshop"), *earlier = own_file(study);
    json_t *keys = progress_keys(study);
    json_object_set_new(keys, "name",
                        json_printable(name   ? name
                                       : user ? user->pw_name
                                              : "unnamed"));
    bool done = update_file(path, keys, error) && write_note(note, path, error);
    if (!done || earlier)
        unlink(done ? earlier : path);
    free(real), free(path), free(note), free(earlier);
    return done;
}

bool sharing_leave(const struct study *study, struct error *error) {
    char *path = own_file(study), *note = workspace_local_path(study->workspace, "workshop");
    bool done = !path ? error_refuse(error, "You have not joined a workshop, so nothing is shared.")
                      : (unlink(note) == 0 && (unlink(path) == 0 || errno == ENOENT)) ||
                            error_trouble(error, "Cannot remove %s: %m.", path);
    free(path), free(note);
    return done;
}

bool sharing_ask_for_help(const struct study *study, bool asks, struct error *error) {
    return update(study, json_pack("{sI}", "asked", (json_int_t)(asks ? time(NULL) : 0)), error);
}

enum sharing sharing_state(const struct study *study) {
    char *path = own_file(study);
    json_t *state = path ? json_load_file(path, 0, NULL) : NULL;
    enum sharing sharing = !path || !file_exists(path)        ? SHARING_OFF
                           : json_key_integer(state, "asked") ? SHARING_ASKS
                                                              : SHARING_ON;
    json_decref(state);
    free(path);
    return sharing;
}

void sharing_tell_place(const struct study *study, const struct lesson_part *part) {
    struct error ignored;
    update(study,
           json_pack("{ss}", "place", part->exercise ? part->exercise->id : part->lesson->id),
           &ignored);
}

void sharing_tell_attempt(struct study *study, const struct exercise *exercise,
                          const struct snapshot *answer, const struct result *result) {
    struct error ignored;
    if (sharing_state(study) == SHARING_OFF)
        return;
    study_refresh(study, &ignored);
    json_t *keys = progress_keys(study), *files = json_object();
    size_t bytes = 0;
    ARRAY_EACH(file, answer->files)
        if ((bytes += file->contents.length) <= MOST_SHARED_BYTES)
            json_object_set_new(files, file->name, json_printable(text_string(&file->contents)));
    json_object_update_new(keys, json_pack("{ss ss si so so}", "place", exercise->id, "exercise",
                                           exercise->id, "attempts",
                                           history_tally(&study->history, exercise->id)->attempts,
                                           "result", result_to_json(result), "files", files));
    if (result->verdict == VERDICT_PASS)
        json_object_set_new(keys, "asked", json_integer(0));
    update(study, keys, &ignored);
}
