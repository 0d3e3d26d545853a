/* Follows the caller's instructions until they read or overwrite eax. It knows only the plain moves
 * and jumps that compilers put between calls; any other instruction counts as a read. */
#include "simulator/runtime/result_use.h"

#include <string.h>

enum { MOST_INSTRUCTIONS = 256 };
enum { REX_R = 4, REX_X = 2, REX_B = 1 };
enum effect { NEITHER, READS, OVERWRITES, RETURNS, FORKS };

/* What an instruction's ModRM byte names. */
struct operands {
    unsigned operation; /* the reg field, where it extends the opcode */
    bool reg_is_eax, rm_is_eax, address_uses_eax;
};

static struct operands take_operands(const uint8_t **code, unsigned rex) {
    unsigned byte = *(*code)++, mode = byte >> 6, reg = byte >> 3 & 7, base = byte & 7;
    struct operands operands = {.operation = reg, .reg_is_eax = !reg && !(rex & REX_R)};
    if (mode == 3) {
        operands.rm_is_eax = !base && !(rex & REX_B);
        return operands;
    }
    if (base == 4) {
        unsigned scaled = *(*code)++;
        base = scaled & 7;
        operands.address_uses_eax = !(scaled >> 3 & 7) && !(rex & REX_X);
    }
    operands.address_uses_eax |= !base && !(rex & REX_B);
    *code += mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
    return operands;
}

static enum effect effect(struct operands operands, bool reads, bool overwrites) {
    return reads || operands.address_uses_eax ? READS : overwrites ? OVERWRITES : NEITHER;
}

/* After 0x0f: widening loads, vector moves and long no-ops. */
static enum effect step_extended(const uint8_t **code, unsigned rex) {
    unsigned opcode = *(*code)++;
    if (opcode == 0xb6 || opcode == 0xb7) {
        struct operands of = take_operands(code, rex);
        return effect(of, of.rm_is_eax, of.reg_is_eax);
    }
    static const char known[] = "\x10\x11\x1f\x28\x29\x57\x6f\x7f\xef";
    if (!memchr(known, (int)opcode, sizeof known - 1))
        return READS;
    struct operands operands = take_operands(code, rex);
    return opcode == 0x1f ? NEITHER : effect(operands, false, false);
}

static enum effect step_with_operands(const uint8_t **code, unsigned opcode, unsigned rex) {
    static const char known[] =
        "\x31\x39\x3b\x63\x80\x81\x83\x84\x85\x88\x89\x8a\x8b\x8d\xc6\xc7\xf6\xff";
    if (!memchr(known, (int)opcode, sizeof known - 1))
        return READS;
    struct operands of = take_operands(code, rex);
    if (opcode == 0x80 || opcode == 0x83 || opcode == 0xc6 || (opcode == 0xf6 && !of.operation))
        *code += 1;
    else if (opcode == 0x81 || opcode == 0xc7)
        *code += 4;
    switch (opcode) {
    case 0x39:
    case 0x3b:
    case 0x84:
    case 0x85: /* compare */ return effect(of, of.reg_is_eax || of.rm_is_eax, false);
    case 0xf6: /* a test is number 0 */ return effect(of, of.rm_is_eax || of.operation, false);
    case 0x88:
    case 0x31: /* xor */ return effect(of, of.reg_is_eax != of.rm_is_eax, of.reg_is_eax);
    case 0x89: /* store */ return effect(of, of.reg_is_eax, of.rm_is_eax);
    case 0x63:
    case 0x8a:
    case 0x8b:
    case 0x8d: /* load */ return effect(of, of.rm_is_eax, of.reg_is_eax);
    case 0xc6:
    case 0xc7: /* store a constant */ return effect(of, false, of.rm_is_eax);
    case 0xff: /* an indirect call is number 2 */
        return effect(of, of.rm_is_eax || of.operation > 2, of.operation == 2);
    default: /* arithmetic with a constant */ return effect(of, of.rm_is_eax, false);
    }
}

/* Moves past a jump's distance, and gives its target. */
static const uint8_t *take_target(const uint8_t **code, bool is_long) {
    int32_t distance = (*code)[0] - ((*code)[0] & 0x80) * 2;
    if (is_long)
        memcpy(&distance, *code, sizeof distance);
    *code += is_long ? 4 : 1;
    return *code + distance;
}

/* After a conditional jump, `taken` is the other way to go. */
static enum effect step(const uint8_t **code, const uint8_t **taken) {
    if (**code == 0xf2 || **code == 0xf3 || (**code == 0x66 && (*code)[1] == 0x0f))
        ++*code;
    unsigned rex = (**code & 0xf0) == 0x40 ? *(*code)++ : 0, opcode = *(*code)++;
    if ((opcode & 0xf0) == 0x70 || (opcode == 0x0f && (**code & 0xf0) == 0x80)) {
        *code += opcode == 0x0f;
        *taken = take_target(code, opcode == 0x0f);
        return FORKS;
    }
    if (opcode >= 0xb8 && opcode <= 0xbf) { /* load a constant */
        *code += rex & 8 ? 8 : 4;
        return opcode == 0xb8 && !(rex & REX_B) ? OVERWRITES : NEITHER;
    }
    if (opcode >= 0x58 && opcode <= 0x5f) /* pop */
        return opcode == 0x58 && !(rex & REX_B) ? OVERWRITES : NEITHER;
    switch (opcode) {
    case 0x0f: return step_extended(code, rex);
    case 0x90:
    case 0xc9: /* nop, leave */ return NEITHER;
    case 0xb0:
    case 0xe8: /* mov al, call */ return OVERWRITES;
    case 0xc3: return RETURNS;
    case 0xe9:
    case 0xeb: *code = take_target(code, opcode == 0xe9); return NEITHER;
    default: return step_with_operands(code, opcode, rex);
    }
}

static bool is_dropped(const struct host_site *site, size_t depth, const uint8_t *code,
                       int *budget) {
    while (code && --*budget > 0) {
        const uint8_t *taken = NULL;
        enum effect found = step(&code, &taken);
        if (found == READS || found == OVERWRITES)
            return found == OVERWRITES;
        if (found == RETURNS)
            code = host_site_return_address(site, ++depth);
        else if (found == FORKS && !is_dropped(site, depth, taken, budget))
            return false;
    }
    return false;
}

bool result_is_dropped(const struct host_site *site) {
    int budget = MOST_INSTRUCTIONS;
    return is_dropped(site, 0, host_site_return_address(site, 0), &budget);
}

bool result_is_compared_with(const struct host_site *site, uint32_t constant) {
    enum { NEARBY = 48 };
    const uint8_t *code = host_site_return_address(site, 0);
    return code && memmem(code, NEARBY, &constant, sizeof constant);
}
