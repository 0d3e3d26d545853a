/* The full way through a memory instruction, which can take anything that a program may do.
 *
 * access.c works out each lane's address, and sends the lanes to global_memory.c, shared_memory.c
 * and scratch.c. access_quick.c does the same for the quick way. */
#ifndef SIMULATOR_DEVICE_ACCESS_H
#define SIMULATOR_DEVICE_ACCESS_H

#include "simulator/device/state.h"
#include "simulator/isa/operand.h"

enum { WIDEST_SCALAR_ACCESS = 64 };

/* One access of one wavefront, while it is being made. */
struct access {
    struct wave *wave;
    struct decoded_op *op;
    enum touch touch;
    enum atomic_operation operation;
    unsigned bytes;
    /* The halves of each lane's address. In shared memory and scratch only `low` counts. */
    const uint32_t *low, *high;
    uint32_t (*data)[LANES], (*data2)[LANES];
    uint32_t (*result)[LANES]; /* NULL if nothing is returned; less than a dword is zero-extended */
    lane_mask updated;         /* the lanes whose atomic has taken effect so far */
    bool is_unused;            /* it is an atomic whose result cannot matter */
    bool tainted;              /* `taints` is in use: of the data to store, or of the result */
    struct taint taints[WIDEST_ACCESS / DWORD_BYTES];
};

/* Carries out a load, store or atomic. Returns false, having done nothing, if it must wait until
 * blocks run one at a time. */
bool access_execute(struct wave *wave, struct decoded_op *op);
void scalar_load_execute(struct wave *wave, struct decoded_op *op);
/* A permute or a swizzle, which go through the LDS hardware but touch no memory. */
void shuffle_execute(struct wave *wave, struct decoded_op *op);
/* Likewise, for rows that hold no undefined value. It writes every lane of the result, which must
 * be another row. False, with nothing changed, if a lane would read an idle one. */
bool shuffle_try_quickly(struct wave *wave, struct decoded_op *op, const uint32_t *addresses,
                         const uint32_t *data, uint32_t *result);

void global_memory_access(struct access *access, lane_mask lanes);
void shared_memory_access(struct access *access, lane_mask lanes);
void scratch_access(struct access *access, lane_mask lanes);

/* Makes this many rows usable. The new ones hold undefined zeros. */
void scratch_extend(struct scratch *scratch, uint32_t rows);

/* The operands of a load or a store. Lane i's address is `base` plus low[i], and plus high[i] as
 * the upper half unless that is NULL. `rows` has the data, or gets it. */
struct quick_access {
    const uint32_t *low, *high;
    uint64_t base;
    uint32_t (*rows)[LANES];
};

/* For a flat, a global or an LDS instruction. */
ALWAYS_INLINE struct quick_access access_in_registers(struct registers *registers,
                                                      const struct instruction *instruction) {
    const struct operand *base = &instruction->src[2];
    bool has_base = instruction->memory.space == SPACE_GLOBAL && base->kind == OPERAND_SCALAR;
    return (struct quick_access){
        .low = registers->vgpr[instruction->src[0].index],
        .high =
            instruction->src[0].dwords == 2 ? registers->vgpr[instruction->src[0].index + 1] : NULL,
        .base = (uint64_t)(int64_t)instruction->offset +
                (has_base ? registers_pair(registers, base->index) : 0),
        .rows = &registers->vgpr[instruction->action == ACTION_STORE ? instruction->src[1].index
                                                                     : instruction->dst.index]};
}

static inline bool access_is_to_scratch(const struct registers *registers,
                                        const struct instruction *buffer_instruction) {
    enum { DESCRIPTOR_SWIZZLE_SHIFT = 31 };
    return registers->sgpr[buffer_instruction->src[2].index + 1] >> DESCRIPTOR_SWIZZLE_SHIFT;
}

/* Of such an instruction. Its scalar offset counts the bytes of all lanes. */
static inline uint32_t access_frame_offset(const struct registers *registers,
                                           const struct instruction *instruction) {
    return operand_dword(registers, &instruction->memory.scalar_offset) / LANES +
           (uint32_t)instruction->offset;
}

/* The quick ways, for a plain load or store whose registers hold no undefined value. Each
 * returns false, having changed nothing, unless the access is in bounds and reads only what was
 * written. */

/* For a flat or a global instruction that does not lead to scratch. */
bool access_try_quickly(struct wave *wave, struct decoded_op *op, lane_mask lanes,
                        const struct quick_access *at);
bool access_try_flat_quickly(struct wave *wave, struct decoded_op *op, lane_mask lanes);
bool global_memory_try_quickly(struct wave *wave, struct decoded_op *op, lane_mask lanes,
                               const struct quick_access *at);
bool global_memory_try_scalar_load(struct wave *wave, struct decoded_op *op, lane_mask lanes,
                                   uint64_t address);
/* These take only whole dwords. */
bool shared_memory_try_quick_load(struct wave *wave, struct decoded_op *op, lane_mask lanes,
                                  const struct quick_access *at);
bool shared_memory_try_quick_store(struct wave *wave, struct decoded_op *op, lane_mask lanes,
                                   const struct quick_access *at);
bool scratch_try_quickly(struct wave *wave, const struct instruction *instruction, uint32_t offset,
                         lane_mask lanes);

/* The state of the result, ready to be changed. */
static inline struct taint *access_taints(struct access *access) {
    if (!access->tainted)
        memset(access->taints, 0, sizeof access->taints);
    access->tainted = true;
    return access->taints;
}

static inline uint64_t access_address(const struct access *access, unsigned lane) {
    return (uint64_t)access->high[lane] << 32 | access->low[lane];
}

static inline unsigned access_dwords(const struct access *access) {
    return (access->bytes + DWORD_BYTES - 1) / DWORD_BYTES;
}

/* Whether it is the compare-and-swap in a float's atomicAdd(), which waits for nothing. */
static inline bool access_is_swap_of_addition(const struct access *access) {
    const struct instruction *instruction = &access->op->instruction;
    return instruction->action == ACTION_ATOMIC &&
           instruction->memory.atomic == ATOMIC_COMPARE_SWAP &&
           site_is_in_atomic_add(wave_site(access->wave, access->op));
}

/* The parts of its event that are the same in every memory. */
static inline struct access_event access_event_of(const struct access *access) {
    return (struct access_event){.wave = access->wave,
                                 .touch = access->touch,
                                 .bytes = (uint8_t)access->bytes,
                                 .values = access->result ? access->result : access->data,
                                 .operands = access->data};
}

/* Gives these lanes zeros in place of what they failed to read. */
void access_deny(struct access *access, lane_mask lanes);

/* After an access to global or shared memory, notes whether the wavefront is only waiting for
 * another thread to change the memory at this flat address. */
void access_note_polling(const struct access *access, uint64_t address);

#endif
