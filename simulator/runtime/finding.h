/* What the runtime's findings share. Callers hold the lock. */
#ifndef SIMULATOR_RUNTIME_FINDING_H
#define SIMULATOR_RUNTIME_FINDING_H

#include "simulator/runtime/buffer.h"
#include "simulator/runtime/host_site.h"
#include "simulator/runtime/link.h"
#include "simulator/support/phrase.h"

/* False with `checks` off, and when a loop has already brought this kind from this site. */
bool finding_is_new(enum finding_kind kind, const struct host_site *site);

/* Starts a finding about a call. Gives NULL unless it is new; the functions below accept that. */
struct finding_record *finding_at(enum finding_kind kind, const struct host_site *site,
                                  const char *format, ...) __attribute__((format(printf, 3, 4)));
/* Likewise, but also if it is not new. */
struct finding_record *finding_start(enum finding_kind kind, const struct host_site *site,
                                     const char *message);
void finding_relate(struct finding_record *finding, const struct host_site *site, const char *note);
/* Adds where it was allocated and freed. */
void finding_relate_buffer(struct finding_record *finding, const struct buffer *buffer);
void finding_send(struct finding_record *finding, const char *advice);

/* If the site lies in a library, the function of that which the learner called; else NULL. */
const char *finding_library_call(const struct host_site *site);

/* "a device buffer of 1000 elements (4000 bytes, allocated on line 16)" */
struct phrase finding_buffer(const struct buffer *buffer);
/* "elements 768 to 999", or bytes where the elements' size is not known. */
struct phrase finding_range(const struct buffer *buffer, uint64_t offset, uint64_t size);
/* " on line 16", or nothing. */
struct phrase finding_line(const struct host_site *site);

#endif
