/* Moves, which are most of what unoptimised code does. */
#include "simulator/isa/source.h"
#include "simulator/isa/vector.h"

static uint32_t lane_of_source(const struct registers *registers,
                               const struct instruction *instruction, unsigned lane) {
    const struct operand *source = &instruction->src[0];
    return source->kind == OPERAND_VECTOR ? registers->vgpr[source->index][lane]
                                          : operand_dword(registers, source);
}

static void read_lane(struct registers *registers, const struct instruction *instruction) {
    unsigned lane = operand_dword(registers, &instruction->src[1]) % LANES;
    registers->sgpr[instruction->dst.index] = lane_of_source(registers, instruction, lane);
}

static void read_first_lane(struct registers *registers, const struct instruction *instruction) {
    lane_mask exec = registers_exec(registers);
    unsigned lane = exec ? (unsigned)__builtin_ctzll(exec) : 0;
    registers->sgpr[instruction->dst.index] = lane_of_source(registers, instruction, lane);
}

static void write_lane(struct registers *registers, const struct instruction *instruction) {
    unsigned lane = operand_dword(registers, &instruction->src[1]) % LANES;
    registers->vgpr[instruction->dst.index][lane] = operand_dword(registers, &instruction->src[0]);
}

static void swap(struct registers *registers, const struct instruction *instruction) {
    uint32_t *first = registers->vgpr[instruction->dst.index];
    uint32_t *second = registers->vgpr[instruction->src[0].index];
    alignas(64) uint32_t saved[LANES];
    memcpy(saved, first, sizeof saved);
    lanes_merge(first, second, registers_exec(registers));
    lanes_merge(second, saved, registers_exec(registers));
}

ALWAYS_INLINE void copy_row(union chunk *to, const union chunk *from, size_t step) {
#pragma GCC unroll 16
    for (size_t chunk = 0; chunk < CHUNKS; chunk++)
        to[chunk].whole = from[chunk * step].whole;
}

ALWAYS_INLINE void write_row(struct registers *registers, union chunk *to,
                             const union chunk *from) {
    lane_mask exec = registers_exec(registers);
    if (USUALLY(exec == ALL_LANES))
        copy_row(to, from, 1);
    else
        lanes_merge((uint32_t *)to, (const uint32_t *)from, exec);
}

static void move_vector(struct registers *registers, const struct instruction *instruction) {
    write_row(registers, operand_chunks(registers, &instruction->dst),
              operand_chunks(registers, &instruction->src[0]));
}

static void move_scalar(struct registers *registers, const struct instruction *instruction) {
    union chunk value = {(chunk_vector){0} + operand_dword(registers, &instruction->src[0])};
    union chunk *to = operand_chunks(registers, &instruction->dst), row[CHUNKS];
    lane_mask exec = registers_exec(registers);
    copy_row(USUALLY(exec == ALL_LANES) ? to : row, &value, 0);
    if (exec != ALL_LANES)
        lanes_merge((uint32_t *)to, (const uint32_t *)row, exec);
}

static bool has_lanes(const struct operand *operand) {
    return operand->kind == OPERAND_VECTOR || operand->kind == OPERAND_STAGED;
}

static void move(struct registers *registers, const struct instruction *instruction) {
    (has_lanes(&instruction->src[0]) ? move_vector : move_scalar)(registers, instruction);
}

static void move_pair(struct registers *registers, const struct instruction *instruction) {
    union chunk spare[2][2], aside[2 * CHUNKS];
    struct source low = source_open(registers, instruction, 0, TYPE_F32X2, FORM_ANY, spare[0]);
    struct source high = source_open(registers, instruction, 1, TYPE_F32X2, FORM_ANY, spare[1]);
    union chunk *to = operand_chunks(registers, &instruction->dst);
    lane_mask exec = registers_exec(registers);
    union chunk *out = USUALLY(exec == ALL_LANES) ? to : aside;
#pragma GCC unroll 16
    for (size_t chunk = 0; chunk < CHUNKS; chunk++) {
        chunk_vector second = high.low[chunk * high.step].whole;
        out[chunk].whole = low.low[chunk * low.step].whole;
        out[CHUNKS + chunk].whole = second;
    }
    if (out == aside) {
        write_row(registers, to, aside);
        write_row(registers, to + CHUNKS, aside + CHUNKS);
    }
}

instruction_handler *vector_move_handler(const struct instruction *instruction) {
    if (instruction->modifiers.opcode->handler != move)
        return NULL;
    return has_lanes(&instruction->src[0]) ? move_vector : move_scalar;
}

#define FAMILY move_opcodes
#define FAMILY_TABLE "simulator/isa/table/move.def"
#include "simulator/isa/family.h"
