/* Keeping the tracks. No call takes longer because other streams have work elsewhere. */
#include "simulator/runtime/track.h"

#include "simulator/runtime/guard.h"

#include <search.h>
#include <string.h>

/* Trees of accesses */

static int compare_ranges(const void *left, const void *right) {
    const struct access *a = left, *b = right;
    return a->end <= b->offset ? -1 : b->end <= a->offset;
}

static struct access *find_any(void *const *tree, uint64_t offset, uint64_t end) {
    struct access key = {.offset = offset, .end = end};
    struct access **found = offset < end ? tfind(&key, tree, compare_ranges) : NULL;
    return found ? *found : NULL;
}

static struct access *find_first(void *const *tree, uint64_t offset, uint64_t end) {
    struct access *first = NULL;
    for (struct access *found; (found = find_any(tree, offset, end)); end = found->offset)
        first = found;
    return first;
}

#define EACH_ACCESS(each, tree, from, to)                              \
    for (const struct access *each = find_first(tree, from, to); each; \
         each = find_first(tree, each->end, to))

static void insert(void **tree, struct access access) {
    struct access *kept = HEAP_NEW(struct access);
    *kept = access;
    tsearch(kept, tree, compare_ranges);
}

static void delete_access(void **tree, struct access *access) {
    tdelete(access, tree, compare_ranges);
    free(access);
}

static void overwrite(void **tree, struct access access) {
    for (struct access *old; (old = find_any(tree, access.offset, access.end));) {
        struct access before = *old, after = *old;
        delete_access(tree, old);
        before.end = access.offset;
        after.offset = access.end;
        if (before.offset < before.end)
            insert(tree, before);
        if (after.offset < after.end)
            insert(tree, after);
    }
    insert(tree, access);
}

const struct access *track_find_open(const struct track *track, uint64_t offset, uint64_t end,
                                     const struct clock *clock) {
    uint64_t over = clock_at(clock, track->stream_index);
    if (track->newest <= over)
        return NULL;
    EACH_ACCESS(access, &track->accesses, offset, end)
        if (access->serial > over)
            return access;
    return NULL;
}

/* Tracks */

struct in_flight {
    ARRAY(struct track *) tracks;
    /* Trees of the ranges that have been read, and written. Each `value` is the index of the one
     * stream that has, or SEVERAL_STREAMS. */
    void *users[2];
};

static const uint64_t SEVERAL_STREAMS = UINT64_MAX;

/* Between which offsets one operation has added to one track. */
struct addition {
    struct track kind;
    uint64_t serial, offset, end;
};

/* A stream's, oldest first. Those before `first` are over. */
struct additions {
    ARRAY(struct addition) list;
    size_t first;
};

static void *tracks; /* a tree of them all */
static ARRAY(struct additions) by_stream;
static ARRAY(struct addition) latest; /* of the operation that is being added, or that are over */

enum { TRACK_KINDS = 8 };

static unsigned kind_number(const struct track *track) {
    return (unsigned)track->written << 2 | (unsigned)track->atomic << 1 | track->signalled;
}

static int compare_tracks(const void *left, const void *right) {
    const struct track *a = left, *b = right;
    if (a->buffer != b->buffer)
        return (uintptr_t)a->buffer < (uintptr_t)b->buffer ? -1 : 1;
    if (a->stream_index != b->stream_index)
        return a->stream_index < b->stream_index ? -1 : 1;
    return (int)kind_number(a) - (int)kind_number(b);
}

static struct track *find_track(const struct track *kind) {
    struct track **found = tfind(kind, &tracks, compare_tracks);
    return found ? *found : NULL;
}

static struct track *new_track(const struct track *kind) {
    struct buffer *buffer = kind->buffer;
    if (!buffer->in_flight)
        buffer->in_flight = HEAP_NEW(struct in_flight);
    struct track *track = HEAP_NEW(struct track);
    *track = *kind;
    track->position = buffer->in_flight->tracks.count;
    ARRAY_PUSH(buffer->in_flight->tracks, track);
    tsearch(track, &tracks, compare_tracks);
    return track;
}

static void delete_track(struct track *track) {
    struct buffer *buffer = track->buffer;
    struct in_flight *state = buffer->in_flight;
    struct track *last = state->tracks.items[--state->tracks.count];
    state->tracks.items[last->position = track->position] = last;
    tdelete(track, &tracks, compare_tracks);
    tdestroy(track->accesses, free);
    free(track);
    if (state->tracks.count)
        return;
    tdestroy(state->users[false], free);
    tdestroy(state->users[true], free);
    ARRAY_FREE(state->tracks);
    free(state);
    buffer->in_flight = NULL;
}

bool tracks_are_empty(void) {
    return !tracks;
}

void tracks_forget(struct buffer *buffer) {
    while (buffer->in_flight)
        delete_track(buffer->in_flight->tracks.items[0]);
}

void track_add(const struct track *kind, struct access access) {
    struct track *track = find_track(kind);
    track = track ? track : new_track(kind);
    overwrite(&track->accesses, access);
    track->newest = access.serial;
    if (!track->signalled)
        guard_raise(track->buffer, access.offset, access.end - access.offset, track->written);
    struct addition *last = latest.count ? &latest.items[latest.count - 1] : NULL;
    if (!last || compare_tracks(&last->kind, kind) != 0)
        last =
            ARRAY_PUSH(latest, (struct addition){*kind, access.serial, access.offset, access.end});
    last->offset = access.offset < last->offset ? access.offset : last->offset;
    last->end = access.end > last->end ? access.end : last->end;
}

static void note_user(const struct addition *addition) {
    void **users = &addition->kind.buffer->in_flight->users[addition->kind.written];
    struct access user = {addition->offset, addition->end, .value = addition->kind.stream_index};
    EACH_ACCESS(other, users, addition->offset, addition->end)
        if (other->value != user.value)
            user.value = SEVERAL_STREAMS;
    overwrite(users, user);
}

void tracks_finish_adding(void) {
    ARRAY_EACH(addition, latest) {
        while (by_stream.count <= addition->kind.stream_index)
            ARRAY_PUSH(by_stream, (struct additions){0});
        ARRAY_PUSH(by_stream.items[addition->kind.stream_index].list, *addition);
        note_user(addition);
    }
    latest.count = 0;
    guard_apply();
}

struct track_list tracks_at(const struct buffer *buffer, uint64_t offset, uint64_t end,
                            bool only_written) {
    enum { FEW_TRACKS = 32 };
    static ARRAY(struct track *) near;
    const struct in_flight *state = buffer->in_flight;
    if (!state)
        return (struct track_list){0};
    const struct track_list all = {state->tracks.items, state->tracks.count};
    if (all.count <= FEW_TRACKS)
        return all;
    near.count = 0;
    for (unsigned written = only_written; written < 2; written++)
        EACH_ACCESS(user, &state->users[written], offset, end) {
            if (user->value == SEVERAL_STREAMS || near.count >= all.count)
                return all;
            for (unsigned kind = 0; kind < TRACK_KINDS / 2; kind++) {
                struct track *track = find_track(&(struct track){
                    all.items[0]->buffer, user->value, written, kind >> 1, .signalled = kind & 1});
                if (track)
                    ARRAY_PUSH(near, track);
            }
        }
    return (struct track_list){near.items, near.count};
}

/* Retiring */

/* Guards only what is still in flight on the pages of the range. */
static void guard_again(struct buffer *buffer, uint64_t offset, uint64_t end) {
    guard_lower_pages(buffer, &offset, &end);
    struct track_list near = tracks_at(buffer, offset, end, false);
    for (struct track *const *track = near.items; near.count && track < near.items + near.count;
         track++)
        EACH_ACCESS(access, &(*track)->accesses, offset, (*track)->signalled ? offset : end) {
            uint64_t first = access->offset > offset ? access->offset : offset;
            guard_raise(buffer, first, (access->end < end ? access->end : end) - first,
                        (*track)->written);
        }
}

static void retire(const struct addition *addition, uint64_t over) {
    struct track *track = find_track(&addition->kind);
    if (track && track->newest <= over) {
        delete_track(track);
        return;
    }
    for (uint64_t offset = addition->offset; track;) {
        struct access *access = find_first(&track->accesses, offset, addition->end);
        if (!access)
            break;
        offset = access->end;
        if (access->serial <= over)
            delete_access(&track->accesses, access);
    }
}

/* Those whose pages are guarded go to `latest`. */
static void retire_stream(struct additions *additions, uint64_t over) {
    struct addition *items = additions->list.items;
    for (; additions->first < additions->list.count && items[additions->first].serial <= over;
         additions->first++) {
        retire(&items[additions->first], over);
        if (items[additions->first].kind.buffer->guard)
            ARRAY_PUSH(latest, items[additions->first]);
    }
    if (!additions->first || 2 * additions->first < additions->list.count)
        return;
    additions->list.count -= additions->first;
    memmove(items, items + additions->first, additions->list.count * sizeof *items);
    additions->first = 0;
}

void tracks_retire(void) {
    static struct clock retired;
    EACH_STREAM_AHEAD(index, clock_of_host(), &retired)
        if (index < by_stream.count)
            retire_stream(&by_stream.items[index], clock_at(clock_of_host(), index));
    clock_join(&retired, clock_of_host());
    ARRAY_EACH(addition, latest)
        guard_again(addition->kind.buffer, addition->offset, addition->end);
    latest.count = 0;
    guard_apply();
}
