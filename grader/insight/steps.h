/* One block's way through a kernel, a source line at a time, and its state after any step. */
#ifndef GRADER_INSIGHT_STEPS_H
#define GRADER_INSIGHT_STEPS_H

#include "grader/insight/map.h"
#include "grader/insight/value.h"
#include "simulator/protocol/goal.h"

struct step_access {
    enum step_space space;
    enum map_touch touch;
    char *name;
    enum value_kind kind;
    int size;
    int64_t allocation, bytes; /* of a global buffer */
    int64_t base;              /* the offset of element 0, or -1 if that is not known */
    uint64_t lanes;
    int64_t offsets[RECORDING_LANES]; /* by lane */
    uint64_t values[RECORDING_LANES];
};

/* What one wavefront does on one line with one set of lanes; or else the release of a barrier. */
struct block_step {
    bool release;
    int wave;
    const char *file;
    int line;
    uint64_t lanes;
    enum step_end then;
    int barriers; /* released before it */
    ARRAY(const char *) instructions;
    bool more_instructions; /* than were recorded */
    ARRAY(struct step_access) accesses;
    unsigned frame;                          /* among the trace's, from 1; or 0 */
    ARRAY(const struct recorded_row *) rows; /* of scratch, that it changed */
};

/* An array in shared memory, as far as the block touched it. */
struct shared_array {
    const char *name;
    int64_t low, high; /* bytes */
    int64_t base;      /* as in an access */
    int size;
    enum value_kind kind;
};

/* One side of a race. */
struct race_side {
    int64_t block, thread;
    int line;
    bool recorded; /* it is among the steps, as this one */
    size_t step;
};

struct race {
    const char *message;
    struct race_side sides[2];
};

/* Empty when zeroed. */
struct steps {
    struct trace_record trace;
    struct launch_shape shape;
    int64_t block; /* its number, or -1 if the grid has no such block */
    int waves;
    bool truncated;
    ARRAY(struct block_step) list;
    ARRAY(struct shared_array) shared;
    ARRAY(struct race) races; /* of the whole launch */
};

/* False if the recording has no steps, saying why. It must outlast them. */
bool steps_make(const struct recording *recording, struct steps *steps, struct error *error);
void steps_free(struct steps *steps);
/* The step and the lane of the launch's first error in this block, else of its first warning, and
 * else the first of all. */
size_t steps_notable(const struct steps *steps, const struct recording *recording, int *lane);
/* The step in which the thread goes wrong on that line, or else its first there. */
bool steps_find_line(const struct steps *steps, int64_t thread, int line, size_t *found);

struct step_hit {
    size_t step;
    uint64_t lanes; /* 0 if there is none */
};

/* In steps_goal.c: the nearest step after `from`, or before it, that meets a goal of goal.h. */
struct step_hit steps_seek(const struct steps *steps, const struct recording *recording,
                           const char *wanted, int64_t from, int direction);
/* The lanes that read, write or set a NaN, or also an infinity. */
uint64_t step_lanes_not_finite(const struct block_step *step, bool nan_only);

/* The lanes of that wavefront that are threads of the block. */
uint64_t steps_present(const struct steps *steps, int wave);
/* The element that a lane touched; false if only its byte offset is known. */
bool step_access_element(const struct step_access *access, int lane, int64_t *element);
/* Whether it lies outside a global buffer. */
bool step_access_strays(const struct step_access *access, int lane);
/* Whether the lane took part, and stayed within the memory that a block can share. */
bool step_access_in_shared(const struct step_access *access, int lane);

struct wave_state {
    bool started;
    enum step_end at;
    int line;
};

enum shared_byte { SHARED_UNWRITTEN, SHARED_KNOWN, SHARED_UPDATED /* by an atomic */ };

/* A block just after one of its steps. */
struct block_state {
    struct wave_state waves[GPU_MOST_WAVES];
    struct locals locals; /* of that step's wavefront */
    uint8_t shared[GPU_LARGEST_SHARED];
    uint8_t known[GPU_LARGEST_SHARED]; /* each an enum shared_byte */
};

/* In block_state.c. Release it with block_state_free(). */
struct block_state *block_state_after(const struct steps *steps, size_t step);
void block_state_free(struct block_state *state);
void step_apply_rows(const struct block_step *step, struct locals *locals);
struct wave_view steps_wave_view(const struct steps *steps, const struct block_step *step,
                                 const struct locals *locals);

/* In steps_shared.c: fills in `shared`, and names and places the accesses to it. */
void steps_survey_shared(struct steps *steps);
/* In steps_kinds.c: gives a kind to the values that the trace gives none. */
void steps_guess_kinds(struct steps *steps);
/* In steps_race.c. */
void steps_find_races(struct steps *steps, const struct recording *recording);

/* In steps_json.c, as docs/formats.md has it. */
json_t *steps_to_json(const struct steps *steps);

#endif
