/* HIP's functions for events. Their times are estimates. */
#include "simulator/runtime/event.h"

#include "simulator/runtime/call.h"
#include "simulator/runtime/finding.h"
#include "simulator/runtime/graph.h"
#include "simulator/runtime/handle.h"
#include "simulator/runtime/link.h"
#include "simulator/runtime/ordinal.h"
#include "simulator/runtime/queue.h"
#include "simulator/runtime/result_use.h"
#include "simulator/runtime/stream.h"
#include "simulator/support/heap.h"

enum { EVENT_DISABLE_TIMING = 2, EVENT_INTERPROCESS = 4 };
static const unsigned EVENT_FLAGS = 0xe0000007;

/* So that two events are never at the same instant. */
static const double SECONDS_TO_RECORD = 1e-6;

struct event {
    unsigned flags, ordinal;
    const struct host_site *created_at;
    const struct host_site *recorded_at; /* NULL until it is */
    struct clock clock;
    /* A hipEventElapsedTime that was told "not ready", and has not asked again; or NULL. */
    const struct host_site *asked_early_at;
    uint64_t captured_in;     /* the number of the graph that it was last recorded into, or 0 */
    struct node_set captured; /* the nodes of that graph which it stands for */
};

static ARRAY(struct event *) asked_early;

static void report_early(const struct event *event, const struct host_site *site) {
    struct finding_record *finding =
        finding_at(FINDING_MISSING_SYNC, site,
                   "hipEventElapsedTime was called while the work before the event "
                   "recorded%s may still be running. A GPU would then give no time.",
                   finding_line(event->recorded_at).text);
    finding_relate(finding, event->recorded_at, "recorded here");
    finding_send(finding,
                 "Recording an event only queues it. When is it certain to have happened?");
}

static void forget_early(struct event *event) {
    for (size_t i = asked_early.count; event->asked_early_at && i--;)
        if (asked_early.items[i] == event)
            asked_early.items[i] = asked_early.items[--asked_early.count];
    event->asked_early_at = NULL;
}

/* The event's time is about to be lost, so the program was not polling for it. */
static void give_up_on(struct event *event) {
    if (event->asked_early_at)
        report_early(event, event->asked_early_at);
    forget_early(event);
}

bool event_report_unanswered(void) {
    bool any = asked_early.count;
    while (asked_early.count)
        give_up_on(asked_early.items[0]);
    return any;
}

static enum hip_error create(hip_handle *handle, unsigned flags) {
    if (!handle || flags & ~EVENT_FLAGS ||
        (flags & EVENT_INTERPROCESS && !(flags & EVENT_DISABLE_TIMING)))
        return hipErrorInvalidValue;
    struct event *event = HEAP_NEW(struct event);
    *event =
        (struct event){.flags = flags, .ordinal = ordinal_current(), .created_at = call_site()};
    return GIVE(handle, handle_new(HANDLE_EVENT, event));
}

HIP_API hipEventCreate(hip_handle *event) {
    return CALL(create(event, 0));
}

HIP_API hipEventCreateWithFlags(hip_handle *event, unsigned flags) {
    return CALL(create(event, flags));
}

HIP_API hipEventDestroy(hip_handle handle) {
    call_begin(__func__);
    struct event *event = handle_take(HANDLE_EVENT, handle);
    if (!event)
        return call_end(hipErrorInvalidHandle);
    give_up_on(event);
    clock_clear(&event->clock);
    ARRAY_FREE(event->captured);
    free(event);
    return call_end(hipSuccess);
}

static enum hip_error refuse_device(const struct event *event, const char *other,
                                    unsigned ordinal) {
    struct finding_record *finding = finding_at(
        FINDING_WRONG_DEVICE, call_site(),
        "%s was given an event of device %u (created%s) and %s of device %u, and fails.",
        call_name(), event->ordinal, finding_line(event->created_at).text, other, ordinal);
    finding_relate(finding, event->created_at, "created here");
    finding_send(finding, "An event belongs to the device that was current when it was created. "
                          "Other devices can only wait for it. Where is hipSetDevice missing?");
    return hipErrorInvalidHandle;
}

enum hip_error event_record(hip_handle handle, hip_handle stream_handle) {
    struct event *event = handle_get(HANDLE_EVENT, handle);
    struct stream *stream = stream_get(stream_handle);
    if (!event || !stream)
        return event ? stream_invalid() : hipErrorInvalidHandle;
    if (event->ordinal != stream->ordinal && !stream->capture)
        return refuse_device(event, "a stream", stream->ordinal);
    event->captured_in = stream->capture ? stream->capture->number : 0;
    ARRAY_FREE(event->captured);
    node_set_join(&event->captured, &stream->captured);
    if (stream->capture)
        return hipSuccess;
    if (!(event->flags & EVENT_DISABLE_TIMING))
        work_start_timing();
    give_up_on(event);
    stream_point(stream);
    stream->clock.seconds += SECONDS_TO_RECORD;
    clock_clear(&event->clock);
    clock_join(&event->clock, &stream->clock);
    event->recorded_at = call_site();
    return hipSuccess;
}

HIP_API hipEventRecord(hip_handle event, hip_handle stream) {
    return CALL(event_record(event, stream));
}

HIP_API hipEventRecordWithFlags(hip_handle event, hip_handle stream, unsigned flags) {
    return CALL(flags > 1 ? hipErrorInvalidValue : event_record(event, stream));
}

static enum hip_error make_wait(hip_handle stream_handle, hip_handle handle) {
    const struct event *event = handle_get(HANDLE_EVENT, handle);
    struct stream *stream = stream_get(stream_handle);
    if (!event || !stream)
        return event ? stream_invalid() : hipErrorInvalidHandle;
    struct graph *capture = stream_find_capture(event->captured_in);
    if (capture && !stream->number)
        return hipErrorStreamCaptureImplicit;
    if (capture && stream->capture && stream->capture != capture)
        return hipErrorStreamCaptureMerge;
    if (capture) {
        stream->capture = capture;
        node_set_join(&stream->captured, &event->captured);
        return hipSuccess;
    }
    stream_point(stream);
    clock_join(&stream->clock, &event->clock);
    return hipSuccess;
}

HIP_API hipStreamWaitEvent(hip_handle stream, hip_handle event, unsigned flags) {
    return CALL(flags > 1 ? hipErrorInvalidValue : make_wait(stream, event));
}

static enum hip_error await(hip_handle handle, bool only_ask) {
    const struct event *event = handle_get(HANDLE_EVENT, handle);
    if (!event)
        return hipErrorInvalidHandle;
    if (stream_find_capture(event->captured_in))
        return hipErrorCapturedEvent;
    if (only_ask)
        return queue_is_ready(&event->clock) ? hipSuccess : hipErrorNotReady;
    queue_wait_in_call(&event->clock);
    return hipSuccess;
}

HIP_API hipEventSynchronize(hip_handle event) {
    return CALL(await(event, false));
}

HIP_API hipEventQuery(hip_handle event) {
    return CALL(await(event, true));
}

/* A program that looks at the result may be polling, which shows only when it asks again. */
static bool is_over(struct event *event) {
    bool asked_before = event->asked_early_at;
    forget_early(event);
    if (clock_covers(clock_of_host(), &event->clock))
        return true;
    if (!the_options()->checks || result_is_compared_with(call_site(), hipErrorNotReady))
        return queue_is_ready(&event->clock);
    if (result_is_dropped(call_site())) {
        report_early(event, call_site());
        return true;
    }
    if (asked_before && queue_is_ready(&event->clock))
        return true;
    event->asked_early_at = call_site();
    ARRAY_PUSH(asked_early, event);
    return false;
}

/* Lets a rule tell which operations a program timed, and `run` say that times are estimates. */
static void report_timing(const struct event *start, const struct event *stop) {
    link_tell(timing_record_json(&(struct timing_record){start->clock.seconds, stop->clock.seconds,
                                                         host_site_place(call_site())}));
}

static enum hip_error measure(float *milliseconds, hip_handle first, hip_handle second) {
    struct event *start = handle_get(HANDLE_EVENT, first), *stop = handle_get(HANDLE_EVENT, second);
    if (!milliseconds)
        return hipErrorInvalidValue;
    if (!start || !stop || !start->recorded_at || !stop->recorded_at ||
        (start->flags | stop->flags) & EVENT_DISABLE_TIMING)
        return hipErrorInvalidHandle;
    if (start->ordinal != stop->ordinal)
        return refuse_device(start, "one", stop->ordinal);
    if (!is_over(stop) || !is_over(start))
        return hipErrorNotReady;
    static bool has_timed;
    if (the_options()->counts || !has_timed)
        report_timing(start, stop);
    has_timed = true;
    return GIVE(milliseconds, (float)((stop->clock.seconds - start->clock.seconds) * 1e3));
}

HIP_API hipEventElapsedTime(float *milliseconds, hip_handle start, hip_handle stop) {
    return CALL(measure(milliseconds, start, stop));
}
