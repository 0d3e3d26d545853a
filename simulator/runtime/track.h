/* What is in flight in each buffer. A *track* has, for one buffer, stream and kind of access, the
 * last operation to touch each byte. That is enough, as whatever waits for that operation has
 * waited for the stream's earlier ones too. */
#ifndef SIMULATOR_RUNTIME_TRACK_H
#define SIMULATOR_RUNTIME_TRACK_H

#include "simulator/runtime/buffer.h"
#include "simulator/runtime/work.h"
#include "simulator/support/heap.h"

/* Who made an access. */
struct actor {
    const struct host_site *site;
    const struct kernel *kernel; /* or NULL, and then `call` says what it was */
    const char *call;
    uint64_t stream_number;
    unsigned ordinal;
    struct place place; /* in the kernel */
    enum work_kind kind;
    uint64_t graph_launch;
    bool cooperates; /* the kernel shares an atomic cell with work in another stream */
};

struct access {
    uint64_t offset, end, serial;
    uint64_t value; /* what a kernel left there, if it is no longer than this */
    struct actor actor;
};

struct track {
    struct buffer *buffer;
    size_t stream_index;
    bool written, atomic;
    bool signalled; /* its kernels can tell the host that they are done, without a HIP call */
    /* track.c owns the rest. */
    uint64_t newest; /* the last serial added */
    size_t position; /* among its buffer's */
    void *accesses;  /* a tree; they do not overlap */
};

struct track_list {
    struct track *const *items;
    size_t count;
};

/* Adds the access to the track that `kind` describes, and guards it if the host can reach it. An
 * operation's accesses are added one after another, and followed by tracks_finish_adding(). */
void track_add(const struct track *kind, struct access access);
void tracks_finish_adding(void);

bool tracks_are_empty(void);
/* At least those of the buffer's tracks that have an access in the range, or only a written one.
 * The list lasts until the next call of a function here, other than track_find_open(). */
struct track_list tracks_at(const struct buffer *buffer, uint64_t offset, uint64_t end,
                            bool only_written);
/* The first access in the range that the clock does not cover, or NULL. */
const struct access *track_find_open(const struct track *track, uint64_t offset, uint64_t end,
                                     const struct clock *clock);

/* Forgets what the host has now waited for. */
void tracks_retire(void);
void tracks_forget(struct buffer *buffer);

#endif
