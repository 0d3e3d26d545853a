/* Reading a goal, and trying it on a wavefront's variables. */
#include "simulator/protocol/goal.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

const struct recorded_frame *wave_view_frame(const struct wave_view *view, unsigned number) {
    return number && number <= view->frames->count ? &view->frames->items[number - 1] : NULL;
}

const struct recorded_frame *wave_view_caller(const struct wave_view *view,
                                              const struct recorded_frame *frame) {
    return frame->caller <= frame - view->frames->items ? wave_view_frame(view, frame->caller)
                                                        : NULL;
}

bool wave_view_bits(const struct wave_view *view, const struct recorded_variable *variable,
                    unsigned lane, uint64_t *bits) {
    *bits = 0;
    for (size_t byte = 0; byte < variable->size && byte < sizeof *bits; byte++) {
        size_t at = variable->offset + byte, row = at / sizeof(uint32_t);
        if (row >= view->locals->count || !(view->locals->items[row].defined >> lane & 1))
            return false;
        uint32_t dword = view->locals->items[row].values[lane];
        *bits |= (uint64_t)(dword >> 8 * (at % sizeof dword) & UINT8_MAX) << 8 * byte;
    }
    return true;
}

static double half_number(uint64_t bits) {
    enum { FRACTION_BITS = 10, ONE = 1 << FRACTION_BITS, HIGHEST = 31, BIAS = 25, SIGN = 1 << 15 };
    int exponent = (int)(bits >> FRACTION_BITS & HIGHEST), fraction = (int)(bits % ONE);
    double magnitude = exponent == HIGHEST ? (fraction ? NAN : INFINITY)
                       : exponent          ? ldexp(ONE + fraction, exponent - BIAS)
                                           : ldexp(fraction, 1 - BIAS);
    return bits & SIGN ? -magnitude : magnitude;
}

double value_number(uint64_t bits, unsigned size, enum value_kind kind) {
    float single;
    double wide;
    memcpy(&single, &bits, sizeof single);
    memcpy(&wide, &bits, sizeof wide);
    if (kind == VALUE_REAL)
        return size == sizeof wide ? wide : size == sizeof single ? single : half_number(bits);
    unsigned spare = size && size < sizeof bits ? 64 - 8 * size : 0;
    return kind == VALUE_SIGNED ? (double)((int64_t)(bits << spare) >> spare) : (double)bits;
}

static const char *past_spaces(const char *at) {
    return at + strspn(at, " \t");
}

/* These give the text that follows, or NULL. */

static const char *read_name(const char *at, const char *signs, char name[GOAL_LONGEST_NAME]) {
    size_t length = 0;
    while (at[length] && (isalnum((unsigned char)at[length]) || strchr(signs, at[length])))
        length++;
    if (!length || length >= GOAL_LONGEST_NAME || isdigit((unsigned char)*at) || *at == '.')
        return NULL;
    memcpy(name, at, length);
    name[length] = '\0';
    return past_spaces(at + length);
}

static const char *read_operand(const char *at, struct goal_operand *operand) {
    char *end;
    operand->number = strtod(at, &end);
    end += end > at && strchr("fFuU", *end) && *end;
    if (end > at && !isalnum((unsigned char)*end) && *end != '_')
        return past_spaces(end);
    return read_name(at, "_.[]", operand->name);
}

static const char *read_comparison(const char *at, struct goal_comparison *comparison) {
    at = read_operand(past_spaces(at), &comparison->left);
    if (!at || !*at || !strchr("<>=!", *at) || (strchr("=!", *at) && at[1] != '='))
        return NULL;
    comparison->if_less = *at == '<' || *at == '!';
    comparison->if_greater = *at == '>' || *at == '!';
    comparison->if_equal = at[1] == '=' && *at != '!';
    return read_operand(past_spaces(at + 1 + (at[1] == '=')), &comparison->right);
}

static bool read_condition(const char *at, struct goal *goal) {
    while (goal->count < GOAL_MOST_COMPARISONS &&
           (at = read_comparison(at, &goal->comparisons[goal->count++]))) {
        if (strncmp(at, "&&", 2) != 0)
            return !*at;
        at += 2;
    }
    return false;
}

static const char *read_whole(const char *at, int64_t *number) {
    char *end;
    *number = strtoll(at, &end, 10);
    return end > at ? past_spaces(end) : NULL;
}

struct goal goal_parse(const char *text) {
    struct goal goal = {0};
    text = past_spaces(text);
    const char *at = read_whole(text, &goal.number);
    if (at && !*at)
        goal.kind = GOAL_LINE;
    else if (strcasecmp(text, "nan") == 0)
        goal.kind = GOAL_NAN;
    else if (read_condition(text, &goal))
        goal.kind = GOAL_CONDITION;
    else if ((at = read_name(text, "_.", goal.name)) && *at == '[' &&
             (at = read_whole(at + 1, &goal.number)) && *at == ']' && !*past_spaces(at + 1))
        goal.kind = GOAL_WRITE;
    return goal;
}

static bool built_in(const struct wave_view *view, const char *name, unsigned lane, double *value) {
    static const char *const names[] = {"threadIdx.", "blockIdx.", "blockDim.", "gridDim."};
    uint32_t thread = view->wave * GPU_WAVE_SIZE + lane,
             width = view->block[0] ? view->block[0] : 1,
             height = view->block[1] ? view->block[1] : 1;
    const triple position = {thread % width, thread / width % height, thread / width / height};
    const uint32_t *const triples[] = {position, view->index, view->block, view->grid};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        size_t length = strlen(names[i]);
        if (strncmp(name, names[i], length) == 0 && name[length] >= 'x' && name[length] <= 'z' &&
            !name[length + 1]) {
            *value = triples[i][name[length] - 'x'];
            return true;
        }
    }
    return false;
}

/* An inner declaration comes later in the list, and hides an outer one. */
static const struct recorded_variable *variable_named(const struct recorded_frame *frame,
                                                      const char *name) {
    for (size_t i = frame->variables.count; i-- > 0;)
        if (frame->variables.items[i].name && strcmp(frame->variables.items[i].name, name) == 0)
            return &frame->variables.items[i];
    return NULL;
}

static const struct recorded_variable *look_up(const struct wave_view *view, const char *name) {
    const struct recorded_variable *found = NULL;
    for (const struct recorded_frame *frame = wave_view_frame(view, view->frame); frame && !found;
         frame = wave_view_caller(view, frame))
        found = variable_named(frame, name);
    return found;
}

static bool value_of(const struct wave_view *view, const struct goal_operand *operand,
                     const struct recorded_variable *variable, unsigned lane, double *value) {
    uint64_t bits;
    *value = operand->number;
    if (!variable)
        return !*operand->name || built_in(view, operand->name, lane, value);
    if (!wave_view_bits(view, variable, lane, &bits))
        return false;
    *value = value_number(bits, variable->size, variable->kind);
    return true;
}

static bool is_float(const struct recorded_variable *variable) {
    return variable && variable->kind == VALUE_REAL && variable->size == sizeof(float);
}

/* Unlike in C, `x == 0.1` holds for the float 0.1, and `x == nan` for a NaN. */
static bool compare(const struct goal_comparison *how, double left, double right, bool as_floats) {
    if (as_floats)
        left = (float)left, right = (float)right;
    if (isnan(left) || isnan(right))
        return isnan(left) && isnan(right) ? how->if_equal : how->if_less && how->if_greater;
    return left < right ? how->if_less : left > right ? how->if_greater : how->if_equal;
}

uint64_t goal_lanes(const struct goal *goal, const struct wave_view *view, uint64_t lanes) {
    for (const struct goal_comparison *each = goal->comparisons;
         each < goal->comparisons + goal->count; each++) {
        const struct recorded_variable *one = look_up(view, each->left.name),
                                       *other = look_up(view, each->right.name);
        for (uint64_t left = lanes; left; left &= left - 1) {
            unsigned lane = (unsigned)__builtin_ctzll(left);
            double a, b;
            if (!value_of(view, &each->left, one, lane, &a) ||
                !value_of(view, &each->right, other, lane, &b) ||
                !compare(each, a, b, is_float(one) || is_float(other)))
                lanes &= ~(UINT64_C(1) << lane);
        }
    }
    return lanes;
}

static bool is_known(const char *name, const struct recorded_frame_array *frames) {
    bool known = !*name || built_in(&(struct wave_view){0}, name, 0, &(double){0});
    for (size_t i = 0; !known && i < frames->count; i++)
        known = variable_named(&frames->items[i], name) != NULL;
    return known;
}

const char *goal_unknown_name(const struct goal *goal, const struct recorded_frame_array *frames) {
    for (const struct goal_comparison *each = goal->comparisons;
         each < goal->comparisons + goal->count; each++) {
        if (!is_known(each->left.name, frames))
            return each->left.name;
        if (!is_known(each->right.name, frames))
            return each->right.name;
    }
    return NULL;
}
