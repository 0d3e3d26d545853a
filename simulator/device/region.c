/* Loads, stores and atomics of one run, with the bookkeeping of what has been written. */
#include "simulator/device/region.h"

#include "simulator/device/atomic.h"
#include "simulator/device/written.h"

/* The host's writes to managed memory cannot be seen, so there the poison itself means unwritten.
 * Eight bytes of it are too many to be a coincidence. */
static bool still_holds_poison(const struct region *region, uint64_t offset) {
    uint64_t word;
    memcpy(&word, region->bytes + offset / sizeof word * sizeof word, sizeof word);
    return word == UINT64_MAX / UINT8_MAX * MEMORY_POISON;
}

static bool is_written(const struct region *region, uint64_t offset, uint64_t size) {
    if (!region->allocation || region->allocation->kind != MEMORY_MANAGED)
        return written_covers(region->written, offset, size);
    for (uint64_t at = offset; at < offset + size; at = (at | (sizeof(uint64_t) - 1)) + 1)
        if (still_holds_poison(region, at))
            return false;
    return true;
}

static struct taint unwritten_taint(const struct region *region, const struct access *access) {
    return (struct taint){.site = wave_site(access->wave, access->op),
                          .allocation = region->allocation,
                          .origin = region->allocation ? ORIGIN_GLOBAL : ORIGIN_SHARED};
}

void region_note_unwritten(const struct region *region, struct access *access, lane_mask lanes,
                           uint32_t bytes) {
    /* Optimised code packs padding bytes together with shifts, which would look like arithmetic. */
    if (access->bytes < DWORD_BYTES && !access->wave->launch->strict)
        return;
    EACH_LANE_IN(byte, bytes) {
        struct taint *taint = &access_taints(access)[byte / DWORD_BYTES];
        if (!taint_any(taint))
            *taint = unwritten_taint(region, access);
        taint->undefined[byte % DWORD_BYTES] |= lanes;
    }
}

void region_check_written(const struct region *region, struct access *access, lane_mask lanes,
                          uint64_t offset) {
    uint32_t bytes = 0;
    if (!region->allocation || region->allocation->kind != MEMORY_MANAGED)
        bytes = written_gaps(region->written, offset, access->bytes);
    else
        for (unsigned byte = 0; byte < access->bytes; byte++)
            bytes |= (uint32_t)still_holds_poison(region, offset + byte) << byte;
    region_note_unwritten(region, access, lanes, bytes);
}

static void load(const struct region *region, struct access *access, struct run run,
                 uint64_t offset) {
    run_read(run, access->bytes, access->result, region->bytes + offset);
    if (!access->wave->launch->checks || is_written(region, offset, run_bytes(run, access->bytes)))
        return;
    for (unsigned i = 0; i < (run.uniform ? 1 : run.count); i++)
        region_check_written(region, access,
                             run.uniform ? run_lanes(run) : (lane_mask)1 << (run.lane + i),
                             offset + i * access->bytes);
}

/* A plain copy of unwritten bytes leaves them unwritten. */
static void pass_on_undefined(const struct region *region, const struct access *access,
                              struct run run, uint64_t offset) {
    for (unsigned byte = 0; byte < access->bytes; byte++)
        EACH_LANE_IN(lane, access->taints[byte / DWORD_BYTES].undefined[byte % DWORD_BYTES] &
                               run_lanes(run))
            written_unmark(region->written, offset + (lane - run.lane) * access->bytes + byte, 1);
}

static void store(const struct region *region, const struct access *access, struct run run,
                  uint64_t offset) {
    run_write(run, access->bytes, access->data, region->bytes + offset);
    written_mark(region->written, offset, run_bytes(run, access->bytes));
    if (access->tainted)
        pass_on_undefined(region, access, run, offset);
}

static void update(const struct region *region, struct access *access, unsigned lane,
                   uint64_t offset) {
    struct wave *wave = access->wave;
    unsigned bytes = access->bytes;
    uint64_t old = 0, expected = lane_value_in(access->data2, lane, bytes);
    memcpy(&old, region->bytes + offset, bytes);
    uint64_t new = atomic_result(access->operation, bytes, old,
                                 lane_value_in(access->data, lane, bytes), expected);
    for (unsigned dword = 0; access->result && dword < access_dwords(access); dword++)
        access->result[dword][lane] = (uint32_t)(old >> 32 * dword);
    if (access->operation == ATOMIC_COMPARE_SWAP && old != expected)
        return;
    if (wave->launch->checks && access->operation != ATOMIC_SWAP &&
        !is_written(region, offset, bytes)) {
        struct taint taint = unwritten_taint(region, access);
        bool on_bits = access->operation == ATOMIC_AND || access->operation == ATOMIC_OR;
        undefined_report(wave, access->op, &taint, (lane_mask)1 << lane,
                         on_bits ? USE_BITS : USE_ATOMIC);
    }
    written_mark(region->written, offset, bytes);
    access->updated |= (lane_mask)1 << lane;
    wave->history.effects += new != old && !access->is_unused;
    memcpy(region->bytes + offset, &new, bytes);
}

void region_access(const struct region *region, struct access *access, struct run run,
                   uint64_t offset) {
    if (access->touch == TOUCH_WRITE)
        store(region, access, run, offset);
    else if (access->touch != TOUCH_ATOMIC)
        load(region, access, run, offset);
    else
        for (unsigned i = 0; i < run.count; i++)
            update(region, access, run.lane + i, offset + i * access->bytes);
}
