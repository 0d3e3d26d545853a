/* Which of a student's files answer which exercise. */
#include "tutor/classroom/choice.h"

#include "grader/base/file.h"
#include "grader/source/encoding.h"

#include <string.h>

enum { MOST_FILES = 200 }; /* as in a snapshot */

static bool ends_with_path(const char *path, const char *ending) {
    size_t length = strlen(path), size = strlen(ending);
    return text_ends_with(path, ending) && (length == size || path[length - size - 1] == '/');
}

/* The item's name as the student's own editor had it. */
static char *original_path(const struct item *item, int *copy) {
    const char *own = file_name(item->name);
    char *original = download_original(own, copy);
    char *path = text_format("%.*s%s", (int)(own - item->name), item->name, original);
    free(original);
    return path;
}

static bool read_text(const struct item *item, struct text *text) {
    struct text raw = {0};
    struct error ignored;
    bool read = !item->refusal && file_read(item->path, CONTENTS_LARGEST_FILE, &raw, &ignored);
    encoding_clean(text_string(&raw), raw.length, text);
    text_free(&raw);
    return read && strlen(text_string(text)) == text->length;
}

static const char *skip_space_and_comments(const char *at) {
    for (const char *end;; at = end) {
        at += strspn(at, " \t\n");
        if (text_starts_with(at, "//"))
            end = strchrnul(at, '\n');
        else if (text_starts_with(at, "/*") && (end = strstr(at + 2, "*/")))
            end += 2;
        else
            return at;
    }
}

/* BY_DEFINITION, BY_ENTRY or BY_NOTHING. */
static enum confidence find_function(const char *source, const char *name) {
    enum confidence found = BY_NOTHING;
    for (const char *at = source; (at = strstr(at, name)); at++) {
        const char *after = at + strlen(name);
        after += strspn(after, " \t\n");
        if (at == source || !strchr(" \t\n*&", at[-1]) || *after != '(')
            continue;
        found = BY_ENTRY;
        for (int depth = 0; *after && (depth += (*after == '(') - (*after == ')')) > 0;)
            after++;
        if (!*after || *skip_space_and_comments(after + 1) == '{')
            return *after ? BY_DEFINITION : found;
        at = after;
    }
    return found;
}

static bool defines_entry(const struct item *item, const struct exercise *exercise) {
    struct text source = {0};
    read_text(item, &source);
    bool defines = find_function(text_string(&source),
                                 exercise->lab ? "main" : exercise->entry.name) == BY_DEFINITION;
    text_free(&source);
    return defines;
}

static void guess_by_entry(const struct item *item, const exercise_list *wanted,
                           struct guess *guess) {
    struct text source = {0};
    size_t fitting = 0;
    struct guess best = {0};
    read_text(item, &source);
    ARRAY_EACH(exercise, *wanted) {
        enum confidence found = !exercise_is_function(*exercise)
                                    ? BY_NOTHING
                                    : find_function(text_string(&source), (*exercise)->entry.name);
        fitting = found > best.confidence ? 1 : fitting + (found && found == best.confidence);
        if (found > best.confidence)
            best = (struct guess){.exercise = *exercise, .confidence = found};
    }
    if (fitting == 1 || (wanted->count == 1 && !wanted->items[0]->project)) {
        guess->exercise = fitting ? best.exercise : wanted->items[0];
        guess->confidence = fitting ? best.confidence : ONLY_ONE_ASKED;
    }
    text_free(&source);
}

/* A project is known by the file that its lesson opens first. */
static const char *first_file(const struct exercise *exercise) {
    return exercise->file + strlen("exercises/") + strlen(exercise->id) + 1;
}

static bool lies_in_project(const struct course *course, const char *name) {
    bool inside = false;
    ARRAY_EACH(exercise, course->exercises) {
        char *folder = (*exercise)->project ? text_format("exercises/%s/", (*exercise)->id) : NULL;
        inside |= folder && strstr(name, folder);
        free(folder);
    }
    return inside;
}

static bool is_example(const struct course *course, const char *name) {
    ARRAY_EACH(example, course->examples)
        if (ends_with_path(name, (*example)->file + strlen("exercises/")))
            return true;
    return false;
}

static struct guess guess_item(const struct item *item, const struct course *course,
                               const exercise_list *wanted) {
    struct guess guess = {0};
    char *path = original_path(item, &guess.copy), *rest = NULL;
    ARRAY_EACH(exercise, course->exercises) {
        bool in_place = ends_with_path(item->name, (*exercise)->file);
        if (in_place || ((*exercise)->project &&
                         ends_with_path(path, (*exercise)->file + strlen("exercises/"))))
            guess = (struct guess){.exercise = *exercise,
                                   .confidence = in_place ? BY_PLACE : BY_NAME,
                                   .copy = in_place ? 0 : guess.copy};
    }
    bool open =
        !guess.exercise && !lies_in_project(course, item->name) && !is_example(course, item->name);
    if (open && wanted->count == 1 && wanted->items[0]->project &&
        ends_with_path(path, first_file(wanted->items[0]))) {
        guess.exercise = wanted->items[0];
        guess.confidence = ONLY_ONE_ASKED;
    } else if (open && (download_is_source(path) || text_ends_with(path, ".txt"))) {
        const struct exercise *named = download_exercise(course, file_name(item->name), &rest);
        if (named && !named->project && download_is_source(path)) {
            guess.exercise = named;
            guess.confidence = !*rest                       ? BY_NAME
                               : defines_entry(item, named) ? BY_WORD_AND_DEFINITION
                                                            : BY_WORD;
        } else {
            guess_by_entry(item, wanted, &guess);
            if (!download_is_source(path) && guess.confidence < BY_ENTRY)
                guess.exercise = NULL;
        }
    }
    free(rest);
    free(path);
    return guess;
}

struct guess *choice_guess(const struct contents *contents, const struct course *course,
                           const exercise_list *wanted) {
    struct guess *guesses = memory_zeroed(contents->items.count + 1, sizeof *guesses);
    for (size_t i = 0; i < contents->items.count; i++)
        guesses[i] = guess_item(&contents->items.items[i], course, wanted);
    return guesses;
}

static bool is_later(const struct item *a, int a_copy, const struct item *b, int b_copy) {
    if (a->serial != b->serial)
        return a->serial > b->serial;
    if (a_copy != b_copy)
        return a_copy > b_copy;
    return !a->refusal != !b->refusal ? !a->refusal : a->time > b->time;
}

/* A later attempt replaces an earlier one, whatever its answer is now called. */
static bool is_better(const struct item *a, const struct guess *of_a, const struct item *b,
                      const struct guess *of_b) {
    if (a->attempted != b->attempted && of_a->confidence >= BY_ENTRY &&
        of_b->confidence >= BY_ENTRY)
        return a->attempted > b->attempted;
    if (of_a->confidence != of_b->confidence)
        return of_a->confidence > of_b->confidence;
    return is_later(a, of_a->copy, b, of_b->copy);
}

const struct item *choice_best(const struct contents *contents, const struct guess *guesses,
                               const struct exercise *exercise, bool late) {
    const struct item *best = NULL;
    const struct guess *leader = NULL;
    for (size_t i = 0; i < contents->items.count; i++) {
        const struct item *item = &contents->items.items[i];
        const struct guess *guess = &guesses[i];
        if (guess->exercise != exercise || (item->late != NULL) != late)
            continue;
        if (!best || is_better(item, guess, best, leader)) {
            best = item;
            leader = guess;
        }
    }
    return best;
}

static bool is_quoted_in(const struct snapshot *answer, const char *name) {
    bool quoted = false;
    char *ending = text_format("%s\"", file_name(name));
    ARRAY_EACH(file, answer->files)
        for (const char *start = text_string(&file->contents), *at = start;
             !quoted && (at = strstr(at, ending)); at++)
            quoted = at > start && strchr("\"/", at[-1]);
    free(ending);
    return quoted;
}

/* The name that the item would have in the answer; NULL if one of that name came later and on time.
 */
static char *name_in_answer(const struct contents *contents, const struct item *item,
                            const char *root) {
    if (!text_starts_with(item->name, root))
        return NULL;
    int copy = 0, other_copy;
    char *name = item->serial ? original_path(item, &copy) : text_copy(item->name);
    for (size_t i = 0; name && item->serial && i < contents->items.count; i++) {
        const struct item *other = &contents->items.items[i];
        char *other_name = original_path(other, &other_copy);
        if (!other->late && strcmp(other_name, name) == 0 &&
            is_later(other, other_copy, item, copy))
            text_replace(&name, NULL);
        free(other_name);
    }
    if (name)
        text_replace(&name, text_copy(name + strlen(root)));
    return name;
}

/* As a learner's own check leaves them out. */
static bool is_by_product(const char *name) {
    return text_starts_with(name, "build/") || strstr(name, "/build/") || text_ends_with(name, "~");
}

/* Adds a project's files, or the files that the answer so far includes. Gives how many. */
static size_t add_companions(const struct contents *contents, struct guess *guesses,
                             const char *root, bool project, struct snapshot *answer) {
    size_t added = 0;
    for (size_t i = 0; i < contents->items.count && answer->files.count <= MOST_FILES; i++) {
        const struct item *item = &contents->items.items[i];
        char *name = guesses[i].used ? NULL : name_in_answer(contents, item, root);
        bool belongs = name && (project ? !is_by_product(name) : is_quoted_in(answer, name));
        struct text text = {0};
        bool usable =
            belongs && (item->late || !snapshot_find(answer, name)) && read_text(item, &text);
        guesses[i].missed = usable && item->late;
        if (usable && !item->late) {
            snapshot_add(answer, name, text_string(&text), text.length);
            guesses[i].used = true;
            added++;
        }
        text_free(&text);
        free(name);
    }
    return added;
}

bool choice_read(const struct contents *contents, struct guess *guesses, const struct item *item,
                 struct snapshot *answer, struct error *error) {
    for (size_t i = 0; i < contents->items.count; i++)
        guesses[i].used = guesses[i].missed = false;
    struct guess *guess = &guesses[item - contents->items.items];
    const struct exercise *exercise = guess->exercise;
    const char *name = exercise->project ? first_file(exercise) : file_name(exercise->file);
    struct text raw = {0}, clean = {0};
    if (item->refusal)
        return error_refuse(error, "%s was refused: %s.", item->shown, item->refusal);
    bool read = file_read(item->path, CONTENTS_LARGEST_FILE, &raw, error);
    encoding_clean(text_string(&raw), raw.length, &clean);
    snapshot_add(answer, name, text_string(&clean), clean.length);
    guess->used = true;
    int depth = (int)(file_name(name) - name);
    char *root = text_format("%.*s", (int)(file_name(item->name) - item->name) - depth, item->name);
    while (read && add_companions(contents, guesses, root, exercise->project, answer) > 0)
        continue;
    free(root);
    text_free(&raw), text_free(&clean);
    return read && (answer->files.count <= MOST_FILES ||
                    error_refuse(error, "%s comes with more files than an answer may have: %d.",
                                 item->shown, MOST_FILES));
}

char *choice_own_name(const struct item *item, const struct exercise *exercise) {
    int copy;
    char *name = item->serial ? original_path(item, &copy) : text_copy(item->name);
    for (const char *at = exercise->project ? first_file(exercise) : NULL; at;
         at = strchr(at + 1, '/'))
        text_replace(&name, file_folder(name));
    return name;
}
