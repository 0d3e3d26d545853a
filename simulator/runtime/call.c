/* The frame around every HIP function. */
#include "simulator/runtime/call.h"

#include "simulator/runtime/error.h"
#include "simulator/runtime/finding.h"
#include "simulator/support/options.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_cond_t woken = PTHREAD_COND_INITIALIZER;
static json_t *counts;

/* malloc() reads this, so reaching it must not allocate. */
static _Thread_local __attribute__((tls_model("initial-exec"))) struct call {
    const char *name;
    const struct host_site *site;
    bool under_way, explained;
    int saved_errno;
} current;
_Thread_local bool call_thread_stream;

void call_lock(void) {
    pthread_mutex_lock(&lock);
}

void call_unlock(void) {
    pthread_mutex_unlock(&lock);
}

void call_pause(long microseconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += microseconds * 1000;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_cond_timedwait(&woken, &lock, &until);
}

void call_wake(void) {
    pthread_cond_broadcast(&woken);
}

void call_enter(const char *name) {
    current = (struct call){.name = name, .under_way = true, .saved_errno = errno};
    call_lock();
    if (!options_get()->counts)
        return;
    counts = counts ? counts : json_object();
    report_set_number(counts, name,
                      (uint64_t)json_integer_value(json_object_get(counts, name)) + 1);
}

enum hip_error call_leave(enum hip_error status) {
    call_unlock();
    current.under_way = false;
    call_thread_stream = false;
    errno = current.saved_errno;
    return status;
}

void call_begin(const char *name) {
    call_enter(name);
    error_before_call();
}

enum hip_error call_end(enum hip_error status) {
    error_after_call(status, current.explained);
    return call_leave(status);
}

bool call_is_under_way(void) {
    return current.under_way;
}

const char *call_name(void) {
    return current.name;
}

const struct host_site *call_site(void) {
    if (!current.site)
        current.site = host_site_capture();
    return current.site;
}

void call_explained(void) {
    current.explained = true;
}

void call_report_counts(void) {
    if (!options_get()->counts)
        return;
    json_t *record = report_record("calls");
    json_object_set_new(record, "names", counts ? counts : json_object());
    counts = NULL;
    json_object_set_new(record, "ignored", error_ignored_calls());
    report_send(record);
}

void call_unsupported(const char *what) {
    finding_send(report_finding(FINDING_UNSUPPORTED, host_site_place(host_site_capture()),
                                "The simulator does not have %s.", what),
                 "This is the simulator's limit, not a mistake. Run it on a GPU, with --on gpu or "
                 "--on slurm.");
    report_stop();
}
