/* Due times. */
#include "grader/base/due_time.h"

#include "grader/base/text.h"

#include <string.h>

static const char *read_clock(const char *at, struct tm *parts) {
    if (!*at || !strchr("Tt ", *at))
        return at;
    const char *rest = strptime(at + 1, "%H:%M", parts);
    if (rest && *rest == ':' && (rest = strptime(rest, ":%S", parts)) && *rest == '.')
        rest += 1 + strspn(rest + 1, "0123456789");
    return rest ? rest : at;
}

bool due_time_parse(const char *text, time_t *moment, struct error *error) {
    struct tm parts = {.tm_hour = 23, .tm_min = 59, .tm_sec = 59, .tm_isdst = -1}, zone = {0};
    const char *rest = strspn(text, "0123456789") == 4 ? strptime(text, "%Y-%m-%d", &parts) : NULL;
    rest = rest ? read_clock(rest, &parts) : NULL;
    bool zoned = rest && *rest;
    if (zoned && strcmp(rest + strspn(rest, " "), "UTC") != 0)
        rest = strptime(rest, " %z", &zone);
    else if (zoned)
        rest = "";
    int day = parts.tm_mday;
    *moment = zoned ? timegm(&parts) - zone.tm_gmtoff : mktime(&parts);
    return (rest && !*rest && parts.tm_mday == day && *moment > 0) ||
           error_refuse(error,
                        "'%s' is not a time. Write it as 2026-03-01, '2026-03-01 17:00' or "
                        "2026-03-01T17:00:00+01:00.",
                        text);
}

static char *local_text(time_t moment, bool exact) {
    struct tm parts;
    char text[64] = "";
    if (localtime_r(&moment, &parts))
        strftime(text, sizeof text, exact ? "%FT%T%z" : "%F %R %Z", &parts);
    return text_copy(text);
}

char *due_time_show(time_t moment) {
    return local_text(moment, false);
}

char *due_time_exact(time_t moment) {
    return local_text(moment, true);
}
