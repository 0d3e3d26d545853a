/* Functions that the device carries out itself. Arguments and results are in v0 and up. */
#include "simulator/device/builtin.h"

#include "simulator/device/novelty.h"
#include "simulator/device/speculation.h"
#include "simulator/isa/lanes.h"

#include <stdio.h>

static const struct {
    const char *symbol;
    enum builtin builtin;
    bool strict_only;
} by_name[] = {
    {"__ubsan_handle_out_of_bounds", BUILTIN_ARRAY_INDEX, true},
    {"__ubsan_handle_add_overflow", BUILTIN_ADD_OVERFLOW, true},
    {"__ubsan_handle_sub_overflow", BUILTIN_SUB_OVERFLOW, true},
    {"__ubsan_handle_mul_overflow", BUILTIN_MUL_OVERFLOW, true},
    {"__ubsan_handle_divrem_overflow", BUILTIN_DIVIDE_OVERFLOW, true},
    {"__ubsan_handle_negate_overflow", BUILTIN_NEGATE_OVERFLOW, true},
    {"__ubsan_handle_shift_out_of_bounds", BUILTIN_BAD_SHIFT, true},
    {"__hiptutor_mark_fence", BUILTIN_FENCE, true},
    {"__hiptutor_mark_block_fence", BUILTIN_BLOCK_FENCE, true},
    {"__hiptutor_mark_atomic_store", BUILTIN_ATOMIC_STORE, true},
    {"_ZL13__threadfencev", BUILTIN_FENCE, true},
    {"_ZL19__threadfence_blockv", BUILTIN_BLOCK_FENCE, true},
    {"_Z13__syncthreadsv", BUILTIN_SYNCTHREADS, true},
    {"__ockl_get_local_id", BUILTIN_THREAD_INDEX, true},
    {"__ockl_get_group_id", BUILTIN_BLOCK_INDEX, true},
    {"__ockl_get_local_size", BUILTIN_BLOCK_SIZE, true},
    {"__ockl_get_num_groups", BUILTIN_GRID_SIZE, true},
    {"__ockl_dm_alloc", BUILTIN_MALLOC, false},
    {"__ockl_dm_dealloc", BUILTIN_FREE, false},
};

/* In ROCm 5, threadIdx.x is a conversion of __HIP_Coordinates<__HIP_ThreadIdx>::__X to unsigned. */
static void recognise_coordinate(const char *symbol, struct decoded_op *first) {
    static const struct {
        const char *type;
        enum builtin builtin;
    } coordinates[] = {{"15__HIP_ThreadIdx", BUILTIN_THREAD_INDEX},
                       {"14__HIP_BlockIdx", BUILTIN_BLOCK_INDEX},
                       {"14__HIP_BlockDim", BUILTIN_BLOCK_SIZE},
                       {"13__HIP_GridDim", BUILTIN_GRID_SIZE}};
    char type[32], axis;
    int length = 0;
    if (sscanf(symbol, "_ZNK17__HIP_CoordinatesI%31[^E]E3__%ccvjEv%n", type, &axis, &length) != 2 ||
        !length || axis < 'X' || axis > 'Z')
        return;
    for (size_t i = 0; i < sizeof coordinates / sizeof *coordinates; i++)
        if (strcmp(type, coordinates[i].type) == 0)
            first->builtin = coordinates[i].builtin;
    first->axis = (uint8_t)(axis - 'X');
}

void builtin_recognise(const char *symbol, struct decoded_op *first) {
    bool strict = module_is_strict(first->module);
    first->axis = AXIS_IN_V0;
    for (size_t i = 0; i < sizeof by_name / sizeof *by_name; i++)
        if ((strict || !by_name[i].strict_only) && strcmp(symbol, by_name[i].symbol) == 0)
            first->builtin = by_name[i].builtin;
    if (strict)
        recognise_coordinate(symbol, first);
}

static uint64_t argument(const struct wave *wave, unsigned position, unsigned lane) {
    return (uint64_t)wave->registers.vgpr[2 * position + 1][lane] << 32 |
           wave->registers.vgpr[2 * position][lane];
}

static void give(struct wave *wave, unsigned vgpr, const uint32_t *values) {
    lane_mask exec = registers_exec(&wave->registers);
    lanes_merge(wave->registers.vgpr[vgpr], values, exec);
    if (wave->history.tainted)
        taint_assign(&wave->taints[vgpr], NULL, exec);
    if (RARELY(wave->trail))
        novelty_forget(wave, vgpr);
}

void builtin_find_coordinate(const struct wave *wave, enum builtin builtin, unsigned axis,
                             uint32_t values[LANES]) {
    enum { AXIS_BITS = 10 };
    const struct launch_request *request = &wave->launch->request;
    if (builtin == BUILTIN_THREAD_INDEX && axis < 3) {
        const uint32_t *ids = wave->launch->dispatch.thread_ids[wave->first_thread / LANES];
        EACH_LANE(lane)
            values[lane] = ids[lane] >> axis * AXIS_BITS & ((1u << AXIS_BITS) - 1);
        return;
    }
    const uint32_t *axes = builtin == BUILTIN_BLOCK_SIZE  ? request->block
                           : builtin == BUILTIN_GRID_SIZE ? request->grid
                                                          : wave->block->index;
    uint32_t value = axis < 3 ? axes[axis] : axes != wave->block->index;
    EACH_LANE(lane)
        values[lane] = value;
}

static void give_coordinate(struct wave *wave, const struct decoded_op *callee) {
    static const uint32_t zeros[LANES];
    uint32_t values[LANES], of_lane[LANES];
    if (callee->axis != AXIS_IN_V0) {
        builtin_find_coordinate(wave, callee->builtin, callee->axis, values);
        give(wave, 0, values);
        return;
    }
    uint32_t found = UINT32_MAX;
    memset(values, 0, sizeof values);
    EACH_LANE_IN(lane, registers_exec(&wave->registers)) {
        uint32_t axis = wave->registers.vgpr[0][lane] < 3 ? wave->registers.vgpr[0][lane] : 3;
        if (axis != found)
            builtin_find_coordinate(wave, callee->builtin, found = axis, of_lane);
        values[lane] = of_lane[lane];
    }
    give(wave, 0, values);
    give(wave, 1, zeros);
}

/* How the compiler describes a check and its types. */
struct check_data {
    uint64_t file;
    uint32_t line, column;
    uint64_t types[];
};

struct type_data {
    uint16_t kind, information;
    char name[];
};

static const struct type_data *type_of(const struct wave *wave, unsigned lane, unsigned position) {
    static const struct {
        struct {
            uint16_t kind, information;
        } type;
        char name[4];
    } unknown = {{0, 6 << 1 | 1}, "'?'"};
    const struct allocation *image = module_image(wave->launch->request.module);
    uint64_t slot = argument(wave, 0, lane) + offsetof(struct check_data, types) +
                    position * sizeof(uint64_t),
             address = 0;
    if (memory_holds(image, slot, sizeof address))
        memcpy(&address, image->bytes + (slot - image->address), sizeof address);
    if (!memory_holds(image, address, sizeof(struct type_data) + 1) ||
        address % alignof(struct type_data))
        return (const struct type_data *)&unknown;
    return (const struct type_data *)(image->bytes + (address - image->address));
}

static unsigned width_of(const struct type_data *type) {
    return 1u << (type->information >> 1 & 7);
}

static int64_t value_of(uint64_t bits, const struct type_data *type) {
    unsigned width = width_of(type), spare = width < 64 ? 64 - width : 0;
    return type->information & 1 ? (int64_t)(bits << spare) >> spare : (int64_t)bits;
}

/* What a failed check says about a value that nothing wrote is only an effect. */
static lane_mask defined_lanes(const struct wave *wave, unsigned arguments) {
    lane_mask lanes = registers_exec(&wave->registers);
    for (unsigned position = 1; position <= arguments && wave->history.tainted; position++)
        lanes &= ~taint_whole(&wave->taints[2 * position]);
    return lanes;
}

/* The line table's column for a check differs from compiler to compiler. */
static uint32_t column_of_check(const struct wave *wave, unsigned lane) {
    const struct allocation *image = wave->launch->image;
    uint64_t slot = argument(wave, 0, lane) + offsetof(struct check_data, column);
    return memory_holds(image, slot, sizeof(uint32_t))
               ? dword_at(image->bytes + (slot - image->address))
               : 0;
}

static void note_bad_index(struct wave *wave, struct decoded_op *call) {
    lane_mask lanes = defined_lanes(wave, 1);
    if (!lanes)
        return;
    unsigned lane = (unsigned)__builtin_ctzll(lanes);
    incident_note(
        wave, lanes,
        &(struct incident){.type = INCIDENT_ARRAY_INDEX,
                           .site = wave_site(wave, call),
                           .text = type_of(wave, lane, 0)->name,
                           .values = {value_of(argument(wave, 1, lane), type_of(wave, lane, 1)),
                                      column_of_check(wave, lane)}});
}

static void note_bad_shift(struct wave *wave, struct decoded_op *call) {
    lane_mask lanes = defined_lanes(wave, 2);
    if (!lanes)
        return;
    unsigned lane = (unsigned)__builtin_ctzll(lanes);
    const struct type_data *type = type_of(wave, lane, 0);
    incident_note(wave, lanes,
                  &(struct incident){.type = INCIDENT_BAD_SHIFT,
                                     .site = wave_site(wave, call),
                                     .text = type->name,
                                     .values = {width_of(type), value_of(argument(wave, 2, lane),
                                                                         type_of(wave, lane, 1))}});
}

static void note_overflow(struct wave *wave, struct decoded_op *call, enum builtin builtin) {
    static const char operations[] = {[BUILTIN_ADD_OVERFLOW] = '+',
                                      [BUILTIN_SUB_OVERFLOW] = '-',
                                      [BUILTIN_MUL_OVERFLOW] = '*',
                                      [BUILTIN_DIVIDE_OVERFLOW] = '/',
                                      [BUILTIN_NEGATE_OVERFLOW] = '-'};
    bool negates = builtin == BUILTIN_NEGATE_OVERFLOW;
    lane_mask lanes = defined_lanes(wave, negates ? 1 : 2);
    if (!lanes)
        return;
    unsigned lane = (unsigned)__builtin_ctzll(lanes);
    const struct type_data *type = type_of(wave, lane, 0);
    /* A division overflows only by -1. */
    bool by_zero =
        builtin == BUILTIN_DIVIDE_OVERFLOW && value_of(argument(wave, 2, lane), type) != -1;
    incident_note(
        wave, lanes,
        &(struct incident){.type = by_zero ? INCIDENT_ZERO_DIVISOR : INCIDENT_OVERFLOW,
                           .site = wave_site(wave, call),
                           .operation = operations[builtin],
                           .text = type->name,
                           .values = {negates ? 0 : value_of(argument(wave, 1, lane), type),
                                      value_of(argument(wave, negates ? 1 : 2, lane), type)}});
}

/* Each block of the device heap is an allocation of its own, so it gets every check. */
static void allocate(struct wave *wave) {
    enum { LARGEST_BLOCK = 1 << 30 };
    uint32_t low[LANES] = {0}, high[LANES] = {0};
    EACH_LANE_IN(lane, registers_exec(&wave->registers)) {
        uint64_t size = argument(wave, 0, (unsigned)lane);
        struct allocation *block =
            size && size <= LARGEST_BLOCK
                ? memory_allocate(wave->launch->device, MEMORY_HEAP, size, NO_HOST_CALL)
                : NULL;
        if (block)
            block->ordinal = wave->launch->image->ordinal;
        low[lane] = block ? (uint32_t)block->address : 0;
        high[lane] = block ? (uint32_t)(block->address >> 32) : 0;
    }
    give(wave, 0, low);
    give(wave, 1, high);
}

static void release(struct wave *wave, struct decoded_op *call) {
    EACH_LANE_IN(lane, registers_exec(&wave->registers)) {
        uint64_t address = argument(wave, 0, (unsigned)lane);
        struct allocation *block = memory_near(wave->launch->device, address);
        if (block && block->kind == MEMORY_HEAP && block->address == address && !block->freed)
            memory_free(block, NO_HOST_CALL);
        else if (address)
            incident_note(wave, (lane_mask)1 << lane,
                          &(struct incident){
                              .type = INCIDENT_BAD_FREE,
                              .site = wave_site(wave, call),
                              .allocation = block,
                              .offset = (int64_t)(block ? address - block->address : address)});
    }
}

static enum stop call_in_order(struct wave *wave, struct decoded_op *call, enum builtin builtin) {
    if (wave->launch->schedule.parallel)
        return STOP_NEEDS_ORDER;
    block_note_need_of_order(wave->block);
    if ((builtin == BUILTIN_MALLOC || builtin == BUILTIN_FREE) &&
        !speculation_allows_lasting_effect(wave))
        return STOP_HALTED;
    if (builtin == BUILTIN_MALLOC)
        allocate(wave);
    else if (builtin == BUILTIN_FREE)
        release(wave, call);
    else
        wave->history.next_store_is_atomic = true;
    return STOP_NONE;
}

enum stop builtin_call(struct wave *wave, struct decoded_op *call,
                       const struct decoded_op *callee) {
    switch (callee->builtin) {
    case BUILTIN_THREAD_INDEX:
    case BUILTIN_BLOCK_INDEX:
    case BUILTIN_BLOCK_SIZE:
    case BUILTIN_GRID_SIZE: give_coordinate(wave, callee); return STOP_NONE;
    case BUILTIN_SYNCTHREADS:
        if (!registers_exec(&wave->registers))
            return STOP_NONE;
        return execute_barrier(wave, call);
    case BUILTIN_ARRAY_INDEX: note_bad_index(wave, call); return STOP_NONE;
    case BUILTIN_BAD_SHIFT: note_bad_shift(wave, call); return STOP_NONE;
    case BUILTIN_ADD_OVERFLOW:
    case BUILTIN_SUB_OVERFLOW:
    case BUILTIN_MUL_OVERFLOW:
    case BUILTIN_DIVIDE_OVERFLOW:
    case BUILTIN_NEGATE_OVERFLOW: note_overflow(wave, call, callee->builtin); return STOP_NONE;
    case BUILTIN_FENCE: return execute_fence(wave, SCOPE_DEVICE);
    case BUILTIN_BLOCK_FENCE: return execute_fence(wave, SCOPE_BLOCK);
    default: return call_in_order(wave, call, callee->builtin);
    }
}
