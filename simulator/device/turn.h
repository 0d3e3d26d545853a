/* Atomics in global memory, and fences, happen in the order of their blocks, also while blocks run
 * side by side.
 *
 * Each worker has a share of neighbouring blocks, and it is that worker's *turn* once all earlier
 * blocks have finished. An atomic whose result is needed waits for the turn. One whose result is
 * unused is only logged, and is carried out when the turn comes. Nothing can see the delay, since
 * the speculation fails if anything but an atomic touches that cell. */
#ifndef SIMULATOR_DEVICE_TURN_H
#define SIMULATOR_DEVICE_TURN_H

#include "simulator/device/atomic.h"
#include "simulator/device/state.h"

/* Whether the worker may carry out an atomic at once. */
static inline bool turn_is_held(const struct worker *worker) {
    return !worker->launch->schedule.parallel || worker->holds_turn;
}

/* Waits for the turn, and carries out the log. False if the workers are taking no turns, or have
 * stopped. */
bool turn_take(struct worker *worker);
/* Likewise, in the middle of an instruction. If it fails, the wavefront is stopped, and the launch
 * will run again in order. */
bool turn_take_or_stop(struct wave *wave);
/* Before an access to a buffer that the launch does not speculate on. After a fence, what the race
 * checker makes of it depends on the order of the blocks. False as for turn_take(). */
static inline bool turn_take_if_fenced(struct wave *wave) {
    if (USUALLY(!wave->launch->schedule.has_fences))
        return true;
    block_note_need_of_turn(wave->block);
    return turn_take(wave->worker);
}
/* After a share, whose turn the worker holds. `next` is the block that follows it. */
void turn_pass(struct worker *worker, uint64_t next);
/* After the launch has been given a reason to stop its workers. */
void turn_wake_all(struct launch *launch);

/* Makes room in the log for one more instruction. False if that needed the turn, which the worker
 * then holds unless the workers have stopped. */
bool turn_has_room_in_log(struct worker *worker);
/* Logs an atomic that has no second operand and no result. */
void turn_log(struct worker *worker, const struct atomic_row *row);
/* By a worker that holds the turn. */
void turn_carry_out(struct worker *worker, struct atomic_row *row);

#endif
