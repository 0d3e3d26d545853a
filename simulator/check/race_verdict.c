/* A conflict is judged by what the two accesses are for, which shows in what the code does with the
 * values that it reads, and in what each site has done throughout the launch. */
#include "simulator/check/race_verdict.h"

#include "simulator/check/observers.h"
#include "simulator/check/race.h"

#include <stdio.h>

/* One of the two accesses. The site is NULL if its number did not fit in a stamp. */
struct side {
    struct site *site;
    enum touch touch;
    struct site_notes notes;
};

static struct side side_of(const struct launch *launch, struct site *site, enum touch touch) {
    const struct observer *race = device_find_observer(launch->device, &race_observer);
    struct side side = {.site = site, .touch = touch};
    for (unsigned i = 0; site && i < launch->worker_count; i++) {
        const struct race_worker *worker = worker_state_of(race, &launch->workers[i]);
        if (site->number >= worker->notes.count)
            continue;
        const struct site_notes *notes = &worker->notes.items[site->number];
        if (notes->partner)
            site_notes_add(&side.notes, notes->partner, notes->value, notes->varies);
        side.notes.reads_a_row |= notes->reads_a_row;
    }
    return side;
}

/* The optimiser turns some atomics into plain accesses, and others begin with a plain read. */
static bool acts_as_atomic(const struct side *side) {
    return side->touch == TOUCH_ATOMIC || side->touch == TOUCH_COHERENT_READ ||
           (side->site && site_is_in_atomic_function(side->site));
}

static bool is_tested(const struct side *side) {
    return !side->notes.reads_a_row && result_fate(side->site) == FATE_TESTED;
}

/* Whether an atomic or a coherent read treats its cell as a flag, a lock or a counter of tickets.
 */
static bool is_signal(const struct side *side, bool against_store) {
    if (side->touch == TOUCH_ATOMIC)
        return is_tested(side) || (against_store && result_fate(side->site) != FATE_DROPPED);
    /* As in `while (*turn != me); ... *turn = *turn + 1`. */
    return is_tested(side) ||
           (!side->notes.reads_a_row && result_fate(side->notes.partner) == FATE_TESTED);
}

static enum atomic_operation operation_at(const struct site *site) {
    const struct instruction *instruction = &site->op->instruction;
    /* Some compilers make these of a compare-and-swap loop. */
    if (site_is_within(site, "atomicAdd") || site_is_within(site, "atomicSub"))
        return ATOMIC_ADD;
    return instruction->action == ACTION_ATOMIC ? instruction->memory.atomic : ATOMIC_SWAP;
}

/* A plain read that its own wavefront follows with an atomic on the same cell. That is right if the
 * atomic makes up for a stale value, as in a compare-and-swap loop or `if (v > *top) atomicMax()`.
 */
static bool judge_read_then_atomic(const struct launch *launch, struct incident *incident,
                                   const struct side *read) {
    struct site *atomic = read->notes.partner;
    bool looks_again = is_tested(read) && result_fate(atomic) != FATE_DROPPED;
    incident->race = RACE_READ_THEN_ATOMIC;
    switch (operation_at(atomic)) {
    case ATOMIC_SWAP:
        /* Running in lock-step makes the lanes lose each other's updates every time. */
        incident->type = INCIDENT_RACE;
        return !looks_again &&
               !(is_tested(read) && !side_of(launch, atomic, TOUCH_ATOMIC).notes.varies);
    case ATOMIC_ADD:
    case ATOMIC_SUB:
    case ATOMIC_REVERSE_SUB:
    case ATOMIC_INC:
    case ATOMIC_DEC:
    case ATOMIC_XOR:
    case ATOMIC_ADD_FLOAT:
    case ATOMIC_ADD_HALVES:
        if (looks_again)
            incident->race = RACE_PEEK;
        return true;
    default: return false;
    }
}

/* LLVM 15 turns an exchange whose result is dropped into a store that has no line of its own, so
 * only the source can rule that out. */
static bool may_be_exchange(const struct side *side) {
    const char *path = site_place(side->site).file;
    if (side->touch != TOUCH_WRITE)
        return false;
    FILE *file = path ? fopen(path, "re") : NULL;
    if (!file)
        return true;
    char *text = NULL;
    size_t capacity = 0;
    bool found = getdelim(&text, &capacity, '\0', file) < 0 || strstr(text, "atomicExch") ||
                 strstr(text, "atomic_exchange");
    free(text);
    fclose(file);
    return found;
}

/* As in `if (!seen[v]) seen[v] = 1`. */
static bool may_be_test_and_set(const struct side *read, const struct side *write) {
    return read->touch == TOUCH_READ && write->touch == TOUCH_WRITE && write->notes.partner &&
           !write->notes.varies;
}

bool race_verdict(const struct launch *launch, struct incident *incident) {
    struct side now = side_of(launch, incident->site, incident->touch),
                earlier = side_of(launch, incident->other, incident->other_touch);
    /* `second` writes, and `first` may. */
    const struct side *first = now.touch < earlier.touch ? &now : &earlier,
                      *second = first == &now ? &earlier : &now;
    struct side signal = side_of(launch, incident->signal, TOUCH_COHERENT_READ);
    if (!is_tested(&signal))
        incident->signal = NULL;
    /* An atomic store or load may lie behind the plain access. */
    incident->doubtful |= !launch->strict && incident->race != RACE_STALE_READ &&
                          (acts_as_atomic(first) || acts_as_atomic(second));
    incident->doubtful |= !launch->strict && may_be_exchange(first) && may_be_exchange(second);
    if (acts_as_atomic(first) && acts_as_atomic(second))
        return false;
    if (incident->race == RACE_STALE_READ)
        return true;
    if (incident->race == RACE_ON_SIGNAL) {
        incident->race = RACE_PLAIN;
        if (is_signal(first->touch == TOUCH_READ ? second : first, second->touch == TOUCH_WRITE))
            return false;
    }
    if (first->touch == TOUCH_READ && first->notes.partner && acts_as_atomic(second))
        return judge_read_then_atomic(launch, incident, first);
    if (incident->type == INCIDENT_LOCK_STEP)
        return true;
    if (first->touch == TOUCH_COHERENT_READ && is_tested(first))
        incident->race = RACE_BARE_FLAG;
    if (!may_be_test_and_set(first, second))
        return true;
    bool is_guarded = result_fate(second->notes.partner) == FATE_TESTED;
    if (is_guarded && is_tested(first))
        incident->race = RACE_TEST_AND_SET;
    else
        incident->doubtful |= !launch->strict && (is_guarded || is_tested(first));
    return true;
}
