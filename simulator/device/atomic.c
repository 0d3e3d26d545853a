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

ALWAYS_INLINE void update_row(struct atomic_row *row, enum atomic_operation operation,
                              unsigned size) {
    const struct atomic_row given = *row;
    lane_mask failed = 0;
    unsigned changes = 0;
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
    }
    row->updated = given.lanes & ~failed;
    row->changes = changes;
}

/* The commonest get a loop of their own. */
void atomic_update_row(struct atomic_row *row) {
    if (row->size != DWORD_BYTES)
        update_row(row, row->operation, sizeof(uint64_t));
    else if (row->operation == ATOMIC_ADD)
        update_row(row, ATOMIC_ADD, DWORD_BYTES);
    else if (row->operation == ATOMIC_COMPARE_SWAP)
        update_row(row, ATOMIC_COMPARE_SWAP, DWORD_BYTES);
    else
        update_row(row, row->operation, DWORD_BYTES);
}
