/* Deciding whose word each record is, and what becomes of it. */
#include "grader/run/listener.h"

#include "grader/base/json.h"
#include "grader/run/binary.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_RECORDS = 20000, MOST_FINDING_RECORDS = 100000, MOST_TRACED = 400 };

/* The monitor cannot read line tables, and sends call stacks instead. */
static void find_lines(const struct listener *listener, const json_t *record,
                       struct finding *finding) {
    const struct execution_request *request = listener->request;
    const char *program = request->process.command->items[0];
    binary_find_line(program, json_object_get(record, "stack"), request->stage, &finding->file,
                     &finding->line);
    struct finding_related place = {0};
    binary_find_line(program, json_object_get(record, "allocation_stack"), request->stage,
                     &place.file, &place.line);
    if (place.file) {
        place.note = text_copy("allocated here");
        ARRAY_PUSH(finding->related, place);
    }
}

static void take_finding(struct listener *listener, const json_t *record) {
    struct finding finding;
    bool hosts = record_is_hosts(record);
    if (++listener->findings[hosts] > MOST_FINDING_RECORDS || !finding_from_json(record, &finding))
        return;
    /* What follows a call that we could not carry out may be our doing. */
    if ((listener->past_unsupported[false] || listener->past_unsupported[hosts]) &&
        finding.kind != FINDING_UNSUPPORTED) {
        finding_free(&finding);
        return;
    }
    listener->past_unsupported[hosts] |= finding.kind == FINDING_UNSUPPORTED;
    if (listener->findings[hosts] <= MOST_TRACED)
        find_lines(listener, record, &finding);
    stage_rename(listener->request->stage, &finding);
    findings_merge(&listener->execution->findings, finding);
}

static void add_launch(struct launch_totals *totals, const json_t *record) {
    struct launch_record launch = {0};
    launch_record_read(record, &launch);
    const struct counts *sums = &launch.counts.sums;
    totals->launches++;
    totals->seconds += launch.estimate.value.seconds;
    totals->arithmetic +=
        (double)(sums->flops32 + sums->flops64 + sums->global_atomics + sums->shared_atomics);
    totals->bytes += (double)(sums->load_bytes + sums->store_bytes);
    totals->busiest_bytes += (double)launch.counts.busiest_thread_bytes;
    totals->most_threads = fmax(totals->most_threads, (double)launch.counts.threads);
    launch_record_release(&launch);
}

static void show_progress(const struct listener *listener, const json_t *record) {
    struct progress_record progress = {.kernel = ""};
    progress_record_read(record, &progress);
    watcher_tell(listener->request->watcher, WATCHER_SLOW_KERNEL,
                 "Simulating %s: %" PRIu64 " of %" PRIu64 " blocks", progress.kernel,
                 progress.blocks_done, progress.blocks);
}

static void note_device_time(struct listener *listener, const json_t *record) {
    struct cpu_record cpu = {0};
    cpu_record_read(record, &cpu);
    if (listener->request->device_in_process)
        listener->device_seconds = fmax(listener->device_seconds, cpu.device_seconds);
    listener->library_seconds = fmax(listener->library_seconds, cpu.library_seconds);
    listener->excused_seconds = listener->device_seconds + listener->library_seconds;
}

/* The few records that come only once must get through a flood of operations. */
static void keep(struct execution *execution, enum record_kind kind, json_t *record) {
    if (json_array_size(execution->records) < (record_repeats(kind) ? 1 : 2) * (size_t)MOST_RECORDS)
        json_array_append(execution->records, record);
    else
        execution->records_cut = true;
}

static void take(struct listener *listener, json_t *record, unsigned writers) {
    struct execution *execution = listener->execution;
    enum record_kind kind = record_kind_of(record);
    if (!record_is_from(kind, writers))
        return;
    if (!record_is_from(kind, writers & (WRITER_DEVICE | WRITER_LIBRARY)))
        record_mark_as_hosts(record);
    switch (kind) {
    case RECORD_PROGRESS: show_progress(listener, record); return;
    case RECORD_CPU: note_device_time(listener, record); return;
    case RECORD_FINDING: take_finding(listener, record); break;
    case RECORD_START:
    case RECORD_MONITOR: execution->checked = true; break;
    case RECORD_LAUNCH: add_launch(&execution->totals, record); break;
    case RECORD_WIDEST: execution->totals.most_threads = json_key_number(record, "threads"); break;
    default: break;
    }
    if (kind != RECORD_FINDING || listener->request->keeps_findings)
        keep(execution, kind, record);
}

void listener_take_programs(void *context, json_t *record) {
    struct listener *listener = context;
    const struct execution_request *request = listener->request;
    take(listener, record,
         WRITER_DRIVER | (request->target != TARGET_SIMULATOR ? WRITER_MONITOR
                          : request->device_in_process        ? WRITER_DEVICE | WRITER_LIBRARY
                                                              : 0));
}

/* The library's records pass through the device, which marks them as the host's. */
void listener_take_devices(void *context, json_t *record) {
    take(context, record, WRITER_DEVICE | WRITER_LIBRARY);
}
