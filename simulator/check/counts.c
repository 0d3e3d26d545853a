/* Counting what wavefronts do. */
#include "simulator/check/counts.h"

#include "simulator/device/access.h"

static unsigned lanes_in(lane_mask mask) {
    return (unsigned)__builtin_popcountll(mask);
}

__attribute__((noinline)) static struct counts *counts_of_site(struct wave *wave,
                                                               struct step *step) {
    struct worker *worker = wave->worker;
    uint32_t number = wave_site(wave, step)->number;
    while (worker->site_counts.count <= number)
        LIST_ADD(worker->site_counts, (struct counts){0});
    return &worker->site_counts.items[number];
}

struct counts *counts_for(struct wave *wave, struct step *step) {
    return wave->launch->profile ? counts_of_site(wave, step) : &wave->worker->counts;
}

/* A ballot is an ordinary comparison whose mask is kept, so only its source tells it apart. */
__attribute__((noinline)) static enum known find_ballot(struct step *step) {
    const struct site alone = {.step = step};
    bool found = site_is_within(&alone, "__ballot") || site_is_within(&alone, "__any") ||
                 site_is_within(&alone, "__all");
    return found ? KNOWN_YES : KNOWN_NO;
}

static bool is_ballot(struct step *step) {
    if (step->is_ballot == KNOWN_NOT_YET)
        step->is_ballot = find_ballot(step);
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

void counts_add_segments(struct segments *segments, uint64_t address, uint64_t size) {
    for (uint64_t segment = address / SEGMENT_BYTES;
         segment <= (address + size - 1) / SEGMENT_BYTES; segment++) {
        if (!segments->count || segment > segments->highest)
            segments->seen[segments->count++] = segments->highest = segment;
        else
            segments->count = add_distinct(segments->seen, segments->count, segment);
    }
}

void counts_global(const struct race_access *access, struct step *step, lane_mask lanes,
                   unsigned segments) {
    struct wave *wave = access->wave;
    struct counts *counts = counts_for(wave, step);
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
    *(stores ? &counts->store_segments : &counts->load_segments) += segments;
}

/* The lanes that the LDS serves in one cycle, from `first` on: as many as fill its banks once. They
 * are neighbours, except that a 16-byte read takes lanes 0-3 with 20-23, 4-7 with 16-19, and so on.
 */
static lane_mask lanes_in_cycle(struct counted_conflicts access, unsigned first, unsigned count) {
    enum { QUAD = 4, HALF = LANES / 2, PARTNER = 20 };
    if (access.bytes < WIDEST_ACCESS || !access.reads)
        return run_lanes((struct run){.lane = first, .count = count});
    unsigned lane = first / HALF * HALF + first % HALF / count * QUAD;
    return run_lanes((struct run){.lane = lane, .count = QUAD}) |
           run_lanes((struct run){.lane = lane ^ PARTNER, .count = QUAD});
}

/* A bank gives one dword in a cycle, to any number of lanes. */
static uint16_t extra_cycles(const uint32_t *offsets, struct counted_conflicts access) {
    unsigned dwords = (access.bytes + DWORD_BYTES - 1) / DWORD_BYTES,
             group = SHARED_BANKS / (dwords == 3 ? 4 : dwords), extra = 0;
    for (unsigned first = 0; first < LANES; first += group) {
        uint64_t asked[SHARED_BANKS][SHARED_BANKS];
        unsigned depth[SHARED_BANKS] = {0}, deepest = 1;
        EACH_LANE_IN(lane, access.lanes & lanes_in_cycle(access, first, group)) {
            for (uint32_t dword = offsets[lane] / BANK_BYTES, end = dword + dwords; dword < end;
                 dword++) {
                unsigned bank = dword % SHARED_BANKS;
                depth[bank] = add_distinct(asked[bank], depth[bank], dword);
                deepest = depth[bank] > deepest ? depth[bank] : deepest;
            }
        }
        extra += deepest - 1;
    }
    return (uint16_t)extra;
}

void counts_shared(struct wave *wave, struct step *step, struct shape *shape, lane_mask lanes,
                   enum touch touch) {
    struct counts *counts = counts_for(wave, step);
    if (touch != TOUCH_ATOMIC)
        *(touch == TOUCH_WRITE ? &counts->shared_stores : &counts->shared_loads) += lanes_in(lanes);
    struct counted_conflicts now = {.lanes = lanes,
                                    .bytes = step->instruction.memory.bytes,
                                    .reads = touch < TOUCH_ATOMIC},
                             *last = &shape->counted;
    if (wave->launch->shortcuts && now.bytes == BANK_BYTES && shape_is_dense(shape, BANK_BYTES))
        return;
    if (!wave->launch->shortcuts || last->lanes != now.lanes || last->bytes != now.bytes ||
        last->reads != now.reads) {
        now.extra_cycles = extra_cycles(shape->offsets, now);
        *last = now;
    }
    counts->bank_conflicts += last->extra_cycles;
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
