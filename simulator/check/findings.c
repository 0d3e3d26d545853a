/* Chooses which of a launch's incidents become findings. It leaves out those that the source shows
 * to be harmless, those that repeat another, and those that are only the effect of another. */
#include "simulator/check/incident_words.h"

#include "simulator/check/names.h"
#include "simulator/check/observers.h"
#include "simulator/check/race_verdict.h"
#include "simulator/device/state.h"
#include "simulator/loader/source.h"

struct candidate {
    struct incident incident;
    struct place place, other_place;
    bool dropped;
};

struct candidates {
    struct candidate *items;
    size_t count, capacity;
};

static void gather(const struct launch *launch, struct candidates *all) {
    size_t count;
    struct incident *incidents = incidents_of(launch, &count);
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(*all, (struct candidate){incidents[i], site_place(incidents[i].site),
                                            site_place(incidents[i].other), false});
    free(incidents);
}

static bool is_conflict(const struct incident *incident) {
    return incident->type == INCIDENT_RACE || incident->type == INCIDENT_LOCK_STEP;
}

static bool in_library(struct site *site) {
    return site && site_is_in_library(site);
}

/* Such as the temporary storage of a scan, which the library fills only as far as it needs. */
static bool is_librarys_own(const struct launch *launch, const struct allocation *allocation) {
    return allocation->first_writer && kernel_is_foreign(launch->device, allocation->first_writer);
}

static bool is_real_conflict(const struct launch *launch, struct candidate *candidate) {
    struct incident *incident = &candidate->incident;
    if (!race_verdict(launch, incident))
        return false;
    incident->tolerable = incident->type == INCIDENT_RACE && incident->race >= RACE_STALE_READ;
    /* In its own kernel, a library answers for its shared memory, and for whatever it orders by
     * atomics. Any other race comes from arguments that overlap. */
    if (site_is_in_librarys_kernel(incident->site) && site_is_in_librarys_kernel(incident->other))
        return incident->type == INCIDENT_RACE && incident->allocation && !incident->tolerable &&
               !incident->doubtful && !launch->schedule.communicates;
    /* Without lines, an atomic store or load may lie behind either access. */
    if (!launch->strict && (!candidate->place.file || !candidate->other_place.file))
        incident->doubtful = true;
    /* A library is written for this hardware, and may rely on it. */
    bool may_be_meant =
        incident->doubtful || incident->tolerable || incident->type == INCIDENT_LOCK_STEP ||
        incident->touch == TOUCH_COHERENT_READ || incident->other_touch == TOUCH_COHERENT_READ;
    return !(may_be_meant && in_library(incident->site) && in_library(incident->other));
}

static bool is_same_line(struct place a, struct place b) {
    return a.file == b.file && a.line == b.line;
}

/* The compiler checks `a + i` and `&a[i]` as it does `a[i]`. But such a pointer may never be used,
 * or may walk on into the next row, and bounds.h follows it. */
static bool is_followed_sum(const struct incident *incident) {
    struct site *site = incident->site;
    char *line = names_line_of(site);
    size_t at = (size_t)incident->values[1] - 1;
    bool is_sum = line && site_is_learners(site) && at < strlen(line) &&
                  source_makes_varying_pointer(line, line + at);
    free(line);
    return is_sum;
}

/* Settles what needs line tables or system calls, which are too slow to ask for during the launch.
 */
static bool is_real(const struct launch *launch, struct candidate *candidate) {
    struct incident *incident = &candidate->incident;
    switch (incident->type) {
    case INCIDENT_RACE:
    case INCIDENT_LOCK_STEP: return is_real_conflict(launch, candidate);
    case INCIDENT_NOWHERE:
        if (launch->device->sink->is_host_address(launch->device->sink, (uint64_t)incident->offset))
            incident->type = INCIDENT_HOST_POINTER;
        return true;
    case INCIDENT_UNDEFINED:
        /* A kernel that both sets and clears bits may give a value to each one that is used. */
        incident->tolerable |= incident->use == USE_BITS && launch->schedule.clears_bits;
        /* Libraries compute on the unused part of a tile on purpose, and discard the result. */
        if (incident->origin != ORIGIN_GLOBAL &&
            (in_library(incident->site) || in_library(incident->other)))
            return false;
        if (!site_is_in_librarys_kernel(incident->site))
            return launch->strict || candidate->place.file;
        /* No build without optimisation could settle a doubt here, and the value was stored. */
        incident->doubtful &= incident->use != USE_STORE;
        return !incident->doubtful && !is_librarys_own(launch, incident->allocation);
    /* The hardware reads zeros there, and rocBLAS clears its registers in that way. */
    case INCIDENT_BEYOND_SHARED:
        return incident->touch >= TOUCH_ATOMIC ||
               !code_object_is_library(module_object(incident->site->op->module));
    case INCIDENT_ARRAY_INDEX: return !in_library(incident->site) && !is_followed_sum(incident);
    case INCIDENT_NARROW_VOTES:
    case INCIDENT_SHORT_LADDER:
    case INCIDENT_ZERO_DIVISOR:
    case INCIDENT_OVERFLOW: return !in_library(incident->site);
    /* HIP's own bit functions count on the hardware's way with a long shift. */
    case INCIDENT_BAD_SHIFT: return site_is_learners(incident->site);
    case INCIDENT_SKIPPED_THEN_READ: return !site_precedes(incident->other, incident->site);
    case INCIDENT_SKIPPED_THEN_BARRIER:
    case INCIDENT_TWO_BARRIERS:
        return launch->strict || !is_same_line(candidate->place, candidate->other_place);
    default: return true;
    }
}

static bool involves(const struct candidate *candidate, struct place place) {
    return is_same_line(candidate->place, place) ||
           (is_conflict(&candidate->incident) && is_same_line(candidate->other_place, place));
}

static bool is_effect_of(const struct candidate *effect, const struct candidate *cause) {
    const struct incident *incident = &effect->incident;
    if ((cause->incident.tolerable && incident->type != INCIDENT_LOCK_STEP) ||
        (cause->incident.doubtful && !incident->doubtful))
        return false;
    bool in_shared = is_conflict(incident) ? !incident->allocation
                                           : incident->type == INCIDENT_UNDEFINED &&
                                                 incident->origin == ORIGIN_SHARED;
    switch (incident_kind(&cause->incident)) {
    case FINDING_DIVERGENT_BARRIER: return in_shared;
    case FINDING_RESTRICT_ALIAS:
        return incident->type == INCIDENT_ALIASED && incident->text == cause->incident.text &&
               incident->other_text == cause->incident.other_text;
    case FINDING_SHARED_OVERLAP: return incident->type == INCIDENT_OVERLAPPING;
    case FINDING_RACE:
        return (incident->type == INCIDENT_UNDEFINED || incident->type == INCIDENT_LOCK_STEP) &&
               involves(cause, effect->place);
    case FINDING_OUT_OF_BOUNDS:
        return (incident->type == INCIDENT_UNDEFINED ||
                (in_shared && (cause->incident.type == INCIDENT_ARRAY_INDEX ||
                               cause->incident.type == INCIDENT_BEYOND_VARIABLE))) &&
               involves(effect, cause->place);
    default: return false;
    }
}

static bool says_the_same(const struct candidate *a, const struct candidate *b) {
    if (incident_kind(&a->incident) != incident_kind(&b->incident))
        return false;
    return is_conflict(&a->incident) ? involves(a, b->place) && involves(a, b->other_place)
                                     : is_same_line(a->place, b->place);
}

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static bool is_minor(const struct incident *incident) {
    return incident->tolerable || incident->type == INCIDENT_LOCK_STEP;
}

/* Errors before warnings, causes before effects, and then in the order of the program. */
static int by_importance(const void *first, const void *second) {
    const struct incident *a = &((const struct candidate *)first)->incident,
                          *b = &((const struct candidate *)second)->incident;
    const uint64_t keys[][2] = {
        {is_minor(a), is_minor(b)},
        {a->doubtful, b->doubtful},
        {incident_kind(a), incident_kind(b)},
        {a->type, b->type},
        {a->block, b->block},
        {a->thread, b->thread},
        {a->site ? a->site->op->offset : 0, b->site ? b->site->op->offset : 0},
        {a->other ? a->other->op->offset : 0, b->other ? b->other->op->offset : 0}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i][0] != keys[i][1])
            return compare(keys[i][0], keys[i][1]);
    return 0;
}

static void report_findings(const struct observer *self, struct launch *launch) {
    (void)self;
    struct candidates all = {0};
    gather(launch, &all);
    /* They are in the order in which they first happened. Arithmetic on leftovers may well
     * overflow. */
    bool has_leftovers = false;
    for (struct candidate *one = all.items; one && one < all.items + all.count; one++) {
        one->dropped =
            !is_real(launch, one) || (has_leftovers && one->incident.type == INCIDENT_OVERFLOW);
        has_leftovers |=
            !one->dropped && one->incident.type == INCIDENT_UNDEFINED && !one->incident.tolerable;
    }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, by_importance);
    for (struct candidate *one = all.items; one && one < all.items + all.count; one++) {
        if (one->dropped)
            continue;
        for (struct candidate *later = one + 1; later < all.items + all.count; later++) {
            bool repeats = !later->dropped && says_the_same(one, later);
            if (repeats && later->incident.threads > one->incident.threads)
                one->incident.threads = later->incident.threads;
            later->dropped |= repeats || is_effect_of(later, one);
        }
        /* Hardware would give no other finding. */
        enum finding_kind kind = incident_kind(&one->incident);
        if (launch->checks || kind == FINDING_HANG || kind == FINDING_UNSUPPORTED)
            device_send(launch->device,
                        incident_finding(launch, &one->incident,
                                         one->place.file ? one->place
                                                         : device_place_of(launch->device,
                                                                           launch->request.call)));
    }
    free(all.items);
}

const struct observer_type findings_observer = {.launch_finishes = report_findings};
