/* Sending records to the grader. Any thread may call these. */
#ifndef SIMULATOR_SUPPORT_REPORT_H
#define SIMULATOR_SUPPORT_REPORT_H

#include "simulator/protocol/finding_kind.h"

#include <jansson.h>
#include <stdint.h>

/* A line of the learner's source. `file` lives as long as the process, and is NULL when unknown. */
struct place {
    const char *file;
    int line, column;
};

/* Starts a finding with its kind's usual severity. Add keys to it, then report_send() it. */
json_t *report_finding(enum finding_kind kind, struct place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void report_set_advice(json_t *finding, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void report_set_severity(json_t *finding, enum severity severity);
/* Does nothing for an unknown place. */
void report_add_related(json_t *finding, struct place place, const char *note);

/* Starts a record of another type. */
json_t *report_record(const char *type);
void report_set_place(json_t *record, struct place place);
void report_set_number(json_t *record, const char *key, uint64_t value);
/* Takes any bytes: those that are not UTF-8 become question marks. */
void report_set_text(json_t *record, const char *key, const char *text);

/* Writes the record and releases it. With `checks` off, drops the findings that hardware would not
 * give. */
void report_send(json_t *record);

/* Flushes the program's output and ends it, after a finding that it cannot outlive. */
_Noreturn void report_stop(void);
_Noreturn void report_out_of_memory(void);

#endif
