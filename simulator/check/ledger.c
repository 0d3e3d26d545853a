/* The list of accesses to shared memory that cannot have raced. */
#include "simulator/check/ledger.h"

#include "simulator/device/access.h"

struct race_access ledger_race_access(const struct ledger_entry *access) {
    struct shared_memory *shared = &access->wave->block->shared;
    return (struct race_access){.wave = access->wave,
                                .site = access->site,
                                .shadow = access->wave->launch->checks ? shared->shadow : NULL,
                                .memory = shared->bytes,
                                .arena = &shared->arena,
                                .generation = shared->generation,
                                .bytes = access->bytes,
                                .touch = access->touch,
                                .doubtful = access->touch < TOUCH_ATOMIC &&
                                            shape_may_be_invented(access->shape, access->site->step,
                                                                  access->wave->launch->strict)};
}

static inline unsigned parts_of(const struct ledger_entry *access) {
    return access->biases[0] == access->biases[1] ? 1 : 2;
}

/* A write has already been made. */
static void show_part(const struct ledger_entry *access, uint32_t bias) {
    struct race_access race = ledger_race_access(access);
    struct placed at = {access->shape, access->lanes, bias};
    for (struct runs runs = shape_runs(at, access->bytes, access->touch); runs.left;) {
        struct run run = runs_next(&runs);
        uint32_t offset = at.shape->offsets[run.lane] + at.bias;
        /* The value matters only between writers that race, and these did not. */
        if (access->touch == TOUCH_WRITE) {
            race_note(&race, run.lane, run.count, offset, race.memory + offset);
        } else {
            region_note_read(&race, run, offset);
            access->wave->history.work += RUN_WORK;
        }
    }
}

static void show(const struct ledger_entry *access) {
    for (unsigned part = 0; part < parts_of(access); part++)
        show_part(access, access->biases[part]);
}

void ledger_hand_over(struct ledger *ledger) {
    for (unsigned i = 0; i < ledger->count; i++)
        show(&ledger->entries[i]);
    ledger_clear(ledger, false);
}

static inline bool keeps_lanes_apart(const struct ledger_entry *access) {
    return access->shape->least_gap >= access->bytes || !(access->lanes & (access->lanes - 1));
}

static inline void measure(struct ledger *ledger, unsigned index) {
    const struct ledger_entry *entry = &ledger->entries[index];
    struct extent extent =
        shape_extent((struct placed){entry->shape, entry->lanes, 0}, entry->bytes);
    for (unsigned part = 0; part < 2; part++)
        ledger->extents[index][part] =
            (struct extent){extent.low + entry->biases[part], extent.end + entry->biases[part]};
}

static inline bool overlap(struct extent one, struct extent other) {
    return one.low < other.end && other.low < one.end;
}

/* Whether two threads may meet in a write, which is never a pair, and another entry. No two
 * wavefronts share a shape. */
static inline bool may_race(const struct ledger *ledger, unsigned write, unsigned other) {
    const struct ledger_entry *one = &ledger->entries[write], *two = &ledger->entries[other];
    for (unsigned part = 0; part < 2; part++)
        if (overlap(ledger->extents[write][0], ledger->extents[other][part]) &&
            (one->shape != two->shape || one->biases[0] != two->biases[part] ||
             one->shape->least_gap < one->bytes || one->shape->least_gap < two->bytes))
            return true;
    return false;
}

/* Leaves it in the first free entry. */
static inline bool is_harmless(struct ledger *ledger, const struct ledger_entry *access) {
    bool writes = access->touch == TOUCH_WRITE;
    unsigned new = ledger->count;
    if (new >= ledger->room || access->touch == TOUCH_ATOMIC ||
        (writes && (new >= LEDGER_ENTRIES_WITH_WRITES || !keeps_lanes_apart(access))))
        return false;
    ledger->entries[new] = *access;
    if (!writes && !ledger->has_writes)
        return true;
    while (ledger->measured <= new)
        measure(ledger, ledger->measured++);
    for (unsigned old = 0; old < new; old++)
        if (writes ? may_race(ledger, new, old)
                   : ledger->entries[old].touch == TOUCH_WRITE && may_race(ledger, old, new))
            return false;
    return true;
}

bool ledger_admit(struct ledger *ledger, const struct ledger_entry *access) {
    if (!is_harmless(ledger, access)) {
        ledger_hand_over(ledger);
        return false;
    }
    ledger->count++;
    if (access->touch == TOUCH_WRITE) {
        ledger->has_writes = true;
        ledger->room = LEDGER_ENTRIES_WITH_WRITES;
    }
    return true;
}

void ledger_note_read(struct ledger *ledger, const struct ledger_entry *read) {
    if (!ledger_admit(ledger, read))
        show(read);
}
