/* Making a course, and a copy of one for students. */
#include "tutor/classroom/authoring.h"

#include "grader/base/file.h"
#include "grader/base/random.h"
#include "grader/course/lab.h"
#include "grader/judge/solved.h"
#include "grader/lab/reference.h"
#include "tutor/classroom/listing.h"
#include "tutor/classroom/redact.h"
#include "tutor/study/study.h"

#include <stdio.h>
#include <string.h>

enum { LARGEST_FILE = 16 << 20 };

#define EXPORT_MARK ".hiptutor-export"

/* A folder that is filled aside, and then put in place. */
struct draft {
    const char *from; /* the root that files are copied from */
    char *path, *place;
    bool replaces; /* an earlier export */
    struct error *error;
};

static bool start_draft(struct draft *draft, const char *folder) {
    if (!draft->replaces && !workspace_place_is_free(folder))
        return error_refuse(draft->error, "%s is not empty. Name a new folder.", folder);
    draft->place = text_copy(folder);
    draft->path = text_format("%s/.hiptutor-draft-%08x", folder, random_bits());
    return file_make_folder(draft->path, draft->error);
}

static bool end_draft(struct draft *draft, bool done, bool folder_is_ours) {
    struct words names = {0};
    static const char *const exported[] = {"lessons", "templates", "kernels", "expected"};
    if (done)
        listing_read(draft->path, &names);
    for (size_t i = 0; done && draft->replaces && i < COUNT_OF(exported); i++) {
        char *old = text_format("%s/%s", draft->place, exported[i]);
        file_remove_tree(old);
        free(old);
    }
    ARRAY_EACH(name, names) {
        char *from = text_format("%s/%s", draft->path, *name),
             *to = text_format("%s/%s", draft->place, *name);
        done = done &&
               (rename(from, to) == 0 || error_trouble(draft->error, "Cannot make %s: %m.", to));
        free(from), free(to);
    }
    if (draft->path)
        file_remove_tree(!done && folder_is_ours ? draft->place : draft->path);
    words_free(&names);
    free(draft->path), free(draft->place);
    return done;
}

static bool put(const struct draft *draft, const char *relative, const char *bytes, size_t length) {
    char *path = text_format("%s/%s", draft->path, relative), *parent = file_folder(path);
    bool done =
        file_make_folder(parent, draft->error) && file_write(path, bytes, length, draft->error);
    free(parent), free(path);
    return done;
}

/* Copies a file or a tree to the same place below the draft. One outside draft->from is skipped. */
static bool copy(const struct draft *draft, const char *path, bool redacted) {
    if (!text_starts_with(path, draft->from) || path[strlen(draft->from)] != '/' ||
        !file_exists(path))
        return true;
    struct words names = {0};
    struct text text = {0};
    bool done = true;
    if (!listing_read(path, &names)) {
        done = file_read(path, LARGEST_FILE, &text, draft->error);
        char *cut = done && redacted ? redact_lesson(text.bytes) : NULL;
        done = done && put(draft, path + strlen(draft->from), cut ? cut : text.bytes,
                           cut ? strlen(cut) : text.length);
        free(cut);
    }
    ARRAY_EACH(name, names) {
        char *inner = text_format("%s/%s", path, *name);
        done = done && copy(draft, inner, redacted);
        free(inner);
    }
    words_free(&names);
    text_free(&text);
    return done;
}

static bool add_builtin(const struct course *builtin, const char *name, struct text *script,
                        struct error *error) {
    struct text known = {0};
    ARRAY_EACH(chapter, builtin->chapters) {
        if (study_names_chapter(name, *chapter)) {
            text_add_format(script, "    builtin \"%s\",\n", (*chapter)->id);
            text_free(&known);
            return true;
        }
        text_add_format(&known, "%s%s", known.length ? ", " : "", (*chapter)->id);
    }
    error_refuse(error, "There is no built-in chapter '%s'. They are: %s.", name,
                 text_string(&known));
    text_free(&known);
    return false;
}

static bool put_contents(const struct draft *draft, const struct words *chapters) {
    struct course *builtin = chapters->count ? course_load(NULL, draft->error) : NULL;
    struct text script = {0};
    bool done = builtin || !chapters->count;
    text_add(&script, "return course {\n  title = \"My HIP course\",\n"
                      "  -- In order: folders beside this file, and built-in chapters such as "
                      "builtin \"first-hour\".\n"
                      "  chapters = {\n");
    ARRAY_EACH(name, *chapters)
        done = done && add_builtin(builtin, *name, &script, draft->error);
    text_add(&script, "    \"my-chapter\",\n  },\n}\n");
    done = done && put(draft, "lessons/course.lua", script.bytes, script.length);
    text_free(&script);
    course_free(builtin);
    return done;
}

bool authoring_new(const char *folder, const struct words *chapters, struct error *error) {
    char *starter = file_installed("share/hiptutor/starter");
    struct draft draft = {.from = starter, .error = error};
    bool is_new = !file_exists(folder);
    char *all = text_format("%s/", starter);
    bool done = (file_is_folder(starter) ||
                 error_trouble(error, "%s is missing. Install hiptutor again.", starter)) &&
                start_draft(&draft, folder) && copy(&draft, all, false) &&
                put_contents(&draft, chapters);
    done = end_draft(&draft, done, is_new);
    free(all), free(starter);
    return done;
}

static bool copy_script(const struct draft *draft, const char *folder, const char *name) {
    char *path = text_format("%s/%s", folder, name);
    bool done = copy(draft, path, true);
    free(path);
    return done;
}

/* All but the inputs that only hidden runs have. */
static bool copy_lab_files(const struct draft *draft, const struct exercise *exercise) {
    const struct lab *lab = exercise->lab;
    if (!lab || !lab->files || !copy(draft, lab->files, false))
        return !lab || !lab->files;
    ARRAY_EACH(plan, exercise->cases) {
        const char *input = lab->runs.items[plan->run].input;
        bool is_shown = !input;
        ARRAY_EACH(other, exercise->cases) {
            const char *its = lab->runs.items[other->run].input;
            is_shown = is_shown || (!other->hidden && its && strcmp(its, input) == 0);
        }
        char *path =
            is_shown ? NULL
                     : text_format("%s%s/%s", draft->path, lab->files + strlen(draft->from), input);
        if (path)
            file_remove_tree(path);
        free(path);
    }
    return true;
}

static bool copy_lesson(const struct draft *draft, const struct lesson *lesson) {
    bool done = copy(draft, lesson->path, true);
    ARRAY_EACH(part, lesson->parts) {
        if (!part->exercise)
            continue;
        char *given = text_format("%s/templates/%s", draft->from, part->exercise->id);
        done = done && copy(draft, part->exercise->template.path, false) &&
               (part->exercise->graded || copy(draft, given, false));
        free(given);
        done = done && (!part->exercise->headers || copy(draft, part->exercise->headers, false));
        done = done && copy_lab_files(draft, part->exercise);
        ARRAY_EACH(need, part->exercise->needs)
            done = done && (!need->stand_in || copy(draft, need->stand_in, false));
    }
    return done;
}

static size_t count_cases(const struct exercise *exercise, bool hidden) {
    size_t count = 0;
    ARRAY_EACH(plan, exercise->cases)
        count += plan->hidden == hidden;
    return count;
}

static bool is_clean(const struct course *course, const struct course *copied,
                     struct error *error) {
    ARRAY_EACH(own, course->exercises) {
        const struct exercise *exercise = course_exercise(copied, (*own)->id);
        if (!text_starts_with((*own)->lesson->path, course->folder))
            continue;
        if (count_cases(*own, false) == 0)
            return error_refuse(error,
                                "%s: every case of %s is hidden, so students could not check it. "
                                "Add one that is not.",
                                (*own)->lesson->path, (*own)->id);
        if (!exercise || count_cases(exercise, true) > 0 || exercise->answers.count > 0)
            return error_refuse(
                error,
                "%s: the hidden cases or answers of %s cannot be taken out. Write each "
                "`hidden` as an item of a list, and `right` and `wrong` in the exercise's own "
                "table.",
                (*own)->lesson->path, (*own)->id);
    }
    return true;
}

/* An earlier export, or a repository with no course in it yet. Never one with a solution, which may
 * be the only copy. */
static bool may_replace(const struct course *course, const char *folder) {
    char *real = realpath(folder, NULL);
    bool may = real && strcmp(real, course->folder) != 0 &&
               (listing_has(folder, EXPORT_MARK) ||
                (listing_has(folder, ".git") && !listing_has(folder, "lessons") &&
                 !listing_has(folder, "templates") && !listing_has(folder, "kernels") &&
                 !listing_has(folder, "expected")));
    ARRAY_EACH(exercise, course->exercises) {
        const char *solution = (*exercise)->solution.path;
        char *there = file_lies_in(solution, course->folder)
                          ? text_format("%s%s", folder, solution + strlen(course->folder))
                          : NULL;
        may = may && !(there && file_exists(there));
        free(there);
    }
    free(real);
    return may;
}

bool authoring_export(const struct course *course, const char *folder, struct error *error) {
    static const char mark[] = "This is a copy for students. Exporting again replaces its lessons, "
                               "templates, kernels and expected.\n";
    struct draft draft = {
        .from = course->folder, .replaces = may_replace(course, folder), .error = error};
    bool is_new = !file_exists(folder);
    bool done =
        start_draft(&draft, folder) && copy_script(&draft, course->folder, "lessons/course.lua");
    ARRAY_EACH(chapter, course->chapters)
        done = done && copy_script(&draft, (*chapter)->folder, "chapter.lua");
    ARRAY_EACH(lesson, course->lessons)
        done = done && copy_lesson(&draft, *lesson);
    struct course *copied = done ? course_load(draft.path, error) : NULL;
    if (done && !copied)
        error_refuse(error, "The course does not load without its answers and hidden cases: %s",
                     error->message);
    done = copied && is_clean(course, copied, error);
    ARRAY_EACH(own, course->exercises)
        if (done && file_lies_in((*own)->lesson->path, course->folder))
            done = ((*own)->lab ? reference_export
                                : solved_export)(*own, course_exercise(copied, (*own)->id), error);
    course_free(copied);
    char *path = text_format("%s/" EXPORT_MARK, folder);
    done = end_draft(&draft, done, is_new) && file_write(path, mark, strlen(mark), error);
    free(path);
    return done;
}
