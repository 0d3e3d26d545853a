/* Counting what wavefronts do. */
#include "simulator/check/counts.h"

#include "simulator/device/access.h"

static unsigned lanes_in(lane_mask mask) {
    return (unsigned)__builtin_popcountll(mask);
}

struct counts *counts_for(struct wave *wave, struct step *step) {
    struct worker *worker = wave->worker;
    if (!wave->launch->profile)
        return &worker->counts;
    uint32_t number = wave_site(wave, step)->number;
    while (worker->site_counts.count <= number)
        LIST_ADD(worker->site_counts, (struct counts){0});
    return &worker->site_counts.items[number];
}

/* A ballot is an ordinary comparison whose mask is kept, so only its source tells it apart. */
static bool is_ballot(struct step *step) {
    if (step->is_ballot == KNOWN_NOT_YET) {
        const struct site alone = {.step = step};
        bool found = site_is_within(&alone, "__ballot") || site_is_within(&alone, "__any") ||
                     site_is_within(&alone, "__all");
        step->is_ballot = found ? KNOWN_YES : KNOWN_NO;
    }
    return step->is_ballot == KNOWN_YES;
}

void counts_step(struct wave *wave, struct step *step, uint64_t exec) {
    const struct instruction *instruction = &step->instruction;
    struct counts *counts = counts_for(wave, step);
    counts->instructions++;
    switch (instruction->action) {
    case ACTION_SCALAR:
        if (step->narrows_exec) {
            lane_mask after = registers_exec(&wave->registers);
            counts->branches++;
            counts->divergent_branches += after != 0 && after != exec;
        }
        return;
    case ACTION_VECTOR:
        counts->flops32 += instruction->flops32 * lanes_in(exec);
        counts->flops64 += instruction->flops64 * lanes_in(exec);
        counts->shuffles += instruction->modifiers.dpp;
        counts->ballots += instruction->flow == FLOW_COMPARE && is_ballot(step);
        break;
    case ACTION_PERMUTE:
    case ACTION_BACK_PERMUTE:
    case ACTION_SWIZZLE: counts->shuffles++; break;
    case ACTION_LOAD:
    case ACTION_STORE:
    case ACTION_ATOMIC: break;
    default: return;
    }
    counts->vector_instructions++;
    counts->active_lanes += lanes_in(exec);
}

static unsigned add_distinct(uint64_t *seen, unsigned count, uint64_t value) {
    for (unsigned i = count; i-- > 0;)
        if (seen[i] == value)
            return count;
    seen[count] = value;
    return count + 1;
}

static unsigned segments_touched(const struct access *access, lane_mask lanes) {
    uint64_t seen[2 * LANES], highest = 0;
    unsigned count = 0;
    for (struct runs runs =
             runs_find(access->low, access->high, lanes, access->bytes, access->touch);
         runs.left;) {
        struct run run = runs_next(&runs);
        uint64_t address = access_address(access, run.lane),
                 last = (address + run_bytes(run, access->bytes) - 1) / SEGMENT_BYTES;
        for (uint64_t segment = address / SEGMENT_BYTES; segment <= last; segment++) {
            if (segment > highest)
                seen[count++] = highest = segment;
            else
                count = add_distinct(seen, count, segment);
        }
    }
    return count;
}

void counts_global(const struct access *access, uint64_t lanes) {
    struct wave *wave = access->wave;
    struct counts *counts = counts_for(wave, access->step);
    *(access->touch < TOUCH_ATOMIC ? &wave->history.loading : &wave->history.storing) |= lanes;
    /* A compare-and-swap loop would otherwise count once for every try. */
    if (access->touch == TOUCH_ATOMIC)
        return;
    uint32_t moved[LANES];
    EACH_LANE(lane)
        moved[lane] = wave->bytes_moved[lane] + access->bytes;
    lanes_merge(wave->bytes_moved, moved, lanes);
    bool stores = access->touch == TOUCH_WRITE;
    *(stores ? &counts->store_bytes : &counts->load_bytes) += lanes_in(lanes) * access->bytes;
    *(stores ? &counts->store_segments : &counts->load_segments) += segments_touched(access, lanes);
}

/* The lanes that the LDS serves in one cycle, from `first` on: as many as fill its banks once. They
 * are neighbours, except that a 16-byte read takes lanes 0-3 with 20-23, 4-7 with 16-19, and so on.
 */
static lane_mask lanes_in_cycle(const struct access *access, unsigned first, unsigned count) {
    enum { QUAD = 4, HALF = LANES / 2, PARTNER = 20 };
    if (access->bytes < WIDEST_ACCESS || access->touch >= TOUCH_ATOMIC)
        return run_lanes((struct run){.lane = first, .count = count});
    unsigned lane = first / HALF * HALF + first % HALF / count * QUAD;
    return run_lanes((struct run){.lane = lane, .count = QUAD}) |
           run_lanes((struct run){.lane = lane ^ PARTNER, .count = QUAD});
}

/* A bank gives one dword in a cycle, to any number of lanes. */
static unsigned extra_cycles(const struct access *access, lane_mask lanes) {
    unsigned dwords = access_dwords(access), group = SHARED_BANKS / (dwords == 3 ? 4 : dwords),
             extra = 0;
    for (unsigned first = 0; first < LANES; first += group) {
        uint64_t asked[SHARED_BANKS][SHARED_BANKS];
        unsigned depth[SHARED_BANKS] = {0}, deepest = 1;
        EACH_LANE_IN(lane, lanes & lanes_in_cycle(access, first, group)) {
            for (uint32_t dword = access->low[lane] / BANK_BYTES, end = dword + dwords; dword < end;
                 dword++) {
                unsigned bank = dword % SHARED_BANKS;
                depth[bank] = add_distinct(asked[bank], depth[bank], dword);
                deepest = depth[bank] > deepest ? depth[bank] : deepest;
            }
        }
        extra += deepest - 1;
    }
    return extra;
}

void counts_shared(const struct access *access, uint64_t lanes) {
    struct counts *counts = counts_for(access->wave, access->step);
    if (access->touch != TOUCH_ATOMIC)
        *(access->touch == TOUCH_WRITE ? &counts->shared_stores : &counts->shared_loads) +=
            lanes_in(lanes);
    counts->bank_conflicts += extra_cycles(access, lanes);
}

void counts_wave_end(struct wave *wave) {
    struct worker *worker = wave->worker;
    worker->threads_loading += lanes_in(wave->history.loading);
    worker->threads_storing += lanes_in(wave->history.storing);
    uint32_t most = 0;
    EACH_LANE(lane)
        most = wave->bytes_moved[lane] > most ? wave->bytes_moved[lane] : most;
    if (most > worker->busiest_thread_bytes)
        worker->busiest_thread_bytes = most;
}
