/* Following a wavefront along its path, and recording its accesses, branches and calls. */
#include "simulator/device/superblock_recorder.h"

#include "simulator/device/access.h"
#include "simulator/device/dispatch.h"

#include <limits.h>

/* In instructions. A loop is unrolled until the cost of coming and going is small beside it. */
enum { ENOUGH_FOR_A_LOOP = 500, ENOUGH = 1200, LONGEST = 2000 };
enum { MOST_ACCESSES = 100, MOST_FOR_AN_INSTRUCTION = 16 };

/* Operands */

struct value_pair record_source(struct recorder *recorder, const struct operand *operand) {
    struct value_pair pair = {operand_value(recorder, operand, 0), 0};
    if (operand->dwords == 2)
        pair.high = operand_value(recorder, operand, 1);
    return operand->dwords == 2 && !pair.high ? (struct value_pair){0} : pair;
}

bool record_is_constant(const struct recorder *recorder, struct value_pair pair) {
    return (!pair.low || value_is_constant(recorder, pair.low)) &&
           (!pair.high || value_is_constant(recorder, pair.high));
}

struct slot_at record_operand(struct recorder *recorder, struct operand *operand,
                              struct value_pair pair, bool as_rows) {
    as_rows |= value_is_row(recorder, pair.low) || (pair.high && value_is_row(recorder, pair.high));
    if (!as_rows && record_is_constant(recorder, pair)) {
        operand->kind = OPERAND_CONSTANT;
        operand->value = value_at(recorder, pair.low)->number |
                         (uint64_t)value_at(recorder, pair.high)->number << 32;
        return (struct slot_at){0};
    }
    operand->kind = as_rows ? OPERAND_VECTOR : OPERAND_SCALAR;
    return values_pack(recorder, (value_id[]){pair.low, pair.high}, pair.high ? 2 : 1, as_rows);
}

static void require_scalar(struct recorder *recorder, unsigned place) {
    value_require(recorder, scalar_read(recorder, place), recorder->before.sgpr[place]);
}

void record_require_frame(struct recorder *recorder) {
    require_scalar(recorder, SGPR_STACK_POINTER);
    if (recorder->before.depth)
        require_scalar(recorder, SGPR_FRAME_POINTER);
}

/* Memory */

static bool read_rows(struct recorder *recorder, unsigned first, unsigned count, value_id *ids) {
    for (unsigned i = 0; i < count; i++)
        if (!(ids[i] = row_read(recorder, first + i)))
            return false;
    return true;
}

/* Only a flat load is known to read a variable, which must have been given a value. */
static bool require_defined(struct recorder *recorder, unsigned first, unsigned count,
                            uint8_t bytes) {
    for (unsigned place = first; place < first + count; place++) {
        struct row *row = row_at(recorder, place);
        if (!(bytes & ~row->defined_bytes))
            continue;
        if (row->origin == ROW_FRESH)
            return false;
        value_slot(recorder, row->whole);
        values_add_guard(recorder, (struct step){STEP_DEFINED, .number = place - ROW_SCRATCH,
                                                 .bytes = bytes & ~row->defined_bytes});
        row->defined_bytes |= bytes;
    }
    return true;
}

static bool record_narrow(struct recorder *recorder, uint32_t offset) {
    const struct instruction *instruction = &recorder->before.op->instruction;
    const unsigned place = ROW_SCRATCH + offset / DWORD_BYTES,
                   shift = offset % DWORD_BYTES * CHAR_BIT,
                   width = instruction->memory.bytes * CHAR_BIT;
    const uint8_t bytes =
        (uint8_t)(((1u << instruction->memory.bytes) - 1) << offset % DWORD_BYTES);
    value_id dword = row_read(recorder, place);
    if (instruction->action == ACTION_STORE) {
        value_id data = row_read(recorder, instruction->src[1].index);
        if (dword && data)
            row_write_bytes(recorder, place, record_with_field(recorder, dword, shift, width, data),
                            bytes);
        return dword && data;
    }
    if (!dword || !rows_can_be_written(recorder, instruction->dst.index, 1) ||
        !require_defined(recorder, place, 1, bytes))
        return false;
    row_write(recorder, instruction->dst.index,
              record_field(recorder, dword, shift, width, instruction->memory.sign_extend));
    return true;
}

static bool record_scratch(struct recorder *recorder, uint32_t offset, enum lanes_on lanes) {
    const struct instruction *instruction = &recorder->before.op->instruction;
    unsigned count = instruction->memory.bytes / DWORD_BYTES;
    if (offset / DWORD_BYTES + count >= RECORDED_SCRATCH_ROWS)
        return false;
    if (!count)
        return record_narrow(recorder, offset);
    bool stores = instruction->action == ACTION_STORE;
    unsigned scratch = ROW_SCRATCH + offset / DWORD_BYTES,
             from = stores ? instruction->src[1].index : scratch,
             to = stores ? scratch : instruction->dst.index;
    value_id ids[WIDEST_ACCESS / DWORD_BYTES];
    if (lanes == LANES_ACTIVE &&
        (!read_rows(recorder, from, count, ids) || !rows_can_be_written(recorder, to, count) ||
         (!stores && instruction->memory.space == SPACE_FLAT &&
          !require_defined(recorder, from, count, ALL_BYTES))))
        return false;
    for (unsigned i = 0; !stores && i < count; i++)
        if (row_at(recorder, from + i)->origin == ROW_AS_FOUND &&
            row_at(recorder, from + i)->defined_bytes != ALL_BYTES)
            row_require_clean(recorder, from + i, lanes);
    for (unsigned i = 0; i < count; i++)
        if (lanes == LANES_ACTIVE)
            row_write(recorder, to + i, ids[i]);
        else
            row_copy_whole(recorder, to + i, from + i);
    return true;
}

static bool record_spill(struct recorder *recorder, enum lanes_on lanes) {
    const struct instruction *instruction = &recorder->before.op->instruction;
    const struct operand *frame = &instruction->memory.scalar_offset;
    require_scalar(recorder, instruction->src[2].index + 1u);
    if (frame->kind == OPERAND_SCALAR)
        require_scalar(recorder, frame->index);
    return record_scratch(recorder, access_frame_offset(&recorder->wave->registers, instruction),
                          lanes);
}

/* An address that a step has computed is that of an element, and would differ next time. */
static bool record_variable(struct recorder *recorder, struct value_pair address) {
    const struct before *before = &recorder->before;
    if (value_at(recorder, address.low)->kind == VALUE_RESULT)
        return false;
    if (before->op->role)
        record_require_frame(recorder);
    value_require(recorder, address.high, APERTURE_PRIVATE);
    value_require(recorder, address.low, before->sources[0][0]);
    return record_scratch(
        recorder, before->sources[0][0] + (uint32_t)before->op->instruction.offset, LANES_ACTIVE);
}

static bool record_access(struct recorder *recorder) {
    struct decoded_op *op = recorder->before.op;
    const struct instruction *instruction = &op->instruction;
    enum lanes_on lanes = record_lanes_on(recorder);
    if (lanes == LANES_NONE)
        return true;
    if (op->shortcut == SHORTCUT_SPILL)
        return record_spill(recorder, lanes);
    struct value_pair address = record_source(recorder, &instruction->src[0]);
    if (lanes != LANES_ACTIVE || !address.high)
        return false;
    if (instruction->memory.space == SPACE_FLAT &&
        recorder->before.sources[0][1] == APERTURE_PRIVATE)
        return record_variable(recorder, address);
    struct step step = {STEP_ACCESS, .op = op};
    unsigned count = (instruction->memory.bytes + DWORD_BYTES - 1u) / DWORD_BYTES;
    value_id ids[WIDEST_ACCESS / DWORD_BYTES];
    bool stores = instruction->action == ACTION_STORE;
    if (stores ? !read_rows(recorder, instruction->src[1].index, count, ids)
               : !rows_can_be_written(recorder, instruction->dst.index, count))
        return false;
    step.in[0] = value_as_row(recorder, address.low);
    step.in[1] = value_slot(recorder, address.high);
    if (stores)
        step.in[2] = values_pack(recorder, ids, count, true);
    else
        step.out[0] = values_new_temporary(recorder, true, count);
    values_add_guard(recorder, step);
    for (unsigned i = 0; !stores && i < count; i++)
        row_write(recorder, instruction->dst.index + i, value_result(recorder, step.out[0], i));
    recorder->accesses++;
    return true;
}

static bool record_argument(struct recorder *recorder) {
    struct decoded_op *op = recorder->before.op;
    const struct instruction *instruction = &op->instruction;
    const uint32_t *base = &recorder->before.sgpr[instruction->src[0].index];
    if (instruction->writes_exec ||
        !dispatch_bytes(&recorder->wave->launch->dispatch, (uint64_t)base[1] << 32 | base[0], 0))
        return false;
    struct value_pair address = record_source(recorder, &instruction->src[0]);
    struct slot_at to = values_new_temporary(recorder, false, instruction->dst.dwords);
    values_add_guard(recorder, (struct step){STEP_ARGUMENT, .op = op, .out = {to},
                                             .in = {value_slot(recorder, address.low),
                                                    value_slot(recorder, address.high)}});
    for (unsigned i = 0; i < instruction->dst.dwords; i++)
        scalar_write(recorder, instruction->dst.index + i, value_result(recorder, to, i));
    return true;
}

static bool record_shuffle(struct recorder *recorder) {
    struct decoded_op *op = recorder->before.op;
    const struct instruction *instruction = &op->instruction;
    const unsigned result = instruction->dst.index;
    value_id addresses, data;
    if (record_lanes_on(recorder) != LANES_ACTIVE ||
        taint_any(&recorder->wave->taints[result]) & recorder->active ||
        !(addresses = row_read(recorder, instruction->src[0].index)) ||
        !(data = row_read(recorder, instruction->src[1].index)) ||
        !rows_can_be_written(recorder, result, 1))
        return false;
    struct step step = {STEP_SHUFFLE, .op = op, .out = {values_new_temporary(recorder, true, 1)}};
    step.in[0] = value_as_row(recorder, addresses);
    step.in[1] = value_as_row(recorder, data);
    values_add_guard(recorder, step);
    row_write(recorder, result, value_result(recorder, step.out[0], 0));
    return true;
}

/* Control */

static void write_address(struct recorder *recorder, const struct operand *dst) {
    for (unsigned i = 0; i < dst->dwords; i++)
        scalar_write(recorder, dst->index + i,
                     value_constant(recorder, recorder->wave->registers.sgpr[dst->index + i]));
}

static void require_target(struct recorder *recorder, const struct operand *address) {
    for (unsigned i = 0; i < address->dwords; i++)
        require_scalar(recorder, address->index + i);
}

static bool record_coordinate(struct recorder *recorder, struct decoded_op *callee) {
    bool takes_axis = callee->axis == AXIS_IN_V0;
    uint32_t axis = takes_axis ? recorder->before.first_argument : callee->axis;
    if (axis >= AXIS_IN_V0 || !rows_can_be_written(recorder, 0, 2))
        return false;
    if (takes_axis)
        value_require(recorder, row_read(recorder, 0), axis);
    value_id id = value_interned(recorder, VALUE_COORDINATE, callee->builtin * AXIS_IN_V0 + axis);
    if (!value_at(recorder, id)->slot.base) {
        struct slot_at to =
            values_new_temporary(recorder, callee->builtin == BUILTIN_THREAD_INDEX, 1);
        values_add_step(recorder,
                        (struct step){STEP_COORDINATE, .op = callee, .number = axis, .out = {to}});
        value_at(recorder, id)->slot = value_at(recorder, id)->copies[to.is_row] = to;
    }
    row_write(recorder, 0, id);
    if (takes_axis)
        row_write(recorder, 1, value_constant(recorder, 0));
    return true;
}

/* The rows that the observers of a maths routine look at. A ballot's observer follows registers. */
static bool pack_for_routine(struct recorder *recorder, const struct decoded_op *op,
                             unsigned values, struct slot_at *rows) {
    value_id ids[2 * ROUTINE_ARGUMENTS];
    unsigned count = op->routine == ROUTINE_DOUBLE_MATH ? 2 * values : values;
    if (op->routine == ROUTINE_BALLOT || !read_rows(recorder, 0, count, ids))
        return false;
    *rows = values_pack(recorder, ids, count, true);
    return true;
}

static bool record_call(struct recorder *recorder) {
    const struct before *before = &recorder->before;
    const struct operand *address = &before->op->instruction.src[0];
    struct wave *wave = recorder->wave;
    if (address->kind != OPERAND_SCALAR || before->op->instruction.writes_exec)
        return false;
    struct module *module = before->op->module;
    struct decoded_op *callee = module_op_at(
        module, ((uint64_t)before->sgpr[address->index + 1] << 32 | before->sgpr[address->index]) -
                    module_image(module)->address);
    if (!callee || (callee->builtin && callee->builtin < BUILTIN_THREAD_INDEX))
        return false;
    require_target(recorder, address);
    if (callee->builtin)
        return record_coordinate(recorder, callee);
    struct slot_at rows;
    if (wave->calls.count > SUPERBLOCK_DEEPEST_CALLS ||
        (callee->routine && !pack_for_routine(recorder, callee, ROUTINE_ARGUMENTS, &rows)))
        return false;
    record_require_frame(recorder);
    values_add_step(recorder, (struct step){STEP_CALL, .op = before->op, .number = before->frame});
    if (callee->routine)
        values_add_step(recorder, (struct step){STEP_ROUTINE_STARTS, .op = callee, .in = {rows}});
    write_address(recorder, &before->op->instruction.dst);
    return true;
}

static bool record_return(struct recorder *recorder) {
    const struct before *before = &recorder->before;
    struct decoded_op *op = before->op;
    const struct wave *wave = recorder->wave;
    const uint32_t *address = &before->sgpr[op->instruction.src[0].index];
    struct slot_at rows;
    /* A tail call of a builtin also leaves the function. */
    if (wave->calls.count + 1 != before->depth ||
        address[0] != (uint32_t)(module_image(wave->op[-1].module)->address + wave->op[-1].offset +
                                 wave->op[-1].instruction.length) ||
        (op->routine && !pack_for_routine(recorder, op, 1, &rows)))
        return false;
    require_target(recorder, &op->instruction.src[0]);
    require_scalar(recorder, SGPR_STACK_POINTER);
    if (op->routine)
        values_add_step(recorder, (struct step){STEP_ROUTINE_RETURNS, .op = op, .in = {rows}});
    values_add_step(recorder, (struct step){.kind = STEP_RETURN});
    rows_release(recorder, before->sgpr[SGPR_STACK_POINTER] / LANES / DWORD_BYTES);
    return true;
}

static bool closes_loop(const struct recorder *recorder) {
    const struct instruction *instruction = &recorder->before.op->instruction;
    return instruction->action == ACTION_BRANCH && instruction->offset < 0 &&
           condition_holds(instruction->condition, &recorder->wave->registers);
}

static bool record(struct recorder *recorder, bool was_quick) {
    const struct instruction *instruction = &recorder->before.op->instruction;
    switch (instruction->action) {
    case ACTION_SCALAR: return record_scalar(recorder);
    case ACTION_VECTOR: return record_vector(recorder);
    case ACTION_NOTHING:
    case ACTION_WAIT: return true;
    case ACTION_BRANCH:
        record_condition(recorder, instruction->condition);
        if (closes_loop(recorder))
            values_add_guard(recorder, (struct step){STEP_LOOP, .number = recorder->instructions});
        return true;
    case ACTION_GET_PC:
        if (!instruction->writes_exec)
            write_address(recorder, &instruction->dst);
        return !instruction->writes_exec;
    case ACTION_CALL: return record_lanes_on(recorder) == LANES_ACTIVE && record_call(recorder);
    case ACTION_SET_PC: return record_lanes_on(recorder) == LANES_ACTIVE && record_return(recorder);
    case ACTION_SCALAR_LOAD: return was_quick && record_argument(recorder);
    case ACTION_LOAD:
    case ACTION_STORE: return was_quick && record_access(recorder);
    case ACTION_BACK_PERMUTE: return record_shuffle(recorder);
    default: return false;
    }
}

/* The recorder */

static unsigned count_superblocks(const struct decoded_op *op) {
    unsigned count = 0;
    for (const struct superblock *each = op->superblocks; each; each = each->next_of_op)
        count++;
    return count;
}

struct recorder *superblock_begin(struct wave *wave) {
    struct decoded_op *op = wave->op;
    uint32_t arrivals = atomic_load_explicit(&op->arrivals, memory_order_relaxed);
    bool is_due = arrivals >= wave->launch->device->options.warm_up;
    if (is_due && count_superblocks(op) >= MOST_FOR_AN_INSTRUCTION)
        return NULL;
    atomic_store_explicit(&op->arrivals, is_due ? 0 : arrivals + 1, memory_order_relaxed);
    if (!is_due)
        return NULL;
    struct recorder *recorder = HEAP_NEW(struct recorder);
    struct superblock *superblock = recorder->superblock = HEAP_NEW(struct superblock);
    superblock->depth = wave->calls.count;
    for (size_t i = 0; i < superblock->depth; i++)
        superblock->calls[i] = wave->calls.items[i];
    superblock->mode = wave->registers.mode;
    superblock->is_observed = wave->listeners->instruction[0] != NULL;
    recorder->wave = wave;
    recorder->first = op;
    recorder->active = registers_exec(&wave->registers);
    recorder->lane = (unsigned)__builtin_ctzll(recorder->active);
    values_begin(recorder);
    recorder->active_mask = scalar_read_pair(recorder, SGPR_EXEC);
    return recorder;
}

void superblock_before(struct recorder *recorder) {
    const struct wave *wave = recorder->wave;
    const struct registers *registers = &wave->registers;
    struct before *before = &recorder->before;
    before->op = wave->op;
    memcpy(before->sgpr, registers->sgpr, sizeof before->sgpr);
    for (unsigned i = 0; i < 3; i++)
        for (unsigned dword = 0; dword < LESSER(wave->op->instruction.src[i].dwords, 2); dword++)
            before->sources[i][dword] =
                operand_in_lane(registers, &wave->op->instruction.src[i], dword, recorder->lane);
    for (unsigned i = 0; i < 2 && wave->op->instruction.action == ACTION_VECTOR; i++)
        operand_read_row(before->rows[i], registers, &wave->op->instruction.src[i], 0);
    before->first_argument = registers->vgpr[0][recorder->lane];
    before->depth = wave->calls.count;
    before->frame = wave_frame(wave);
    recorder->has_exit = false;
}

static bool is_long_enough(const struct recorder *recorder) {
    enum { VALUES_TO_SPARE = 64 };
    unsigned length = recorder->superblock->length;
    if (length >= LONGEST || recorder->accesses >= MOST_ACCESSES ||
        recorder->values.count + VALUES_TO_SPARE > INTERNED_VALUES / 2)
        return true;
    bool is_back = recorder->wave->op == recorder->first;
    return is_back ? length >= ENOUGH_FOR_A_LOOP : length >= ENOUGH && closes_loop(recorder);
}

static void publish(struct recorder *recorder) {
    struct superblock *superblock = recorder->superblock;
    struct device *device = recorder->wave->launch->device;
    values_add_guard(recorder, (struct step){.kind = STEP_EXIT});
    superblock_finish(recorder);
    pthread_mutex_lock(&device->lock);
    superblock->next_of_device = device->superblocks;
    device->superblocks = superblock;
    superblock->next_of_op = recorder->first->superblocks;
    recorder->first->superblocks = superblock;
    pthread_mutex_unlock(&device->lock);
    values_end(recorder);
    free(recorder);
}

bool superblock_after(struct recorder *recorder, bool was_quick, bool stopped) {
    struct superblock *superblock = recorder->superblock;
    if (!stopped && record(recorder, was_quick)) {
        recorder->instructions += recorder->before.op->weight;
        superblock->length++;
        if (!is_long_enough(recorder))
            return true;
        superblock->ends_freely = true;
        superblock_before(recorder);
    }
    publish(recorder);
    return false;
}
