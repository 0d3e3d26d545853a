/* Waiting for a worker's turn, and the log of atomics that wait with it. */
#include "simulator/device/turn.h"

enum { LONGEST_LOG = 16384 };

bool turn_has_room_in_log(struct worker *worker) {
    const struct block_schedule *schedule = &worker->launch->schedule;
    if (worker->log.count < LONGEST_LOG &&
        atomic_load_explicit(&schedule->turn, memory_order_relaxed) != worker->share)
        return true;
    turn_take(worker);
    return false;
}

void turn_log(struct worker *worker, const struct atomic_row *row) {
    if (!worker->log.items)
        worker->log.items =
            heap_aligned(alignof(struct logged_atomic), LONGEST_LOG * sizeof(struct logged_atomic));
    struct logged_atomic *entry = &worker->log.items[worker->log.count++];
    entry->operation = row->operation;
    entry->size = (uint8_t)row->size;
    entry->bytes = row->bytes;
    entry->lanes = row->lanes;
    memcpy(entry->offsets, row->offsets, sizeof entry->offsets);
    memcpy(entry->operands[0], row->data[0], sizeof *row->data);
    if (row->size > DWORD_BYTES)
        memcpy(entry->operands[1], row->data[1], sizeof *row->data);
}

void turn_carry_out(struct worker *worker, struct atomic_row *row) {
    atomic_update_row(row);
    /* In order, a loop of swaps would have shown the observers where it overflows. */
    if (row->has_huge_sum && worker->launch->schedule.parallel)
        worker->launch->schedule.order_shows = true;
}

static void carry_out_log(struct worker *worker) {
    for (struct logged_atomic *entry = worker->log.items;
         entry && entry < worker->log.items + worker->log.count; entry++)
        turn_carry_out(worker, &(struct atomic_row){.operation = entry->operation,
                                                    .size = entry->size,
                                                    .bytes = entry->bytes,
                                                    .offsets = entry->offsets,
                                                    .lanes = entry->lanes,
                                                    .data = entry->operands});
    worker->log.count = 0;
}

static bool is_worth_waiting(const struct worker *worker) {
    const struct block_schedule *schedule = &worker->launch->schedule;
    return schedule->turn != worker->share && !schedule->needs_order && !schedule->has_failed &&
           !schedule->order_shows && !schedule->halt;
}

static void await_turn(struct worker *worker) {
    enum { SPINS = 4000 };
    struct launch *launch = worker->launch;
    for (unsigned spin = 0; spin < SPINS; spin++) {
        if (!is_worth_waiting(worker))
            return;
        _mm_pause();
    }
    pthread_mutex_lock(&launch->device->lock);
    launch->schedule.sleepers++;
    launch->schedule.sleeps++;
    while (is_worth_waiting(worker))
        pthread_cond_wait(&launch->device->turn_changed, &launch->device->lock);
    launch->schedule.sleepers--;
    pthread_mutex_unlock(&launch->device->lock);
}

bool turn_take(struct worker *worker) {
    const struct block_schedule *schedule = &worker->launch->schedule;
    if (turn_is_held(worker))
        return true;
    if (!schedule->takes_turns)
        return false;
    await_turn(worker);
    if (schedule->turn != worker->share)
        return false;
    worker->holds_turn = true;
    carry_out_log(worker);
    return true;
}

bool turn_take_or_stop(struct wave *wave) {
    if (turn_take(wave->worker))
        return true;
    assert(wave->launch->schedule.undoable);
    wave->launch->schedule.order_shows = true;
    wave->history.halted = true;
    return false;
}

void turn_wake_all(struct launch *launch) {
    if (!launch->schedule.sleepers)
        return;
    pthread_mutex_lock(&launch->device->lock);
    pthread_cond_broadcast(&launch->device->turn_changed);
    pthread_mutex_unlock(&launch->device->lock);
}

void turn_pass(struct worker *worker, uint64_t next) {
    assert(worker->holds_turn && !worker->log.count);
    worker->holds_turn = false;
    worker->launch->schedule.turn = next;
    turn_wake_all(worker->launch);
}
