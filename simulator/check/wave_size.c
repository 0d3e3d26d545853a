/* Finds code that assumes 32 lanes and so loses half of a wavefront: a ballot whose upper half is
 * dropped, and a ladder of shuffles that stops at 16. Code that works in groups of 32 on purpose
 * uses both halves, and is left alone. */
#include "simulator/check/observers.h"

#include "simulator/device/state.h"
#include "simulator/isa/operand.h"

enum {
    HALF = LANES / 2,
    HALF_LADDER = HALF - 1, /* the distances 1, 2, 4, 8 and 16, as bits */
    FOLLOWED_VALUES = 4,    /* a double is two values, and an index may travel beside it */
};
#define LOWER_HALF ((lane_mask)UINT32_MAX)

/* A ballot whose upper half has votes, from its return until that half is used or gone. */
struct ballot {
    struct site *site; /* NULL if there is none */
    lane_mask votes, lanes;
    uint64_t holders[VECTOR_REGISTERS / 64]; /* the registers that have a copy of the upper half */
    /* One more than the first of two scalar registers that hold 0xffffffff, or 0. It is noted
     * beforehand, because a comparison may put its result in those very registers. */
    unsigned thirty_two_votes;
};

/* Shuffles in a row, each over another distance. Lane 32 stands for the upper half. */
struct ladder {
    struct site *site;                   /* of the latest shuffle; NULL if there is none */
    unsigned distances, distance, value; /* `value` counts the shuffles at this `distance` */
    bool upwards;
    uint32_t (*first)[HALF + 1]; /* what lanes 0 to 32 brought to the first step */
    bool upper_half_adds;        /* lane 32 has since come to hold what the lower half never had */
};

struct wave_size_wave {
    struct ballot ballot;
    struct ladder ladder;
    struct site *suspect; /* a finished ladder, until it is clear which lanes use its result */
    lane_mask storers;    /* since then */
};

struct wave_size_tables {
    uint32_t first[MOST_WAVES][FOLLOWED_VALUES][HALF + 1];
};

static bool holds(const struct ballot *ballot, const struct operand *operand) {
    for (unsigned i = 0; operand->kind == OPERAND_VECTOR && i < operand->dwords; i++)
        if (ballot->holders[(operand->index + i) / 64] >> (operand->index + i) % 64 & 1)
            return true;
    return false;
}

static bool is_held(const struct ballot *ballot) {
    uint64_t any = 0;
    for (size_t i = 0; i < sizeof ballot->holders / sizeof *ballot->holders; i++)
        any |= ballot->holders[i];
    return any;
}

static void set_holders(struct ballot *ballot, const struct operand *operand, bool hold) {
    for (unsigned i = 0; operand->kind == OPERAND_VECTOR && i < operand->dwords; i++) {
        uint64_t *word = &ballot->holders[(operand->index + i) / 64];
        uint64_t bit = (uint64_t)1 << (operand->index + i) % 64;
        *word = hold ? *word | bit : *word & ~bit;
    }
}

static void end_ballot(const struct observer *self, struct wave *wave, bool lost) {
    struct ballot *ballot = &((struct wave_size_wave *)wave_state_of(self, wave))->ballot;
    if (lost)
        incident_note(wave, ballot->lanes,
                      &(struct incident){.type = INCIDENT_NARROW_VOTES,
                                         .site = ballot->site,
                                         .values = {(int64_t)ballot->votes}});
    ballot->site = NULL;
    wave_hear_instructions(self, wave, false);
}

static void on_routine_returns(const struct observer *self, struct wave *wave,
                               struct decoded_op *op, uint32_t (*rows)[LANES]) {
    lane_mask exec = registers_exec(&wave->registers);
    if (op->routine != ROUTINE_BALLOT || !exec)
        return;
    unsigned lane = (unsigned)__builtin_ctzll(exec);
    lane_mask votes = (lane_mask)rows[1][lane] << HALF | rows[0][lane];
    struct site *site = wave_site(wave, op);
    /* A program may have a __ballot_sync of its own, of any type. */
    if (!(votes & ~LOWER_HALF) || site_is_learners(site))
        return;
    struct wave_size_wave *state = wave_state_of(self, wave);
    state->ballot = (struct ballot){site, votes, exec, {1 << 1}, 0};
    wave_hear_instructions(self, wave, true);
}

static bool is_uniform_value(const struct wave *wave, const struct operand *operand,
                             uint64_t value) {
    if (operand->kind != OPERAND_SCALAR && operand->kind != OPERAND_CONSTANT)
        return false;
    return operand->dwords == 2 ? operand_pair(&wave->registers, operand) == value
                                : operand_dword(&wave->registers, operand) == value;
}

/* As in `votes & 0xffffffff`, whose upper half is an AND with zero. */
static bool masks_away(const struct wave *wave, const struct instruction *instruction) {
    return instruction->flow == FLOW_AND && (is_uniform_value(wave, &instruction->src[0], 0) ||
                                             is_uniform_value(wave, &instruction->src[1], 0));
}

static bool is_32_votes(const struct wave *wave, const struct ballot *ballot,
                        const struct operand *operand) {
    return is_uniform_value(wave, operand, LOWER_HALF) ||
           (operand->kind == OPERAND_SCALAR && operand->index + 1u == ballot->thirty_two_votes);
}

/* As in `votes == 0xffffffff`, which asks whether all lanes agree, and is false when they do. */
static bool tests_for_32_votes(const struct wave *wave, const struct ballot *ballot,
                               const struct instruction *instruction) {
    return instruction->flow == FLOW_COMPARE && ballot->votes == ALL_LANES &&
           (is_32_votes(wave, ballot, &instruction->src[0]) ||
            is_32_votes(wave, ballot, &instruction->src[1]));
}

static void note_constant(const struct wave *wave, struct ballot *ballot, struct operand written) {
    if (written.kind != OPERAND_SCALAR)
        return;
    written.index &= ~1u;
    written.dwords = 2;
    if (is_uniform_value(wave, &written, LOWER_HALF))
        ballot->thirty_two_votes = written.index + 1u;
    else if (ballot->thirty_two_votes == written.index + 1u)
        ballot->thirty_two_votes = 0;
}

/* Follows the upper half through moves. Anything else that reads it, a store too, is a use. */
static void on_instruction(const struct observer *self, struct wave *wave, struct decoded_op *op,
                           lane_mask exec) {
    (void)exec;
    struct ballot *ballot = &((struct wave_size_wave *)wave_state_of(self, wave))->ballot;
    const struct instruction *instruction = &op->instruction;
    if (!ballot->site)
        return;
    bool reads = instruction->action == ACTION_ATOMIC && holds(ballot, &instruction->memory.data2);
    for (unsigned i = 0; i < 3; i++)
        reads |= holds(ballot, &instruction->src[i]);
    if (reads && instruction->flow != FLOW_COPY && !masks_away(wave, instruction)) {
        end_ballot(self, wave, tests_for_32_votes(wave, ballot, instruction));
        return;
    }
    note_constant(wave, ballot, instruction->dst);
    set_holders(ballot, &instruction->dst, reads && instruction->flow == FLOW_COPY);
    if (!is_held(ballot))
        end_ballot(self, wave, true);
}

static void note_ladder(struct wave *wave, struct site *site) {
    incident_note(wave, 1, &(struct incident){.type = INCIDENT_SHORT_LADDER, .site = site});
}

/* A scan that carries lane 31 into lane 32 is meant for the whole wavefront, and is wrong at once.
 * A reduction is wrong only if the upper half's own result is then left unused. */
static void end_ladder(struct wave *wave, struct wave_size_wave *state) {
    struct ladder *ladder = &state->ladder;
    if (ladder->site && ladder->distances == HALF_LADDER && ladder->upper_half_adds) {
        if (ladder->upwards)
            note_ladder(wave, ladder->site);
        else
            state->suspect = ladder->site;
    }
    ladder->site = NULL;
}

static void judge_suspect(struct wave *wave, struct wave_size_wave *state) {
    if (!state->storers)
        return;
    if (state->suspect && state->storers == 1)
        note_ladder(wave, state->suspect);
    state->suspect = NULL;
    state->storers = 0;
}

/* Lanes that hold only a neutral value, or a copy of the lower half's maximum, add nothing. */
static bool brings_news(const struct ladder *ladder, const uint32_t *first, uint32_t now) {
    for (unsigned lane = ladder->upwards ? HALF : 0; lane <= HALF; lane++)
        if (first[lane] == now)
            return false;
    return true;
}

static void climb(const struct observer *self, struct wave *wave, struct site *site,
                  unsigned distance, bool upwards, const uint32_t values[LANES]) {
    struct wave_size_wave *state = wave_state_of(self, wave);
    struct ladder *ladder = &state->ladder;
    if (!ladder->site || (distance != ladder->distance && ladder->distances & distance) ||
        upwards != ladder->upwards) {
        /* One ladder has ended at 32, and this one has begun there. */
        bool turns =
            ladder->site && ladder->distance == HALF && ladder->value > 0 && distance == HALF / 2;
        end_ladder(wave, state);
        judge_suspect(wave, state);
        struct wave_size_tables *tables = block_tables_of(self, wave->block);
        memset(tables->first[wave->first_thread / LANES], 0, sizeof *tables->first);
        *ladder = (struct ladder){.distances = turns ? HALF : 0,
                                  .upwards = upwards,
                                  .first = tables->first[wave->first_thread / LANES]};
    }
    ladder->value = distance == ladder->distance ? ladder->value + 1 : 0;
    ladder->site = site;
    ladder->distance = distance;
    ladder->distances |= distance;
    if (ladder->value >= FOLLOWED_VALUES)
        return;
    uint32_t *first = ladder->first[ladder->value];
    if (ladder->distances == distance)
        memcpy(first, values, sizeof *ladder->first);
    else
        ladder->upper_half_adds |= brings_news(ladder, first, values[HALF]);
}

static void on_shuffle(const struct observer *self, struct wave *wave, struct decoded_op *op,
                       const int8_t sources[LANES], const uint32_t values[LANES]) {
    struct wave_size_wave *state = wave_state_of(self, wave);
    bool whole = registers_exec(&wave->registers) == ALL_LANES;
    bool broadcast = sources[0] == sources[1] && sources[0] == sources[LANES - 1];
    bool upwards = sources[0] == 0;
    int distance = upwards ? LANES - 1 - sources[LANES - 1] : sources[0];
    if (whole && !broadcast && distance > 0 && distance < HALF && !(distance & (distance - 1))) {
        climb(self, wave, wave_site(wave, op), (unsigned)distance, upwards, values);
    } else if (whole && !broadcast && distance == HALF) {
        state->suspect = NULL;
        climb(self, wave, wave_site(wave, op), HALF, upwards, values);
    } else {
        /* Lane 0's half is handed to all 64 lanes. After any other shuffle, nothing is certain. */
        bool reduces = !state->ladder.upwards;
        if (reduces)
            end_ladder(wave, state);
        if (state->suspect && whole && broadcast && sources[0] == 0)
            note_ladder(wave, state->suspect);
        state->ladder.site = state->suspect = NULL;
        state->storers = 0;
    }
}

static void on_access(const struct observer *self, const struct access_event *event) {
    struct wave_size_wave *state = wave_state_of(self, event->wave);
    if (event->touch < TOUCH_ATOMIC || (!state->ladder.site && !state->suspect))
        return;
    end_ladder(event->wave, state);
    if (state->suspect)
        state->storers |= event->lanes;
}

static void on_barrier_reached(const struct observer *self, struct wave *wave,
                               struct decoded_op *op) {
    (void)op;
    judge_suspect(wave, wave_state_of(self, wave));
}

static void on_wave_ends(const struct observer *self, struct wave *wave) {
    struct wave_size_wave *state = wave_state_of(self, wave);
    if (state->ballot.site)
        end_ballot(self, wave, true);
    judge_suspect(wave, state);
}

const struct observer_type wave_size_observer = {
    .state = {.wave = sizeof(struct wave_size_wave),
              .block_tables = sizeof(struct wave_size_tables)},
    .wave_ends = on_wave_ends,
    .instruction = on_instruction,
    .instructions_on_request = true,
    .routine_returns = on_routine_returns,
    .shuffle = on_shuffle,
    .access = {[GLOBAL_MEMORY] = on_access, [SHARED_MEMORY] = on_access},
    .barrier_reached = on_barrier_reached,
};
