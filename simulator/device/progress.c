/* The `progress` and `cpu` records. */
#include "simulator/device/progress.h"

#include <time.h>

static const double INTERVAL = 0.5;

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void tell_cpu(struct device *device) {
    struct progress *progress = &device->progress;
    double now = seconds(CLOCK_PROCESS_CPUTIME_ID);
    progress->device_seconds += now - progress->resumed_at;
    progress->resumed_at = now;
    if (progress->device_seconds - progress->told_seconds < INTERVAL)
        return;
    progress->told_seconds = progress->device_seconds;
    device_send(device,
                cpu_record_json(&(struct cpu_record){.device_seconds = progress->device_seconds}));
}

void progress_resume(struct device *device) {
    struct progress *progress = &device->progress;
    progress->resumed_at = seconds(CLOCK_PROCESS_CPUTIME_ID);
    progress->running_since = seconds(CLOCK_MONOTONIC);
}

void progress_pause(struct device *device) {
    tell_cpu(device);
}

void progress_tell(const struct launch *launch) {
    struct device *device = launch->device;
    struct progress *progress = &device->progress;
    tell_cpu(device);
    double now = seconds(CLOCK_MONOTONIC);
    if (now - progress->running_since < 2 * INTERVAL || now - progress->told_at < 2 * INTERVAL)
        return;
    progress->told_at = now;
    struct progress_record record = {kernel_name(launch->request.kernel),
                                     launch->schedule.blocks_done, launch->blocks};
    device_send(device, progress_record_json(&record));
}
