/* The race checker as an observer. race.h says how its files fit together. */
#include "simulator/check/race.h"

#include "simulator/check/observers.h"
#include "simulator/device/speculation.h"

#include <limits.h>

static enum interest on_launch_starts(const struct observer *self, struct launch *launch) {
    struct race_launch *state = launch_state_of(self, launch);
    /* The block's number takes the top bits of a stamp, and leaves the rest to its clock. */
    unsigned shift = (unsigned)__builtin_clzll(launch->blocks | 1);
    state->block_shift = GREATER(shift, STAMP_CLOCK_SHIFT + 2);
    state->blocks = launch->blocks;
    state->waves_per_block = launch->waves_per_block;
    return INTEREST_ANY_ORDER;
}

static void on_launch_ends(const struct observer *self, struct launch *launch) {
    struct race_launch *state = launch_state_of(self, launch);
    ARRAY_EACH(block, launch->schedule.resident)
        race_order_end_block(block_tables_of(self, *block));
    race_order_end_launch(state);
    for (unsigned i = 0; i < launch->worker_count; i++) {
        struct race_worker *worker = worker_state_of(self, &launch->workers[i]);
        arena_free(&worker->tables);
        ARRAY_FREE(worker->notes);
    }
}

static void forget_shared_accesses(struct race_block *state, const struct launch *launch) {
    if (++state->generation << OWNER_GENERATION_SHIFT == 0) {
        memset(state->owners, 0, sizeof state->owners);
        memset(state->shadow, 0, sizeof state->shadow);
        state->generation++;
    }
    race_log_clear(&state->log, launch->shortcuts);
    state->log.forgotten = (struct extent){0};
    arena_reset(&state->tables);
}

static void on_block_starts(const struct observer *self, struct block *block) {
    struct race_block *state = block_tables_of(self, block);
    state->launch = launch_state_of(self, block->launch);
    state->block_shift = state->launch->block_shift;
    state->has_listened = false;
    state->waves_left = block->launch->waves_per_block;
    state->first_time = state->barrier_time = state->time =
        block->number << state->block_shift | STAMP_TICK;
    forget_shared_accesses(state, block->launch);
    for (unsigned i = 0, waves = block->launch->waves_per_block; i < waves; i++) {
        struct race_wave *wave = wave_state_of(self, block->waves[i]);
        wave->wave = block->waves[i];
        wave->block = state;
        state->waves[i] = wave;
    }
}

static void on_block_tables_end(const struct observer *self, struct block *block) {
    struct race_block *state = block_tables_of(self, block);
    arena_free(&state->tables);
}

static void on_wave_ends(const struct observer *self, struct wave *wave) {
    struct race_block *state = block_tables_of(self, wave->block);
    if (--state->waves_left == 0 && state->launch->has_fences)
        race_order_end_block(state);
}

static void on_barrier_opens(const struct observer *self, struct block *block) {
    struct race_block *state = block_tables_of(self, block);
    forget_shared_accesses(state, block->launch);
    race_order_tick(state);
    state->barrier_time = GREATER(state->barrier_time, state->time);
    if (state->has_listened || state->launch->has_fences)
        race_order_barrier(state);
}

static void on_fence(const struct observer *self, struct wave *wave, enum scope scope) {
    race_order_fence(wave_state_of(self, wave), scope);
}

static void on_grid_barrier_reached(const struct observer *self, struct wave *wave) {
    race_order_reach_grid_barrier(wave_state_of(self, wave));
}

static void on_grid_barrier_left(const struct observer *self, struct wave *wave) {
    race_order_leave_grid_barrier(wave_state_of(self, wave));
}

static inline struct site_notes *notes_on(const struct observer *self, const struct wave *wave,
                                          const struct site *site) {
    struct race_worker *worker = worker_state_of(self, wave->worker);
    while (RARELY(worker->notes.count <= site->number))
        ARRAY_PUSH(worker->notes, (struct site_notes){0});
    return &worker->notes.items[site->number];
}

/* A store or an atomic changes what its wavefront has just read. */
__attribute__((noinline)) static void
note_update(const struct observer *self, const struct access_event *event, struct site *read) {
    struct site_notes *notes = notes_on(self, event->wave, event->site);
    uint32_t(*rows)[LANES] = event->touch == TOUCH_ATOMIC ? event->operands : event->values;
    bool is_wide = event->bytes > DWORD_BYTES;
    unsigned bits = event->bytes * CHAR_BIT;
    for (lane_mask lanes = event->lanes; lanes && !notes->varies;) {
        unsigned lane = (unsigned)__builtin_ctzll(lanes);
        uint32_t low = rows[0][lane], high = is_wide ? rows[1][lane] : 0;
        uint64_t value = is_wide ? (uint64_t)high << 32 | low : low & UINT32_MAX >> (32 - bits);
        site_notes_add(notes, read, value, event->bytes > sizeof value);
        lanes &= ~(lanes_holding(rows[0], low) & (is_wide ? lanes_holding(rows[1], high) : lanes));
    }
}

/* The lanes for which it is atomicAdd(flag, 0) or atomicOr(flag, 0), the usual ways to poll. */
static lane_mask polling_lanes(const struct access_event *event) {
    enum atomic_operation operation = event->site->op->instruction.memory.atomic;
    if (!race_listens(event->wave->launch, event->site) ||
        (operation != ATOMIC_ADD && operation != ATOMIC_OR))
        return 0;
    return lanes_holding(event->operands[0], 0) &
           lanes_holding(event->operands[event->bytes > DWORD_BYTES], 0);
}

/* Whether a listening access needs the shadow, to hear of a fence or to be known for a poll. */
static bool may_be_signal(const struct race_wave *wave, const struct access_event *event) {
    return wave->block->launch->has_fences ||
           (event->touch == TOUCH_ATOMIC && polling_lanes(event) & event->lanes);
}

/* After an access to these flat addresses. Whether a plain read may race depends on what follows
 * it, so recent reads are remembered. */
ALWAYS_INLINE void remember(const struct observer *self, struct race_wave *wave,
                            const struct access_event *event, enum touch touch, uint64_t low,
                            uint64_t end) {
    if (touch == TOUCH_READ) {
        wave->reads[wave->next_read++ % REMEMBERED_READS] =
            (struct recent_read){low, event->site, end};
        return;
    }
    struct site *latest = NULL;
    for (unsigned next = wave->next_read,
                  left = touch >= TOUCH_ATOMIC ? LESSER(next, REMEMBERED_READS) : 0;
         left > 0; left--) {
        const struct recent_read *read = &wave->reads[--next % REMEMBERED_READS];
        if (read->low >= end || low >= read->end)
            continue;
        latest = latest ? latest : read->site;
        if (touch != TOUCH_ATOMIC)
            break;
        site_notes_add(notes_on(self, event->wave, read->site), event->site, 0, false);
    }
    if (latest && !notes_on(self, event->wave, event->site)->varies)
        note_update(self, event, latest);
    if (touch == TOUCH_WRITE) {
        wave->last_writers = registers_exec(&event->wave->registers);
    } else if (race_listens(event->wave->launch, event->site)) {
        bool is_global = low >> 32 != APERTURE_SHARED;
        if (is_global && event->wave->launch->schedule.speculates && may_be_signal(wave, event))
            speculation_meet_signal(event->wave->worker, low, end);
        if (is_global && touch == TOUCH_ATOMIC) {
            struct site_notes *notes = notes_on(self, event->wave, event->site);
            notes->low = notes->end ? LESSER(notes->low, low) : low;
            notes->end = GREATER(notes->end, end);
            notes->has_updated |= event->updated != 0;
        }
        if (touch == TOUCH_COHERENT_READ && wave->listened_at == low &&
            wave->listened != event->site)
            site_notes_add(notes_on(self, event->wave, event->site), wave->listened, 0, false);
        wave->listened = event->site;
        wave->listened_at = low;
        wave->listened_since_barrier = wave->block->has_listened = true;
    }
}

ALWAYS_INLINE void before_access(struct race_wave *wave, const struct access_event *event) {
    if (RARELY(wave->release_is_new) && event->touch == TOUCH_WRITE)
        race_order_before_store(wave);
}

/* Lets the shadow compare what a store wrote with what it overwrote. */
ALWAYS_INLINE void show_values(struct race_access *race, const struct access_event *event,
                               uint8_t packed[LANES * WIDEST_ACCESS]) {
    race->overwrote = event->overwrote;
    race->before = event->previous;
    race->after = (const uint8_t *)event->values;
    if (event->overwrote && event->bytes != DWORD_BYTES) {
        run_write_any((struct run){.count = LANES}, event->bytes, event->values, packed);
        race->after = packed;
    }
}

__attribute__((noinline)) static void note_reading_lanes(struct race_access race, lane_mask lanes,
                                                         struct run run, uint64_t offset) {
    race.touch = TOUCH_COHERENT_READ;
    EACH_LANE_IN(lane, lanes)
        race_shadow_note(&race, (unsigned)lane, 1, offset + (lane - run.lane) * race.bytes);
}

ALWAYS_INLINE void note_run(const struct race_access *race, const struct access_event *event,
                            struct run run, uint64_t offset, lane_mask polling) {
    if (event->touch != TOUCH_ATOMIC) {
        race_shadow_note_run(race, run, offset);
        return;
    }
    EACH_LANE_IN(lane, event->updated & ~polling & run_lanes(run))
        race_shadow_note(race, (unsigned)lane, 1, offset + (lane - run.lane) * event->bytes);
    /* A compare-and-swap that fails still reads, and can hear of a release. */
    lane_mask reading = polling | (race->by->block->launch->has_fences ? ~event->updated : 0);
    if (reading & run_lanes(run))
        note_reading_lanes(*race, reading & run_lanes(run), run, offset);
}

__attribute__((noinline)) static void note_global(const struct observer *self,
                                                  const struct access_event *event) {
    const struct block_schedule *schedule = &event->wave->launch->schedule;
    struct race_worker *worker = worker_state_of(self, event->wave->worker);
    struct race_access race = {.by = wave_state_of(self, event->wave),
                               .site = event->site,
                               .tables = &worker->tables,
                               .generation = schedule->generation,
                               .bytes = event->bytes,
                               .touch = event->touch,
                               .locking = schedule->parallel};
    lane_mask polling = event->touch == TOUCH_ATOMIC ? polling_lanes(event) : 0;
    uint8_t packed[LANES * WIDEST_ACCESS];
    if (event->overwrote)
        show_values(&race, event, packed);
    EACH_RUN(part, event) {
        if (event->outside >> part->run.lane & 1 ||
            event->wave->worker->buffers.items[part->buffer].touches)
            continue;
        race.allocation = part->allocation;
        race.shadow = shadow_of(self, part->allocation);
        note_run(&race, event, part->run, (uint64_t)part->offset, polling);
    }
}

static void on_global_access(const struct observer *self, const struct access_event *event) {
    struct race_wave *wave = wave_state_of(self, event->wave);
    before_access(wave, event);
    if (!event->global->is_apart)
        note_global(self, event);
    if (event->lanes)
        remember(self, wave, event, event->touch, event->global->low, event->global->end);
}

ALWAYS_INLINE struct logged_access entry_for(struct race_wave *wave,
                                             const struct access_event *event) {
    return (struct logged_access){.wave = wave,
                                  .site = event->site,
                                  .pattern = event->shared.pattern,
                                  .lanes = event->lanes,
                                  .biases = {event->shared.biases[0], event->shared.biases[1]},
                                  .bytes = event->bytes,
                                  .touch = event->touch};
}

ALWAYS_INLINE void remember_shared(const struct observer *self, struct race_wave *wave,
                                   const struct access_event *event, enum touch touch) {
    const uint64_t aperture = (uint64_t)APERTURE_SHARED << 32;
    struct extent extent = pattern_extent(
        (struct placed_pattern){event->shared.pattern, event->lanes, 0}, event->bytes);
    uint64_t low = aperture + extent.low, end = aperture + extent.end;
    if (touch == TOUCH_COHERENT_READ && end - low > event->bytes)
        notes_on(self, event->wave, event->site)->reads_a_row = true;
    remember(self, wave, event, touch, low + event->shared.biases[0],
             end + event->shared.biases[0]);
    if (event->shared.parts == 2)
        remember(self, wave, event, touch, low + event->shared.biases[1],
                 end + event->shared.biases[1]);
}

__attribute__((noinline)) static void note_shared_change(const struct logged_access *entry,
                                                         const struct access_event *event) {
    struct race_access race = race_log_access(entry);
    uint8_t packed[LANES * WIDEST_ACCESS];
    show_values(&race, event, packed);
    lane_mask polling = event->touch == TOUCH_ATOMIC ? polling_lanes(event) : 0;
    struct placed_pattern at = {entry->pattern, entry->lanes, entry->biases[0]};
    for (struct runs runs = pattern_runs(at, entry->bytes, entry->touch); runs.left;) {
        struct run run = runs_next(&runs);
        note_run(&race, event, run, at.pattern->offsets[run.lane] + at.bias, polling);
    }
}

static inline void log_or_note(struct access_log *log, const struct logged_access *entry,
                               const struct access_event *event) {
    if (race_log_admit(log))
        block_keep_pattern(event->wave->block, entry->pattern);
    else if (event->touch < TOUCH_ATOMIC || speculation_may_forget(event->wave->launch))
        race_log_note_in_shadow(entry);
    else
        note_shared_change(entry, event);
}

__attribute__((noinline)) static void
note_shared(const struct observer *self, struct race_wave *wave, const struct access_event *event) {
    if (!event->lanes)
        return;
    before_access(wave, event);
    struct access_log *log = &wave->block->log;
    struct logged_access *entry = &log->entries[log->count];
    *entry = entry_for(wave, event);
    struct launch *launch = event->wave->launch;
    if (event->touch != TOUCH_ATOMIC && RARELY(log->forgotten.end) && race_log_needs_forgotten(log))
        speculation_fail(launch, NULL, LESSON_FORGOTTEN);
    if (event->touch != TOUCH_ATOMIC || !speculation_may_forget(launch) ||
        wave->block->launch->has_fences || !race_log_forget(log))
        log_or_note(log, entry, event);
    remember_shared(self, wave, event, event->touch);
}

/* A plain read that only needs logging is by far the commonest case, and makes no call. */
static void on_shared_access(const struct observer *self, const struct access_event *event) {
    struct race_wave *wave = wave_state_of(self, event->wave);
    struct logged_access *place = event->touch == TOUCH_READ && event->lanes
                                      ? race_log_place_for_read(&wave->block->log)
                                      : NULL;
    if (RARELY(!place)) {
        note_shared(self, wave, event);
        return;
    }
    *place = entry_for(wave, event);
    block_keep_pattern(event->wave->block, event->shared.pattern);
    remember_shared(self, wave, event, TOUCH_READ);
}

const struct observer_type race_observer = {
    .state = {.launch = sizeof(struct race_launch),
              .worker = sizeof(struct race_worker),
              .wave = sizeof(struct race_wave),
              .block_tables = sizeof(struct race_block),
              .granule = sizeof(struct granule)},
    .launch_starts = on_launch_starts,
    .launch_ends = on_launch_ends,
    .block_starts = on_block_starts,
    .block_tables_end = on_block_tables_end,
    .access = {[GLOBAL_MEMORY] = on_global_access, [SHARED_MEMORY] = on_shared_access},
    .barrier_opens = on_barrier_opens,
    .wave_ends = on_wave_ends,
    .fence = on_fence,
    .grid_barrier_reached = on_grid_barrier_reached,
    .grid_barrier_left = on_grid_barrier_left,
};
