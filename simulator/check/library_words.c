/* A library's threads, blocks and parameters mean nothing to whoever called it. So these findings
 * name the function, the learner's buffer, and the arguments that are worth a second look. */
#include "simulator/check/library_words.h"

#include "simulator/check/incident_words.h"
#include "simulator/loader/source.h"
#include "simulator/support/phrase.h"

#include <inttypes.h>

static struct place allocated_at(const struct allocation *allocation) {
    return device_place_of(allocation->device, allocation->allocated_at);
}

static struct phrase buffer_words(const struct allocation *allocation) {
    struct place place = allocated_at(allocation);
    return phrase("a buffer of %" PRIu64 " byte%s%s", allocation->size, plural(allocation->size),
                  place.file ? phrase(" (allocated on line %d)", place.line).text : "");
}

/* The sentence, less its subject, and the next step. `what` is empty if there are none. */
struct wording {
    struct phrase what;
    const char *advice;
};

static struct wording overrun(const struct incident *incident, const char *verb) {
    int64_t size = (int64_t)incident->allocation->size;
    return (struct wording){
        phrase("%s %s %s, at byte %" PRId64, verb,
               incident->offset < 0 ? "before the start of" : "past the end of",
               buffer_words(incident->allocation).text,
               incident->offset < 0 || incident->offset > size ? incident->offset : size),
        "Do the call's counts, strides and leading dimensions fit that buffer? They are in "
        "elements, while an allocation is in bytes."};
}

static struct wording wording_for(const struct launch *launch, const struct incident *incident) {
    const char *verb = incident->touch < TOUCH_ATOMIC ? "reads" : "writes";
    const struct allocation *allocation = incident->allocation;
    switch (incident->type) {
    case INCIDENT_BEYOND_BUFFER: return overrun(incident, verb);
    case INCIDENT_HOST_POINTER:
        return (struct wording){
            phrase("%s the host's memory from a kernel, which the GPU cannot reach", verb),
            "Which of the call's arrays did not come from hipMalloc? If the library is set to "
            "take single numbers from the device, those count too."};
    case INCIDENT_NOWHERE:
        return (struct wording){phrase("%s through a pointer that leads to no buffer", verb),
                                "Is each of the call's pointers set, and are its sizes right?"};
    case INCIDENT_OTHER_GPU:
        return (struct wording){
            phrase("runs on device %u, and %s %s on device %u without peer access",
                   launch->image->ordinal, verb, buffer_words(allocation).text,
                   allocation->ordinal),
            "Which device was current at the allocation, and which at this call?"};
    case INCIDENT_FREED:
        return (struct wording){
            phrase("%s %s that had been freed", verb, buffer_words(allocation).text),
            "Which is the last call that needs this buffer?"};
    case INCIDENT_UNDEFINED:
        if (!allocation)
            break;
        return (struct wording){
            phrase("computes with a part of %s that nothing had written",
                   buffer_words(allocation).text),
            "What should have filled that buffer? An output is read too if the call adds to it, "
            "as BLAS does unless beta is 0."};
    case INCIDENT_RACE:
        if (!allocation)
            break;
        return (struct wording){
            phrase("has threads that race on byte %" PRId64 " of %s", incident->offset,
                   buffer_words(allocation).text),
            "Does an output overlap an input or itself? Few calls can work in place."};
    default: break;
    }
    return (struct wording){0};
}

struct finding_record *library_words(const struct launch *launch, const struct incident *incident,
                                     struct place place) {
    if (!site_is_in_librarys_kernel(incident->site))
        return NULL;
    struct wording wording = wording_for(launch, incident);
    if (!*wording.what.text)
        return NULL;
    const char *function = source_called_function(place.file, place.line, place.column);
    struct finding_record *finding =
        report_finding(incident_kind(incident), place, "%s %s.",
                       function ? function : "A library's function", wording.what.text);
    report_set_advice(finding, "%s", wording.advice);
    const struct allocation *allocation = incident->allocation;
    if (allocation) {
        report_add_related(finding, allocated_at(allocation), "allocated here");
        report_add_related(finding, device_place_of(launch->device, allocation->freed_at),
                           "freed here");
    }
    if (incident->tolerable || incident->doubtful)
        finding->severity = SEVERITY_WARNING;
    finding->kernel = kernel_name(launch->request.kernel);
    finding->launch = (struct optional_integer){true, (int64_t)launch->number};
    return finding;
}
