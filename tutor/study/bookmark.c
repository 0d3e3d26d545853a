/* Where the learner is in the course. */
#include "tutor/study/bookmark.h"

#include "grader/base/file.h"
#include "grader/base/json.h"

#include <string.h>

struct bookmark bookmark_open(const struct workspace *workspace) {
    struct bookmark bookmark = {.path = workspace_local_path(workspace, "bookmark.json")};
    bookmark.is_own = workspace_is_own(workspace_folder(workspace));
    bookmark.json = json_load_file(bookmark.path, 0, NULL);
    if (!json_is_object(json_object_get(bookmark.json, "finished"))) {
        json_decref(bookmark.json);
        bookmark.json = json_pack("{s{}}", "finished");
    }
    return bookmark;
}

void bookmark_close(struct bookmark *bookmark) {
    json_decref(bookmark->json);
    free(bookmark->path);
}

static void save(const struct bookmark *bookmark) {
    char *text = json_dumps(bookmark->json, JSON_COMPACT);
    struct error ignored;
    if (text && bookmark->is_own)
        file_write(bookmark->path, text, strlen(text), &ignored);
    free(text);
}

const struct lesson_part *bookmark_place(const struct bookmark *bookmark,
                                         const struct course *course) {
    const struct lesson *lesson = course_lesson(course, json_key_string(bookmark->json, "lesson"));
    size_t index = (size_t)json_key_integer(bookmark->json, "step");
    if (!lesson || lesson->parts.count == 0)
        return NULL;
    return &lesson->parts.items[index < lesson->parts.count ? index : 0];
}

void bookmark_move(struct bookmark *bookmark, const struct lesson_part *part) {
    if (bookmark_place(bookmark, part->lesson->chapter->course) == part)
        return;
    json_put_text(bookmark->json, "lesson", part->lesson->id);
    json_object_set_new(bookmark->json, "step", json_integer((json_int_t)part->index));
    save(bookmark);
}

const struct path *bookmark_path(const struct bookmark *bookmark, const struct course *course) {
    return course_path(course, json_key_string(bookmark->json, "path"));
}

void bookmark_choose_path(struct bookmark *bookmark, const struct path *path) {
    json_put_text(bookmark->json, "path", path ? path->id : WHOLE_COURSE);
    save(bookmark);
}

static char *key_of(const struct lesson_part *part) {
    return text_format("%s#%zu", part->lesson->id, part->index);
}

bool bookmark_is_finished(const struct bookmark *bookmark, const struct lesson_part *part) {
    char *key = key_of(part);
    bool finished = json_is_true(json_object_get(json_object_get(bookmark->json, "finished"), key));
    free(key);
    return finished;
}

void bookmark_finish(struct bookmark *bookmark, const struct lesson_part *part) {
    if (bookmark_is_finished(bookmark, part))
        return;
    char *key = key_of(part);
    json_object_set_new(json_object_get(bookmark->json, "finished"), key, json_true());
    free(key);
    save(bookmark);
}

void bookmark_note_answer(struct bookmark *bookmark, const struct lesson_part *part, bool missed) {
    char *key = key_of(part);
    if (!json_is_object(json_object_get(bookmark->json, "missed")))
        json_object_set_new(bookmark->json, "missed", json_object());
    json_object_set_new(json_object_get(bookmark->json, "missed"), key, json_boolean(missed));
    free(key);
    save(bookmark);
}

bool bookmark_is_missed(const struct bookmark *bookmark, const struct lesson_part *part) {
    char *key = key_of(part);
    bool missed = json_is_true(json_object_get(json_object_get(bookmark->json, "missed"), key));
    free(key);
    return missed;
}

const struct lesson_part *bookmark_next_missed(const struct bookmark *bookmark,
                                               const struct course *course,
                                               const struct lesson_part *after, int *count) {
    const struct lesson_part *first = NULL, *next = NULL;
    bool is_past = false;
    *count = 0;
    ARRAY_EACH(lesson, course->lessons)
        ARRAY_EACH(part, (*lesson)->parts) {
            if (part->kind == PART_QUESTION && bookmark_is_missed(bookmark, part)) {
                first = first ? first : part;
                next = next || !is_past ? next : part;
                ++*count;
            }
            is_past |= part == after;
        }
    return next ? next : first;
}
