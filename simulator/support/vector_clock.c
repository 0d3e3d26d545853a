/* Vector clocks as radix trees, whose nodes count their references and never change once shared. */
#include "simulator/support/vector_clock.h"

#include "simulator/support/heap.h"

#include <stdbool.h>
#include <string.h>

enum { DIGIT_BITS = 3, BRANCHES = 1 << DIGIT_BITS };

struct vector_clock {
    uint32_t references;
    uint8_t shift; /* of the key's digit that chooses the branch; 0 in a leaf */
    /* A join notes which node it has found to be nowhere behind this one. Many clocks make nearly
     * the same join at a barrier of the grid. Times only rise, so that stays true of the other. */
    uint64_t serial, covered_by;
    union {
        struct vector_clock *children[BRANCHES];
        uint64_t times[BRANCHES];
    };
};

static uint64_t new_serial(void) {
    static _Atomic uint64_t last;
    return ++last;
}

static struct vector_clock *share(struct vector_clock *node) {
    if (node)
        node->references++;
    return node;
}

static void drop(struct vector_clock *node) {
    if (!node || --node->references)
        return;
    for (unsigned i = 0; node->shift && i < BRANCHES; i++)
        drop(node->children[i]);
    free(node);
}

static struct vector_clock *copy_of(const struct vector_clock *node) {
    struct vector_clock *copy = HEAP_NEW(struct vector_clock);
    *copy = *node;
    copy->references = 1;
    copy->serial = new_serial();
    for (unsigned i = 0; node->shift && i < BRANCHES; i++)
        share(node->children[i]);
    return copy;
}

static bool reaches(const struct vector_clock *node, uint64_t key) {
    return key >> node->shift < BRANCHES;
}

uint64_t vector_clock_at(const struct vector_clock *clock, uint64_t key) {
    if (clock && !reaches(clock, key))
        return 0;
    while (clock && clock->shift)
        clock = clock->children[(key >> clock->shift) % BRANCHES];
    return clock ? clock->times[key % BRANCHES] : 0;
}

/* Puts the clock under a new root, until that has this shift. */
static void grow(struct vector_clock **clock, unsigned shift) {
    while (*clock && (*clock)->shift < shift) {
        struct vector_clock *root = HEAP_NEW(struct vector_clock);
        *root = (struct vector_clock){.references = 1,
                                      .shift = (uint8_t)((*clock)->shift + DIGIT_BITS),
                                      .serial = new_serial(),
                                      .children = {*clock}};
        *clock = root;
    }
}

void vector_clock_raise(struct vector_clock **clock, uint64_t key, uint64_t time) {
    if (vector_clock_at(*clock, key) >= time)
        return;
    unsigned shift = *clock ? (*clock)->shift : 0;
    while (key >> shift >= BRANCHES)
        shift += DIGIT_BITS;
    grow(clock, shift);
    for (;; shift -= DIGIT_BITS) {
        struct vector_clock *old = *clock;
        if (!old || old->references > 1) {
            *clock = copy_of(old ? old : &(struct vector_clock){.shift = (uint8_t)shift});
            drop(old);
        }
        (*clock)->covered_by = 0;
        if (!shift)
            break;
        clock = &(*clock)->children[(key >> shift) % BRANCHES];
    }
    (*clock)->times[key % BRANCHES] = time;
}

static bool has_same_branches(const struct vector_clock *a, const struct vector_clock *b) {
    return memcmp(a->times, b->times, sizeof a->times) == 0;
}

/* It prefers `theirs` to an equal node, so that clocks which meet come to share their nodes. */
static struct vector_clock *joined(struct vector_clock *mine, struct vector_clock *theirs) {
    if (!mine || !theirs || mine == theirs)
        return share(theirs ? theirs : mine);
    if (mine->covered_by == theirs->serial || theirs->covered_by == mine->serial)
        return share(mine->covered_by == theirs->serial ? theirs : mine);
    struct vector_clock both = {.shift = mine->shift};
    for (unsigned i = 0; i < BRANCHES; i++) {
        if (both.shift)
            both.children[i] = joined(mine->children[i], theirs->children[i]);
        else
            both.times[i] = mine->times[i] > theirs->times[i] ? mine->times[i] : theirs->times[i];
    }
    struct vector_clock *result = has_same_branches(&both, theirs) ? share(theirs)
                                  : has_same_branches(&both, mine) ? share(mine)
                                                                   : copy_of(&both);
    for (unsigned i = 0; both.shift && i < BRANCHES; i++)
        drop(both.children[i]);
    if (result != mine)
        mine->covered_by = result->serial;
    if (result != theirs)
        theirs->covered_by = result->serial;
    return result;
}

void vector_clock_join(struct vector_clock **clock, struct vector_clock *other) {
    struct vector_clock *old = *clock, *theirs = share(other);
    if (old && theirs) {
        grow(&old, theirs->shift);
        grow(&theirs, old->shift);
    }
    *clock = joined(old, theirs);
    drop(old);
    drop(theirs);
}

/* `first` is the node's first key, and `other` is no taller than the node. */
static uint64_t find_ahead(const struct vector_clock *node, const struct vector_clock *other,
                           uint64_t first, uint64_t from) {
    for (unsigned i = 0; node && node != other && i < BRANCHES; i++) {
        uint64_t key = first + ((uint64_t)i << node->shift), found = VECTOR_CLOCK_NO_KEY;
        if (key + (UINT64_C(1) << node->shift) <= from)
            continue;
        if (!node->shift)
            found = node->times[i] > (other ? other->times[i] : 0) ? key : found;
        else if (other && other->shift == node->shift)
            found = find_ahead(node->children[i], other->children[i], key, from);
        else
            found = find_ahead(node->children[i], i == 0 ? other : NULL, key, from);
        if (found != VECTOR_CLOCK_NO_KEY)
            return found;
    }
    return VECTOR_CLOCK_NO_KEY;
}

uint64_t vector_clock_next_ahead(const struct vector_clock *clock, const struct vector_clock *other,
                                 uint64_t from) {
    while (clock && other && other->shift > clock->shift)
        other = other->children[0];
    return find_ahead(clock, other, 0, from);
}

void vector_clock_assign(struct vector_clock **clock, struct vector_clock *other) {
    struct vector_clock *old = *clock;
    *clock = share(other);
    drop(old);
}
