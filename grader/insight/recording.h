/* A run on the simulator, kept to be looked at. It travels between processes as JSON, whose form is
 * internal. */
#ifndef GRADER_INSIGHT_RECORDING_H
#define GRADER_INSIGHT_RECORDING_H

#include "grader/course/typed_array.h"
#include "grader/judge/compare.h"
#include "grader/source/snapshot.h"
#include "simulator/protocol/recordings.h"

enum { RECORDING_LANES = GPU_WAVE_SIZE, RECORDING_AXES = 3 };

/* A launch as its records name it. The strings are the recording's. */
struct launch_shape {
    int64_t number; /* from 0 */
    const char *kernel, *file;
    int line;
    int64_t grid[RECORDING_AXES], block[RECORDING_AXES];
    int64_t blocks, block_size; /* at least 1 */
};

enum mark { MARK_RIGHT, MARK_WRONG, MARK_UNTOUCHED /* and so wrong */ };

/* An array that the exercise passes to its entry function. */
struct recorded_array {
    const char *name;
    enum element_type type;
    size_t count;
    int64_t columns; /* of a matrix; else 0 */
    bool picture;
    struct typed_array given;  /* of an input, in a case that has been made small */
    struct typed_array actual; /* empty for an input, and if the function did not return */
    /* These are empty unless it is compared element by element. */
    struct typed_array expected;
    struct typed_array marks; /* an enum mark in a byte, for each expected element */
    size_t wrong;
    enum disorder disorder;
};

/* Empty when zeroed. */
struct recording {
    json_t *json;
    const char *trouble;   /* why nothing ran, or "" */
    const char *test_case; /* "n = 1000", or "" */
    const char *remark;    /* on the choice of the case, or "" */
    bool optimised;
    bool goal_missed;      /* no other block meets the goal of the wish */
    bool cut;              /* there were too many records to keep */
    const json_t *records; /* the simulator's, with the learner's names for files */
    struct gpu gpu;        /* that it ran on */
    ARRAY(struct map_record) maps;
    ARRAY(struct finding_record) findings;
    ARRAY(struct recorded_array) arrays;
    struct snapshot sources;
};

/* Takes the JSON over. */
struct recording recording_open(json_t *json);
void recording_free(struct recording *recording);

/* How many records of that kind there are, and one of them or NULL. */
size_t recording_count(const struct recording *recording, enum record_kind kind);
const json_t *recording_record(const struct recording *recording, enum record_kind kind,
                               size_t index);
/* The whole of a source file; "" if it is not known. */
const char *recording_source(const struct recording *recording, const char *file);

/* A copy of a name from a record that is safe to show. NULL gives NULL. */
char *recording_printable(const char *name);

struct launch_shape launch_shape_of(const struct launch_heading *heading);
/* An object with the keys that name a launch in the commands' JSON. */
json_t *launch_shape_to_json(const struct launch_shape *shape);
/* "scale<<<4, 256>>>", "blur<<<(2, 2), (16, 16)>>>" */
char *launch_shape_name(const struct launch_shape *shape);

/* A block in its grid, or a thread in its block, is a number in which x runs fastest. */
int64_t position_number(const triple position, const int64_t extent[RECORDING_AXES]);
void position_split(int64_t number, const int64_t extent[RECORDING_AXES],
                    int64_t position[RECORDING_AXES]);
json_t *position_to_json(int64_t number, const int64_t extent[RECORDING_AXES]);
/* "5" or "(5, 2)", with as many axes as `extent` uses. */
char *position_name(int64_t number, const int64_t extent[RECORDING_AXES]);
/* Reads "5", "5,2" or "(5, 2)". False if it is no such thing. */
bool position_parse(const char *text, int64_t position[RECORDING_AXES]);
/* Its number, or -1 if it lies outside. */
int64_t position_within(const int64_t position[RECORDING_AXES],
                        const int64_t extent[RECORDING_AXES]);

#endif
