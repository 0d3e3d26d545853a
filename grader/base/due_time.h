/* Due times. */
#ifndef TUTOR_CLASSROOM_DUE_TIME_H
#define TUTOR_CLASSROOM_DUE_TIME_H

#include "grader/base/error.h"

#include <time.h>

/* Reads "2026-03-01", "2026-03-01 17:00" or "2026-03-01T17:00:30+01:00", in this machine's zone
 * unless it names one. It gives the last second of the day, or of the minute. */
bool due_time_parse(const char *text, time_t *moment, struct error *error);
/* In this machine's zone: "2026-03-01 17:00 CET". */
char *due_time_show(time_t moment);
/* As due_time_parse() reads it back in any zone: "2026-03-01T17:00:59+0100". */
char *due_time_exact(time_t moment);

#endif
