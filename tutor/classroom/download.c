/* The names of downloaded files. */
#include "tutor/classroom/download.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>

enum pattern {
    PATTERN_MOODLE,
    PATTERN_BLACKBOARD,
    PATTERN_CANVAS,
    PATTERN_CANVAS_ANONYMOUS,
    PATTERN_DATE,
    PATTERN_COPY,
    PATTERN_SOURCE,
    PATTERN_COUNT
};
enum { MOST_GROUPS = 7 };

/* An upload with its number, or what was typed into the page. */
#define CANVAS_FILE "(([0-9]+)_(.+)|text\\.html|link\\.html)$"

static bool matches(enum pattern pattern, const char *name, regmatch_t groups[MOST_GROUPS]) {
    static const char *const sources[PATTERN_COUNT] = {
        [PATTERN_MOODLE] = "(_([0-9]+))?_assignsubmission_[a-z]+_?(.*)$",
        [PATTERN_CANVAS] = "^(_late)?_([0-9]+)_" CANVAS_FILE,
        [PATTERN_CANVAS_ANONYMOUS] = "^(late_)?anon_([a-z0-9]+)_" CANVAS_FILE,
        [PATTERN_BLACKBOARD] = "_(attempt|poging|尝试)_([0-9]{4}(-[0-9]{2}){5})(\\.txt|_(.+))$",
        [PATTERN_DATE] = "^_20[0-9]{2}_(0?[1-9]|1[0-2])_",
        [PATTERN_COPY] = "(-([0-9]{1,3})| ?\\(([0-9]{1,3})\\))(\\.[^.]+)?$",
        [PATTERN_SOURCE] = "\\.(cpp|hip|cc|cxx|c\\+\\+|cu|c)$",
    };
    static regex_t compiled[PATTERN_COUNT];
    static bool ready[PATTERN_COUNT];
    if (!ready[pattern])
        ready[pattern] =
            regcomp(&compiled[pattern], sources[pattern], REG_EXTENDED | REG_ICASE) == 0;
    return regexec(&compiled[pattern], name, MOST_GROUPS, groups, 0) == 0;
}

static char *group_of(const char *name, regmatch_t group) {
    return group.rm_so < 0
               ? text_copy("")
               : text_format("%.*s", (int)(group.rm_eo - group.rm_so), name + group.rm_so);
}

static struct download canvas_download(char *person, const char *rest, const regmatch_t *groups) {
    bool uploaded = groups[4].rm_so >= 0;
    return (struct download){.platform = PLATFORM_CANVAS,
                             .person = person,
                             .id = group_of(rest, groups[2]),
                             .file = group_of(rest, groups[uploaded ? 5 : 3]),
                             .late = groups[1].rm_so >= 0,
                             .serial = uploaded ? strtoll(rest + groups[4].rm_so, NULL, 10) : 0};
}

/* Canvas leaves only small letters, digits and underscores of a name. That, and a date, tell
 * "de_witt_7_99_a.cpp" from a student's own "my_lab_2026_03_01.cpp". */
static bool can_end_canvas_name(const char *name, const char *end) {
    regmatch_t groups[MOST_GROUPS];
    if (!memchr(name, '_', (size_t)(end - name)))
        return true;
    for (const char *at = name; at < end; at++)
        if (isascii(*at) && !islower(*at) && !isdigit(*at) && *at != '_')
            return false;
    return !matches(PATTERN_DATE, end, groups);
}

static void add_canvas_readings(const char *name, download_list *readings) {
    regmatch_t groups[MOST_GROUPS];
    if (matches(PATTERN_CANVAS_ANONYMOUS, name, groups)) {
        ARRAY_PUSH(*readings, canvas_download(text_copy(""), name, groups));
        readings->items[readings->count - 1].anonymous = true;
        return;
    }
    for (const char *at = name; (at = strchr(at, '_')); at++)
        if (can_end_canvas_name(name, at) && matches(PATTERN_CANVAS, at, groups)) {
            ARRAY_PUSH(*readings,
                       canvas_download(text_format("%.*s", (int)(at - name), name), at, groups));
            at += groups[2].rm_so - 1; /* past any LATE */
        }
}

/* The word for "attempt" is in the site's language. Beside an attempt's files lies a text that
 * Blackboard writes, which is no answer. */
static struct download blackboard_download(const char *name, const regmatch_t *groups) {
    struct tm parts = {.tm_isdst = -1};
    time_t attempted =
        strptime(name + groups[2].rm_so, "%Y-%m-%d-%H-%M-%S", &parts) ? mktime(&parts) : 0;
    return (struct download){.platform = PLATFORM_BLACKBOARD,
                             .person = text_format("%.*s", (int)groups[0].rm_so, name),
                             .id = text_copy(""),
                             .file = groups[5].rm_so >= 0 ? group_of(name, groups[5])
                                                          : text_copy(DOWNLOAD_RECEIPT),
                             .serial = attempted,
                             .attempted = attempted};
}

download_list download_readings(const char *name) {
    download_list readings = {0};
    regmatch_t groups[MOST_GROUPS], attempt[MOST_GROUPS];
    bool moodle = matches(PATTERN_MOODLE, name, groups) && groups[0].rm_so > 0;
    /* What follows a platform's mark is the student's to choose, so the earlier mark counts. */
    if (matches(PATTERN_BLACKBOARD, name, attempt) && attempt[0].rm_so > 0 &&
        (!moodle || attempt[0].rm_so < groups[0].rm_so))
        ARRAY_PUSH(readings, blackboard_download(name, attempt));
    else if (moodle)
        ARRAY_PUSH(readings,
                   (struct download){.platform = PLATFORM_MOODLE,
                                     .person = text_format("%.*s", (int)groups[0].rm_so, name),
                                     .id = group_of(name, groups[2]),
                                     .file = group_of(name, groups[3])});
    add_canvas_readings(name, &readings);
    return readings;
}

struct download download_choose(download_list *readings, size_t index) {
    struct download chosen = {0};
    for (size_t i = 0; i < readings->count; i++)
        if (i == index)
            chosen = readings->items[i];
        else
            download_free(&readings->items[i]);
    ARRAY_FREE(*readings);
    return chosen;
}

struct download download_parse(const char *name) {
    download_list readings = download_readings(name);
    return download_choose(&readings, 0);
}

void download_free(struct download *download) {
    free(download->person), free(download->id), free(download->file);
}

static bool strip_copy(char *name, int *copy) {
    regmatch_t groups[MOST_GROUPS];
    if (!matches(PATTERN_COPY, name, groups))
        return false;
    *copy += (int)strtol(name + groups[groups[2].rm_so >= 0 ? 2 : 3].rm_so, NULL, 10);
    memmove(name + groups[1].rm_so, name + groups[1].rm_eo, strlen(name + groups[1].rm_eo) + 1);
    return true;
}

char *download_original(const char *name, int *copy) {
    char *original = text_copy(name);
    *copy = 0;
    for (bool changed = true; changed;) {
        changed = strip_copy(original, copy);
        char *ending = strrchr(original, '.');
        if (ending && ending != strchr(original, '.') && strcasecmp(ending, ".txt") == 0) {
            *ending = '\0';
            changed = true;
        }
    }
    return original;
}

bool download_is_source(const char *name) {
    int copy;
    regmatch_t groups[MOST_GROUPS];
    char *original = download_original(name, &copy);
    bool is = matches(PATTERN_SOURCE, original, groups);
    free(original);
    return is;
}

static bool is_gap(char letter) {
    return letter && strchr(" _-.", letter);
}

/* Where the id ends if it starts at `at`, whatever the case and the gaps between its words. */
static const char *skip_id(const char *at, const char *id) {
    for (; *id; id++) {
        if (is_gap(*id))
            at += is_gap(*at);
        else if (tolower((unsigned char)*at++) != tolower((unsigned char)*id))
            return NULL;
    }
    return !*at || is_gap(*at) ? at : NULL;
}

static const struct exercise *find_in_stem(const struct course *course, const char *stem,
                                           char **rest) {
    const struct exercise *found = NULL;
    *rest = text_copy(stem);
    ARRAY_EACH(exercise, course->exercises)
        for (const char *at = stem, *end; *at; at++)
            if ((at == stem || is_gap(at[-1])) && (end = skip_id(at, (*exercise)->id)) &&
                (!found || strlen((*exercise)->id) > strlen(found->id))) {
                found = *exercise;
                text_replace(rest, at == stem ? text_copy(end + is_gap(*end))
                                              : text_format("%.*s", (int)(at - stem - 1), stem));
            }
    return found;
}

const struct exercise *download_exercise(const struct course *course, const char *name,
                                         char **rest) {
    int copy;
    char *stem = download_original(name, &copy), *ending = strrchr(stem, '.');
    if (ending)
        *ending = '\0';
    /* An id may itself end as a copy's name does: "lab-2". */
    char *whole = text_format("%.*s", (int)strcspn(name, "."), name);
    const struct exercise *found = find_in_stem(course, whole, rest);
    if (!found || **rest) {
        char *other_rest;
        const struct exercise *other = find_in_stem(course, stem, &other_rest);
        bool better = !found || (other && strlen(other->id) >= strlen(found->id));
        found = better ? other : found;
        free(better ? *rest : other_rest);
        *rest = better ? other_rest : *rest;
    }
    free(whole);
    free(stem);
    return found;
}
