/* Loads of unwritten bytes and stores of undefined ones, as when a structure is copied with its
 * padding. They come the full way, but a row of them need not go run by run. */
#include "simulator/device/global_row.h"

/* Takes from `*left` the lanes that have the same bytes as its first one, and gives those lanes. */
static lane_mask next_alike(const uint32_t bytes[LANES], lane_mask *left) {
    lane_mask alike = *left & lanes_holding(bytes, bytes[__builtin_ctzll(*left)]);
    *left &= ~alike;
    return alike;
}

static void load(struct access *access, const struct global_plan *plan, lane_mask lanes) {
    struct allocation *allocation = plan->row.allocation;
    load_lanes(plan, access->result, lanes, access->bytes);
    alignas(64) uint32_t unwritten[LANES];
    EACH_LANE(lane)
        unwritten[lane] = written_gaps(allocation->written,
                                       plan->row.base + plan->row.offsets[lane], access->bytes);
    const struct region region = {allocation->bytes, allocation->written, allocation};
    for (lane_mask left = lanes; left;) {
        uint32_t bytes = unwritten[__builtin_ctzll(left)];
        region_note_unwritten(&region, access, next_alike(unwritten, &left), bytes);
    }
}

/* A plain copy of unwritten bytes leaves them unwritten. */
static void pass_on_undefined(const struct access *access, const struct global_plan *plan,
                              lane_mask lanes) {
    for (lane_mask left = lanes; left;) {
        const unsigned first = (unsigned)__builtin_ctzll(left);
        lane_mask alike = left;
        uint32_t undefined = 0;
        for (unsigned byte = 0; byte < access->bytes; byte++) {
            lane_mask in = access->taints[byte / DWORD_BYTES].undefined[byte % DWORD_BYTES];
            undefined |= (uint32_t)(in >> first & 1) << byte;
            alike &= in >> first & 1 ? in : ~in;
        }
        left &= ~alike;
        struct row_cells all, gaps;
        row_cells_find(&all, plan, alike, access->bytes, 0);
        row_cells_find_part(&gaps, plan, alike, access->bytes, 0, undefined);
        for (unsigned i = 0; i < all.count; i++) {
            struct written_map *written = plan->row.allocation->written;
            written_mark_word(written, all.indices[i], all.words[i] & ~gaps.words[i]);
            written_unmark_word(written, all.indices[i], gaps.words[i]);
        }
    }
}

bool global_memory_try_unwritten(struct access *access, lane_mask lanes) {
    struct wave *wave = access->wave;
    const bool stores = access->touch == TOUCH_WRITE;
    struct global_plan plan;
    struct buffer_use *buffer = plan_row_of_access(&plan, access, lanes);
    if (!buffer || buffer->allocation->kind == MEMORY_MANAGED ||
        (stores && (!access->tainted || buffer->touches->sharing == SHARING_SAME_STORES)))
        return false;
    struct access_event event = access_event_of(access);
    event.site = wave_site(wave, access->op);
    event.lanes = lanes;
    if (stores) {
        plan_note_leftovers(buffer->allocation, access, lanes);
        keep_lanes(wave->launch, &plan, lanes, access->bytes);
        scatter_lanes(&plan, access->data, lanes, access->bytes);
        pass_on_undefined(access, &plan, lanes);
    } else {
        load(access, &plan, lanes);
    }
    mark_row(buffer, &plan, &event, access->touch, lanes);
    note_row(buffer, &plan, access->touch, lanes, access->bytes);
    plan_finish(&plan, &event);
    return true;
}
