/* Streams. A device's null stream waits for all its blocking streams, and they wait for it. */
#include "simulator/runtime/stream.h"

#include "simulator/runtime/call.h"
#include "simulator/runtime/graph.h"
#include "simulator/runtime/handle.h"
#include "simulator/runtime/link.h"
#include "simulator/runtime/ordinal.h"
#include "simulator/runtime/queue.h"
#include "simulator/support/heap.h"

enum { HANDLE_OF_LEGACY = 1, HANDLE_OF_THREAD = 2 };

/* The host's time to queue one operation: a round figure. */
static const double SECONDS_TO_QUEUE = 2e-6;

static struct stream *null_streams[MOST_DEVICES]; /* each is made when it is first needed */
/* All streams, by index. A destroyed one leaves NULL, and its index is reused. */
static ARRAY(struct stream *) streams;
static size_t first_free_index, non_blocking_count;

/* For each device, the points after all its streams, and after its blocking ones. They lag behind
 * the streams at the indices in `with_news`. */
static struct clock after_all[MOST_DEVICES], after_blocking[MOST_DEVICES];
static ARRAY(size_t) with_news;

static struct stream *new_stream(struct stream model) {
    size_t index = first_free_index;
    while (index < streams.count && streams.items[index])
        index++;
    if (index == streams.count)
        ARRAY_PUSH(streams, NULL);
    struct stream *stream = streams.items[index] = HEAP_NEW(struct stream);
    *stream = model;
    stream->index = index;
    first_free_index = index + 1;
    return stream;
}

static void free_stream(struct stream *stream) {
    ARRAY_EACH(branch, stream->branches)
        free_stream(*branch);
    streams.items[stream->index] = NULL;
    if (stream->index < first_free_index)
        first_free_index = stream->index;
    clock_clear(&stream->clock);
    clock_clear(&stream->reported);
    ARRAY_FREE(stream->captured);
    ARRAY_FREE(stream->branches);
    free(stream);
}

hip_handle stream_create(unsigned flags, int priority) {
    static uint64_t created;
    struct stream *stream = new_stream((struct stream){.number = ++created,
                                                       .ordinal = ordinal_current(),
                                                       .created_at = call_site(),
                                                       .flags = flags,
                                                       .priority = priority});
    if (flags & STREAM_NON_BLOCKING) {
        non_blocking_count++;
        work_track_last_kernel();
    }
    return handle_new(HANDLE_STREAM, stream);
}

void stream_destroy(struct stream *stream) {
    if (!clock_covers(clock_of_host(), &stream->clock))
        queue_wait_in_call(&stream->clock);
    non_blocking_count -= stream->flags & STREAM_NON_BLOCKING;
    free_stream(stream);
}

struct stream *stream_branch(struct stream *stream, size_t branch) {
    while (stream->branches.count < branch)
        ARRAY_PUSH(stream->branches, new_stream((struct stream){.number = stream->number,
                                                                .ordinal = stream->ordinal,
                                                                .flags = STREAM_NON_BLOCKING}));
    return branch ? stream->branches.items[branch - 1] : stream;
}

struct stream *stream_null(unsigned ordinal) {
    if (!null_streams[ordinal])
        null_streams[ordinal] = new_stream((struct stream){.ordinal = ordinal});
    return null_streams[ordinal];
}

struct stream *stream_get(hip_handle handle) {
    static _Thread_local hip_handle threads_own[MOST_DEVICES];
    unsigned ordinal = ordinal_current();
    if ((uintptr_t)handle == HANDLE_OF_THREAD || (!handle && call_thread_stream)) {
        if (!threads_own[ordinal])
            threads_own[ordinal] = stream_create(0, 0);
        handle = threads_own[ordinal];
    }
    return (uintptr_t)handle <= HANDLE_OF_LEGACY ? stream_null(ordinal)
                                                 : handle_get(HANDLE_STREAM, handle);
}

enum hip_error stream_invalid(void) {
    return hip_generation < 7 ? hipErrorContextIsDestroyed : hipErrorInvalidHandle;
}

static void note_news(struct stream *stream) {
    if (!stream->has_news)
        ARRAY_PUSH(with_news, stream->index);
    stream->has_news = true;
}

static void gather_news(void) {
    ARRAY_EACH(index, with_news) {
        struct stream *stream = streams.items[*index];
        if (!stream)
            continue;
        stream->has_news = false;
        clock_join(&after_all[stream->ordinal], &stream->clock);
        if (!(stream->flags & STREAM_NON_BLOCKING))
            clock_join(&after_blocking[stream->ordinal], &stream->clock);
    }
    with_news.count = 0;
}

const struct clock *stream_point(struct stream *stream) {
    clock_join(&stream->clock, clock_of_host());
    if (stream == null_streams[stream->ordinal]) {
        gather_news();
        clock_join(&stream->clock, &after_blocking[stream->ordinal]);
    } else if (!(stream->flags & STREAM_NON_BLOCKING)) {
        clock_join(&stream->clock, &stream_null(stream->ordinal)->clock);
    }
    note_news(stream);
    return &stream->clock;
}

/* Work such as a free or a callback has no record. What waits for it is said to wait for what it
 * waited for. These are in the order of their serial numbers. */
static ARRAY(struct unrecorded {
    uint64_t serial;
    struct number_array after;
}) unrecorded;

static int compare_serials(const void *serial, const void *work) {
    uint64_t a = *(const uint64_t *)serial, b = ((const struct unrecorded *)work)->serial;
    return (a > b) - (a < b);
}

static void add_awaited(struct number_array *after, uint64_t serial) {
    const struct unrecorded *work =
        unrecorded.count
            ? bsearch(&serial, unrecorded.items, unrecorded.count, sizeof *work, compare_serials)
            : NULL;
    ARRAY_EACH(known, *after)
        if (*known == serial)
            return;
    if (!work)
        ARRAY_PUSH(*after, serial);
    else
        ARRAY_EACH(earlier, work->after)
            add_awaited(after, *earlier);
}

/* The stream's last operation, and those that it has come to wait for since. */
static struct number_array newly_awaited(struct stream *stream) {
    struct number_array after = {0};
    EACH_STREAM_AHEAD(index, &stream->clock, &stream->reported)
        add_awaited(&after, clock_at(&stream->clock, index));
    clock_join(&stream->reported, &stream->clock);
    return after;
}

void stream_add(struct stream *stream, struct work work) {
    static uint64_t serial;
    if (stream->capture) {
        graph_append(stream->capture, &stream->captured, work);
        return;
    }
    clock_of_host()->seconds += SECONDS_TO_QUEUE;
    stream_point(stream);
    struct operation *operation = HEAP_NEW(struct operation);
    *operation = (struct operation){
        .work = work,
        .serial = ++serial,
        .stream_number = stream->number,
        .stream_index = stream->index,
        .ordinal = stream->ordinal,
        .after = the_options()->counts ? newly_awaited(stream) : (struct number_array){0},
        .alone = stream == null_streams[0] && !non_blocking_count && the_options()->devices == 1 &&
                 !(work.graph_launch && stream->branches.count),
    };
    if (the_options()->counts && work.kind != WORK_LAUNCH && work.kind != WORK_TRANSFER) {
        ARRAY_PUSH(unrecorded, (struct unrecorded){serial, operation->after});
        operation->after = (struct number_array){0};
    }
    clock_set(&stream->clock, stream->index, serial);
    clock_join(&operation->clock, &stream->clock);
    /* A callback lets other threads run, and one of them may destroy the stream. */
    bool is_timed = work.kind != WORK_CALLBACK;
    double end = queue_add(operation);
    if (is_timed)
        stream->clock.seconds = end;
}

static struct clock point_after(ordinal_set devices) {
    struct clock all = {0};
    gather_news();
    for (unsigned ordinal = 0; ordinal < MOST_DEVICES; ordinal++)
        if (devices >> ordinal & 1)
            clock_join(&all, &after_all[ordinal]);
    return all;
}

void stream_wait_for_device(unsigned ordinal) {
    struct clock all = point_after((ordinal_set)1 << ordinal);
    queue_wait_in_call(&all);
    clock_clear(&all);
}

void stream_wait_before_free(void) {
    struct clock all = point_after(~(ordinal_set)0);
    if (clock_covers(clock_of_host(), &all))
        queue_wait(&all);
    else
        queue_wait_in_call(&all);
    clock_clear(&all);
}

void stream_end_capture(const struct graph *graph) {
    for (size_t i = 0; i < streams.count; i++) {
        struct stream *stream = streams.items[i];
        if (stream && stream->capture == graph) {
            stream->capture = NULL;
            ARRAY_FREE(stream->captured);
            stream->began_capture = false;
        }
    }
}

struct graph *stream_find_capture(uint64_t number) {
    for (size_t i = 0; number && i < streams.count; i++) {
        const struct stream *stream = streams.items[i];
        if (stream && stream->capture && stream->capture->number == number)
            return stream->capture;
    }
    return NULL;
}
