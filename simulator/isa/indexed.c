/* The mode in which M0 moves the registers of vector instructions: how arrays in registers work. */
#include "simulator/isa/instruction.h"

/* Returns whether the operand is still in its register file. */
static bool move_operand(struct operand *operand, unsigned distance) {
    if (operand->kind != OPERAND_VECTOR || operand->index >= FIRST_AGPR)
        return true;
    operand->index += distance;
    if (operand->index + operand->dwords <= FIRST_AGPR)
        return true;
    operand->index = 0;
    return false;
}

bool instruction_apply_index(const struct registers *registers,
                             const struct instruction *instruction, struct instruction *indexed) {
    uint32_t m0 = registers->sgpr[SGPR_M0];
    unsigned distance = m0 & 255, chosen = m0 >> 12;
    *indexed = *instruction;
    for (unsigned i = 0; i < 3; i++)
        if (chosen >> i & 1)
            move_operand(&indexed->src[i], distance);
    return !(chosen & 8) || move_operand(&indexed->dst, distance);
}
