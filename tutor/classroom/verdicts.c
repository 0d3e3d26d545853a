/* What a grader browses. */
#include "tutor/classroom/verdicts.h"

#include "grader/base/file.h"
#include "grader/base/json.h"
#include "tutor/classroom/escape.h"
#include "tutor/classroom/name.h"
#include "tutor/classroom/reports.h"
#include "tutor/classroom/review.h"
#include "tutor/classroom/similar.h"

#include <string.h>

static struct digest digest_own(const struct exercise *exercise, const struct answer *answer,
                                const char *copy_to) {
    struct snapshot files = {0};
    struct error ignored;
    answer_read(exercise, answer, &files, &ignored);
    if (copy_to && file_make_folder(copy_to, &ignored))
        snapshot_write(&files, copy_to, &ignored);
    struct digest digest = similar_digest(&files, !exercise_is_function(exercise));
    snapshot_free(&files);
    return digest;
}

/* Copies the answer to where the detectors want it, and gives its digest. */
static bool export_source(const struct grading *grading, const struct student *student,
                          const struct grade *grade, struct digest *digest, json_t *item,
                          struct error *error) {
    char *name = name_for_file(student->label),
         *kept = folder_answer_path(grading->folder, &grade->task);
    char *relative = text_format("sources/%s/students/%s", grade->task.exercise->id, name),
         *path = folder_path(grading->folder, relative);
    struct snapshot files = {0};
    struct error unread;
    bool done = !snapshot_read(&files, kept, &unread) ||
                (file_make_folder(path, error) && snapshot_write(&files, path, error));
    *digest = files.files.count
                  ? similar_digest(&files, !exercise_is_function(grade->task.exercise))
                  : (struct digest){0};
    json_put_text(item, "source", relative);
    snapshot_free(&files);
    free(name), free(kept), free(relative), free(path);
    return done;
}

/* The members of a group share one upload, so they are alike of course. */
static char *list_alike(const struct grading *grading, size_t exercise,
                        const struct digest *digests, size_t own, bool is_solution) {
    const struct student *students = grading->intake->students.items;
    struct text names = {0};
    text_add(&names, is_solution ? "the solution" : "");
    for (size_t i = 0; i < grading->intake->students.count; i++)
        if (strcmp(digests[i].hex, digests[own].hex) == 0 &&
            strcmp(grading_at(grading, &students[i], exercise)->file,
                   grading_at(grading, &students[own], exercise)->file) != 0)
            text_add_format(&names, "%s%s", names.length ? "; " : "", students[i].label);
    return text_take(&names);
}

static bool add_exercise(const struct grading *grading, size_t index, json_t *list,
                         struct text *similar, struct error *error) {
    const struct exercise *exercise = grading->exercises.items[index];
    const struct student *students = grading->intake->students.items;
    size_t count = grading->intake->students.count, first = json_array_size(list);
    struct digest *digests = memory_zeroed(count + 1, sizeof *digests);
    bool done = true, any = false;
    for (size_t i = 0; i < count; i++) {
        const struct grade *grade = grading_at(grading, &students[i], index);
        char *feedback = feedback_text(grading, grade);
        json_t *item = json_pack("{so ss ss so}", "student", json_printable(students[i].label),
                                 "exercise", exercise->id, "verdict", mark_name(grade->mark),
                                 "feedback", json_printable(feedback));
        json_put_text(item, "overridden_from", grade->override ? mark_name(grade->checked) : NULL);
        json_array_append_new(list, item);
        any |= grade->task.exercise != NULL;
        done = done && (!grade->task.exercise ||
                        export_source(grading, &students[i], grade, &digests[i], item, error));
        free(feedback);
    }
    char *base = text_format("%s/sources/%s/template", grading->folder->path, exercise->id);
    struct digest template = digest_own(exercise, &exercise->template, any ? base : NULL),
                  solution = digest_own(exercise, &exercise->solution, NULL);
    for (size_t i = 0; i < count; i++) {
        if (!*digests[i].hex || strcmp(digests[i].hex, template.hex) == 0)
            continue;
        char *alike =
            list_alike(grading, index, digests, i, strcmp(digests[i].hex, solution.hex) == 0);
        json_put_text(json_array_get(list, first + i), "same_as", *alike ? alike : NULL);
        if (*alike)
            ESCAPE_CSV_ROW(similar, exercise->id, students[i].label, alike);
        free(alike);
    }
    free(base), free(digests);
    return done;
}

bool verdicts_write(const struct grading *grading, struct error *error) {
    char *sources = folder_path(grading->folder, "sources");
    json_t *list = json_array();
    struct text similar = {0}, page = {0};
    bool done = true;
    file_remove_tree(sources);
    ESCAPE_CSV_ROW(&similar, "exercise", "student", "same_as");
    for (size_t i = 0; done && i < grading->exercises.count; i++)
        done = add_exercise(grading, i, list, &similar, error);
    char *html = verdicts_html(grading->folder->path, list);
    text_add(&page, html);
    done = done && folder_write(grading->folder, "similar.csv", &similar, error) &&
           folder_write(grading->folder, "verdicts.html", &page, error) &&
           folder_write_json(grading->folder, VERDICTS_FILE, json_incref(list), error);
    json_decref(list);
    text_free(&similar), text_free(&page);
    free(html), free(sources);
    return done;
}

json_t *verdicts_read(const char *folder, struct error *error) {
    char *path = text_format("%s/" VERDICTS_FILE, folder);
    json_t *list = json_load_file(path, 0, NULL);
    free(path);
    if (json_array_size(list) > 0)
        return list;
    json_decref(list);
    error_refuse(error,
                 "%s is a grading folder that has no " VERDICTS_FILE " yet. Grade into it again.",
                 folder);
    return NULL;
}

void verdicts_source(const char *folder, const json_t *item, struct snapshot *files) {
    char *path = text_format("%s/%s", folder, json_key_string(item, "source"));
    struct error ignored;
    if (*json_key_string(item, "source"))
        snapshot_read(files, path, &ignored);
    free(path);
}

static void add_listing(struct text *out, const struct snapshot_file *file) {
    char *source = text_printable(text_string(&file->contents), file->contents.length),
         *rest = source;
    text_add(out, "<h3>");
    escape_markup(out, file->name);
    text_add(out, "</h3><ol class=\"source\">\n");
    for (const char *line; (line = strsep(&rest, "\n")) && (rest || *line);) {
        text_add(out, "<li>");
        escape_markup(out, line);
        text_add(out, "</li>\n");
    }
    text_add(out, "</ol>");
    free(source);
}

static void add_remark(struct text *out, const char *words, const char *value) {
    if (!*value)
        return;
    text_add_format(out, " <small>%s ", words);
    escape_markup(out, value);
    text_add(out, "</small>");
}

static void add_item(struct text *out, const char *folder, const json_t *item) {
    struct snapshot files = {0};
    const char *verdict = json_key_string(item, "verdict");
    text_add_format(out, "<details><summary><span class=\"key verdict %s\">",
                    strcmp(verdict, "pass") == 0   ? "pass"
                    : strcmp(verdict, "fail") == 0 ? "stuck"
                                                   : "trying");
    escape_markup(out, verdict);
    text_add(out, "</span> ");
    escape_markup(out, json_key_string(item, "student"));
    add_remark(out, "set by the instructor; checked as", json_key_string(item, "overridden_from"));
    add_remark(out, "the same, but for names and layout, as", json_key_string(item, "same_as"));
    text_add(out, "</summary><div class=\"pair\"><pre>");
    escape_markup(out, json_key_string(item, "feedback"));
    text_add(out, "</pre><div>");
    verdicts_source(folder, item, &files);
    ARRAY_EACH(file, files.files)
        add_listing(out, file);
    text_add(out, "</div></div></details>\n");
    snapshot_free(&files);
}

char *verdicts_html(const char *folder, const json_t *list) {
    struct text out = {0};
    const char *exercise = "";
    size_t index;
    const json_t *item;
    review_page_begin(&out, "Verdicts");
    text_add(&out, "<p>Each answer was built and checked from its source. Answers that are alike "
                   "are something to look at, "
                   "and no verdict: a short exercise has few ways to be right.</p>\n");
    json_array_foreach(list, index, item) {
        if (!json_key_is(item, "exercise", exercise)) {
            text_add(&out, "<h2>");
            escape_markup(&out, exercise = json_key_string(item, "exercise"));
            text_add(&out, "</h2>\n");
        }
        add_item(&out, folder, item);
    }
    text_add(&out, "</html>\n");
    return text_take(&out);
}
