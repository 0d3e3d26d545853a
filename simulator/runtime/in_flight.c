/* Holding an access against the tracks of other work, and the words of `missing-sync`. */
#include "simulator/runtime/in_flight.h"

#include "simulator/loader/name.h"
#include "simulator/runtime/finding.h"
#include "simulator/runtime/track.h"
#include "simulator/runtime/value.h"
#include "simulator/support/heap.h"

#include <inttypes.h>

/* Bounds the memory that a kernel with scattered accesses can take here. */
enum { MOST_RANGES_OF_AN_OPERATION = 1 << 20 };

static struct actor actor_of(const struct operation *operation, const struct footprint *range) {
    const struct work *work = &operation->work;
    return (struct actor){
        work->site,         work->kind == WORK_LAUNCH ? work->launch.function->kernel : NULL,
        work->call,         operation->stream_number,
        operation->ordinal, range->place,
        work->kind,         work->graph_launch,
        .cooperates = false};
}

static bool is_poll(const struct footprint *range) {
    return range->atomic && !range->written;
}

void in_flight_add(const struct operation *operation, const struct footprint *ranges,
                   size_t count) {
    for (size_t i = 0; i < count && i < MOST_RANGES_OF_AN_OPERATION; i++) {
        const struct footprint *range = &ranges[i];
        if (!range->size || range->buffer->freed || is_poll(range))
            continue;
        track_add(&(struct track){range->buffer, operation->stream_index, range->written,
                                  range->atomic, .signalled = operation->signals},
                  (struct access){range->offset, range->offset + range->size, operation->serial,
                                  range->value, actor_of(operation, range)});
    }
    tracks_finish_adding();
}

static struct phrase describe(const struct actor *actor) {
    struct phrase stream = actor->stream_number ? phrase("stream %" PRIu64, actor->stream_number)
                                                : (struct phrase){"the null stream"};
    if (the_options()->devices > 1)
        stream = phrase("%s of device %u", stream.text, actor->ordinal);
    if (actor->graph_launch)
        stream = phrase("a graph in %s", stream.text);
    struct phrase line = finding_line(actor->site);
    const char *library = finding_library_call(actor->site);
    if (library || !actor->kernel)
        return phrase("%s%s, in %s,", library ? library : actor->call, line.text, stream.text);
    return phrase("%s, launched%s in %s,", kernel_name(actor->kernel), line.text, stream.text);
}

static struct phrase describe_overlap(const struct footprint *range, const struct access *other) {
    const struct buffer *buffer = range->buffer;
    uint64_t start = range->offset > other->offset ? range->offset : other->offset;
    uint64_t end =
        range->offset + range->size < other->end ? range->offset + range->size : other->end;
    const struct code_object *object = range->buffer->object;
    const struct code_symbol *symbol = object ? code_object_symbol_at(object, start) : NULL;
    if (symbol)
        return phrase("%s", name_of_symbol(symbol->name));
    return phrase("%s of %s", finding_range(buffer, start, end - start).text,
                  finding_buffer(buffer).text);
}

static const char *advice_for(const struct actor *actor, const struct actor *other) {
    if (the_options()->devices > 1 && (!actor || actor->ordinal != other->ordinal))
        return "Each device has its own streams, and hipDeviceSynchronize waits only for the "
               "current device. What waits for that work?";
    if (!actor)
        return "That call only queued the work, and returned at once. At what point is it certain "
               "to be over?";
    if (other->kind == WORK_ALLOCATE)
        return "The pointer comes at once, but the memory is there only when its stream reaches "
               "the "
               "allocation. What makes this stream wait for that?";
    if (actor->graph_launch && actor->graph_launch == other->graph_launch)
        return "The nodes of a graph may run in any order, or at once, unless edges lead from one "
               "to "
               "the other. Which dependency, or which event in the capture, is missing?";
    return "Work in different streams may run in any order, or at once. What makes this wait for "
           "the other?";
}

/* `actor` is NULL for the host. */
static void report(const struct actor *actor, const struct footprint *range,
                   const struct track *track, const struct access *other) {
    const struct host_site *site = actor ? actor->site : host_site_capture();
    if (!finding_is_new(FINDING_MISSING_SYNC, site))
        return;
    /* Kernels that cooperate are meant to overlap, so the fault is the access, not the launch. */
    bool names_access = actor && actor->cooperates && actor->place.file;
    struct finding_record *finding = report_finding(
        FINDING_MISSING_SYNC, names_access ? actor->place : host_site_place(site),
        "%s %s %s while %s may still be %s.", actor ? describe(actor).text : "The host",
        range->freed_by_host || (actor && actor->kind == WORK_FREE) ? "frees"
        : range->written                                            ? "writes"
                                                                    : "reads",
        describe_overlap(range, other).text, describe(&other->actor).text,
        other->actor.kind == WORK_ALLOCATE ? "allocating it"
        : track->written                   ? "writing there"
                                           : "reading there");
    if (actor && actor->kernel) {
        finding->kernel = kernel_name(actor->kernel);
        if (names_access)
            report_add_related(finding, host_site_place(site), "it was launched here");
        else
            report_add_related(finding, actor->place,
                               range->written ? "it writes here" : "it reads here");
    }
    finding_relate(finding, other->actor.site, "the other work was queued here");
    report_add_related(finding, other->actor.place,
                       track->written ? "the other writes here" : "the other reads here");
    finding_relate_buffer(finding, range->buffer);
    finding_send(finding, advice_for(actor, &other->actor));
}

/* Kernels may both store one value, such as a flag that says "found". */
static bool stores_same_value(const struct actor *actor, const struct footprint *range,
                              const struct track *track, const struct access *other) {
    return actor && actor->kernel && other->actor.kernel && range->written && track->written &&
           range->size <= sizeof other->value && range->offset == other->offset &&
           range->offset + range->size == other->end && range->value == other->value;
}

static bool report_clash(const struct actor *actor, const struct footprint *range,
                         const struct clock *clock) {
    struct track_list near =
        tracks_at(range->buffer, range->offset, range->offset + range->size, !range->written);
    for (size_t i = 0; i < near.count; i++) {
        const struct track *track = near.items[i];
        if ((!range->written && !track->written) || (range->atomic && track->atomic) ||
            (!actor && track->signalled))
            continue;
        const struct access *other =
            track_find_open(track, range->offset, range->offset + range->size, clock);
        if (other && !stores_same_value(actor, range, track, other)) {
            report(actor, range, track, other);
            return true;
        }
    }
    return false;
}

/* Whether work that may still be running in another stream writes to the range. */
static bool is_written_meanwhile(const struct footprint *range, const struct clock *clock,
                                 bool atomically) {
    struct track_list near =
        tracks_at(range->buffer, range->offset, range->offset + range->size, true);
    for (size_t i = 0; !range->buffer->freed && i < near.count; i++) {
        const struct track *track = near.items[i];
        if (track->written && (!atomically || track->atomic) &&
            track_find_open(track, range->offset, range->offset + range->size, clock))
            return true;
    }
    return false;
}

/* Whether the range is a flag or a lock through which the kernel has heard from another stream. A
 * counter that it only bumps is neither. */
static bool is_signal(const struct footprint *range, const struct clock *clock) {
    return (is_poll(range) || range->tested) && is_written_meanwhile(range, clock, !is_poll(range));
}

void in_flight_check(const struct operation *operation, const struct footprint *ranges,
                     size_t count) {
    if (tracks_are_empty() || operation->polled)
        return;
    bool cooperates = false;
    for (size_t i = 0; i < count; i++) {
        if (is_signal(&ranges[i], &operation->clock))
            return;
        cooperates |= ranges[i].atomic && is_written_meanwhile(&ranges[i], &operation->clock, true);
    }
    for (size_t i = 0; i < count; i++) {
        struct actor actor = actor_of(operation, &ranges[i]);
        actor.cooperates = cooperates;
        if (!ranges[i].buffer->freed && report_clash(&actor, &ranges[i], &operation->clock))
            return;
    }
}

bool in_flight_check_host(struct buffer *buffer, uint64_t offset, uint64_t size, bool written,
                          bool atomic) {
    struct footprint range = {
        .buffer = buffer, .offset = offset, .size = size, .written = written, .atomic = atomic};
    if (value_note_host_access(buffer->address + offset))
        return false;
    clock_join(clock_of_signals(), clock_of_host());
    return report_clash(NULL, &range, clock_of_signals());
}

void in_flight_check_host_free(struct buffer *buffer) {
    struct footprint all = {
        .buffer = buffer, .size = buffer->size, .written = true, .freed_by_host = true};
    report_clash(NULL, &all, clock_of_host());
}
