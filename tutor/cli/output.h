/* What the commands print in common. */
#ifndef TUTOR_CLI_OUTPUT_H
#define TUTOR_CLI_OUTPUT_H

#include "grader/process/watcher.h"
#include "tutor/study/actions.h"

/* Prints the value on stdout, and releases it. */
void output_json(json_t *json);
/* A JSON string of any bytes, or null for NULL. */
json_t *output_string(const char *text);
/* A time as "2026-01-31T09:30:05Z", or null for NULL. */
json_t *output_time(const struct event *event);

/* One line on stdout, made printable and not wrapped, so that a path in it can be copied. */
void output_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* A message on stderr. */
void output_complain(const char *message);
/* Says which entry of the record holds the files that were replaced, if any were. */
void output_saved(const struct exercise *exercise, const struct receipt *saved);

/* Shows a check's progress on one line of stderr, if that is a terminal. A Slurm job's news is
 * shown in any case. */
struct watcher output_watcher(void);
/* Wipes that line. */
void output_watcher_end(void);

/* Ends the process by the signal that cancelled its work, as a shell expects. */
void output_end_if_cancelled(void);

#endif
