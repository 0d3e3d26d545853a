/* Paths: the parts of a course that serve one aim. */
#include "grader/course/loader.h"

#include "grader/base/json.h"
#include "grader/course/reply.h"

#include <string.h>

static bool names(const json_t *stop, const struct lesson *lesson) {
    return strcmp(json_string_value(stop), lesson->id) == 0 ||
           strcmp(json_string_value(stop), lesson->chapter->id) == 0;
}

static bool load_path(struct loader *loader, const json_t *declared, int64_t line) {
    struct course *course = loader->course;
    const char *id = json_key_string(declared, "id");
    const json_t *stops = json_object_get(declared, "lessons"), *stop;
    if (course_path(course, id) || strcmp(id, WHOLE_COURSE) == 0)
        return error_refuse(loader->error,
                            "%s/lessons/course.lua:%d: the path id '%s' is taken; choose another",
                            course->folder, (int)line, id);
    REPLY_EACH(stop, stops) {
        bool known = false;
        ARRAY_EACH(lesson, course->lessons)
            known |= names(stop, *lesson);
        if (!known)
            return error_refuse(loader->error,
                                "%s/lessons/course.lua:%d: the path '%s' names '%s', which is "
                                "neither a chapter nor a lesson. A lesson is named as '%s' is.",
                                course->folder, (int)line, id, json_string_value(stop),
                                course->lessons.items[0]->id);
    }
    struct path path = {.id = text_copy(id),
                        .title = reply_text(declared, "title"),
                        .summary = reply_text(declared, "summary")};
    ARRAY_EACH(lesson, course->lessons)
        REPLY_EACH(stop, stops)
            if (names(stop, *lesson)) {
                ARRAY_PUSH(path.lessons, *lesson);
                break;
            }
    ARRAY_PUSH(course->paths, path);
    return true;
}

bool loader_add_paths(struct loader *loader, const json_t *declared) {
    const json_t *path;
    REPLY_EACH(path, json_object_get(declared, "paths"))
        if (!load_path(loader, path, json_key_integer(declared, "line")))
            return false;
    return true;
}

const struct path *course_path(const struct course *course, const char *id) {
    ARRAY_EACH(path, course->paths)
        if (strcmp(path->id, id) == 0)
            return path;
    return NULL;
}

bool path_has(const struct path *path, const struct lesson *lesson) {
    if (!path)
        return true;
    ARRAY_EACH(own, path->lessons)
        if (*own == lesson)
            return true;
    return false;
}
