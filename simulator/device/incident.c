/* Noting a launch's incidents, and merging their repeats. */
#include "simulator/device/incident.h"

#include "simulator/device/state.h"

/* Far more than anyone reads; it bounds the search. */
enum { MOST_INCIDENTS = 512 };

static bool is_repeat(const struct incident *a, const struct incident *b) {
    return a->site == b->site && a->type == b->type && a->other == b->other &&
           a->doubtful == b->doubtful && a->use == b->use && a->race == b->race &&
           a->tolerable == b->tolerable;
}

static bool is_earlier(const struct incident *a, const struct incident *b) {
    return a->block != b->block ? a->block < b->block : a->thread < b->thread;
}

/* The lowest thread of the lowest block is the example, whichever ran first. */
static void merge(struct incident *into, const struct incident *more) {
    uint64_t threads = into->threads + more->threads;
    if (is_earlier(more, into))
        *into = *more;
    into->threads = threads;
}

static bool halts(enum incident_type type) {
    return type >= INCIDENT_TRAP;
}

/* A race between blocks looks different from either side, and a halt leaves later blocks out. An
 * overflow is dropped if it follows a use of leftovers. */
static bool depends_on_order(const struct incident *incident) {
    return (incident->type == INCIDENT_RACE && incident->other_block != incident->block) ||
           incident->type == INCIDENT_OVERFLOW || halts(incident->type);
}

void incident_note(struct wave *wave, lane_mask lanes, const struct incident *details) {
    struct worker *worker = wave->worker;
    if (!lanes)
        return;
    struct incident incident = *details;
    /* A launch that speculates does not note the harmless races inside atomicAdd(). */
    wave_charge_runs(
        wave, incident.touch == TOUCH_ATOMIC || incident.other_touch == TOUCH_ATOMIC ? 0 : 2);
    incident.block = wave->block->number;
    incident.thread = wave->first_thread + (unsigned)__builtin_ctzll(lanes);
    if (depends_on_order(&incident) &&
        !atomic_load_explicit(&wave->launch->schedule.order_shows, memory_order_relaxed))
        wave->launch->schedule.order_shows = true;
    struct noted_incident *noted = NULL;
    for (size_t i = worker->incidents.count; i-- > 0 && !noted;)
        if (is_repeat(&worker->incidents.items[i].incident, &incident))
            noted = &worker->incidents.items[i];
    if (!noted && worker->incidents.count >= MOST_INCIDENTS && !halts(incident.type))
        return;
    if (!noted)
        noted =
            ARRAY_PUSH(worker->incidents,
                       (struct noted_incident){.incident = incident, .last_block = incident.block});
    if (noted->last_block != incident.block)
        memset(noted->seen, 0, sizeof noted->seen);
    noted->last_block = incident.block;
    lane_mask *seen = &noted->seen[wave->first_thread / LANES];
    incident.threads = (unsigned)__builtin_popcountll(lanes & ~*seen);
    *seen |= lanes;
    merge(&noted->incident, &incident);
}

struct incident *incidents_of(const struct launch *launch, size_t *count) {
    ARRAY(struct incident) all = {0};
    for (const struct worker *worker = launch->workers;
         worker < launch->workers + launch->worker_count; worker++)
        for (size_t i = 0; i < worker->incidents.count; i++) {
            const struct incident *incident = &worker->incidents.items[i].incident;
            size_t at = 0;
            while (at < all.count && !is_repeat(&all.items[at], incident))
                at++;
            if (at < all.count)
                merge(&all.items[at], incident);
            else
                ARRAY_PUSH(all, *incident);
        }
    *count = all.count;
    return all.items;
}
