/* The `progress` and `cpu` records. */
#include "simulator/device/progress.h"

#include <time.h>

static const double INTERVAL = 0.5;

static double resumed_at, device_seconds, told_seconds;
static double running_since, told_at;

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void tell_cpu(void) {
    double now = seconds(CLOCK_PROCESS_CPUTIME_ID);
    device_seconds += now - resumed_at;
    resumed_at = now;
    if (device_seconds - told_seconds < INTERVAL)
        return;
    told_seconds = device_seconds;
    report_send(json_pack("{ss sf}", "record", "cpu", "device_seconds", device_seconds));
}

void progress_resume(void) {
    resumed_at = seconds(CLOCK_PROCESS_CPUTIME_ID);
    running_since = seconds(CLOCK_MONOTONIC);
}

void progress_pause(void) {
    tell_cpu();
}

void progress_tell(const struct launch *launch) {
    tell_cpu();
    double now = seconds(CLOCK_MONOTONIC);
    if (now - running_since < 2 * INTERVAL || now - told_at < 2 * INTERVAL)
        return;
    told_at = now;
    json_t *record = report_record("progress");
    report_set_text(record, "kernel", kernel_name(launch->request.kernel));
    report_set_number(record, "blocks_done", launch->blocks_done);
    report_set_number(record, "blocks", launch->blocks);
    report_send(record);
}
