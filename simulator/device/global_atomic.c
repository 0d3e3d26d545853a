/* The quick way for atomics, on a buffer that the launch speculates on. */
#include "simulator/device/global_row.h"

#include "simulator/device/swap_loop.h"
#include "simulator/device/turn.h"

/* Returns false if the wavefront has been stopped instead. */
static bool update_lanes(struct access *access, const struct global_plan *plan, lane_mask lanes) {
    struct wave *wave = access->wave;
    bool logs =
        access->is_unused && !turn_is_held(wave->worker) && turn_has_room_in_log(wave->worker);
    if (!logs && !turn_take_or_stop(wave))
        return false;
    keep_lanes(wave->launch, plan, lanes, access->bytes);
    struct atomic_row row = {.operation = access->operation,
                             .size = access->bytes,
                             .bytes = bytes_at_base(plan),
                             .offsets = plan->row.offsets,
                             .lanes = lanes,
                             .data = access->data,
                             .data2 = access->data2,
                             .result = access->is_unused ? NULL : access->result,
                             .updated = lanes};
    if (logs)
        turn_log(wave->worker, &row);
    else
        turn_carry_out(wave->worker, &row);
    access->updated |= row.updated;
    wave->history.effects += access->is_unused ? 0 : row.changes;
    return true;
}

/* Likewise. */
static bool read_guesses(struct access *access, const struct global_plan *plan, lane_mask lanes) {
    if (!swap_loop_await_guess(access->wave, wave_site(access->wave, access->op)))
        return false;
    load_lanes(plan, access->result, lanes, access->bytes);
    return true;
}

bool global_memory_try_atomic(struct access *access, lane_mask lanes) {
    struct wave *wave = access->wave;
    struct decoded_op *op = access->op;
    struct global_plan plan;
    struct buffer_use *buffer =
        op->instruction.action != ACTION_STORE ? plan_row_of_access(&plan, access, lanes) : NULL;
    if (!buffer || plan.bits & (access->bytes - 1) ||
        access_may_await_host(access, buffer->allocation) ||
        !lanes_are_written(&plan, lanes, access->bytes))
        return false;
    if (!(access->touch == TOUCH_READ ? read_guesses : update_lanes)(access, &plan, lanes))
        return true;
    struct access_event event = access_event_of(access);
    event.site = wave_site(wave, op);
    event.lanes = lanes;
    event.updated = access->updated & lanes;
    mark_row(buffer, &plan, &event, TOUCH_ATOMIC, plan.end - plan.low > access->bytes ? lanes : 1);
    note_row(buffer, &plan, access->touch, lanes, access->bytes);
    plan_finish(&plan, &event);
    access_note_polling(access, plan.low);
    return true;
}
