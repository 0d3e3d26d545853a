/* Follows the caller's instructions until they read or overwrite eax. It knows the moves, jumps and
 * arithmetic that compilers put between calls; any other instruction counts as a read. */
#include "simulator/runtime/result_use.h"

#include <string.h>

enum { MOST_INSTRUCTIONS = 256 };
enum { REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1 };
/* An opcode that follows the byte 0x0f has EXTENDED added. */
enum { ESCAPE = 0x0f, EXTENDED = 0x100, NARROW_PREFIX = 0x66 };

enum effect { NEITHER, READS, OVERWRITES, RETURNS, FORKS };

struct instruction {
    unsigned opcode, rex;
    bool narrow; /* of 16 bits, if it is not a vector instruction */
};

/* What an instruction does with one of the two registers that its ModRM byte can name. */
enum role { UNUSED, READ, READ_BYTE, WRITTEN };
enum immediate { NO_IMMEDIATE, BYTE, WORD };

static const struct form {
    unsigned first, last; /* opcodes */
    enum role reg, rm;
    enum immediate immediate;
} FORMS[] = {
    {0x63, 0x63, WRITTEN, READ, NO_IMMEDIATE},        /* movsxd */
    {0x69, 0x69, WRITTEN, READ, WORD},                /* imul */
    {0x6b, 0x6b, WRITTEN, READ, BYTE},                /* imul */
    {0x80, 0x80, UNUSED, READ_BYTE, BYTE},            /* arithmetic with a constant */
    {0x81, 0x81, UNUSED, READ, WORD},                 /* likewise */
    {0x83, 0x83, UNUSED, READ, BYTE},                 /* likewise */
    {0x84, 0x84, READ_BYTE, READ_BYTE, NO_IMMEDIATE}, /* test */
    {0x85, 0x85, READ, READ, NO_IMMEDIATE},           /* test */
    {0x88, 0x88, READ_BYTE, WRITTEN, NO_IMMEDIATE},   /* mov */
    {0x89, 0x89, READ, WRITTEN, NO_IMMEDIATE},        /* mov */
    {0x8a, 0x8a, WRITTEN, READ_BYTE, NO_IMMEDIATE},   /* mov */
    {0x8b, 0x8b, WRITTEN, READ, NO_IMMEDIATE},        /* mov */
    {0x8d, 0x8d, WRITTEN, UNUSED, NO_IMMEDIATE},      /* lea */
    {0xc1, 0xc1, UNUSED, READ, BYTE},                 /* shifts */
    {0xc6, 0xc6, UNUSED, WRITTEN, BYTE},              /* mov */
    {0xc7, 0xc7, UNUSED, WRITTEN, WORD},              /* mov */
    {0xd1, 0xd1, UNUSED, READ, NO_IMMEDIATE},         /* shifts */
    {0xd3, 0xd3, UNUSED, READ, NO_IMMEDIATE},         /* shifts */
    {0x110, 0x117, UNUSED, UNUSED, NO_IMMEDIATE},     /* vector moves */
    {0x128, 0x129, UNUSED, UNUSED, NO_IMMEDIATE},     /* vector moves */
    {0x12a, 0x12a, UNUSED, READ, NO_IMMEDIATE},       /* an integer to a real */
    {0x12c, 0x12d, WRITTEN, UNUSED, NO_IMMEDIATE},    /* a real to an integer */
    {0x12e, 0x12f, UNUSED, UNUSED, NO_IMMEDIATE},     /* comparisons of reals */
    {0x140, 0x14f, READ, READ, NO_IMMEDIATE},         /* cmov */
    {0x151, 0x16d, UNUSED, UNUSED, NO_IMMEDIATE},     /* vector arithmetic */
    {0x16e, 0x16e, UNUSED, READ, NO_IMMEDIATE},       /* movd */
    {0x16f, 0x16f, UNUSED, UNUSED, NO_IMMEDIATE},     /* vector move */
    {0x170, 0x173, UNUSED, UNUSED, BYTE},             /* vector shuffles and shifts */
    {0x17e, 0x17f, UNUSED, UNUSED, NO_IMMEDIATE},     /* vector moves */
    {0x190, 0x19f, UNUSED, WRITTEN, NO_IMMEDIATE},    /* set */
    {0x1af, 0x1af, READ, READ, NO_IMMEDIATE},         /* imul */
    {0x1b6, 0x1b6, WRITTEN, READ_BYTE, NO_IMMEDIATE}, /* movzx */
    {0x1b7, 0x1b7, WRITTEN, READ, NO_IMMEDIATE},      /* movzx */
    {0x1be, 0x1be, WRITTEN, READ_BYTE, NO_IMMEDIATE}, /* movsx */
    {0x1bf, 0x1bf, WRITTEN, READ, NO_IMMEDIATE},      /* movsx */
    {0x1c6, 0x1c6, UNUSED, UNUSED, BYTE},             /* vector shuffle */
    {0x1d1, 0x1d6, UNUSED, UNUSED, NO_IMMEDIATE},     /* vector arithmetic */
    {0x1d8, 0x1f6, UNUSED, UNUSED, NO_IMMEDIATE},     /* likewise */
    {0x1f8, 0x1fe, UNUSED, UNUSED, NO_IMMEDIATE},     /* likewise */
};

/* What a ModRM byte names. Registers go by number. */
enum { EAX = 0, AH = 4, IN_MEMORY = 16 };
struct operands {
    unsigned reg, rm;
    bool address_uses_eax;
};

static struct operands take_operands(const uint8_t **code, unsigned rex) {
    unsigned byte = *(*code)++, mode = byte >> 6, base = byte & 7;
    struct operands operands = {(byte >> 3 & 7) + (rex & REX_R ? 8 : 0), IN_MEMORY, false};
    if (mode == 3) {
        operands.rm = base + (rex & REX_B ? 8 : 0);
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

static bool reads_eax(enum role role, unsigned number) {
    return role == READ_BYTE ? number == EAX || number == AH : role == READ && number == EAX;
}

static enum effect step_form(const uint8_t **code, struct instruction instruction,
                             struct form form) {
    struct operands of = take_operands(code, instruction.rex);
    *code += form.immediate == WORD ? (instruction.narrow ? 2 : 4) : form.immediate == BYTE;
    if (of.address_uses_eax || reads_eax(form.reg, of.reg) || reads_eax(form.rm, of.rm))
        return READS;
    return (form.reg == WRITTEN && of.reg == EAX) || (form.rm == WRITTEN && of.rm == EAX)
               ? OVERWRITES
               : NEITHER;
}

/* add, or, adc, sbb, and, sub, xor and cmp. The odd opcodes are wider than a byte. */
static enum effect step_arithmetic(const uint8_t **code, struct instruction instruction) {
    enum { XOR = 0x31, EAX_WITH_ITSELF = 0xc0 };
    if (instruction.opcode == XOR && **code == EAX_WITH_ITSELF &&
        !(instruction.rex & (REX_R | REX_B)))
        return OVERWRITES;
    enum role role = instruction.opcode & 1 ? READ : READ_BYTE;
    return step_form(code, instruction, (struct form){.reg = role, .rm = role});
}

/* The opcodes 0xf6, 0xf7 and 0xff, whose reg field says what they do. */
static enum effect step_group(const uint8_t **code, struct instruction instruction) {
    enum { TEST = 0, NOT = 2, NEGATE = 3, INCREMENT = 0, DECREMENT = 1, CALL = 2, PUSH = 6 };
    enum { JUMP_THROUGH_SLOT = 0x25 };
    unsigned operation = **code >> 3 & 7;
    struct form form = {.rm = instruction.opcode == 0xf6 ? READ_BYTE : READ};
    if (instruction.opcode != 0xff) {
        if (operation == TEST)
            form.immediate = instruction.opcode == 0xf6 ? BYTE : WORD;
        bool known = operation == TEST || operation == NOT || operation == NEGATE;
        return known ? step_form(code, instruction, form) : READS;
    }
    /* That is how a tail call reaches a library. */
    if (**code == JUMP_THROUGH_SLOT)
        return OVERWRITES;
    if (operation == CALL)
        return step_form(code, instruction, form) == READS ? READS : OVERWRITES;
    bool known = operation == INCREMENT || operation == DECREMENT || operation == PUSH;
    return known ? step_form(code, instruction, form) : READS;
}

static struct instruction take_opcode(const uint8_t **code) {
    static const uint8_t prefixes[] = {NARROW_PREFIX, 0xf2, 0xf3, 0x2e, 0x64};
    struct instruction instruction = {0};
    while (memchr(prefixes, **code, sizeof prefixes))
        instruction.narrow |= *(*code)++ == NARROW_PREFIX;
    if ((**code & 0xf0) == 0x40)
        instruction.rex = *(*code)++;
    instruction.narrow &= !(instruction.rex & REX_W);
    instruction.opcode = *(*code)++;
    if (instruction.opcode == ESCAPE)
        instruction.opcode = EXTENDED + *(*code)++;
    return instruction;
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
    struct instruction instruction = take_opcode(code);
    unsigned opcode = instruction.opcode;
    bool names_eax = !(opcode & 7) && !(instruction.rex & REX_B);
    switch (opcode) {
    case 0x00 ... 0x3f: return opcode & 4 ? READS : step_arithmetic(code, instruction);
    case 0x50 ... 0x57: /* push */ return names_eax ? READS : NEITHER;
    case 0x58 ... 0x5f: /* pop */ return names_eax ? OVERWRITES : NEITHER;
    case 0x68:
    case 0x6a: /* push a constant */ *code += opcode == 0x68 ? 4 : 1; return NEITHER;
    case 0x70 ... 0x7f:
    case 0x180 ... 0x18f: *taken = take_target(code, opcode >= EXTENDED); return FORKS;
    case 0x90: /* nop */ return names_eax ? NEITHER : READS;
    case 0xb0 ... 0xbf: /* load a constant */
        *code += opcode < 0xb8 ? 1 : instruction.rex & REX_W ? 8 : instruction.narrow ? 2 : 4;
        return names_eax ? OVERWRITES : NEITHER;
    case 0xc3: return RETURNS;
    case 0xc9: /* leave */ return NEITHER;
    case 0xe8: /* call */ return OVERWRITES;
    case 0xe9:
    case 0xeb: *code = take_target(code, opcode == 0xe9); return NEITHER;
    case 0xf6:
    case 0xf7:
    case 0xff: return step_group(code, instruction);
    case 0x11e:
    case 0x11f: /* endbr, a long nop */ take_operands(code, instruction.rex); return NEITHER;
    default: break;
    }
    for (size_t i = 0; i < sizeof FORMS / sizeof *FORMS; i++)
        if (opcode >= FORMS[i].first && opcode <= FORMS[i].last)
            return step_form(code, instruction, FORMS[i]);
    return READS;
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
