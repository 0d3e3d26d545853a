/* The conversions that ROCm's library lends to host code that uses _Float16. */
#include "simulator/isa/floats.h"
#include "simulator/runtime/call.h"

EXPORT float __gnu_h2f_ieee(uint16_t half) {
    return f16_from_bits(half);
}

EXPORT uint16_t __gnu_f2h_ieee(float value) {
    return (uint16_t)f16_bits(value);
}
