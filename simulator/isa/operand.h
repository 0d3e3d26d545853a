/* Reading an instruction's operands. */
#ifndef SIMULATOR_ISA_OPERAND_H
#define SIMULATOR_ISA_OPERAND_H

#include "simulator/isa/instruction.h"
#include "simulator/isa/lanes.h"

/* The numbers by which instructions name what is not a register. */
enum operand_code {
    CODE_RESERVED = 125,
    CODE_ZERO = 128,
    CODE_SIXTY_FOUR = 192,
    CODE_MINUS_SIXTEEN = 208,
    CODE_SHARED_BASE = 235,
    CODE_PRIVATE_LIMIT = 238,
    CODE_FIRST_FLOAT = 240,
    CODE_LAST_FLOAT = 248,
    CODE_SDWA = 249,
    CODE_DPP = 250,
    CODE_VCCZ = 251,
    CODE_EXECZ = 252,
    CODE_SCC = 253,
    CODE_LITERAL = 255,
    CODE_FIRST_VGPR = 256,
};

/* Where an SGPR's or a constant's bytes lie: choosing an address needs no branch. */
static inline const void *operand_bytes(const struct registers *registers,
                                        const struct operand *operand) {
    const void *in_register = &registers->sgpr[operand->index % SCALAR_REGISTERS];
    return operand->kind == OPERAND_SCALAR ? in_register : &operand->value;
}

static inline uint32_t operand_dword(const struct registers *registers,
                                     const struct operand *operand) {
    uint32_t value;
    memcpy(&value, operand_bytes(registers, operand), sizeof value);
    return value;
}

static inline uint64_t operand_pair(const struct registers *registers,
                                    const struct operand *operand) {
    uint64_t value;
    memcpy(&value, operand_bytes(registers, operand), sizeof value);
    return value;
}

static inline uint32_t operand_in_lane(const struct registers *registers,
                                       const struct operand *operand, unsigned dword,
                                       unsigned lane) {
    return operand->kind == OPERAND_VECTOR   ? registers->vgpr[operand->index + dword][lane]
           : operand->kind == OPERAND_SCALAR ? registers->sgpr[operand->index + dword]
                                             : (uint32_t)(operand->value >> 32 * dword);
}

/* One dword of any operand, as each lane sees it. */
static inline void operand_read_row(uint32_t *restrict row,
                                    const struct registers *restrict registers,
                                    const struct operand *operand, unsigned dword) {
    if (operand->kind == OPERAND_VECTOR) {
        lanes_copy((uint8_t *)row, (const uint8_t *)registers->vgpr[operand->index + dword],
                   LANES * sizeof *row);
        return;
    }
    lanes_fill(row, operand_in_lane(registers, operand, dword, 0));
}

/* Replaces scc, vccz or execz with its present value, and leaves any other operand. */
static inline void operand_settle_state(const struct registers *registers,
                                        struct operand *operand) {
    if (operand->kind != OPERAND_STATE)
        return;
    unsigned pair = operand->index == CODE_VCCZ ? SGPR_VCC : SGPR_EXEC;
    operand->value = operand->index == CODE_SCC ? registers->scc : !registers_pair(registers, pair);
    operand->kind = OPERAND_CONSTANT;
}

#endif
