/* The race checker's shadow memory. Spans settle the common case, in which nothing conflicts, for a
 * whole wavefront at once. Whatever they cannot settle is judged cell by cell. */
#include "simulator/check/race.h"

/* A shift with which the thread never changes. */
enum { ONE_THREAD = GRANULE_SHIFT, DWORD_SHIFT = 2 };

#define REWRITE ((stamp)1 << STAMP_REWRITE_SHIFT)

/* The part of an access that lies in one granule. */
struct span {
    stamp who; /* at `first` */
    uint16_t first, last;
    unsigned shift;
};

enum distance { SAME_THREAD, SAME_WAVE, SAME_BLOCK, OTHER_BLOCK };

static enum distance distance(const struct race_block *block, stamp a, stamp b) {
    if ((a ^ b) >> block->block_shift)
        return OTHER_BLOCK;
    unsigned threads = stamp_thread(a ^ b);
    return threads == 0 ? SAME_THREAD : threads < LANES ? SAME_WAVE : SAME_BLOCK;
}

static bool is_own_block(const struct race_block *block, stamp earlier) {
    return earlier >= block->first_time && earlier < block->time + STAMP_TICK;
}

static bool is_before_barrier(const struct race_block *block, stamp earlier) {
    return earlier >= block->first_time && earlier < block->barrier_time;
}

static bool is_ordered(const struct race_block *block, stamp earlier, stamp now) {
    return is_before_barrier(block, earlier) ||
           (is_own_block(block, earlier) && stamp_thread(earlier ^ now) == 0);
}

/* Spans */

static inline struct span span_of(const struct granule *granule, enum slot slot) {
    return (struct span){granule->spans[slot], granule->first[slot], granule->last[slot],
                         granule->shift[slot]};
}

static inline void set_span(struct granule *granule, enum slot slot, struct span span) {
    granule->spans[slot] = span.who;
    granule->first[slot] = (uint8_t)span.first;
    granule->last[slot] = (uint8_t)span.last;
    granule->shift[slot] = (uint8_t)span.shift;
}

static inline stamp who_at(struct span span, unsigned byte) {
    return span.who + (byte >> span.shift) - (span.first >> span.shift);
}

static inline bool covers(struct span outer, struct span inner) {
    return outer.first <= inner.first && inner.last <= outer.last;
}

__attribute__((noinline)) static bool was_heard_of(const struct race_wave *wave, stamp first,
                                                   stamp last, enum touch now) {
    for (stamp who = first - stamp_thread(first) % LANES; who <= last; who += LANES)
        if (race_order_of(wave, who, now) != ORDERED)
            return false;
    return true;
}

/* Whether, wherever the two meet, the old one is known to come first. */
static inline bool comes_first(const struct race_wave *wave, struct span old, struct span new) {
    const struct race_block *block = wave->block;
    unsigned first = old.first > new.first ? old.first : new.first;
    unsigned last = old.last < new.last ? old.last : new.last;
    if (!old.who || first > last || is_before_barrier(block, old.who))
        return true;
    if (is_own_block(block, old.who) &&
        stamp_thread(who_at(old, first) ^ who_at(new, first)) == 0 &&
        (old.shift == new.shift ||
         (who_at(old, first) == who_at(old, last) && who_at(new, first) == who_at(new, last))))
        return true;
    return RARELY(wave->heard) &&
           was_heard_of(wave, who_at(old, first), who_at(old, last), stamp_touch(new.who));
}

/* Puts the span into the slot, if no more is lost by that than accesses which it supersedes. */
static inline bool absorb(const struct race_wave *wave, struct granule *granule, enum slot slot,
                          struct span new) {
    struct span old = span_of(granule, slot);
    if (!old.who || (covers(new, old) && comes_first(wave, old, new))) {
        set_span(granule, slot, new);
        return true;
    }
    bool in_line = old.shift == new.shift &&who_at(old, new.first) == new.who;
    if (!in_line || new.first > old.last + 1 || old.first > new.last + 1)
        return false;
    unsigned first = old.first < new.first ? old.first : new.first;
    set_span(granule, slot,
             (struct span){who_at(old, first), first, old.last > new.last ? old.last : new.last,
                           old.shift});
    return true;
}

/* Whether a write changed these of its bytes. `at` counts as in `before` and `after`. */
static inline bool changed(const struct race_access *access, unsigned at, unsigned size) {
    return access->overwrote && access->overwrote >> at / access->bytes & 1 &&
           memcmp(access->before + at, access->after + at, size) != 0;
}

static inline bool write_span(const struct race_access *access, struct granule *granule,
                              struct span new, unsigned at) {
    for (enum slot slot = 0; slot < SLOTS; slot++)
        if (!comes_first(access->by, span_of(granule, slot), new))
            return false;
    struct span old = span_of(granule, SLOT_WRITE);
    if (old.who && covers(old, new) && changed(access, at, new.last - new.first + 1))
        new.who |= REWRITE;
    return absorb(access->by, granule, SLOT_WRITE, new);
}

static inline bool read_span(const struct race_wave *wave, struct granule *granule,
                             struct span new) {
    if (!comes_first(wave, span_of(granule, SLOT_WRITE), new))
        return false;
    if (absorb(wave, granule, SLOT_READ, new) || absorb(wave, granule, SLOT_OTHER_READ, new))
        return true;
    struct span one = span_of(granule, SLOT_READ), other = span_of(granule, SLOT_OTHER_READ);
    return covers(one, new) && covers(other, new) &&
           distance(wave->block, one.who, other.who) == OTHER_BLOCK;
}

/* Tables */

static stamp *new_table(const struct race_access *access, unsigned shift) {
    return arena_words(access->tables, GRANULE_BYTES >> shift);
}

/* The largest cell, up to a double, that the span's edges and threads allow. */
static unsigned fitting_shift(struct span span) {
    return (unsigned)__builtin_ctz(span.first | (span.last + 1) | 1u << span.shift |
                                   sizeof(double));
}

static void expand(const struct race_access *access, struct granule *granule, unsigned shift) {
    for (enum slot slot = 0; slot < SLOTS; slot++)
        if (granule->spans[slot] && fitting_shift(span_of(granule, slot)) < shift)
            shift = fitting_shift(span_of(granule, slot));
    for (enum slot slot = 0; slot < SLOTS; slot++) {
        struct span span = span_of(granule, slot);
        stamp *table = span.who ? new_table(access, shift) : NULL;
        for (unsigned byte = span.first; table && byte <= span.last; byte += 1u << shift)
            table[byte >> shift] = who_at(span, byte);
        granule->tables[slot] = table;
    }
    granule->cell_shift = (uint8_t)shift;
    granule->expanded = true;
}

static void refine(const struct race_access *access, struct granule *granule, unsigned shift) {
    for (enum slot slot = 0; slot < SLOTS; slot++) {
        const stamp *coarse = granule->tables[slot];
        stamp *fine = coarse ? new_table(access, shift) : NULL;
        for (unsigned i = 0; fine && i < (unsigned)GRANULE_BYTES >> shift; i++)
            fine[i] = coarse[i >> (granule->cell_shift - shift)];
        granule->tables[slot] = fine;
    }
    granule->cell_shift = (uint8_t)shift;
}

static inline stamp cell_in(const struct granule *granule, enum slot slot, unsigned index) {
    return granule->tables[slot] ? granule->tables[slot][index] : 0;
}

static inline void set_cell(const struct race_access *access, struct granule *granule,
                            enum slot slot, unsigned index, stamp who) {
    if (!granule->tables[slot])
        granule->tables[slot] = new_table(access, granule->cell_shift);
    granule->tables[slot][index] = who;
}

static inline bool is_atomic(stamp one) {
    return stamp_touch(one) == TOUCH_ATOMIC;
}

/* Whether it is of a kind by which one thread can wait for another. */
static inline bool is_coherent(enum touch touch) {
    return touch == TOUCH_COHERENT_READ || touch == TOUCH_ATOMIC;
}

static inline enum ordering ordering_of(const struct race_wave *wave, stamp earlier, stamp now) {
    return !earlier || is_ordered(wave->block, earlier, now)
               ? ORDERED
               : race_order_of(wave, earlier, stamp_touch(now));
}

static enum race_case case_of(const struct race_wave *wave, const struct granule *granule,
                              unsigned index, stamp earlier, stamp now) {
    if (ordering_of(wave, earlier, now) == ORDERED_BUT_STALE)
        return RACE_STALE_READ;
    /* The atomics on one cell happen one after another. So whoever took the last ticket comes after
     * all the others as far as the counter goes, and may read or reset it. */
    stamp latest = cell_in(granule, SLOT_OTHER_READ, index);
    if (is_atomic(earlier) && !is_atomic(now) && is_atomic(latest) &&
        distance(wave->block, earlier, now) > SAME_WAVE &&
        (distance(wave->block, latest, now) <= SAME_WAVE ||
         ordering_of(wave, latest, now) == ORDERED))
        return RACE_ON_SIGNAL;
    stamp store = stamp_touch(now) == TOUCH_WRITE ? now : earlier,
          other = store == now ? earlier : now;
    return stamp_touch(store) == TOUCH_WRITE && is_coherent(stamp_touch(other)) &&
                   race_order_follows_fence(wave, store)
               ? RACE_ON_SIGNAL
               : RACE_PLAIN;
}

__attribute__((cold)) static void report(const struct race_access *access, uint64_t offset,
                                         stamp earlier, stamp now, bool lock_step_orders) {
    const struct race_wave *by = access->by;
    const struct launch *launch = by->wave->launch;
    bool same_wave = distance(by->block, earlier, now) == SAME_WAVE;
    const struct granule *granule = &access->shadow[offset / GRANULE_BYTES];
    enum race_case race =
        case_of(by, granule, offset % GRANULE_BYTES >> granule->cell_shift, earlier, now);
    uint64_t base =
        access->allocation ? access->allocation->address : (uint64_t)APERTURE_SHARED << 32;
    bool has_waited = (by->listened_since_barrier || !is_own_block(by->block, earlier)) &&
                      by->listened_at != base + offset;
    incident_note(by->wave, (lane_mask)1 << stamp_thread(now) % LANES,
                  &(struct incident){
                      .type = same_wave && lock_step_orders ? INCIDENT_LOCK_STEP : INCIDENT_RACE,
                      .site = access->site,
                      .other = site_numbered(launch->device, stamp_site(earlier)),
                      .doubtful = access->doubtful || (!launch->strict && race != RACE_STALE_READ &&
                                                       (by->listened || by->heard)),
                      .race = race,
                      .signal = has_waited ? by->listened : NULL,
                      .was_fenced = race_order_was_fenced(by, earlier),
                      .touch = access->touch,
                      .other_touch = stamp_touch(earlier),
                      .allocation = access->allocation,
                      .offset = (int64_t)offset,
                      .bytes = access->bytes,
                      .other_block = earlier >> by->block->block_shift,
                      .other_thread = stamp_thread(earlier)});
}

/* Threads may take turns to store to a lock or a flag, each after its fence. If the cell holds data
 * after all, that shows in the conflict with its reader. */
static bool passes_a_turn(const struct race_wave *wave, const struct granule *granule,
                          unsigned index) {
    return wave->released && (is_coherent(stamp_touch(cell_in(granule, SLOT_READ, index))) ||
                              is_coherent(stamp_touch(cell_in(granule, SLOT_OTHER_READ, index))));
}

static void write_cell(const struct race_access *access, struct granule *granule, unsigned index,
                       stamp now, uint64_t offset, bool changes_value) {
    const struct race_wave *by = access->by;
    stamp writer = cell_in(granule, SLOT_WRITE, index);
    bool two_writers =
        ordering_of(by, writer, now) != ORDERED && !passes_a_turn(by, granule, index);
    /* Lock-step puts different instructions in order, but not the lanes of one. */
    bool one_instruction = two_writers && stamp_site(writer) == stamp_site(now);
    /* Storing the same value is harmless, unless the other block has stored a different one before.
     */
    if (two_writers && writer & REWRITE && !by->listened && !by->heard &&
        !is_own_block(by->block, writer))
        changes_value = true;
    if (two_writers && changes_value) {
        /* Nor does it say which arm of a branch runs first. */
        bool two_arms = !(by->last_writers & registers_exec(&by->wave->registers)) &&
                        !cell_in(granule, SLOT_READ, index);
        report(access, offset, writer, now, !one_instruction && !two_arms);
    }
    for (enum slot slot = SLOT_READ; slot < SLOTS; slot++) {
        stamp reader = cell_in(granule, slot, index);
        if (ordering_of(by, reader, now) != ORDERED)
            report(access, offset, reader, now, !one_instruction);
    }
    if (!two_writers || changes_value)
        set_cell(access, granule, SLOT_WRITE, index, writer && changes_value ? now | REWRITE : now);
}

static inline bool is_plain_read_and_atomic(stamp a, stamp b) {
    return (is_atomic(a) && stamp_touch(b) == TOUCH_READ) ||
           (is_atomic(b) && stamp_touch(a) == TOUCH_READ);
}

static inline bool supersedes(const struct race_wave *wave, stamp earlier, stamp now) {
    return !earlier || is_ordered(wave->block, earlier, now) ||
           (RARELY(wave->heard) && race_order_of(wave, earlier, stamp_touch(now)) != UNORDERED);
}

/* The slot that a read should take, or SLOTS if the two there already tell all that it would. */
static inline enum slot slot_for(const struct race_wave *wave, stamp one, stamp other, stamp now) {
    bool supersedes_one = supersedes(wave, one, now);
    if (supersedes_one && !is_atomic(one))
        return SLOT_READ;
    if (supersedes(wave, other, now))
        return SLOT_OTHER_READ;
    if (supersedes_one)
        return SLOT_READ;
    return distance(wave->block, one, now) > distance(wave->block, one, other) ? SLOT_OTHER_READ
                                                                               : SLOTS;
}

/* An atomic always takes the second slot. Of the two that were there, the farther from it stays. */
static inline void keep_atomic(const struct race_access *access, struct granule *granule,
                               unsigned index, stamp one, stamp other, stamp now) {
    const struct race_wave *by = access->by;
    if (!supersedes(by, other, now) &&
        (supersedes(by, one, now) ||
         distance(by->block, other, now) > distance(by->block, one, now)))
        set_cell(access, granule, SLOT_READ, index, other);
    set_cell(access, granule, SLOT_OTHER_READ, index, now);
}

/* Returns whether further reads of the cell can tell nothing new. */
static inline bool read_cell(const struct race_access *access, struct granule *granule,
                             unsigned index, stamp now, uint64_t offset) {
    const struct race_wave *by = access->by;
    stamp writer = cell_in(granule, SLOT_WRITE, index);
    if (RARELY(by->block->launch->has_fences) && is_coherent(access->touch))
        race_order_meet(access, offset, writer);
    if (ordering_of(by, writer, now) != ORDERED)
        report(access, offset, writer, now, true);
    stamp readers[SLOTS] = {0, cell_in(granule, SLOT_READ, index),
                            cell_in(granule, SLOT_OTHER_READ, index)};
    for (enum slot slot = SLOT_READ; slot < SLOTS; slot++)
        if (is_plain_read_and_atomic(readers[slot], now) &&
            ordering_of(by, readers[slot], now) != ORDERED)
            report(access, offset, readers[slot], now, true);
    if (is_atomic(now)) {
        keep_atomic(access, granule, index, readers[SLOT_READ], readers[SLOT_OTHER_READ], now);
        return false;
    }
    enum slot slot = slot_for(by, readers[SLOT_READ], readers[SLOT_OTHER_READ], now);
    if (slot != SLOTS) {
        set_cell(access, granule, slot, index, now);
        readers[slot] = now;
    }
    stamp one = readers[SLOT_READ], other = readers[SLOT_OTHER_READ];
    return !writer && one && other && !is_atomic(one) && !is_atomic(other) &&
           distance(by->block, one, other) == OTHER_BLOCK;
}

static inline uint64_t dwords_of(unsigned first, unsigned last) {
    return UINT64_MAX << (first >> DWORD_SHIFT) & UINT64_MAX >> (LANES - 1 - (last >> DWORD_SHIFT));
}

__attribute__((noinline)) static void note_cells(const struct race_access *access,
                                                 struct granule *granule, struct span new,
                                                 uint64_t base, unsigned at) {
    unsigned shift = fitting_shift(new);
    if (!granule->expanded)
        expand(access, granule, shift);
    else if (shift < granule->cell_shift)
        refine(access, granule, shift);
    shift = granule->cell_shift;
    bool settled = access->touch < TOUCH_ATOMIC && fitting_shift(new) >= DWORD_SHIFT;
    for (unsigned byte = new.first; byte <= new.last; byte += 1u << shift) {
        if (access->touch == TOUCH_WRITE)
            write_cell(access, granule, byte >> shift, who_at(new, byte), base + byte,
                       changed(access, at + (byte - new.first), 1u << shift));
        else
            settled &= read_cell(access, granule, byte >> shift, who_at(new, byte), base + byte);
    }
    uint64_t before = atomic_load_explicit(&granule->settled, memory_order_relaxed),
             dwords = dwords_of(new.first, new.last);
    atomic_store_explicit(&granule->settled, settled ? before | dwords : before & ~dwords,
                          memory_order_relaxed);
}

__attribute__((noinline)) static void note_beside_others(const struct race_access *access,
                                                         struct granule *granule, struct span new,
                                                         uint64_t base, unsigned at) {
    bool may_hear = access->touch == TOUCH_COHERENT_READ && access->by->block->launch->has_fences;
    bool done = !granule->expanded && access->touch != TOUCH_ATOMIC && !may_hear &&
                (access->touch == TOUCH_WRITE ? write_span(access, granule, new, at)
                                              : read_span(access->by, granule, new));
    if (!done)
        note_cells(access, granule, new, base, at);
}

ALWAYS_INLINE void note_span(const struct race_access *access, struct span new, uint64_t base,
                             unsigned at) {
    struct granule *granule = &access->shadow[base >> GRANULE_SHIFT];
    /* Data that every block reads must not make the cores pass its shadow back and forth. A
     * reader that has heard of others may supersede them. */
    if (access->touch < TOUCH_ATOMIC && !access->by->heard &&
        atomic_load_explicit(&granule->generation, memory_order_acquire) == access->generation &&
        (dwords_of(new.first, new.last) &
         ~atomic_load_explicit(&granule->settled, memory_order_relaxed)) == 0)
        return;
    while (access->locking &&
           atomic_exchange_explicit(&granule->locked, true, memory_order_acquire))
        _mm_pause();
    bool done = false;
    if (atomic_load_explicit(&granule->generation, memory_order_relaxed) != access->generation) {
        memset(granule->spans, 0, sizeof granule->spans);
        granule->expanded = false;
        atomic_store_explicit(&granule->settled, 0, memory_order_relaxed);
        atomic_store_explicit(&granule->generation, access->generation, memory_order_release);
        done = access->touch != TOUCH_ATOMIC;
        if (done)
            set_span(granule, access->touch == TOUCH_WRITE ? SLOT_WRITE : SLOT_READ, new);
    }
    if (!done)
        note_beside_others(access, granule, new, base, at);
    atomic_store_explicit(&granule->locked, false, memory_order_release);
}

void race_shadow_note(const struct race_access *access, unsigned lane, unsigned count,
                      uint64_t offset) {
    uint32_t site = access->site->number >> STAMP_SITE_BITS ? 0 : access->site->number;
    stamp who = access->by->block->time | (stamp)site << STAMP_SITE_SHIFT |
                (stamp)access->touch << STAMP_THREAD_BITS | (access->by->wave->first_thread + lane);
    unsigned shift = count == 1 ? ONE_THREAD : (unsigned)__builtin_ctz(access->bytes);
    for (unsigned at = lane * access->bytes, left = count * access->bytes; left > 0;) {
        unsigned first = offset % GRANULE_BYTES;
        unsigned size = first + left > GRANULE_BYTES ? GRANULE_BYTES - first : left;
        note_span(access, (struct span){who, first, first + size - 1, shift}, offset - first, at);
        who += size >> shift;
        offset += size;
        at += size;
        left -= size;
    }
}
