/* Sources made ready for a compiler. */
#include "grader/compile/stage.h"

#include "grader/base/file.h"
#include "grader/source/directive.h"
#include "grader/source/encoding.h"
#include "simulator/protocol/learners_file.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

enum { SOURCE_LIMIT = 64 << 20 };

static bool has_suffix(const char *name, const char *const *suffixes) {
    for (; *suffixes; suffixes++)
        if (text_ends_with(name, *suffixes))
            return true;
    return false;
}

static bool is_hip_name(const char *name) {
    return has_suffix(name, (const char *const[]){".cpp", ".cc", ".cxx", ".hip", ".cu", NULL});
}

static char *tame_name(const char *name) {
    enum { LONGEST = 100 };
    char *tame = text_format("%.*s", LONGEST, name);
    for (char *at = tame; *at; at++)
        if (!file_is_tame((char[]){at == tame ? *at : '_', *at, '\0'}) || *at == '/')
            *at = '_';
    if (!is_hip_name(tame))
        text_replace(&tame, text_format("%s.cpp", tame));
    return tame;
}

static void add_alias(struct stage *stage, const char *seen, const char *shown) {
    ARRAY_PUSH(stage->aliases, (struct alias){text_copy(seen), text_copy(shown)});
}

bool stage_open(struct stage *stage, struct error *error) {
    *stage = (struct stage){.outer = file_make_scratch(error), .closed = true};
    if (!stage->outer)
        return false;
    stage->scratch = text_format("%s/stage", stage->outer);
    return file_make_folder(stage->scratch, error);
}

bool stage_reaches_out(const char *text, bool quotes_are_staged) {
    if (strstr(text, "__has_include") || strstr(text, ".incbin") || strstr(text, "__TIME") ||
        strstr(text, "__DATE__"))
        return true;
    struct directive_scan scan = {.at = text};
    for (struct directive found; !quotes_are_staged && directive_next(&scan, &found);)
        if (found.kind == DIRECTIVE_QUOTED_INCLUDE || found.kind == DIRECTIVE_COMPUTED_INCLUDE)
            return true;
    return false;
}

bool stage_snapshot(struct stage *stage, const struct snapshot *snapshot, const char *ending,
                    struct error *error) {
    if (snapshot->files.count == 0)
        return error_refuse(error, "The answer has no file. Name the file to check.");
    stage->folder = text_format("%s/source", stage->scratch);
    const struct snapshot_file *first = &snapshot->files.items[0];
    char *name = tame_name(first->name);
    struct snapshot copy = {0};
    ARRAY_EACH(file, snapshot->files) {
        struct text clean = {0};
        encoding_clean(file->contents.bytes, file->contents.length, &clean);
        directive_blank_lines(clean.bytes);
        text_add(&clean, file == first ? ending : "");
        if (file == first || strcmp(file->name, name) != 0)
            snapshot_add(&copy, file == first ? name : file->name, clean.bytes, clean.length);
        digest_add(&stage->contents, file->name);
        digest_add_bytes(&stage->contents, clean.bytes, clean.length);
        stage->closed &= !stage_reaches_out(clean.bytes, true);
        text_free(&clean);
    }
    words_add(&stage->sources, name);
    add_alias(stage, name, first->name);
    bool done = snapshot_write(&copy, stage->folder, error);
    snapshot_free(&copy);
    free(name);
    return done;
}

char *stage_tame(struct stage *stage, const char *path) {
    char *real = file_is_tame(path) ? NULL : realpath(path, NULL);
    if (!real)
        return text_copy(file_is_tame(path) ? path : "/nonexistent");
    const char *suffix = strrchr(file_name(real), '.');
    char *link = text_format("%s/link%d%s", stage->scratch, stage->links++,
                             suffix && file_is_tame(suffix) ? suffix : "");
    if (symlink(real, link) == 0 && file_is_folder(real)) {
        char *seen = text_format("%s/", link), *shown = text_format("%s/", path);
        add_alias(stage, seen, shown);
        free(shown);
        free(seen);
    }
    free(real);
    return link;
}

static bool is_clean(const struct text *bytes) {
    struct text clean = {0};
    encoding_clean(bytes->bytes, bytes->length, &clean);
    directive_blank_lines(clean.bytes);
    bool same =
        clean.length == bytes->length && memcmp(clean.bytes, text_string(bytes), clean.length) == 0;
    text_free(&clean);
    return same;
}

/* The source and the headers beside it if one of the headers needs cleaning, and otherwise nothing.
 */
static struct snapshot headers_to_copy(const char *path) {
    struct snapshot snapshot = {0};
    struct error ignored;
    snapshot_read(&snapshot, path, &ignored);
    for (size_t i = 1; i < snapshot.files.count; i++)
        if (!is_clean(&snapshot.files.items[i].contents))
            return snapshot;
    snapshot_free(&snapshot);
    return snapshot;
}

static bool add_copy(struct stage *stage, const char *path, const struct text *clean,
                     const struct snapshot *headers, struct error *error) {
    char *name = tame_name(file_name(path)), *home = file_folder(path);
    char *folder = text_format("%s/copy%zu/", stage->scratch, stage->sources.count);
    char *copy = text_format("%s%s", folder, name);
    char *shown_folder = text_format("%.*s", (int)(file_name(path) - path), path);
    char *tame_home = stage_tame(stage, home);
    words_add_format(&stage->flags, "-iquote%s", tame_home);
    words_add(&stage->sources, copy);
    add_alias(stage, copy, path);
    add_alias(stage, folder, shown_folder);
    stage->closed = false;
    bool done = snapshot_write(headers, folder, error) &&
                file_write(copy, clean->bytes, clean->length, error);
    free(tame_home);
    free(shown_folder);
    free(copy);
    free(folder);
    free(home);
    free(name);
    return done;
}

static bool add_source(struct stage *stage, const char *path, const struct text *bytes,
                       struct error *error) {
    struct text clean = {0};
    encoding_clean(bytes->bytes, bytes->length, &clean);
    directive_blank_lines(clean.bytes);
    struct snapshot headers = headers_to_copy(path);
    ARRAY_EACH(header, headers.files)
        directive_blank_lines(header->contents.bytes);
    bool done = true, as_it_is = is_clean(bytes) && !headers.files.count;
    if (strlen(clean.bytes) != clean.length)
        done =
            error_refuse(error, "%s is neither source code nor a program that can run here.", path);
    else if (as_it_is && file_is_tame(path) && (is_hip_name(path) || text_ends_with(path, ".c")))
        words_add(&stage->sources, path);
    else
        done = add_copy(stage, path, &clean, &headers, error);
    snapshot_free(&headers);
    digest_add(&stage->contents, path);
    digest_add_bytes(&stage->contents, clean.bytes, clean.length);
    stage->closed &= !stage_reaches_out(clean.bytes, false);
    text_free(&clean);
    return done;
}

bool stage_is_object(const char *path) {
    return has_suffix(path, (const char *const[]){".o", ".a", ".so", NULL});
}

bool stage_file(struct stage *stage, const char *path, struct error *error) {
    if (stage_is_object(path) && file_exists(path)) {
        char *tame = stage_tame(stage, path);
        words_add(&stage->objects, tame);
        stage->closed = false;
        free(tame);
        return true;
    }
    struct text bytes = {0};
    bool done =
        file_read(path, SOURCE_LIMIT, &bytes, error) && add_source(stage, path, &bytes, error);
    text_free(&bytes);
    return done;
}

/* Tools put the folder that they ran in before a relative name. */
static const char *bare(const struct stage *stage, const char *seen) {
    size_t length = stage->folder ? strlen(stage->folder) : 0;
    if (length && strncmp(seen, stage->folder, length) == 0 && seen[length] == '/')
        seen += length + 1;
    while (text_starts_with(seen, "./"))
        seen += 2;
    return seen;
}

bool stage_is_learners(const struct stage *stage, const char *seen) {
    seen = bare(stage, seen);
    if (words_has(&stage->sources, seen))
        return true;
    if (*seen == '<' || !is_learners_file(NULL, seen))
        return false;
    return stage->folder ? *seen != '/'
                         : !text_starts_with(seen, "/usr/") && !text_starts_with(seen, "/opt/");
}

char *stage_read(const struct stage *stage, const char *seen) {
    seen = bare(stage, seen);
    /* A name from a #line directive could lead anywhere. */
    if (stage->folder && (*seen == '/' || strstr(seen, "../")))
        return text_copy("");
    char *path = stage->folder ? text_format("%s/%s", stage->folder, seen) : text_copy(seen);
    struct text text = {0};
    struct error ignored;
    file_read(path, SOURCE_LIMIT, &text, &ignored);
    free(path);
    return text_take(&text);
}

/* Quotes, spaces and joined lines can break a phrase up, and a tool puts it together again. */
static char *letters_of(const char *bytes, size_t length) {
    char *letters = memory_zeroed(length + 1, 1), *end = letters;
    for (size_t i = 0; i < length; i++)
        if (isalpha((unsigned char)bytes[i]))
            *end++ = bytes[i];
    return letters;
}

static bool path_mentions(const char *path, const char *wanted) {
    struct snapshot snapshot = {0};
    struct error ignored;
    bool found = false;
    snapshot_read(&snapshot, path, &ignored);
    ARRAY_EACH(file, snapshot.files) {
        char *letters = letters_of(file->contents.bytes, file->contents.length);
        found = found || strstr(letters, wanted);
        free(letters);
    }
    snapshot_free(&snapshot);
    return found;
}

bool stage_mentions(const struct stage *stage, const char *phrase) {
    char *wanted = letters_of(phrase, strlen(phrase));
    bool found = stage->folder && path_mentions(stage->folder, wanted);
    ARRAY_EACH(source, stage->sources)
        found = found || (!stage->folder && path_mentions(*source, wanted));
    free(wanted);
    return found;
}

char *stage_show(const struct stage *stage, const char *seen) {
    seen = bare(stage, seen);
    ARRAY_EACH(alias, stage->aliases)
        if (text_ends_with(alias->seen, "/") ? text_starts_with(seen, alias->seen)
                                             : strcmp(seen, alias->seen) == 0)
            return text_format("%s%s", alias->shown, seen + strlen(alias->seen));
    return text_copy(seen);
}

void stage_rename(const struct stage *stage, struct finding *finding) {
    if (finding->file)
        text_replace(&finding->file, stage_show(stage, finding->file));
    ARRAY_EACH(place, finding->related)
        if (place->file)
            text_replace(&place->file, stage_show(stage, place->file));
}

void stage_free(struct stage *stage) {
    if (stage->outer)
        file_remove_scratch(stage->outer);
    free(stage->outer);
    free(stage->scratch);
    free(stage->folder);
    words_free(&stage->sources);
    words_free(&stage->objects);
    words_free(&stage->flags);
    ARRAY_EACH(alias, stage->aliases) {
        free(alias->seen);
        free(alias->shown);
    }
    ARRAY_FREE(stage->aliases);
    *stage = (struct stage){0};
}
