/* What floats and doubles share. floats.h includes this once for each, with FLOAT, BITS, NAMED,
 * FRACTION_BITS and BIAS defined. Nothing here branches, so that loops over lanes vectorise. */

#define SIGN ((BITS)1 << (8 * sizeof(BITS) - 1))
#define QUIET ((BITS)1 << (FRACTION_BITS - 1))
#define TOP_EXPONENT (2 * BIAS + 1)

ALWAYS_INLINE BITS NAMED(bits)(FLOAT value) {
    BITS bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

ALWAYS_INLINE FLOAT NAMED(from_bits)(BITS bits) {
    FLOAT value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

ALWAYS_INLINE FLOAT NAMED(abs)(FLOAT value) {
    return NAMED(from_bits)(NAMED(bits)(value) & ~SIGN);
}

/* Compilers turn a chain of conditional expressions into branches, but not a chain of these. */
ALWAYS_INLINE FLOAT NAMED(pick)(bool condition, FLOAT yes, FLOAT no) {
    BITS mask = condition ? ~(BITS)0 : 0;
    return NAMED(from_bits)(((NAMED(bits)(yes) ^ NAMED(bits)(no)) & mask) ^ NAMED(bits)(no));
}

/* With its bias. */
ALWAYS_INLINE int32_t NAMED(exponent)(FLOAT value) {
    return (int32_t)(NAMED(bits)(value) >> FRACTION_BITS) & TOP_EXPONENT;
}

/* For an exponent that a normal number can have. */
ALWAYS_INLINE FLOAT NAMED(power)(int32_t exponent) {
    return NAMED(from_bits)((BITS)(uint32_t)(exponent + BIAS) << FRACTION_BITS);
}

ALWAYS_INLINE FLOAT NAMED(flush_below)(FLOAT value, FLOAT least) {
    return NAMED(from_bits)(NAMED(bits)(value) & (NAMED(abs)(value) < least ? SIGN : ~(BITS)0));
}

ALWAYS_INLINE FLOAT NAMED(flush)(FLOAT value) {
    return NAMED(flush_below)(value, NAMED(power)(1 - BIAS));
}

ALWAYS_INLINE FLOAT NAMED(quiet)(FLOAT value) {
    return NAMED(from_bits)(NAMED(bits)(value) | (value != value ? QUIET : 0));
}

/* As in IEEE mode: a signalling NaN wins, a quiet one loses, and otherwise `ordered` stands. */
ALWAYS_INLINE FLOAT NAMED(unless_nan)(FLOAT a, FLOAT b, FLOAT ordered) {
    bool a_signals = (a != a) & !(NAMED(bits)(a) & QUIET);
    bool b_is_quiet = (b != b) & !!(NAMED(bits)(b) & QUIET);
    FLOAT result = NAMED(pick)(isunordered(a, b), b, ordered);
    return NAMED(quiet)(NAMED(pick)(a_signals | (b_is_quiet & (a == a)), a, result));
}

/* Minus zero is less than zero. */
ALWAYS_INLINE FLOAT NAMED(min)(FLOAT a, FLOAT b) {
    FLOAT negative_tie = NAMED(from_bits)(NAMED(bits)(a) | NAMED(bits)(b));
    return NAMED(unless_nan)(a, b, NAMED(pick)(a == b, negative_tie, NAMED(pick)(a < b, a, b)));
}

ALWAYS_INLINE FLOAT NAMED(max)(FLOAT a, FLOAT b) {
    FLOAT positive_tie = NAMED(from_bits)(NAMED(bits)(a) & NAMED(bits)(b));
    return NAMED(unless_nan)(a, b, NAMED(pick)(a == b, positive_tie, NAMED(pick)(a > b, a, b)));
}

/* Whether `classes` has the bit for the value: signalling NaN, quiet NaN, then minus infinity,
 * normal, denormal and zero, then the positive ones in the opposite order. */
ALWAYS_INLINE bool NAMED(in_class)(FLOAT value, uint32_t classes, FLOAT least_normal) {
    FLOAT size = NAMED(abs)(value);
    uint32_t rank = (size > 0) + (size >= least_normal) + (size == INFINITY);
    uint32_t number = NAMED(bits)(value) & SIGN ? 5 - rank : 6 + rank;
    uint32_t nan = NAMED(bits)(value) & QUIET ? 1 : 0;
    return classes >> (value != value ? nan : number) & 1;
}

/* The parts that frexp gives. Zero, infinity and NaN are their own fraction, with exponent 0. */
ALWAYS_INLINE FLOAT NAMED(normalised)(FLOAT value) {
    return value * NAMED(pick)(NAMED(exponent)(value), 1, NAMED(power)(FRACTION_BITS));
}

ALWAYS_INLINE int32_t NAMED(frexp_exponent)(FLOAT value) {
    int32_t exponent = NAMED(exponent)(NAMED(normalised)(value));
    int32_t bias = NAMED(exponent)(value) ? BIAS - 1 : BIAS - 1 + FRACTION_BITS;
    return ((exponent == 0) | (exponent == TOP_EXPONENT)) ? 0 : exponent - bias;
}

ALWAYS_INLINE FLOAT NAMED(frexp_fraction)(FLOAT value) {
    BITS kept = NAMED(bits)(NAMED(normalised)(value)) & (SIGN | (2 * QUIET - 1));
    FLOAT fraction = NAMED(from_bits)(kept | NAMED(bits)((FLOAT)0.5));
    return NAMED(pick)((value != 0) & (NAMED(abs)(value) < INFINITY), fraction, value);
}

/* Conversions round towards zero and saturate, and NaN becomes 0. */
ALWAYS_INLINE int32_t NAMED(to_signed)(FLOAT value) {
    int32_t inside = (int32_t)(NAMED(abs)(value) < (FLOAT)0x1p31 ? value : 0);
    int32_t unless_high = value <= (FLOAT)-0x1p31 ? INT32_MIN : inside;
    return value >= (FLOAT)0x1p31 ? INT32_MAX : unless_high;
}

ALWAYS_INLINE uint32_t NAMED(to_unsigned)(FLOAT value) {
    uint32_t inside = (uint32_t)(((value > 0) & (value < (FLOAT)0x1p32)) ? value : 0);
    return value >= (FLOAT)0x1p32 ? UINT32_MAX : inside;
}

/* The first step of a division scales `value`, which is its denominator or its numerator, so that
 * no later step meets a denormal. If only one of the two is scaled, `rescale` asks v_div_fmas to
 * make up for it. */
ALWAYS_INLINE FLOAT NAMED(divide_scale)(FLOAT value, FLOAT denominator, FLOAT numerator,
                                        uint32_t *rescale) {
    const int32_t far = (BIAS + 1) / 4 * 3, step = 16 * sizeof(BITS);
    int32_t below = NAMED(exponent)(denominator), above = NAMED(exponent)(numerator);
    int32_t of_denominator = value == denominator ? step : 0;
    bool huge = NAMED(abs)(denominator) > NAMED(power)(BIAS - 1);
    int32_t if_small_quotient = huge ? -of_denominator : step - of_denominator;
    int32_t if_tiny = ((below == 0) | (above <= FRACTION_BITS + (BIAS > 127))) ? step : 0;
    int32_t scale = huge ? -step : if_tiny;
    scale = above - below <= -far ? if_small_quotient : scale;
    scale = above - below >= far ? of_denominator : scale;
    bool zero = (denominator == 0) | (numerator == 0);
    *rescale = ((above - below >= far) | (above - below <= -far)) & !zero;
    return zero ? (FLOAT)NAN : value * NAMED(power)(scale);
}

/* The last step of a division, which deals with zeros, infinities, NaNs and overflow. */
ALWAYS_INLINE FLOAT NAMED(divide_fixup)(FLOAT quotient, FLOAT denominator, FLOAT numerator) {
    FLOAT below = NAMED(abs)(denominator), above = NAMED(abs)(numerator);
    bool vanishes = NAMED(exponent)(above) - NAMED(exponent)(below) < -(BIAS + FRACTION_BITS);
    FLOAT size = NAMED(pick)(quotient != quotient, INFINITY, NAMED(abs)(quotient));
    size = NAMED(pick)((below == INFINITY) | (above == 0) | vanishes, 0, size);
    size = NAMED(pick)((below == 0) | (above == INFINITY), INFINITY, size);
    BITS sign = (NAMED(bits)(denominator) ^ NAMED(bits)(numerator)) & SIGN;
    FLOAT result = NAMED(from_bits)(NAMED(bits)(size) | sign);
    result = NAMED(pick)((above == below) & ((above == 0) | (above == INFINITY)), -NAN, result);
    result = NAMED(pick)(denominator != denominator, denominator, result);
    return NAMED(quiet)(NAMED(pick)(numerator != numerator, numerator, result));
}

#undef SIGN
#undef QUIET
#undef TOP_EXPONENT
#undef FLOAT
#undef BITS
#undef NAMED
#undef FRACTION_BITS
#undef BIAS
