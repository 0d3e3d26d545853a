/* What each register and variable holds while a superblock is recorded, and the exits that store
 * it.
 */
#include "simulator/device/superblock_recorder.h"

#define WAVE_DWORD(member) (uint32_t)(offsetof(struct wave, member) / DWORD_BYTES)

void values_begin(struct recorder *recorder) {
    ARRAY_PUSH(recorder->values, (struct value){0});
    ARRAY_PUSH(recorder->temporaries, (struct temporary){0});
    recorder->rows_kept = UINT32_MAX;
}

void values_end(struct recorder *recorder) {
    ARRAY_FREE(recorder->values);
    ARRAY_FREE(recorder->temporaries);
    ARRAY_FREE(recorder->written_scalars);
    ARRAY_FREE(recorder->written_rows);
    ARRAY_FREE(recorder->lanes);
}

/* Values */

static value_id add_value(struct recorder *recorder, struct value value) {
    assert(recorder->values.count < INTERNED_VALUES);
    ARRAY_PUSH(recorder->values, value);
    return (value_id)(recorder->values.count - 1);
}

value_id value_interned(struct recorder *recorder, enum value_kind kind, uint32_t number) {
    const uint32_t golden = 0x9e3779b1;
    for (uint32_t at = (number + kind) * golden >> 16;; at++) {
        value_id *id = &recorder->interned[at % INTERNED_VALUES];
        if (!*id)
            *id = add_value(recorder, (struct value){.kind = kind, .number = number});
        if (value_at(recorder, *id)->kind == kind && value_at(recorder, *id)->number == number)
            return *id;
    }
}

value_id value_constant(struct recorder *recorder, uint32_t constant) {
    return value_interned(recorder, VALUE_CONSTANT, constant);
}

static struct slot_at slot_of_scalar(unsigned place) {
    return (struct slot_at){.base = BASE_WAVE, .offset = WAVE_DWORD(registers.sgpr) + place};
}

static struct slot_at slot_of_row(unsigned place) {
    if (place >= ROW_ADDEND)
        return (struct slot_at){BASE_WAVE, true, 0,
                                WAVE_DWORD(addition.addends) + (place - ROW_ADDEND) * LANES};
    return place >= ROW_SCRATCH
               ? (struct slot_at){BASE_SCRATCH, true, 0, (place - ROW_SCRATCH) * LANES}
               : (struct slot_at){BASE_WAVE, true, 0, WAVE_DWORD(registers.vgpr) + place * LANES};
}

static struct slot_at lane_of(struct slot_at row, unsigned lane) {
    row.is_row = false;
    row.offset += lane;
    return row;
}

static value_id found(struct recorder *recorder, enum value_kind kind, uint32_t number,
                      struct slot_at slot) {
    value_id id = value_interned(recorder, kind, number);
    value_at(recorder, id)->slot = slot;
    return id;
}

struct slot_at value_slot(struct recorder *recorder, value_id id) {
    struct value *value = value_at(recorder, id);
    struct superblock *superblock = recorder->superblock;
    if (value->kind == VALUE_CONSTANT && !value->slot.base) {
        value->slot = (struct slot_at){.base = BASE_CONSTANTS,
                                       .offset = (uint32_t)superblock->constants.count};
        ARRAY_PUSH(superblock->constants, value->number);
    }
    if (value->slot.base == BASE_SCRATCH)
        superblock->rows_read = GREATER(superblock->rows_read, value->slot.offset / LANES + 1);
    return value->slot;
}

static value_id resolved(const struct recorder *recorder, value_id id) {
    return value_at(recorder, id)->same_as ? value_at(recorder, id)->same_as : id;
}

struct slot_at values_new_temporary(struct recorder *recorder, bool is_rows, unsigned size) {
    ARRAY_PUSH(recorder->temporaries, (struct temporary){is_rows, (uint8_t)size});
    return (struct slot_at){BASE_OWN, is_rows, (uint16_t)(recorder->temporaries.count - 1), 0};
}

static struct slot_at dword_of(struct slot_at first, unsigned dword) {
    first.offset += dword * (first.is_row ? LANES : 1);
    return first;
}

value_id value_result(struct recorder *recorder, struct slot_at temporary, unsigned dword) {
    struct value value = {.kind = VALUE_RESULT, .slot = dword_of(temporary, dword)};
    value.copies[temporary.is_row] = value.slot;
    return add_value(recorder, value);
}

struct step *values_add_step(struct recorder *recorder, struct step step) {
    return ARRAY_PUSH(recorder->superblock->steps, step);
}

struct slot_at values_pack(struct recorder *recorder, const value_id *ids, unsigned count,
                           bool as_rows) {
    struct slot_at first = value_at(recorder, ids[0])->copies[as_rows];
    bool in_place = first.base != BASE_NONE;
    for (unsigned i = 1; i < count; i++) {
        struct slot_at next = value_at(recorder, ids[i])->copies[as_rows];
        in_place &= next.temporary == first.temporary && next.offset == dword_of(first, i).offset;
    }
    if (in_place)
        return first;
    first = values_new_temporary(recorder, as_rows, count);
    for (unsigned i = 0; i < count; i++) {
        struct slot_at to = dword_of(first, i);
        values_add_step(
            recorder, (struct step){STEP_MOVE, .out = {to}, .in = {value_slot(recorder, ids[i])}});
        value_at(recorder, ids[i])->copies[as_rows] = to;
    }
    return first;
}

struct slot_at value_as_row(struct recorder *recorder, value_id id) {
    return value_is_row(recorder, id) ? value_slot(recorder, id)
                                      : values_pack(recorder, &id, 1, true);
}

/* Places */

value_id scalar_read(struct recorder *recorder, unsigned place) {
    if (recorder->scalars[place])
        return resolved(recorder, recorder->scalars[place]);
    /* SCC is no dword in the wavefront, so each run begins by copying it. */
    struct slot_at slot = place == SCALAR_SCC
                              ? (struct slot_at){.base = BASE_OWN, .offset = FOUND_SCC}
                              : slot_of_scalar(place);
    return resolved(recorder, found(recorder, VALUE_FOUND_SCALAR, place, slot));
}

struct value_pair scalar_read_pair(struct recorder *recorder, unsigned place) {
    return (struct value_pair){scalar_read(recorder, place), scalar_read(recorder, place + 1)};
}

void scalar_write(struct recorder *recorder, unsigned place, value_id id) {
    if (!recorder->scalars[place])
        ARRAY_PUSH(recorder->written_scalars, (uint16_t)place);
    recorder->scalars[place] = id;
}

static bool is_released(const struct recorder *recorder, unsigned place) {
    return place >= ROW_SCRATCH && place < ROW_ADDEND && place - ROW_SCRATCH >= recorder->rows_kept;
}

void row_require_clean(struct recorder *recorder, unsigned place, enum lanes_on lanes) {
    if (recorder->clean[place] < lanes)
        ARRAY_PUSH(recorder->superblock->clean_rows,
                   (struct clean_row){(uint16_t)(place < ROW_SCRATCH ? place : place - ROW_SCRATCH),
                                      place >= ROW_SCRATCH, lanes == LANES_ALL});
    recorder->clean[place] = GREATER(recorder->clean[place], lanes);
}

struct row *row_at(struct recorder *recorder, unsigned place) {
    struct row *row = &recorder->rows[place];
    if (row->origin == ROW_UNTOUCHED) {
        row->origin = is_released(recorder, place) ? ROW_FRESH : ROW_AS_FOUND;
        row->whole = row->origin == ROW_FRESH
                         ? value_constant(recorder, 0)
                         : found(recorder, VALUE_FOUND_ROW, place, slot_of_row(place));
    }
    return row;
}

static struct row *row_to_write(struct recorder *recorder, unsigned place) {
    struct row *row = row_at(recorder, place);
    if (!row->is_listed)
        ARRAY_PUSH(recorder->written_rows, (uint16_t)place);
    row->is_listed = true;
    return row;
}

value_id row_read(struct recorder *recorder, unsigned place) {
    const struct row *row = row_at(recorder, place);
    if (place < ROW_SCRATCH && !row->active && row->origin == ROW_AS_FOUND)
        row_require_clean(recorder, place, LANES_ACTIVE);
    return row->lanes ? 0 : resolved(recorder, row->active ? row->active : row->whole);
}

bool rows_can_be_written(struct recorder *recorder, unsigned first, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (recorder->rows[first + i].lanes)
            return false;
    return true;
}

void row_write_bytes(struct recorder *recorder, unsigned place, value_id id, uint8_t bytes) {
    struct row *row = row_to_write(recorder, place);
    assert(id && !row->lanes);
    row->active = id;
    row->stored_bytes |= bytes;
    row->defined_bytes |= bytes;
}

void row_write(struct recorder *recorder, unsigned place, value_id id) {
    row_write_bytes(recorder, place, id, ALL_BYTES);
}

void row_write_whole(struct recorder *recorder, unsigned place, value_id id) {
    struct row *row = row_to_write(recorder, place);
    assert(id && !row->lanes && place >= ROW_ADDEND);
    row->origin = ROW_REPLACED;
    row->whole = id;
    row->active = 0;
}

static uint16_t copy_lanes(struct recorder *recorder, uint16_t lanes) {
    struct written_lanes copy =
        lanes ? recorder->lanes.items[lanes - 1] : (struct written_lanes){0};
    ARRAY_PUSH(recorder->lanes, copy);
    return (uint16_t)recorder->lanes.count;
}

void row_copy_whole(struct recorder *recorder, unsigned to, unsigned from) {
    struct row source = *row_at(recorder, from), *row = row_to_write(recorder, to);
    if (from < ROW_SCRATCH || source.origin == ROW_AS_FOUND)
        row_require_clean(recorder, from, LANES_ALL);
    if (to < ROW_SCRATCH)
        row_require_clean(recorder, to, LANES_ALL);
    row->origin = ROW_REPLACED;
    row->stored_bytes = row->defined_bytes = ALL_BYTES;
    row->whole = source.whole;
    row->active = source.active;
    row->lanes = source.lanes ? copy_lanes(recorder, source.lanes) : 0;
}

value_id row_read_lane(struct recorder *recorder, unsigned place, unsigned lane) {
    const struct row *row = row_at(recorder, place);
    row_require_clean(recorder, place, LANES_ALL);
    if (row->lanes && recorder->lanes.items[row->lanes - 1].values[lane])
        return resolved(recorder, recorder->lanes.items[row->lanes - 1].values[lane]);
    const struct value whole = *value_at(recorder, row->whole);
    if (row->active || whole.kind != VALUE_FOUND_ROW)
        return row->active ? 0 : row->whole;
    return resolved(recorder, found(recorder, VALUE_FOUND_LANE, whole.number * LANES + lane,
                                    lane_of(whole.slot, lane)));
}

void row_write_lane(struct recorder *recorder, unsigned place, unsigned lane, value_id id) {
    struct row *row = row_to_write(recorder, place);
    row_require_clean(recorder, place, LANES_ALL);
    if (!row->lanes)
        row->lanes = copy_lanes(recorder, 0);
    recorder->lanes.items[row->lanes - 1].values[lane] = id;
}

void rows_release(struct recorder *recorder, uint32_t rows_kept) {
    recorder->rows_kept = LESSER(recorder->rows_kept, rows_kept);
    for (uint64_t row = rows_kept; row < RECORDED_SCRATCH_ROWS; row++)
        recorder->rows[ROW_SCRATCH + row] = (struct row){0};
    size_t kept = 0;
    ARRAY_EACH(place, recorder->written_rows)
        if (recorder->rows[*place].is_listed)
            recorder->written_rows.items[kept++] = *place;
    recorder->written_rows.count = kept;
}

value_id operand_value(struct recorder *recorder, const struct operand *operand, unsigned dword) {
    switch (operand->kind) {
    case OPERAND_VECTOR: return row_read(recorder, operand->index + dword);
    case OPERAND_SCALAR: return scalar_read(recorder, operand->index + dword);
    case OPERAND_CONSTANT:
        return value_constant(recorder, (uint32_t)(operand->value >> 32 * dword));
    default: return 0;
    }
}

/* Exits */

struct exit_maker {
    struct recorder *recorder;
    bool is_staging; /* the first pass */
    unsigned staged_rows, staged_dwords;
};

static bool keeps_whole(const struct recorder *recorder, unsigned place) {
    const struct row *row = &recorder->rows[place];
    const struct value *whole = value_at(recorder, row->whole);
    return row->origin != ROW_REPLACED ||
           (place < ROW_SCRATCH && whole->kind == VALUE_FOUND_ROW && whole->number == place);
}

/* Whether an exit may overwrite the value before it has read it. */
static bool is_overwritten(const struct recorder *recorder, const struct value *value) {
    if (value->kind == VALUE_FOUND_SCALAR)
        return value->number != SCALAR_SCC && recorder->scalars[value->number];
    if (value->kind != VALUE_FOUND_ROW && value->kind != VALUE_FOUND_LANE)
        return false;
    unsigned place = value->kind == VALUE_FOUND_ROW ? value->number : value->number / LANES;
    const struct row *row = &recorder->rows[place];
    return is_released(recorder, place) || row->active || !keeps_whole(recorder, place) ||
           (row->lanes && (value->kind == VALUE_FOUND_ROW ||
                           recorder->lanes.items[row->lanes - 1].values[value->number % LANES]));
}

/* Both passes give out the same staging slots. The first rows of them take the dwords. */
static void store(struct exit_maker *maker, struct move move, value_id id) {
    enum { DWORD_ROWS = 16, FIRST = offsetof(struct superblock_registers, staged) / DWORD_BYTES };
    struct recorder *recorder = maker->recorder;
    struct slot_at from = value_slot(recorder, id);
    if (is_overwritten(recorder, value_at(recorder, id))) {
        struct slot_at staged = {BASE_OWN, from.is_row, 0,
                                 FIRST + (from.is_row ? (DWORD_ROWS + maker->staged_rows++) * LANES
                                                      : maker->staged_dwords++)};
        recorder->is_too_large |= DWORD_ROWS + maker->staged_rows > STAGED_ROWS ||
                                  maker->staged_dwords > DWORD_ROWS * LANES;
        if (maker->is_staging)
            ARRAY_PUSH(recorder->superblock->moves,
                       (struct move){from.is_row ? MOVE_ROW : MOVE_DWORD, 0, staged, from});
        from = staged;
    }
    move.from = from;
    if (!maker->is_staging)
        ARRAY_PUSH(recorder->superblock->moves, move);
}

static void store_row(struct exit_maker *maker, unsigned place) {
    struct recorder *recorder = maker->recorder;
    const struct row *row = &recorder->rows[place];
    struct slot_at to = slot_of_row(place);
    uint8_t defines = to.base == BASE_SCRATCH ? row->stored_bytes : 0;
    if (!keeps_whole(recorder, place))
        store(maker, (struct move){MOVE_ROW, defines, .to = to}, row->whole);
    if (row->active)
        store(maker, (struct move){MOVE_ACTIVE_LANES, defines, .to = to},
              resolved(recorder, row->active));
    for (unsigned lane = 0; row->lanes && lane < LANES; lane++) {
        value_id id = recorder->lanes.items[row->lanes - 1].values[lane];
        if (id)
            store(maker, (struct move){MOVE_DWORD, .to = lane_of(to, lane)},
                  resolved(recorder, id));
    }
}

static int by_kind(const void *a, const void *b) {
    const struct move *one = a, *other = b;
    return one->kind != other->kind
               ? (int)one->kind - (int)other->kind
               : (one->to.offset > other->to.offset) - (one->to.offset < other->to.offset);
}

static void store_all(struct recorder *recorder, bool is_staging) {
    struct superblock *superblock = recorder->superblock;
    const size_t first = superblock->moves.count;
    struct exit_maker maker = {recorder, is_staging, 0, 0};
    ARRAY_EACH(place, recorder->written_scalars) {
        value_id id = resolved(recorder, recorder->scalars[*place]);
        const struct value *value = value_at(recorder, id);
        if (value->kind != VALUE_FOUND_SCALAR || value->number != *place)
            store(&maker,
                  (struct move){*place == SCALAR_SCC ? MOVE_TO_SCC : MOVE_DWORD,
                                .to = slot_of_scalar(*place)},
                  id);
    }
    ARRAY_EACH(place, recorder->written_rows)
        if (*place < ROW_ADDEND || recorder->lower)
            store_row(&maker, *place);
    if (superblock->moves.count > first)
        qsort(superblock->moves.items + first, superblock->moves.count - first,
              sizeof *superblock->moves.items, by_kind);
}

static void add_exit(struct recorder *recorder) {
    struct superblock *superblock = recorder->superblock;
    struct superblock_exit exit = {.op = recorder->before.op,
                                   .instructions = recorder->instructions,
                                   .first_move = (uint32_t)superblock->moves.count,
                                   .rows_kept = recorder->rows_kept,
                                   .lower = recorder->lower,
                                   .join = recorder->join,
                                   .join_side = recorder->join_side};
    /* Nothing can see what a wavefront holds when it ends. */
    bool ends = exit.op->instruction.action == ACTION_END;
    if (!ends)
        store_all(recorder, true);
    exit.first_store = (uint32_t)superblock->moves.count;
    if (!ends)
        store_all(recorder, false);
    exit.end_move = (uint32_t)superblock->moves.count;
    ARRAY_EACH(place, recorder->written_rows)
        if (!ends && *place >= ROW_SCRATCH && *place < ROW_ADDEND)
            exit.rows_needed = GREATER(exit.rows_needed, *place + 1u - ROW_SCRATCH);
    ARRAY_PUSH(superblock->exits, exit);
}

void values_add_guard(struct recorder *recorder, struct step guard) {
    if (!recorder->has_exit)
        add_exit(recorder);
    recorder->has_exit = true;
    guard.exit = (uint16_t)(recorder->superblock->exits.count - 1);
    values_add_step(recorder, guard);
}

void value_require(struct recorder *recorder, value_id id, uint32_t constant) {
    id = resolved(recorder, id);
    if (value_is_constant(recorder, id)) {
        assert(value_at(recorder, id)->number == constant);
        return;
    }
    values_add_guard(
        recorder, (struct step){STEP_EQUALS, .number = constant, .in = {value_slot(recorder, id)}});
    value_id same = value_constant(recorder, constant);
    value_at(recorder, id)->same_as = same;
}
