/* The index map: which threads touched which bytes of each buffer. */

#include "simulator/check/launch_record.h"
#include "simulator/check/observers.h"
#include "simulator/device/state.h"
#include "simulator/protocol/recordings.h"

/* Reads within a buffer have a share of their own, so that a flood of them hides no write, and no
 * access outside a buffer. */
enum share { SHARE_READS, SHARE_OTHERS, SHARES };

struct mapped_run {
    uint64_t thread;
    int64_t offset;
    const struct allocation *allocation;
    struct site *site;
    uint32_t count;
    uint8_t bytes;
    bool uniform;
    enum touch touch;
};

struct index_map {
    ARRAY(struct mapped_run) runs;
    bool truncated[SHARES];
};

/* Over all the launches of a device. */
struct map_totals {
    size_t runs[SHARES];
};

static enum interest on_launch_starts(const struct observer *self, struct launch *launch) {
    (void)self;
    return launch->number < MAP_MOST_LAUNCHES ? INTEREST_IN_ORDER : INTEREST_NONE;
}

/* A run goes on from the last one at its site when the next wavefront takes the next elements. */
static bool extend(struct index_map *map, const struct mapped_run *run) {
    enum { LOOK_BACK = 16 };
    for (size_t i = map->runs.count; i > 0 && map->runs.count - i < LOOK_BACK; i--) {
        struct mapped_run *last = &map->runs.items[i - 1];
        if (last->site == run->site && last->allocation == run->allocation &&
            last->uniform == run->uniform && last->bytes == run->bytes &&
            last->thread + last->count == run->thread &&
            run->offset == last->offset + (run->uniform ? 0 : (int64_t)last->count * run->bytes) &&
            last->count < UINT32_MAX - LANES) {
            last->count += run->count;
            return true;
        }
    }
    return false;
}

static void add_run(const struct observer *self, const struct access_event *access, struct run run,
                    const struct allocation *allocation, int64_t offset) {
    const struct wave *wave = access->wave;
    struct index_map *map = launch_state_of(self, wave->launch);
    if (allocation->kind == MEMORY_IMAGE)
        return;
    struct mapped_run mapped = {wave->block->number * wave->launch->block_size +
                                    wave->first_thread + run.lane,
                                offset,
                                allocation,
                                access->site,
                                run.count,
                                access->bytes,
                                run.uniform,
                                access->touch};
    if (extend(map, &mapped))
        return;
    enum share share = access->touch < TOUCH_ATOMIC && (uint64_t)offset < allocation->size
                           ? SHARE_READS
                           : SHARE_OTHERS;
    struct map_totals *totals = self->device_state;
    map->truncated[share] |= totals->runs[share] == MAP_MOST_RUNS;
    if (!map->truncated[share]) {
        totals->runs[share]++;
        ARRAY_PUSH(map->runs, mapped);
    }
}

static void on_access(const struct observer *self, const struct access_event *event) {
    EACH_RUN(part, event) {
        add_run(self, event, part->run, part->allocation, part->offset);
    }
}

static struct recorded_buffer *buffer_for(struct map_record *record,
                                          const struct allocation *allocation) {
    for (size_t i = record->buffers.count; i-- > 0;)
        if (record->buffers.items[i].allocation == allocation->number)
            return &record->buffers.items[i];
    return ARRAY_PUSH(record->buffers,
                      (struct recorded_buffer){
                          .allocation = allocation->number,
                          .bytes = (int64_t)allocation->size,
                          .name = allocation->name,
                          .place = device_place_of(allocation->device, allocation->allocated_at)});
}

static void on_launch_finishes(const struct observer *self, struct launch *launch) {
    const struct index_map *map = launch_state_of(self, launch);
    struct map_record record = {.heading = launch_heading(launch),
                                .truncated =
                                    map->truncated[SHARE_READS] || map->truncated[SHARE_OTHERS],
                                .writes_truncated = map->truncated[SHARE_OTHERS]};
    for (size_t i = 0; i < map->runs.count; i++) {
        const struct mapped_run *run = &map->runs.items[i];
        struct recorded_buffer *buffer = buffer_for(&record, run->allocation);
        ARRAY_PUSH(buffer->runs, (struct recorded_run){.touch = recorded_touch(run->touch),
                                                       .thread = (int64_t)run->thread,
                                                       .threads = run->count,
                                                       .offset = run->offset,
                                                       .size = run->bytes,
                                                       .stride = run->uniform ? 0 : run->bytes,
                                                       .line = site_place(run->site).line});
    }
    device_send(launch->device, map_record_json(&record));
    map_record_release(&record);
}

static void on_launch_ends(const struct observer *self, struct launch *launch) {
    struct index_map *map = launch_state_of(self, launch);
    ARRAY_FREE(map->runs);
}

const struct observer_type index_map_observer = {
    .state = {.device = sizeof(struct map_totals), .launch = sizeof(struct index_map)},
    .launch_starts = on_launch_starts,
    .launch_finishes = on_launch_finishes,
    .launch_ends = on_launch_ends,
    .access = {[GLOBAL_MEMORY] = on_access},
};
