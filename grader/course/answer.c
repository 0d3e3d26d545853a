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

static bool apply_edit(source_list *files, const struct edit *edit, struct error *error) {
    ARRAY_EACH(file, *files)
        if (!edit->file || strcmp(edit->file, file->name) == 0)
            return replace_once(&file->text, edit, error);
    return error_refuse(error, "the solution has no file %s", edit->file);
}

static bool read_single(const struct exercise *exercise, const struct answer *answer,
                        source_list *files, struct error *error) {
    ARRAY_PUSH(*files, (struct source_file){.name = text_copy(file_name(exercise->file))});
    const struct answer *base = answer->from_template ? &exercise->template : &exercise->solution;
    struct text *text = &files->items[0].text;
    return file_read(answer->path ? answer->path : base->path, LARGEST_SOURCE, text, error) &&
           (answer != &exercise->solution || add_main(exercise, text, error));
}

static struct text *file_named(source_list *files, const char *name) {
    ARRAY_EACH(file, *files)
        if (strcmp(file->name, name) == 0)
            return &file->text;
    ARRAY_PUSH(*files, (struct source_file){.name = text_copy(name)});
    return &files->items[files->count - 1].text;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.' && entry->d_type != DT_LNK;
}

/* Adds the files below `folder`, in place of any of the same names. */
static bool overlay(source_list *files, const char *folder, const char *prefix,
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
        if (nested) {
            read = read && overlay(files, path, name, error);
        } else {
            struct text *text = file_named(files, name);
            text_free(text);
            read = read && file_read(path, LARGEST_SOURCE, text, error);
        }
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
                         source_list *files, struct error *error) {
    const char *first = exercise->file + strlen("exercises/") + strlen(exercise->id) + 1;
    bool solved = answer != &exercise->template && !answer->from_template;
    bool own = answer->path && answer != &exercise->template && answer != &exercise->solution;
    file_named(files, first);
    return overlay(files, exercise->template.path, "", error) &&
           (!solved || overlay(files, exercise->solution.path, "", error)) &&
           (!own || overlay(files, answer->path, "", error));
}

static bool read_answer(const struct exercise *exercise, const struct answer *answer,
                        source_list *files, struct error *error) {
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

bool answer_read(const struct exercise *exercise, const struct answer *answer, source_list *files,
                 struct error *error) {
    *files = (source_list){0};
    if (read_answer(exercise, answer, files, error))
        return true;
    source_list_free(files);
    return false;
}

void source_list_free(source_list *files) {
    ARRAY_EACH(file, *files) {
        free(file->name);
        text_free(&file->text);
    }
    ARRAY_FREE(*files);
}
