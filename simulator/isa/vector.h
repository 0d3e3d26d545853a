/* What the decoder needs from vector arithmetic, beyond the table. */
#ifndef SIMULATOR_ISA_VECTOR_H
#define SIMULATOR_ISA_VECTOR_H

#include "simulator/isa/instruction.h"

/* The handler of any instruction with modifiers, and of floats outside the usual MODE. It prepares
 * the sources, runs the row's own handler, and finishes the result. */
instruction_handler vector_execute_modified;

/* A shorter way for a VOP3 instruction whose only modifiers are abs and neg. */
instruction_handler vector_execute_signed;

/* The fastest handler for an instruction without modifiers. */
instruction_handler *vector_plain_handler(const struct instruction *instruction);
/* For that, from the file of the moves. NULL for any other instruction. */
instruction_handler *vector_move_handler(const struct instruction *instruction);

/* The patterns by which DPP reads across lanes. The row patterns add a count or a lane. */
enum dpp_control {
    DPP_ROW_SHIFT_LEFT = 0x100, /* anything less permutes each four lanes */
    DPP_ROW_SHIFT_RIGHT = 0x110,
    DPP_ROW_ROTATE_RIGHT = 0x120,
    DPP_WAVE_SHIFT_LEFT = 0x130,
    DPP_WAVE_ROTATE_LEFT = 0x134,
    DPP_WAVE_SHIFT_RIGHT = 0x138,
    DPP_WAVE_ROTATE_RIGHT = 0x13c,
    DPP_ROW_MIRROR = 0x140,
    DPP_HALF_ROW_MIRROR = 0x141,
    DPP_BROADCAST_15 = 0x142,
    DPP_BROADCAST_31 = 0x143,
    DPP_ROW_BROADCAST = 0x150,
};

bool dpp_control_is_valid(unsigned control);

#endif
