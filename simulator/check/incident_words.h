/* Putting an incident into words. */
#ifndef SIMULATOR_CHECK_INCIDENT_WORDS_H
#define SIMULATOR_CHECK_INCIDENT_WORDS_H

#include "simulator/device/incident.h"
#include "simulator/support/phrase.h"

enum finding_kind incident_kind(const struct incident *incident);
/* As in "thread 232 of block 3". */
struct phrase incident_thread_words(const struct launch *launch, uint64_t block, unsigned thread);
json_t *incident_finding(const struct launch *launch, const struct incident *incident,
                         struct place place);

/* Where block or thread `number` lies in a grid or a block of these sizes. */
struct optional_triple incident_position_in(const triple sizes, uint64_t number);

#endif
