/* Moves, which are most of what unoptimised code does. */
#include "simulator/isa/chunk.h"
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

#define FAMILY move_opcodes
#define FAMILY_TABLE "simulator/isa/table/move.def"
#include "simulator/isa/family.h"

static void copy_vector(struct registers *registers, const struct instruction *instruction) {
    uint32_t *to = registers->vgpr[instruction->dst.index];
    const uint32_t *from = registers->vgpr[instruction->src[0].index];
    lane_mask exec = registers_exec(registers);
    if (exec != ALL_LANES) {
        lanes_merge(to, from, exec);
        return;
    }
#pragma GCC unroll 16
    for (unsigned at = 0; at < LANES; at += CHUNK)
        *(chunk_vector *)(to + at) = *(const chunk_vector *)(from + at);
}

static void copy_scalar(struct registers *registers, const struct instruction *instruction) {
    if (registers_exec(registers) != ALL_LANES) {
        v_mov_b32(registers, instruction);
        return;
    }
    uint32_t *to = registers->vgpr[instruction->dst.index];
    chunk_vector value = (chunk_vector){0} + operand_dword(registers, &instruction->src[0]);
#pragma GCC unroll 16
    for (unsigned at = 0; at < LANES; at += CHUNK)
        *(chunk_vector *)(to + at) = value;
}

instruction_handler *vector_plain_handler(const struct instruction *instruction) {
    instruction_handler *general = instruction->modifiers.opcode->handler;
    if (general != v_mov_b32)
        return general;
    return instruction->src[0].kind == OPERAND_VECTOR ? copy_vector : copy_scalar;
}
