/* The frame around every HIP function, and the functions about errors. */
#include "simulator/runtime/call.h"

#include "simulator/runtime/finding.h"
#include "simulator/runtime/result_use.h"
#include "simulator/support/options.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_cond_t woken = PTHREAD_COND_INITIALIZER;
static json_t *counts;

static _Thread_local struct call {
    const char *name;
    const struct host_site *site;
    bool explained;
    int saved_errno;
} current;
static _Thread_local enum hip_error last_error, last_result;
_Thread_local bool call_thread_stream;

/* A failure whose result was dropped. The program may still ask hipGetLastError. */
static struct failure {
    const char *name;
    const struct host_site *site;
    enum hip_error status;
    pthread_t thread;
} unchecked;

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

void call_begin(const char *name) {
    current = (struct call){name, NULL, false, errno};
    call_lock();
    if (!options_get()->counts)
        return;
    counts = counts ? counts : json_object();
    report_set_number(counts, name,
                      (uint64_t)json_integer_value(json_object_get(counts, name)) + 1);
}

static enum hip_error leave(enum hip_error status) {
    call_unlock();
    call_thread_stream = false;
    errno = current.saved_errno;
    return status;
}

/* Before ROCm 7 the last error is that of the last call, even if it succeeded. */
enum hip_error call_end(enum hip_error status) {
    bool failed = status != hipSuccess && status != hipErrorNotReady;
    last_result = status;
    if (failed || hip_generation < 7) {
        last_error = status;
        if (failed || (unchecked.name && pthread_equal(unchecked.thread, pthread_self())))
            call_report_unchecked();
    }
    if (failed && !current.explained && result_is_dropped(call_site()))
        unchecked = (struct failure){current.name, call_site(), status, pthread_self()};
    return leave(status);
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

static const struct error_words {
    enum hip_error status;
    const char *name, *text;
} ERRORS[] = {
#define X(name, value, text) {name, #name, text},
    HIP_ERRORS(X)
#undef X
};

static const struct error_words *words_for(enum hip_error status) {
    static const struct error_words unknown = {hipErrorUnknown, "hipErrorUnknown", "unknown error"};
    for (size_t i = 0; i < sizeof ERRORS / sizeof *ERRORS; i++)
        if (ERRORS[i].status == status)
            return &ERRORS[i];
    return &unknown;
}

void call_report_unchecked(void) {
    struct failure failure = unchecked;
    unchecked.name = NULL;
    if (!failure.name || !finding_is_new(FINDING_UNCHECKED_ERROR, failure.site))
        return;
    const struct error_words *words = words_for(failure.status);
    finding_send(report_finding(FINDING_UNCHECKED_ERROR, host_site_place(failure.site),
                                "%s failed with %s (%s), and the program went on without looking.",
                                failure.name, words->name, words->text),
                 "Every HIP call returns a status. What should happen when it is not hipSuccess?");
}

void call_report_counts(void) {
    if (!options_get()->counts)
        return;
    json_t *record = report_record("calls");
    json_object_set_new(record, "names", counts ? counts : json_object());
    counts = NULL;
    report_send(record);
}

void call_unsupported(const char *what) {
    finding_send(report_finding(FINDING_UNSUPPORTED, host_site_place(host_site_capture()),
                                "The simulator does not have %s.", what),
                 "This is the simulator's limit, not a mistake. Run it on a GPU, with --on gpu or "
                 "--on slurm.");
    report_stop();
}

static enum hip_error look(const char *name, const enum hip_error *error, bool clear) {
    call_begin(name);
    enum hip_error status = *error;
    if (unchecked.status == status)
        unchecked.name = NULL;
    if (clear)
        last_error = last_result = hipSuccess;
    return leave(status);
}

HIP_API hipGetLastError(void) {
    return look(__func__, &last_error, true);
}

HIP_API hipExtGetLastError(void) {
    return look(__func__, &last_result, true);
}

HIP_API hipPeekAtLastError(void) {
    return look(__func__, &last_error, false);
}

EXPORT const char *hipGetErrorName(enum hip_error status) {
    call_begin(__func__);
    return words_for(leave(status))->name;
}

EXPORT const char *hipGetErrorString(enum hip_error status) {
    call_begin(__func__);
    const struct error_words *words = words_for(leave(status));
    return hip_generation == 5 ? words->name : words->text;
}

HIP_API hipDrvGetErrorName(enum hip_error status, const char **name) {
    return words_for(status)->status == status ? GIVE(name, words_for(status)->name)
                                               : hipErrorInvalidValue;
}

HIP_API hipDrvGetErrorString(enum hip_error status, const char **text) {
    return words_for(status)->status == status ? GIVE(text, words_for(status)->text)
                                               : hipErrorInvalidValue;
}
