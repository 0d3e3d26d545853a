/* Which lane each lane of a DPP instruction reads. */
#include "simulator/isa/vector.h"

enum { ROW = 16, NO_LANE = -1, NO_PATTERN = -2 };

static int source_lane(unsigned control, int lane) {
    int count = (int)(control % ROW), column = lane % ROW, row_start = lane - column;
    if (control < DPP_ROW_SHIFT_LEFT)
        return (lane & ~3) | (int)(control >> 2 * (lane & 3) & 3);
    switch (control - count) {
    case DPP_ROW_SHIFT_LEFT: return column + count < ROW ? lane + count : NO_LANE;
    case DPP_ROW_SHIFT_RIGHT: return column >= count ? lane - count : NO_LANE;
    case DPP_ROW_ROTATE_RIGHT: return row_start + (column + ROW - count) % ROW;
    case DPP_ROW_BROADCAST: return row_start + count;
    default: break;
    }
    switch (control) {
    case DPP_WAVE_SHIFT_LEFT: return lane + 1 < LANES ? lane + 1 : NO_LANE;
    case DPP_WAVE_ROTATE_LEFT: return (lane + 1) % LANES;
    case DPP_WAVE_SHIFT_RIGHT: return lane > 0 ? lane - 1 : NO_LANE;
    case DPP_WAVE_ROTATE_RIGHT: return (lane + LANES - 1) % LANES;
    case DPP_ROW_MIRROR: return lane ^ 15;
    case DPP_HALF_ROW_MIRROR: return lane ^ 7;
    case DPP_BROADCAST_15: return row_start > 0 ? row_start - 1 : NO_LANE;
    case DPP_BROADCAST_31: return lane > 31 ? 31 : NO_LANE;
    default: return NO_PATTERN;
    }
}

bool dpp_control_is_valid(unsigned control) {
    return source_lane(control, 0) != NO_PATTERN;
}

lane_mask instruction_dpp_sources(const struct instruction *instruction, lane_mask exec,
                                  int8_t sources[LANES]) {
    const struct modifiers *modifiers = &instruction->modifiers;
    lane_mask written = 0;
    EACH_LANE(lane) {
        int source = source_lane(modifiers->dpp_control, (int)lane);
        bool readable = source >= 0 && exec >> source & 1;
        bool enabled = modifiers->row_mask >> lane / ROW & modifiers->bank_mask >> lane / 4 % 4 & 1;
        sources[lane] = (int8_t)(readable ? source : NO_LANE);
        written |= (lane_mask)(enabled && (readable || modifiers->dpp_reads_zero)) << lane;
    }
    return written & exec;
}
