/* The operations that are not over yet. */
#include "simulator/runtime/queue.h"

#include "simulator/runtime/call.h"
#include "simulator/runtime/link.h"
#include "simulator/runtime/track.h"
#include "simulator/runtime/value.h"
#include "simulator/support/heap.h"

#include <pthread.h>
#include <time.h>

enum { SHORTEST_PAUSE_US = 50, LONGEST_PAUSE_US = 4000 };

/* How long a callback gets to finish before its caller goes on, and after how long a program may
 * take queued work to be over. */
static const double A_MOMENT = 0.05;

/* How long the host waits for a value that no queued work is going to write. */
static const double PATIENCE = 5;

struct entry {
    struct operation *operation;
    struct entry *next;
};

/* A stream's operations that are not over, oldest first. */
struct queue {
    struct entry *first, *last;
};

static ARRAY(struct queue) queues;
static size_t stuck_count;
static bool has_pump;
static double last_added_at;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Whether the clock covers an operation that is not over, other than `self`. */
static bool is_held_up(const struct clock *clock, const struct operation *self) {
    for (size_t index = 0; stuck_count && index < queues.count; index++) {
        const struct entry *first = queues.items[index].first;
        if (first && first->operation != self && first->operation->serial <= clock_at(clock, index))
            return true;
    }
    return false;
}

static void release(struct operation *operation) {
    work_release(&operation->work);
    clock_clear(&operation->clock);
    number_array_release(&operation->after);
    free(operation);
}

/* Gives each stream a turn. True if anything ended. */
static bool advance_all(void) {
    size_t before = stuck_count;
    for (size_t i = 0; i < queues.count; i++) {
        struct queue *queue = &queues.items[i];
        for (struct entry *entry; (entry = queue->first);) {
            struct operation *operation = entry->operation;
            if (is_held_up(&operation->clock, operation) || !work_advance(operation))
                break;
            queue->first = entry->next;
            if (queue->first && queue->first->operation->clock.seconds < operation->clock.seconds)
                queue->first->operation->clock.seconds = operation->clock.seconds;
            stuck_count--;
            release(operation);
            free(entry);
        }
    }
    return stuck_count < before;
}

/* Keeps kernels going while the host is busy elsewhere. */
static void *pump(void *unused) {
    call_lock();
    for (long pause = SHORTEST_PAUSE_US; stuck_count;
         pause += pause < LONGEST_PAUSE_US ? pause : 0) {
        call_pause(pause);
        if (advance_all())
            pause = SHORTEST_PAUSE_US;
    }
    has_pump = false;
    call_unlock();
    return unused;
}

static void start_pump(void) {
    if (has_pump || !stuck_count)
        return;
    pthread_t thread;
    if (pthread_create(&thread, NULL, pump, NULL) != 0)
        report_out_of_memory();
    pthread_detach(thread);
    has_pump = true;
}

static void postpone(struct operation *operation) {
    while (queues.count <= operation->stream_index)
        ARRAY_PUSH(queues, (struct queue){0});
    struct queue *queue = &queues.items[operation->stream_index];
    struct entry *entry = HEAP_NEW(struct entry);
    entry->operation = operation;
    *(queue->first ? &queue->last->next : &queue->first) = entry;
    queue->last = entry;
    stuck_count++;
    operation->alone = false;
    if (operation->work.kind == WORK_TRANSFER)
        operation->work.transfer.recheck = true;
}

/* A kernel or a callback that is under way may yet write the value. */
static void give_up_on_values(const struct clock *awaited) {
    const struct operation *stuck = NULL;
    ARRAY_EACH(queue, queues) {
        const struct operation *operation = queue->first ? queue->first->operation : NULL;
        if (!operation || is_held_up(&operation->clock, operation))
            continue;
        if (operation->work.kind != WORK_WAIT_VALUE)
            return;
        if (operation->serial <= clock_at(awaited, operation->stream_index))
            stuck = operation;
    }
    if (stuck)
        value_give_up(stuck);
}

/* The clock is copied, as its owner may be destroyed while other threads run. */
static void finish(const struct clock *clock, double deadline) {
    if (!is_held_up(clock, NULL))
        return;
    struct clock copy = {0};
    clock_join(&copy, clock);
    for (double moved_at = now(); is_held_up(&copy, NULL) && (!deadline || now() < deadline);) {
        if (advance_all()) {
            moved_at = now();
            continue;
        }
        if (now() - moved_at > PATIENCE)
            give_up_on_values(&copy);
        call_pause(SHORTEST_PAUSE_US);
    }
    if (!deadline)
        queue_host_knows(&copy);
    clock_clear(&copy);
}

double queue_add(struct operation *operation) {
    bool over = !is_held_up(&operation->clock, NULL) && work_advance(operation);
    double end = operation->clock.seconds;
    if (over) {
        release(operation);
    } else {
        postpone(operation);
        if (operation->callback_state == CALLBACK_RUNNING)
            finish(&operation->clock, now() + A_MOMENT);
        start_pump();
    }
    last_added_at = now();
    return end;
}

void queue_host_knows(const struct clock *clock) {
    bool is_news = !clock_covers(clock_of_host(), clock);
    clock_join(clock_of_host(), clock);
    if (!is_news)
        return;
    value_follow_waits(clock_of_host());
    work_retire();
    tracks_retire();
}

void queue_wait(const struct clock *clock) {
    if (is_held_up(clock, NULL))
        finish(clock, 0);
    else
        queue_host_knows(clock);
}

void queue_wait_in_call(const struct clock *clock) {
    queue_wait(clock);
    if (the_options()->counts)
        link_tell(
            wait_record_json(&(struct wait_record){call_name(), host_site_place(call_site())}));
}

bool queue_is_ready(const struct clock *clock) {
    static struct clock asked;
    if (is_held_up(clock, NULL))
        advance_all();
    if (is_held_up(clock, NULL))
        return false;
    if (clock_covers(clock_of_host(), clock))
        return true;
    bool first_time = !clock_covers(&asked, clock);
    clock_join(&asked, clock);
    if (first_time && now() - last_added_at < A_MOMENT)
        return false;
    queue_wait_in_call(clock);
    return true;
}

bool queue_is_idle(void) {
    return !stuck_count;
}
