/* Barriers, and threads that skip them. */
#include "simulator/check/barrier.h"

static void note(struct wave *wave, lane_mask lanes, enum incident_type type, struct site *barrier,
                 struct site *then) {
    incident_note(
        wave, lanes,
        &(struct incident){
            .type = type, .site = barrier, .other = then, .doubtful = !wave->launch->strict});
}

void barrier_note_skipping_read(struct wave *wave, struct site *read, lane_mask lanes) {
    note(wave, lanes, INCIDENT_SKIPPED_THEN_READ, wave->history.skipped_barrier, read);
}

void barrier_arrive(struct wave *wave, struct step *step) {
    struct wave_history *history = &wave->history;
    lane_mask exec = registers_exec(&wave->registers);
    history->state = WAVE_AT_BARRIER;
    history->barrier = wave_site(wave, step);
    history->shared_read = NULL;
    if (!wave->launch->checks)
        return;
    if (exec & history->skipped)
        note(wave, exec & history->skipped, INCIDENT_SKIPPED_THEN_BARRIER, history->skipped_barrier,
             history->barrier);
    if (wave->present & ~exec & ~history->skipped)
        history->skipped_barrier = history->barrier;
    history->skipped = wave->present & ~exec;
}

void barrier_check_release(struct block *block, unsigned waves) {
    struct wave *first = NULL;
    for (unsigned i = 0; i < waves; i++) {
        struct wave *wave = block->waves[i];
        if (wave->history.state != WAVE_AT_BARRIER)
            continue;
        if (!first)
            first = wave;
        else if (wave->history.barrier != first->history.barrier)
            note(wave, registers_exec(&wave->registers), INCIDENT_TWO_BARRIERS,
                 first->history.barrier, wave->history.barrier);
    }
    struct site *barrier = first->history.barrier;
    /* In a loop, a read further down may belong to the round before. */
    uint64_t bit = (uint64_t)1 << barrier->number % LANES;
    bool is_new = !(block->barriers_passed & bit);
    block->barriers_passed |= bit;
    for (unsigned i = 0; i < waves; i++) {
        struct wave *wave = block->waves[i];
        if (wave->history.shared_read && is_new && wave->launch->strict)
            note(wave, wave->history.shared_readers, INCIDENT_SKIPPED_THEN_READ, barrier,
                 wave->history.shared_read);
        wave->history.shared_read = NULL;
    }
}
