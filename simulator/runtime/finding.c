/* Wording that the runtime's findings share, and the merging of repeats. */
#include "simulator/runtime/finding.h"

#include "simulator/loader/source.h"
#include "simulator/runtime/call.h"
#include "simulator/runtime/link.h"
#include "simulator/support/heap.h"

#include <inttypes.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_MESSAGE = 1024 };

/* An unrolled loop has several sites for one place, so the place counts where it is known. */
struct seen {
    uint64_t kind, source, line, column;
};

static int compare(const void *left, const void *right) {
    return memcmp(left, right, sizeof(struct seen));
}

bool finding_is_new(enum finding_kind kind, const struct host_site *site) {
    static void *all;
    if (!the_options()->checks)
        return false;
    struct place place = host_site_place(site);
    struct seen key = {kind, place.file ? (uintptr_t)place.file : (uintptr_t)site,
                       (uint64_t)place.line, (uint64_t)place.column};
    if (tfind(&key, &all, compare))
        return false;
    struct seen *seen = HEAP_NEW(struct seen);
    *seen = key;
    tsearch(seen, &all, compare);
    return true;
}

struct finding_record *finding_at(enum finding_kind kind, const struct host_site *site,
                                  const char *format, ...) {
    call_explained();
    if (!finding_is_new(kind, site))
        return NULL;
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return finding_start(kind, site, message);
}

struct finding_record *finding_start(enum finding_kind kind, const struct host_site *site,
                                     const char *message) {
    const char *library = finding_library_call(site);
    if (!library)
        return report_finding(kind, host_site_place(site), "%s", message);
    bool has_article = strncmp(message, "The ", strlen("The ")) == 0;
    return report_finding(kind, host_site_place(site), "Inside %s, %s%s", library,
                          has_article ? "t" : "", message + has_article);
}

const char *finding_library_call(const struct host_site *site) {
    if (!host_site_is_in_library(site))
        return NULL;
    struct place place = host_site_place(site);
    const char *name = source_called_function(place.file, place.line, place.column);
    return name ? name : "a library's function";
}

void finding_relate(struct finding_record *finding, const struct host_site *site,
                    const char *note) {
    if (finding)
        report_add_related(finding, host_site_place(site), note);
}

void finding_relate_buffer(struct finding_record *finding, const struct buffer *buffer) {
    finding_relate(finding, buffer->allocated_at, "allocated here");
    if (buffer->freed)
        finding_relate(finding, buffer->freed_at, "freed here");
}

void finding_send(struct finding_record *finding, const char *advice) {
    if (!finding)
        return;
    report_set_advice(finding, "%s", advice);
    link_tell(report_finish(finding));
}

struct phrase finding_line(const struct host_site *site) {
    struct place place = host_site_place(site);
    return place.file ? phrase(" on line %d", place.line) : (struct phrase){""};
}

struct phrase finding_buffer(const struct buffer *buffer) {
    if (buffer->kind == MEMORY_IMAGE)
        return (struct phrase){"the program's device variables"};
    uint64_t size = buffer->size, element = buffer_element_size(buffer);
    const char *kind = buffer->kind == MEMORY_PINNED       ? "pinned"
                       : buffer->kind == MEMORY_MANAGED    ? "managed"
                       : buffer->kind == MEMORY_REGISTERED ? "registered"
                                                           : "device";
    struct phrase line = finding_line(buffer->allocated_at);
    if (element > 1 && size % element == 0)
        return phrase("a %s buffer of %" PRIu64 " element%s (%" PRIu64 " bytes%s%s)", kind,
                      size / element, plural(size / element), size, *line.text ? ", allocated" : "",
                      line.text);
    return phrase("a %s buffer of %" PRIu64 " byte%s%s%s%s", kind, size, plural(size),
                  *line.text ? " (allocated" : "", line.text, *line.text ? ")" : "");
}

struct phrase finding_range(const struct buffer *buffer, uint64_t offset, uint64_t size) {
    uint64_t element = buffer_element_size(buffer);
    if (!element || buffer->size % element)
        element = 1;
    const char *unit = element > 1 ? "element" : "byte";
    uint64_t first = offset / element, last = (offset + size - 1) / element;
    return first == last ? phrase("%s %" PRIu64, unit, first)
                         : phrase("%ss %" PRIu64 " to %" PRIu64, unit, first, last);
}
