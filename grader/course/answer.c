/* The source text of an exercise's template, solution and other answers. */
#include <dirent.h>
#include <string.h>

#include "grader/base/file.h"
#include "grader/course/course.h"

enum { LARGEST_SOURCE = 1 << 20 };

/* From this line on, a template holds only its own test, which its solution need not repeat. */
static const char main_marker[] = "\n// ---- main";

static bool add_main(const struct exercise *exercise, struct text *solution, struct error *error) {
    if (strstr(text_string(solution), "int main("))
        return true;
    struct text template = {0};
    bool read = file_read(exercise->template.path, LARGEST_SOURCE, &template, error);
    const char *tail = strstr(text_string(&template), main_marker);
    if (tail)
        text_add(solution, tail);
    text_free(&template);
    return read;
}

static bool replace_once(struct text *text, const struct edit *edit, struct error *error) {
    const char *old = text_string(text), *found = strstr(old, edit->from);
    if (!found || !*edit->from || strstr(found + 1, edit->from))
        return error_refuse(error, "the file holds '%s' %s", edit->from,
                            found ? "more than once; quote more of it" : "nowhere");
    struct text edited = {0};
    text_add_bytes(&edited, old, (size_t)(found - old));
    text_add(&edited, edit->to);
    text_add(&edited, found + strlen(edit->from));
    text_free(text);
    *text = edited;
    return true;
}

static bool apply_edit(struct snapshot *files, const struct edit *edit, struct error *error) {
    ARRAY_EACH(file, files->files)
        if (!edit->file || strcmp(edit->file, file->name) == 0)
            return replace_once(&file->contents, edit, error);
    return error_refuse(error, "the solution has no file %s", edit->file);
}

/* The contents of a new file, or of the one of that name, emptied. */
static struct text *file_named(struct snapshot *files, const char *name) {
    snapshot_add(files, name, "", 0);
    return &files->files.items[snapshot_find(files, name) - files->files.items].contents;
}

static bool read_single(const struct exercise *exercise, const struct answer *answer,
                        struct snapshot *files, struct error *error) {
    const struct answer *base = answer->from_template ? &exercise->template : &exercise->solution;
    struct text *text = file_named(files, file_name(exercise->file));
    return file_read(answer->path ? answer->path : base->path, LARGEST_SOURCE, text, error) &&
           (answer != &exercise->solution || add_main(exercise, text, error));
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.' && entry->d_type != DT_LNK;
}

/* Adds the files below `folder`, in place of any of the same names. */
static bool overlay(struct snapshot *files, const char *folder, const char *prefix,
                    struct error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0)
        return error_refuse(error, "cannot read %s: %m", folder);
    bool read = true;
    for (int i = 0; i < count; i++) {
        char *path = text_format("%s/%s", folder, entries[i]->d_name);
        bool nested = file_is_folder(path);
        char *name = text_format("%s%s%s", prefix, entries[i]->d_name, nested ? "/" : "");
        read = read && (nested ? overlay(files, path, name, error)
                               : file_read(path, LARGEST_SOURCE, file_named(files, name), error));
        free(name);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return read;
}

/* The solution holds only what differs from the template, and another answer only what differs
 * from the solution. The file to open comes first. */
static bool read_project(const struct exercise *exercise, const struct answer *answer,
                         struct snapshot *files, struct error *error) {
    const char *first = exercise->file + strlen("exercises/") + strlen(exercise->id) + 1;
    bool solved = answer != &exercise->template && !answer->from_template;
    bool own = answer->path && answer != &exercise->template && answer != &exercise->solution;
    file_named(files, first);
    return overlay(files, exercise->template.path, "", error) &&
           (!solved || overlay(files, exercise->solution.path, "", error)) &&
           (!own || overlay(files, answer->path, "", error));
}

static bool read_answer(const struct exercise *exercise, const struct answer *answer,
                        struct snapshot *files, struct error *error) {
    if (answer == &exercise->solution && !file_exists(answer->path))
        return error_refuse(error, "this course has no solution to %s: there is no %s",
                            exercise->id, answer->path);
    if (!(exercise->project ? read_project : read_single)(exercise, answer, files, error))
        return false;
    ARRAY_EACH(edit, answer->edits)
        if (!apply_edit(files, edit, error))
            return error_refuse(error, "%s: in the answer %s to %s, %s", exercise->lesson->path,
                                answer->name, exercise->id, error->message);
    return true;
}

bool answer_read(const struct exercise *exercise, const struct answer *answer,
                 struct snapshot *files, struct error *error) {
    if (read_answer(exercise, answer, files, error))
        return true;
    snapshot_free(files);
    return false;
}
