/* Holding findings back until the program has shown what it makes of a refused call. */
#include "simulator/runtime/refusal.h"

#include "simulator/runtime/call.h"
#include "simulator/runtime/result_use.h"
#include "simulator/support/heap.h"

#include <unistd.h>

struct refusal {
    struct finding_record *finding;
    bool seen; /* the program has looked at the result */
};

static ARRAY(struct refusal) held;
static pid_t holder;

/* Sending may end the program, which comes back here. */
static void send_last(bool ended_well) {
    struct refusal refusal = held.items[--held.count];
    if (refusal.seen && ended_well)
        refusal.finding->severity = SEVERITY_WARNING;
    link_tell(report_finish(refusal.finding));
}

static void send_all(bool ended_well) {
    while (held.count && getpid() == holder)
        send_last(ended_well);
}

static void at_exit(int status, void *unused) {
    (void)unused;
    call_lock();
    send_all(status == 0);
    holder = 0;
    call_unlock();
}

void refusal_hold(struct finding_record *finding, const char *advice) {
    if (!finding)
        return;
    report_set_advice(finding, "%s", advice);
    ARRAY_PUSH(held, (struct refusal){finding, !host_site_is_in_library(call_site()) &&
                                                   !result_is_dropped(call_site())});
    if (!holder && on_exit(at_exit, NULL) != 0)
        send_last(false);
    else
        holder = getpid();
}

void refusal_note_look(void) {
    if (held.count)
        held.items[held.count - 1].seen = true;
}

void refusal_note_call(void) {
    if (held.count && !held.items[held.count - 1].seen)
        send_last(false);
}

void refusal_report(void) {
    send_all(false);
}
