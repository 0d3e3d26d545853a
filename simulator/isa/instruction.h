/* A decoded gfx90a instruction. Arithmetic carries its own handler; the device carries out whatever
 * touches memory, the program counter or other wavefronts, from the description here. */
#ifndef SIMULATOR_ISA_INSTRUCTION_H
#define SIMULATOR_ISA_INSTRUCTION_H

#include "simulator/isa/mode.h"
#include "simulator/isa/registers.h"

#include <stddef.h>

enum __attribute__((packed)) action {
    ACTION_UNSUPPORTED, /* unknown, or known and not modelled */
    ACTION_SCALAR,      /* `execute`; s_getreg and s_setreg too */
    ACTION_VECTOR,      /* `execute` */
    ACTION_NOTHING,     /* s_nop, s_setprio, scalar cache control */
    ACTION_WAIT,        /* s_waitcnt */
    ACTION_SLEEP,
    ACTION_CACHE,  /* buffer_wbinvl1, buffer_wbl2, buffer_invl2: what a device-wide fence becomes */
    ACTION_BRANCH, /* on `condition`, by `offset` bytes from the next instruction */
    ACTION_GET_PC, /* to dst */
    ACTION_SET_PC, /* from src[0] */
    ACTION_CALL,   /* to src[0], or with no source by `offset`; the return address goes to dst */
    ACTION_BARRIER,
    ACTION_END,
    ACTION_TRAP,    /* `offset` is its number; s_sethalt too */
    ACTION_MESSAGE, /* s_sendmsg */
    ACTION_CLOCK,   /* s_memtime and s_memrealtime, to dst */
    ACTION_SCALAR_LOAD,
    ACTION_LOAD,
    ACTION_STORE,
    ACTION_ATOMIC,
    ACTION_PERMUTE,      /* ds_permute_b32: address in src[0], data in src[1], and `offset` */
    ACTION_BACK_PERMUTE, /* ds_bpermute_b32, likewise */
    ACTION_SWIZZLE,      /* ds_swizzle_b32: data in src[0], pattern in `offset` */
    ACTION_GRID_BARRIER, /* ds_gws_barrier; ds_gws_init is ACTION_NOTHING */
};

enum __attribute__((packed)) condition {
    CONDITION_ALWAYS,
    CONDITION_SCC0,
    CONDITION_SCC1,
    CONDITION_VCCZ,
    CONDITION_VCCNZ,
    CONDITION_EXECZ,
    CONDITION_EXECNZ,
};

static inline bool condition_holds(enum condition condition, const struct registers *registers) {
    switch (condition) {
    case CONDITION_SCC0: return !registers->scc;
    case CONDITION_SCC1: return registers->scc;
    case CONDITION_VCCZ: return registers_pair(registers, SGPR_VCC) == 0;
    case CONDITION_VCCNZ: return registers_pair(registers, SGPR_VCC) != 0;
    case CONDITION_EXECZ: return registers_exec(registers) == 0;
    case CONDITION_EXECNZ: return registers_exec(registers) != 0;
    default: return true;
    }
}

/* How an arithmetic instruction's result depends on its sources, where the device needs to know: to
 * follow undefined values, and to recognise what opens and closes a branch. */
enum __attribute__((packed)) flow {
    FLOW_COMPUTE,     /* each lane's result is computed from that lane's sources */
    FLOW_COPY,        /* dst is src[0], bit for bit: moves without modifiers, accvgpr moves */
    FLOW_PACKED_COPY, /* v_pk_mov_b32: dword i of dst is dword (op_sel >> i & 1) of src[i] */
    FLOW_SELECT,      /* v_cndmask_b32: src[2] is the mask, and a set bit picks src[1] */
    FLOW_AND,         /* v_and_b32, s_and_b32, s_and_b64, s_and_saveexec_b64 */
    FLOW_AND_NOT,     /* s_andn2_b32 and s_andn2_b64 */
    FLOW_OR,          /* s_or_b32 and s_or_b64 */
    FLOW_AND_OR,      /* v_and_or_b32 */
    FLOW_COMPARE,     /* v_cmp and v_cmpx */
    FLOW_READ_LANE,   /* src[1] is the lane; v_readfirstlane_b32 has none */
    FLOW_WRITE_LANE,  /* src[1] is the lane */
    FLOW_SWAP,        /* v_swap_b32 exchanges dst and src[0] */
    FLOW_MATRIX,      /* as matrix.h has it */
};

enum __attribute__((packed)) operand_kind {
    OPERAND_NONE,
    OPERAND_VECTOR,   /* `index` into vgpr; AGPRs begin at FIRST_AGPR */
    OPERAND_SCALAR,   /* `index` into sgpr */
    OPERAND_CONSTANT, /* `value`, already widened to the operand's type; apertures too */
    OPERAND_STATE,    /* scc, vccz or execz, by their number in `index` */
    OPERAND_STAGED,   /* `lanes`; never decoded, and seen only by vector handlers */
};

/* The decoder guarantees that index + dwords stays inside the register file. */
struct operand {
    union {
        uint64_t value;
        uint32_t *lanes;
    };
    uint16_t index;
    enum operand_kind kind;
    uint8_t dwords;
    bool is_mask; /* a scalar pair with a bit for each lane: a carry, a selector, a comparison */
    uint8_t code; /* how a constant was encoded */
};

/* Where the address comes from. Each adds `offset`.
 *   SPACE_FLAT     src[0], 64 bits
 *   SPACE_GLOBAL   src[0], 64 bits; or with a scalar base in src[2], that plus src[0]'s 32 bits
 *   SPACE_SCRATCH  src[0] or src[2], whichever is there
 *   SPACE_BUFFER   the descriptor in src[2], `scalar_offset`, and src[0]: index, offset or both
 *   SPACE_SHARED   src[0]
 *   SPACE_SCALAR   the base in src[0] (a descriptor if 4 dwords), and `scalar_offset`
 * Data to store or combine is src[1]; loads and returning atomics write dst. */
enum __attribute__((packed)) space {
    SPACE_FLAT,
    SPACE_GLOBAL,
    SPACE_SCRATCH,
    SPACE_BUFFER,
    SPACE_SHARED,
    SPACE_SCALAR
};

enum __attribute__((packed)) atomic_operation {
    ATOMIC_SWAP,
    ATOMIC_COMPARE_SWAP, /* in every space src[1] is the new value and `data2` the expected one */
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_REVERSE_SUB,
    ATOMIC_INC,
    ATOMIC_DEC,
    ATOMIC_MIN_SIGNED,
    ATOMIC_MAX_SIGNED,
    ATOMIC_MIN_UNSIGNED,
    ATOMIC_MAX_UNSIGNED,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_MASK_OR, /* (old & ~src[1]) | data2 */
    ATOMIC_ADD_FLOAT,
    ATOMIC_MIN_FLOAT,
    ATOMIC_MAX_FLOAT,
    ATOMIC_ADD_HALVES,
};

/* Which part of its register a byte or short access uses. */
enum __attribute__((packed)) register_part { PART_WHOLE, PART_LOW_HALF, PART_HIGH_HALF };

struct memory_access {
    enum space space;
    uint8_t bytes; /* for one lane, and for one of the two accesses of a pair */
    bool sign_extend;
    enum register_part part;
    bool coherent;    /* glc */
    bool streaming;   /* slc */
    bool writes_back; /* of ACTION_CACHE: it writes the L2 cache back, for the host to see */
    bool paired; /* ds_read2 and ds_write2: again at `offset2`, with `data2` or the rest of dst */
    bool indexed, offset_in_register; /* a buffer's idxen and offen */
    enum atomic_operation atomic;
    int32_t offset2; /* in bytes, as `offset` is */
    struct operand data2, scalar_offset;
};

/* The part of a register that an operand is, and what becomes of the rest of a destination. */
enum __attribute__((packed)) selection {
    SELECT_BYTE_0,
    SELECT_BYTE_1,
    SELECT_BYTE_2,
    SELECT_BYTE_3,
    SELECT_WORD_0,
    SELECT_WORD_1,
    SELECT_DWORD,
};
enum __attribute__((packed)) unused_bits { UNUSED_PAD, UNUSED_SIGN_EXTEND, UNUSED_PRESERVE };

/* The parts of a vector instruction's encoding that change its operands. */
struct modifiers {
    const struct opcode *opcode;
    uint8_t op_sel, op_sel_hi, neg, neg_hi, abs, sign_extend; /* bit i is for src[i] */
    uint8_t modified_sources;
    bool modified_result, clamp;
    uint8_t omod; /* the result is multiplied by 1, 2, 4 or 0.5 */
    enum selection select[3], dst_select;
    enum unused_bits dst_unused;
    bool dpp, dpp_reads_zero; /* the second is bound_ctrl */
    uint8_t row_mask, bank_mask;
    uint16_t dpp_control;
    /* Of a matrix instruction. In each group of 2^cbsz blocks, all use the A of block `abid`, and
     * `blgp` chooses the lanes from which B comes. */
    uint8_t cbsz, abid, blgp;
    bool is_transcendental; /* such as v_exp_f32, which runs at a quarter of the rate */
};

enum __attribute__((packed)) encoding {
    ENCODING_UNKNOWN,
    ENCODING_SOP2,
    ENCODING_SOP1,
    ENCODING_SOPC,
    ENCODING_SOPK,
    ENCODING_SOPP,
    ENCODING_VOP2,
    ENCODING_VOP1,
    ENCODING_VOPC,
    ENCODING_VOP3,
    ENCODING_VOP3P,
    ENCODING_SDWA,
    ENCODING_DPP,
    ENCODING_SMEM,
    ENCODING_DS,
    ENCODING_FLAT,
    ENCODING_GLOBAL,
    ENCODING_SCRATCH,
    ENCODING_MUBUF,
    ENCODING_MTBUF,
    ENCODING_MIMG,
    ENCODING_COUNT,
};

struct instruction;
typedef void instruction_handler(struct registers *registers,
                                 const struct instruction *instruction);

struct instruction {
    instruction_handler *execute;
    enum action action;
    uint8_t length; /* in bytes */
    enum condition condition;
    enum flow flow;
    uint8_t flops32, flops64;     /* for each active lane */
    bool writes_scc, writes_exec; /* writes_exec: through dst or otherwise */
    bool writes_mode;             /* it can change how later instructions are run */
    enum encoding encoding;
    uint16_t number; /* with the encoding, it finds the row in the table */
    int32_t offset;
    /* Every register read or written is here, implicit ones too, except EXEC, SCC and MODE: an
     * accumulator is src[2], and vcc is a source or mask_dst. A comparison has only mask_dst.
     * Left out: v_div_fmas's vcc, and the old value of a dst that is written in part. */
    struct operand dst, mask_dst, src[3];
    union {
        struct modifiers modifiers;
        struct memory_access memory;
    };
    const char *name; /* LLVM's mnemonic without an encoding suffix; NULL if unknown */
};

static inline bool operand_is_exec(const struct operand *operand) {
    return operand->kind == OPERAND_SCALAR && operand->index == SGPR_EXEC;
}

/* Whether it is a vector load, store or atomic. */
static inline bool instruction_is_access(const struct instruction *instruction) {
    return instruction->action >= ACTION_LOAD && instruction->action <= ACTION_ATOMIC;
}

/* Whether it can read or write a vector register in a lane that is not active. */
static inline bool instruction_crosses_lanes(const struct instruction *instruction) {
    enum flow flow = instruction->flow;
    return instruction->action == ACTION_VECTOR &&
           (instruction->modifiers.dpp || flow == FLOW_READ_LANE || flow == FLOW_WRITE_LANE ||
            flow == FLOW_MATRIX);
}

/* Whether it switches lanes off, as an `if` or a loop's test does. */
static inline bool instruction_narrows_exec(const struct instruction *instruction) {
    return instruction->action == ACTION_SCALAR && instruction->writes_exec &&
           (instruction->flow == FLOW_AND ||
            (instruction->flow == FLOW_AND_NOT && instruction->dst.dwords == 2));
}

/* Whether it is the s_or_b64 that switches lanes back on after a branch. */
static inline bool instruction_ends_if(const struct instruction *instruction) {
    return instruction->action == ACTION_SCALAR && instruction->flow == FLOW_OR &&
           instruction->dst.dwords == 2 && operand_is_exec(&instruction->dst) &&
           operand_is_exec(&instruction->src[0]) && instruction->src[1].kind == OPERAND_SCALAR;
}

/* Decodes any bytes at all, reading at most `available`. `length` is always 4 or more. */
void instruction_decode(const uint8_t *bytes, size_t available, struct instruction *instruction);

/* Writes it as assembly, for people. */
void instruction_print(const struct instruction *instruction, char *text, size_t size);

/* For a DPP instruction, the lane whose src[0] each lane reads, or -1 where it reads none. Returns
 * the lanes that the instruction writes. */
lane_mask instruction_dpp_sources(const struct instruction *instruction, lane_mask exec,
                                  int8_t sources[LANES]);

/* While MODE has MODE_INDEXED, an ACTION_VECTOR instruction runs as the copy that this makes.
 * Returns false if it is to be skipped, because its dst lies outside the register file. */
bool instruction_apply_index(const struct registers *registers,
                             const struct instruction *instruction, struct instruction *indexed);

#endif
