/* What each atomic operation computes. */
#include "simulator/device/atomic.h"

#include "simulator/device/runs.h"
#include "simulator/isa/floats.h"

#include <math.h>

static double to_real(uint64_t bits, unsigned bytes) {
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } value = {bits};
    return bytes == sizeof(double) ? value.wide : value.narrow;
}

static uint64_t from_real(double real, unsigned bytes) {
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } value = {0};
    if (bytes == sizeof(double))
        value.wide = real;
    else
        value.narrow = (float)real;
    return value.bits;
}

static uint64_t add_halves(uint64_t old, uint64_t data) {
    uint64_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += 16)
        sum |= (uint64_t)f16_bits(f16_from_bits(old >> shift & UINT16_MAX) +
                                  f16_from_bits(data >> shift & UINT16_MAX))
               << shift;
    return sum;
}

static int64_t to_signed(uint64_t bits, unsigned bytes) {
    return bytes == sizeof(int64_t) ? (int64_t)bits : (int32_t)bits;
}

ALWAYS_INLINE uint64_t combine(enum atomic_operation operation, unsigned bytes, uint64_t old,
                               uint64_t data, uint64_t data2) {
    switch (operation) {
    case ATOMIC_SWAP: return data;
    case ATOMIC_COMPARE_SWAP: return old == data2 ? data : old;
    case ATOMIC_ADD: return old + data;
    case ATOMIC_SUB: return old - data;
    case ATOMIC_REVERSE_SUB: return data - old;
    case ATOMIC_INC: return old >= data ? 0 : old + 1;
    case ATOMIC_DEC: return old == 0 || old > data ? data : old - 1;
    case ATOMIC_MIN_SIGNED: return to_signed(data, bytes) < to_signed(old, bytes) ? data : old;
    case ATOMIC_MAX_SIGNED: return to_signed(data, bytes) > to_signed(old, bytes) ? data : old;
    case ATOMIC_MIN_UNSIGNED: return data < old ? data : old;
    case ATOMIC_MAX_UNSIGNED: return data > old ? data : old;
    case ATOMIC_AND: return old & data;
    case ATOMIC_OR: return old | data;
    case ATOMIC_XOR: return old ^ data;
    case ATOMIC_MASK_OR: return (old & ~data) | data2;
    case ATOMIC_ADD_FLOAT: return atomic_add_floats(bytes, old, data);
    case ATOMIC_MIN_FLOAT: return from_real(fmin(to_real(old, bytes), to_real(data, bytes)), bytes);
    case ATOMIC_MAX_FLOAT: return from_real(fmax(to_real(old, bytes), to_real(data, bytes)), bytes);
    case ATOMIC_ADD_HALVES: return add_halves(old, data);
    }
    return old;
}

uint64_t atomic_result(enum atomic_operation operation, unsigned bytes, uint64_t old, uint64_t data,
                       uint64_t data2) {
    return combine(operation, bytes, old, data, data2) & UINT64_MAX >> (64 - 8 * bytes);
}

ALWAYS_INLINE bool is_huge(unsigned size, uint64_t value) {
    return atomic_is_huge(size, (uint32_t)(value >> 8 * (size - DWORD_BYTES)));
}

ALWAYS_INLINE void update_row(struct atomic_row *row, enum atomic_operation operation,
                              unsigned size) {
    const struct atomic_row given = *row;
    lane_mask failed = 0;
    unsigned changes = 0;
    bool has_huge_sum = false;
    EACH_LANE_IN(lane, given.lanes) {
        uint8_t *cell = given.bytes + given.offsets[lane];
        uint64_t old = 0, expected = lane_value_in(given.data2, (unsigned)lane, size);
        memcpy(&old, cell, size);
        uint64_t new = combine(operation, size, old,
                               lane_value_in(given.data, (unsigned)lane, size), expected) &
                       UINT64_MAX >> (64 - 8 * size);
        memcpy(cell, &new, size);
        for (unsigned dword = 0; given.result && dword < size / DWORD_BYTES; dword++)
            given.result[dword][lane] = (uint32_t)(old >> 32 * dword);
        failed |= (lane_mask)(operation == ATOMIC_COMPARE_SWAP && old != expected) << lane;
        changes += new != old;
        has_huge_sum |= operation == ATOMIC_ADD_FLOAT && (is_huge(size, old) || is_huge(size, new));
    }
    row->has_huge_sum = has_huge_sum;
    row->updated = given.lanes & ~failed;
    row->changes = changes;
}

/* A sum that all lanes add to stays in a register. */
ALWAYS_INLINE void add_floats(struct atomic_row *row, unsigned size) {
    if (row->result || !lanes_are_alike(row->offsets, row->lanes)) {
        update_row(row, ATOMIC_ADD_FLOAT, size);
        return;
    }
    uint8_t *cell = row->bytes + row->offsets[__builtin_ctzll(row->lanes)];
    uint64_t old = 0;
    memcpy(&old, cell, size);
    float narrow = f32_from_bits((uint32_t)old);
    double wide = f64_from_bits(old);
    EACH_LANE_IN(lane, row->lanes)
        if (size == sizeof wide)
            wide += f64_from_bits(lane_value_in(row->data, (unsigned)lane, size));
        else
            narrow += f32_from_bits(row->data[0][lane]);
    uint64_t sum = size == sizeof wide ? f64_bits(wide) : f32_bits(narrow);
    memcpy(cell, &sum, size);
    row->updated = row->lanes;
    row->changes = sum != old;
    row->has_huge_sum = is_huge(size, old) || is_huge(size, sum);
}

/* The commonest get a loop of their own. */
void atomic_update_row(struct atomic_row *row) {
    if (row->operation == ATOMIC_ADD_FLOAT && row->size == DWORD_BYTES)
        add_floats(row, DWORD_BYTES);
    else if (row->operation == ATOMIC_ADD_FLOAT)
        add_floats(row, sizeof(double));
    else if (row->size != DWORD_BYTES)
        update_row(row, row->operation, sizeof(uint64_t));
    else if (row->operation == ATOMIC_ADD)
        update_row(row, ATOMIC_ADD, DWORD_BYTES);
    else if (row->operation == ATOMIC_COMPARE_SWAP)
        update_row(row, ATOMIC_COMPARE_SWAP, DWORD_BYTES);
    else
        update_row(row, row->operation, DWORD_BYTES);
}
