/* Loads a course: finds its chapters and their lessons. */
#include "grader/course/course.h"

#include <dirent.h>
#include <string.h>

#include "grader/base/file.h"
#include "grader/course/assignment.h"
#include "grader/course/loader.h"
#include "grader/course/reply.h"

char *loader_id(const char *name) {
    size_t digits = strspn(name, "0123456789");
    if (digits && (name[digits] == '-' || name[digits] == '_') && name[digits + 1])
        name += digits + 1;
    size_t length = strlen(name) - (text_ends_with(name, ".lua") ? strlen(".lua") : 0);
    return text_printable(name, length);
}

json_t *loader_run(struct loader *loader, const struct script *script, const char *kind) {
    struct digest digest = {0};
    digest_add(&digest, kind);
    digest_add(&digest, script->path);
    digest_add_bytes(&digest, script->source.bytes, script->source.length);
    json_t *declared = declaration_cache_find(&loader->cache, &digest);
    if (!declared) {
        struct script_call call = {
            .function = kind, .seconds = SCRIPT_BRIEF, .request = json_object()};
        script_call(script, loader->interpreter, &call, loader->error);
        declared = json_incref(call.reply);
        script_call_free(&call);
    }
    declaration_cache_note(&loader->cache, &digest, declared);
    return declared;
}

static void add_definitions(definition_list *list, const struct chapter *chapter,
                            const json_t *pairs) {
    const json_t *pair;
    REPLY_EACH(pair, pairs)
        ARRAY_PUSH(*list, (struct definition){reply_prose(json_array_get(pair, 0)),
                                              reply_prose(json_array_get(pair, 1)), chapter});
}

void loader_add_definitions(struct loader *loader, const struct chapter *chapter,
                            const json_t *declared) {
    add_definitions(&loader->course->glossary, chapter, json_object_get(declared, "glossary"));
    add_definitions(&loader->course->reference, chapter, json_object_get(declared, "reference"));
}

/* Runs FOLDER/KIND.lua. Where there is none, it has declared nothing. */
static json_t *run_if_present(struct loader *loader, const char *folder, const char *kind) {
    char *path = text_format("%s/%s.lua", folder, kind);
    json_t *declared = NULL;
    struct script *script = NULL;
    if (!file_exists(path))
        declared = json_object();
    else if ((script = script_read(path, loader->error)))
        declared = loader_run(loader, script, kind);
    script_free(script);
    free(path);
    return declared;
}

/* By leading number, so that 9 comes before 10 with or without zeros, and then by name. */
static int compare_entries(const struct dirent **left, const struct dirent **right) {
    long a = strtol((*left)->d_name, NULL, 10), b = strtol((*right)->d_name, NULL, 10);
    return a != b ? (a > b) - (a < b) : strcmp((*left)->d_name, (*right)->d_name);
}

static bool is_lesson(const char *path) {
    return text_ends_with(path, ".lua") && !text_ends_with(path, "/chapter.lua") &&
           !text_ends_with(path, "/course.lua") && !file_is_folder(path);
}

/* The paths in a folder that are `wanted`, in order. */
static bool list_folder(const char *folder, bool (*wanted)(const char *), string_list *paths,
                        struct error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, compare_entries);
    if (count < 0)
        return error_refuse(error, "cannot read %s: %m", folder);
    for (int i = 0; i < count; i++) {
        char *path = text_format("%s/%s", folder, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.' && wanted(path))
            ARRAY_PUSH(*paths, path);
        else
            free(path);
        free(entries[i]);
    }
    free(entries);
    return true;
}

static bool add_chapter(struct loader *loader, const char *folder, const string_list *lessons) {
    json_t *declared = run_if_present(loader, folder, "chapter");
    if (!declared)
        return false;
    struct chapter *chapter = NEW(struct chapter);
    ARRAY_PUSH(loader->course->chapters, chapter);
    chapter->course = loader->course;
    chapter->number = (int)loader->course->chapters.count;
    chapter->id = loader_id(file_name(folder));
    chapter->folder = text_copy(folder);
    chapter->title = reply_prose(json_object_get(declared, "title"));
    if (!chapter->title)
        chapter->title = text_copy(chapter->id);
    chapter->summary = reply_text(declared, "summary");
    loader_add_definitions(loader, chapter, declared);
    json_decref(declared);
    ARRAY_EACH(path, *lessons)
        if (!lesson_load(loader, chapter, *path))
            return false;
    return true;
}

/* A folder with no lessons makes no chapter. */
static bool load_chapter(struct loader *loader, const char *root, const char *folder) {
    string_list lessons = {0};
    loader->root = root;
    bool loaded = list_folder(folder, is_lesson, &lessons, loader->error) &&
                  (lessons.count == 0 || add_chapter(loader, folder, &lessons));
    string_list_free(&lessons);
    return loaded;
}

static bool folder_is_named(const char *folder, const char *name) {
    char *id = loader_id(file_name(folder)), *end;
    long number = strtol(name, &end, 10);
    bool named = strcmp(id, name) == 0 || strcmp(file_name(folder), name) == 0 ||
                 (!*end && number > 0 && number == strtol(file_name(folder), NULL, 10));
    free(id);
    return named;
}

static bool load_chosen(struct loader *loader, const json_t *choice, int64_t line) {
    bool builtin = reply_flag(choice, "builtin");
    const char *name = json_key_string(choice, "name");
    char *root = builtin ? file_installed("share/hiptutor") : text_copy(loader->course->folder);
    char *lessons = text_format("%s/lessons", root);
    string_list folders = {0};
    bool loaded = list_folder(lessons, file_is_folder, &folders, loader->error);
    const char *found = NULL;
    ARRAY_EACH(folder, folders)
        if (!found && folder_is_named(*folder, name))
            found = *folder;
    if (loaded && !found)
        error_refuse(loader->error, "%s/lessons/course.lua:%d: there is no chapter '%s' in %s",
                     loader->course->folder,
                     (int)(builtin ? json_key_integer(choice, "line") : line), name, lessons);
    loaded = found && load_chapter(loader, root, found);
    string_list_free(&folders);
    free(lessons);
    free(root);
    return loaded;
}

/* Lessons that lie in lessons/ itself come first, as a chapter of their own. */
static bool load_every_chapter(struct loader *loader, const char *lessons) {
    const char *root = loader->course->folder;
    string_list folders = {0};
    bool loaded = load_chapter(loader, root, lessons) &&
                  list_folder(lessons, file_is_folder, &folders, loader->error);
    ARRAY_EACH(folder, folders)
        loaded = loaded && load_chapter(loader, root, *folder);
    string_list_free(&folders);
    return loaded;
}

static bool load_chapters(struct loader *loader, const char *lessons) {
    struct course *course = loader->course;
    if (!file_is_folder(lessons))
        return error_refuse(loader->error,
                            "%s is not a course: it has no lessons folder. `hiptutor course new "
                            "DIR` makes one.",
                            course->folder);
    json_t *declared = run_if_present(loader, lessons, "course");
    if (!declared)
        return false;
    course->title = reply_prose(json_object_get(declared, "title"));
    if (!course->title)
        course->title = loader_id(file_name(course->folder));
    const json_t *choices = json_object_get(declared, "chapters"), *choice;
    bool loaded = json_array_size(choices) || load_every_chapter(loader, lessons);
    REPLY_EACH(choice, choices)
        loaded = loaded && load_chosen(loader, choice, json_key_integer(declared, "line"));
    if (loaded && course->lessons.count == 0)
        loaded = error_refuse(loader->error, "%s holds no lessons; add a .lua file to it", lessons);
    loaded =
        loaded && loader_add_paths(loader, declared) && loader_add_assignments(loader, declared);
    json_decref(declared);
    return loaded;
}

static int compare_definitions(const void *left, const void *right) {
    const struct definition *a = left, *b = right;
    int order = strcasecmp(a->name, b->name);
    return order ? order : a->chapter->number - b->chapter->number;
}

struct course *course_load(const char *folder, struct error *error) {
    char *absolute = folder ? realpath(folder, NULL) : file_installed("share/hiptutor");
    if (!absolute) {
        error_refuse(error, "cannot open the course %s: %m", folder);
        return NULL;
    }
    struct course *course = NEW(struct course);
    course->folder = absolute;
    struct loader loader = {.course = course, .interpreter = interpreter_new(), .error = error};
    char *lessons = text_format("%s/lessons", absolute);
    declaration_cache_open(&loader.cache, absolute);
    bool loaded = load_chapters(&loader, lessons);
    declaration_cache_close(&loader.cache);
    free(lessons);
    interpreter_free(loader.interpreter);
    if (!loaded) {
        course_free(course);
        return NULL;
    }
    if (course->glossary.count)
        qsort(course->glossary.items, course->glossary.count, sizeof *course->glossary.items,
              compare_definitions);
    return course;
}

static void definitions_free(definition_list *list) {
    ARRAY_EACH(definition, *list) {
        free(definition->name);
        free(definition->text);
    }
    ARRAY_FREE(*list);
}

static void chapter_free(struct chapter *chapter) {
    ARRAY_EACH(lesson, chapter->lessons)
        lesson_free(*lesson);
    ARRAY_FREE(chapter->lessons);
    free(chapter->id);
    free(chapter->title);
    free(chapter->summary);
    free(chapter->folder);
    free(chapter);
}

void course_free(struct course *course) {
    if (!course)
        return;
    ARRAY_EACH(chapter, course->chapters)
        chapter_free(*chapter);
    ARRAY_FREE(course->chapters);
    ARRAY_FREE(course->lessons);
    ARRAY_FREE(course->exercises);
    ARRAY_FREE(course->examples);
    ARRAY_EACH(path, course->paths) {
        free(path->id), free(path->title), free(path->summary);
        ARRAY_FREE(path->lessons);
    }
    ARRAY_FREE(course->paths);
    ARRAY_EACH(assignment, course->assignments) {
        ARRAY_FREE((*assignment)->exercises);
        free((*assignment)->id), free((*assignment)->title), free(*assignment);
    }
    ARRAY_FREE(course->assignments);
    definitions_free(&course->glossary);
    definitions_free(&course->reference);
    free(course->folder);
    free(course->title);
    free(course);
}

const struct exercise *course_exercise(const struct course *course, const char *id) {
    ARRAY_EACH(exercise, course->exercises)
        if (strcmp((*exercise)->id, id) == 0)
            return *exercise;
    ARRAY_EACH(example, course->examples)
        if (strcmp((*example)->id, id) == 0)
            return *example;
    return NULL;
}

const struct lesson *course_lesson(const struct course *course, const char *id) {
    ARRAY_EACH(lesson, course->lessons)
        if (strcmp((*lesson)->id, id) == 0)
            return *lesson;
    return NULL;
}

const struct lesson *course_lesson_teaching(const struct course *course, enum finding_kind kind) {
    ARRAY_EACH(lesson, course->lessons)
        if (finding_set_has((*lesson)->teaches, kind))
            return *lesson;
    return NULL;
}
