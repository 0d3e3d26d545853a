/* One entry of a learner's history. Its name in the repository holds all of it, so that a history
 * can be summed up from a few folder listings. */
#ifndef TUTOR_PROGRESS_EVENT_H
#define TUTOR_PROGRESS_EVENT_H

#include "grader/verdict/result.h"

#include <time.h>

enum event_kind {
    EVENT_ATTEMPT,
    EVENT_HINT,
    EVENT_SOLUTION,
    EVENT_SAVED, /* the learner's files, just before a reset or a restore */
    EVENT_RESET,
    EVENT_RESTORE,
    EVENT_KIND_COUNT
};

enum { EVENT_ID_LENGTH = 8, EVENT_FINDINGS = 4, EVENT_OBJECT_BYTES = 20 };

struct event {
    enum event_kind kind;
    uint64_t stamp; /* UTC by the learner's clock, as the digits YYYYMMDDhhmmssmmm */
    /* What the clock said, in seconds, if it had been set far back; else 0. The stamp is then just
     * past the one before, so that it still gives the order. */
    int64_t clock;
    char id[EVENT_ID_LENGTH + 1];
    const char *exercise;
    int number;           /* of an attempt at its exercise, or of a hint; from 1 */
    enum verdict verdict; /* of an attempt, like the kinds of its first errors */
    enum finding_kind findings[EVENT_FINDINGS];
    int finding_count;
    unsigned char object[EVENT_OBJECT_BYTES]; /* its folder, in git */
};

/* "attempt", "hint" and so on. */
const char *event_kind_name(enum event_kind kind);
time_t event_time(const struct event *event);
/* As in "2026-01-31T09:30:05Z". */
json_t *event_time_json(const struct event *event);
/* Gives it a new id and the present time, or a moment after `previous` if the clock has gone
 * back. `previous` may be NULL. */
void event_stamp(struct event *event, const struct event *previous);

char *event_name(const struct event *event);
/* Cuts `name` up, and points event->exercise into it. False unless it is of a kind that we know. */
bool event_parse(char *name, struct event *event);

#endif
