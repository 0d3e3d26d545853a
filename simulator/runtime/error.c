/* HIP's functions about errors, and `unchecked-error`. */
#include "simulator/runtime/error.h"

#include "simulator/runtime/call.h"
#include "simulator/runtime/finding.h"
#include "simulator/runtime/link.h"
#include "simulator/runtime/refusal.h"
#include "simulator/runtime/result_use.h"
#include "simulator/support/heap.h"

#include <pthread.h>

static _Thread_local enum hip_error last_error, last_result;

/* A failure whose result was dropped. The program may still ask hipGetLastError. */
static struct failure {
    const char *name;
    const struct host_site *site;
    enum hip_error status;
    pthread_t thread;
} unchecked;

/* With `ignored_calls`: the calls, failed or not, whose result the program has no way of knowing.
 */
struct call_place {
    const char *name;
    const struct host_site *site;
};
static ARRAY(struct call_place) ignored;
/* The last call dropped its result, but hipGetLastError may yet come straight after it. */
static _Thread_local struct call_place just_dropped;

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

void error_report_unchecked(void) {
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

static void note_ignored(void) {
    enum { MOST_IGNORED = 256 };
    struct call_place call = just_dropped;
    just_dropped.name = NULL;
    if (!call.name || ignored.count == MOST_IGNORED)
        return;
    for (size_t i = 0; i < ignored.count; i++)
        if (ignored.items[i].site == call.site)
            return;
    ARRAY_PUSH(ignored, call);
}

struct ignored_call_array error_ignored_calls(void) {
    note_ignored();
    struct ignored_call_array calls = {0};
    for (size_t i = 0; i < ignored.count; i++)
        ARRAY_PUSH(calls, (struct ignored_call){ignored.items[i].name,
                                                host_site_place(ignored.items[i].site)});
    return calls;
}

/* Before ROCm 7 the last error is that of the last call, even if it succeeded. */
static bool success_clears_error(void) {
    return hip_generation < 7;
}

/* This does not wait for the call's end, as a kernel that the failure has doomed may never end. */
void error_before_call(void) {
    refusal_note_call();
    note_ignored();
    if (unchecked.name && success_clears_error() && pthread_equal(unchecked.thread, pthread_self()))
        error_report_unchecked();
}

static bool is_dropped_by_learner(void) {
    return result_is_dropped(call_site()) && !host_site_is_in_library(call_site());
}

void error_after_call(enum hip_error status, bool explained) {
    bool failed = status != hipSuccess && status != hipErrorNotReady;
    last_result = status;
    if (failed || success_clears_error())
        last_error = status;
    if (the_options()->ignored_calls && is_dropped_by_learner())
        just_dropped = (struct call_place){call_name(), call_site()};
    if (!failed)
        return;
    error_report_unchecked();
    if (!explained && is_dropped_by_learner())
        unchecked = (struct failure){call_name(), call_site(), status, pthread_self()};
}

static enum hip_error look(const char *name, const enum hip_error *error, bool clear) {
    call_enter(name);
    enum hip_error status = *error;
    just_dropped.name = NULL;
    refusal_note_look();
    if (unchecked.status == status)
        unchecked.name = NULL;
    if (clear)
        last_error = last_result = hipSuccess;
    return call_leave(status);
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
    call_enter(__func__);
    return words_for(call_leave(status))->name;
}

EXPORT const char *hipGetErrorString(enum hip_error status) {
    call_enter(__func__);
    const struct error_words *words = words_for(call_leave(status));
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
