/* The names of a history's entries: 20260131T093005123Z-1f2e3d4c+vector_scale+fail+out-of-bounds.
 */
#include "tutor/progress/event.h"

#include "grader/base/random.h"
#include "grader/base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define CLOCK_MARK "+clock-"

static const char *const kind_names[EVENT_KIND_COUNT] = {"attempt", "hint",  "solution",
                                                         "saved",   "reset", "restore"};
static const uint64_t stamp_day = 1000000000;

const char *event_kind_name(enum event_kind kind) {
    return kind_names[kind];
}

static time_t stamp_time(const struct event *event) {
    int date = (int)(event->stamp / stamp_day), clock = (int)(event->stamp % stamp_day / 1000);
    struct tm parts = {.tm_year = date / 10000 - 1900,
                       .tm_mon = date / 100 % 100 - 1,
                       .tm_mday = date % 100,
                       .tm_hour = clock / 10000,
                       .tm_min = clock / 100 % 100,
                       .tm_sec = clock % 100};
    return timegm(&parts);
}

time_t event_time(const struct event *event) {
    return event->clock ? event->clock : stamp_time(event);
}

json_t *event_time_json(const struct event *event) {
    time_t seconds = event_time(event);
    struct tm parts;
    char text[32];
    strftime(text, sizeof text, "%FT%TZ", gmtime_r(&seconds, &parts));
    return json_string(text);
}

void event_stamp(struct event *event, const struct event *previous) {
    enum { SLIP_MILLISECONDS = 10 * 60 * 1000, LAST_DATE = 99990101 };
    struct timespec clock;
    clock_gettime(CLOCK_REALTIME, &clock);
    int64_t now = clock.tv_sec * 1000 + clock.tv_nsec / 1000000;
    int64_t last = previous ? stamp_time(previous) * 1000 + (int64_t)(previous->stamp % 1000) : 0;
    event->clock = last - now >= SLIP_MILLISECONDS ? clock.tv_sec : 0;
    /* A name has no room for a later year. */
    if (now <= last && previous->stamp / stamp_day < LAST_DATE)
        now = last + 1;
    time_t seconds = now / 1000;
    struct tm parts;
    char digits[32];
    strftime(digits, sizeof digits, "%Y%m%d%H%M%S", gmtime_r(&seconds, &parts));
    event->stamp = strtoull(digits, NULL, 10) * 1000 + (uint64_t)(now % 1000);
    /* An id starts with a letter, so that it is never taken for an attempt's number. */
    snprintf(event->id, sizeof event->id, "%x%07x", 10 + random_below(6),
             random_bits() & 0xfffffff);
}

char *event_name(const struct event *event) {
    struct text name = {0};
    text_add_format(&name, "%08" PRIu64 "T%09" PRIu64 "Z-%s+%s+%s", event->stamp / stamp_day,
                    event->stamp % stamp_day, event->id, event->exercise,
                    event->kind == EVENT_ATTEMPT ? verdict_name(event->verdict)
                                                 : kind_names[event->kind]);
    if (event->kind == EVENT_HINT)
        text_add_format(&name, "+%d", event->number);
    for (int i = 0; i < event->finding_count; i++)
        text_add_format(&name, "+%s", finding_kind_name(event->findings[i]));
    if (event->clock)
        text_add_format(&name, CLOCK_MARK "%" PRId64, event->clock);
    return text_take(&name);
}

static bool parse_stamp(const char *word, struct event *event) {
    static const char shape[] = "ddddddddTdddddddddZ-";
    for (const char *wanted = shape; *wanted; wanted++, word++) {
        if (*wanted == 'd' ? *word < '0' || *word > '9' : *word != *wanted)
            return false;
        if (*wanted == 'd')
            event->stamp = event->stamp * 10 + (uint64_t)(*word - '0');
    }
    for (int i = 0; i < EVENT_ID_LENGTH; i++)
        if ((word[i] < '0' || word[i] > '9') && (word[i] < 'a' || word[i] > 'f'))
            return false;
    memcpy(event->id, word, EVENT_ID_LENGTH);
    return true;
}

/* The history may be anyone's, and the id ends up on screens and in spreadsheets. */
static bool is_exercise_id(const char *word) {
    for (const char *at = word; *at; at++) {
        bool letter = (*at | 0x20) >= 'a' && (*at | 0x20) <= 'z', digit = *at >= '0' && *at <= '9';
        if (!letter && !digit && *at != '_' && (at == word || (*at != '-' && *at != '.')))
            return false;
    }
    return *word != '\0';
}

static bool parse_kind(const char *word, struct event *event) {
    if (verdict_parse(word, &event->verdict))
        return true;
    for (event->kind = EVENT_HINT; event->kind < EVENT_KIND_COUNT; event->kind++)
        if (strcmp(word, kind_names[event->kind]) == 0)
            return true;
    return false;
}

static char *next_word(char **rest) {
    char *word = *rest, *end = word ? strchr(word, '+') : NULL;
    if (end)
        *end = '\0';
    *rest = end ? end + 1 : NULL;
    return word;
}

bool event_parse(char *name, struct event *event) {
    enum { MOST_HINTS = 1000, LONGEST_CLOCK = 11 };
    *event = (struct event){.kind = EVENT_ATTEMPT};
    const char *last = strrchr(name, '+');
    if (last && text_starts_with(last, CLOCK_MARK) &&
        strlen(last + strlen(CLOCK_MARK)) <= LONGEST_CLOCK)
        event->clock = llabs(strtoll(last + strlen(CLOCK_MARK), NULL, 10));
    const char *stamp = next_word(&name);
    event->exercise = next_word(&name);
    const char *kind = next_word(&name);
    if (!kind || !parse_stamp(stamp, event) || !is_exercise_id(event->exercise) ||
        !parse_kind(kind, event))
        return false;
    if (event->kind == EVENT_HINT) {
        long number = name ? strtol(name, NULL, 10) : 0;
        event->number = (int)number;
        return number >= 1 && number <= MOST_HINTS;
    }
    for (const char *word; event->finding_count < EVENT_FINDINGS && (word = next_word(&name));)
        event->finding_count += finding_kind_parse(word, &event->findings[event->finding_count]);
    return true;
}
