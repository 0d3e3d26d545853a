/* Recording scalar instructions. Most of those that are left work on masks of lanes. */
#include "simulator/device/superblock_recorder.h"

#include "simulator/isa/opcode.h"
#include "simulator/isa/scalar.h"

static bool are_same(struct value_pair one, struct value_pair other) {
    return one.low == other.low && one.high == other.high;
}

struct value_pair record_mask(struct recorder *recorder, enum lanes_on lanes) {
    if (lanes == LANES_ACTIVE)
        return recorder->active_mask;
    value_id half = value_constant(recorder, lanes == LANES_ALL ? UINT32_MAX : 0);
    return (struct value_pair){half, half};
}

enum lanes_on record_lanes_in(struct recorder *recorder, struct value_pair mask) {
    if (are_same(mask, recorder->active_mask))
        return LANES_ACTIVE;
    if (mask.low != mask.high || !value_is_constant(recorder, mask.low))
        return LANES_UNKNOWN;
    uint32_t half = value_at(recorder, mask.low)->number;
    return half == 0 ? LANES_NONE : half == UINT32_MAX ? LANES_ALL : LANES_UNKNOWN;
}

enum lanes_on record_lanes_on(struct recorder *recorder) {
    return record_lanes_in(recorder, scalar_read_pair(recorder, SGPR_EXEC));
}

static bool is_within_active(struct recorder *recorder, struct value_pair mask) {
    enum lanes_on lanes = record_lanes_in(recorder, mask);
    return lanes == LANES_NONE || lanes == LANES_ACTIVE ||
           (value_at(recorder, mask.low)->is_within_active && mask.high == mask.low + 1);
}

static void require_lanes(struct recorder *recorder, struct value_pair mask, enum step_kind guard) {
    values_add_guard(recorder, (struct step){guard, .in = {value_slot(recorder, mask.low),
                                                           value_slot(recorder, mask.high)}});
    if (guard == STEP_SOME_LANES)
        return;
    struct value_pair same =
        record_mask(recorder, guard == STEP_NO_LANES ? LANES_NONE : LANES_ACTIVE);
    if (value_at(recorder, mask.low)->kind == VALUE_RESULT && mask.high == mask.low + 1) {
        value_at(recorder, mask.low)->same_as = same.low;
        value_at(recorder, mask.high)->same_as = same.high;
    }
}

void record_condition(struct recorder *recorder, enum condition condition) {
    const struct registers *registers = &recorder->wave->registers;
    if (condition == CONDITION_SCC0 || condition == CONDITION_SCC1)
        value_require(recorder, scalar_read(recorder, SCALAR_SCC), registers->scc);
    if (condition != CONDITION_VCCZ && condition != CONDITION_VCCNZ)
        return;
    struct value_pair vcc = scalar_read_pair(recorder, SGPR_VCC);
    if (record_lanes_in(recorder, vcc) == LANES_UNKNOWN)
        require_lanes(recorder, vcc,
                      registers_pair(registers, SGPR_VCC) ? STEP_SOME_LANES : STEP_NO_LANES);
}

/* What an instruction gives. `scc` is 0 if it leaves that alone. */
struct outcome {
    struct value_pair result;
    value_id scc;
};

static bool reads_scc(const struct instruction *instruction) {
    static const char *const stems[] = {"s_addc_", "s_subb_", "s_cselect_", "s_cmov"};
    for (size_t i = 0; i < sizeof stems / sizeof *stems; i++)
        if (strncmp(instruction->name, stems[i], strlen(stems[i])) == 0)
            return true;
    return false;
}

static struct outcome add_step(struct recorder *recorder, const struct instruction *instruction,
                               const struct value_pair sources[2]) {
    struct step step = {STEP_SCALAR, .instruction = HEAP_NEW(struct instruction)};
    *step.instruction = *instruction;
    for (unsigned i = 0; i < 2; i++)
        if (sources[i].low)
            step.in[i] = record_operand(recorder, &step.instruction->src[i], sources[i], false);
    if (reads_scc(instruction))
        step.in[STEP_IMPLICIT] = value_slot(recorder, scalar_read(recorder, SCALAR_SCC));
    struct outcome outcome = {0};
    if (instruction->dst.dwords) {
        step.out[0] = values_new_temporary(recorder, false, instruction->dst.dwords);
        outcome.result.low = value_result(recorder, step.out[0], 0);
    }
    if (instruction->dst.dwords == 2)
        outcome.result.high = value_result(recorder, step.out[0], 1);
    if (instruction->writes_scc) {
        step.out[1] = values_new_temporary(recorder, false, 1);
        outcome.scc = value_result(recorder, step.out[1], 0);
    }
    values_add_step(recorder, step);
    return outcome;
}

/* Logic on masks. The numbers are those of the 64-bit instructions in SOP2. */
enum logic { LOGIC_NONE, LOGIC_AND = 13, LOGIC_OR = 15, LOGIC_XOR = 17, LOGIC_AND_NOT = 19 };

static enum logic logic_of(const struct instruction *instruction) {
    enum { FIRST_SAVING = 32, SAVING = 4 };
    unsigned number = instruction->number;
    if (instruction->encoding == ENCODING_SOP1 && number - FIRST_SAVING < SAVING)
        return LOGIC_AND + 2 * (number - FIRST_SAVING);
    bool is_logic = instruction->encoding == ENCODING_SOP2 && number >= LOGIC_AND &&
                    number <= LOGIC_AND_NOT && number % 2;
    return is_logic ? number : LOGIC_NONE;
}

/* The result, if `a` alone decides it or leaves `b`. Otherwise its halves are 0. */
static struct value_pair decided_by(struct recorder *recorder, enum logic logic,
                                    struct value_pair a, struct value_pair b) {
    enum lanes_on lanes = record_lanes_in(recorder, a);
    bool covers = lanes == LANES_ALL || (lanes == LANES_ACTIVE && is_within_active(recorder, b));
    if (lanes == LANES_NONE)
        return logic == LOGIC_AND ? a : b;
    if (covers && logic != LOGIC_XOR)
        return logic == LOGIC_OR ? a : logic == LOGIC_AND ? b : record_mask(recorder, LANES_NONE);
    return (struct value_pair){0};
}

static struct value_pair simplified(struct recorder *recorder, enum logic logic,
                                    struct value_pair a, struct value_pair b) {
    if (are_same(a, b))
        return logic <= LOGIC_OR ? a : record_mask(recorder, LANES_NONE);
    struct value_pair result = decided_by(recorder, logic, b, a);
    return result.low || (logic == LOGIC_AND_NOT && record_lanes_in(recorder, a) != LANES_NONE)
               ? result
           : logic == LOGIC_AND_NOT ? a
                                    : decided_by(recorder, logic, a, b);
}

static struct outcome combine(struct recorder *recorder, enum logic logic, struct value_pair a,
                              struct value_pair b) {
    struct value_pair simple = simplified(recorder, logic, a, b);
    enum lanes_on lanes = simple.low ? record_lanes_in(recorder, simple) : LANES_UNKNOWN;
    if (lanes != LANES_UNKNOWN)
        return (struct outcome){simple, value_constant(recorder, lanes != LANES_NONE)};
    const struct opcode *opcode = opcode_find(ENCODING_SOP2, logic);
    const struct operand pair = {.kind = OPERAND_SCALAR, .dwords = 2};
    struct outcome outcome = add_step(recorder,
                                      &(struct instruction){.execute = opcode->handler,
                                                            .name = opcode->name,
                                                            .writes_scc = true,
                                                            .dst = pair,
                                                            .src = {pair, pair}},
                                      (struct value_pair[]){a, b});
    bool first = is_within_active(recorder, a), second = is_within_active(recorder, b);
    value_at(recorder, outcome.result.low)->is_within_active =
        logic == LOGIC_AND ? first || second : first && (second || logic == LOGIC_AND_NOT);
    outcome.result = simple.low ? simple : outcome.result;
    return outcome;
}

/* False if the lanes have gone different ways. */
static bool settle_exec(struct recorder *recorder, struct outcome *outcome) {
    const struct registers *registers = &recorder->wave->registers;
    lane_mask exec = registers_exec(registers);
    if (record_lanes_in(recorder, outcome->result) != LANES_UNKNOWN)
        return true;
    if (exec && exec != recorder->active)
        return false;
    require_lanes(recorder, outcome->result, exec ? STEP_ACTIVE_LANES : STEP_NO_LANES);
    outcome->result = record_mask(recorder, exec ? LANES_ACTIVE : LANES_NONE);
    return true;
}

static bool is_foldable(struct recorder *recorder, const struct instruction *instruction,
                        const struct value_pair sources[2]) {
    for (unsigned i = 0; i < 2; i++)
        if (!record_is_constant(recorder, sources[i]))
            return false;
    return !reads_scc(instruction) ||
           value_is_constant(recorder, scalar_read(recorder, SCALAR_SCC));
}

static struct outcome folded(struct recorder *recorder, const struct instruction *instruction) {
    const struct registers *registers = &recorder->wave->registers;
    const uint32_t *result = &registers->sgpr[instruction->dst.index];
    return (struct outcome){{instruction->dst.dwords > 0 ? value_constant(recorder, result[0]) : 0,
                             instruction->dst.dwords > 1 ? value_constant(recorder, result[1]) : 0},
                            instruction->writes_scc ? value_constant(recorder, registers->scc) : 0};
}

static bool can_be_recorded(const struct instruction *instruction) {
    const struct opcode *opcode = instruction_opcode(instruction);
    bool saves_exec = opcode->flags & SETS_EXEC,
         sets_exec = operand_is_exec(&instruction->dst) && instruction->dst.dwords == 2;
    return !(opcode->flags & (READS_M0 | SETS_M0 | SETS_MODE)) &&
           instruction->execute != scalar_execute_with_state &&
           (saves_exec ? logic_of(instruction) && !sets_exec
                       : sets_exec || !instruction->writes_exec);
}

bool record_scalar(struct recorder *recorder) {
    const struct decoded_op *op = recorder->before.op;
    const struct instruction *instruction = &op->instruction;
    if (!can_be_recorded(instruction))
        return false;
    bool saves_exec = instruction_opcode(instruction)->flags & SETS_EXEC;
    struct value_pair exec = scalar_read_pair(recorder, SGPR_EXEC),
                      sources[2] = {record_source(recorder, &instruction->src[0]),
                                    saves_exec ? exec
                                               : record_source(recorder, &instruction->src[1])};
    struct outcome outcome =
        instruction->flow == FLOW_COPY ? (struct outcome){sources[0], 0}
        : !saves_exec && is_foldable(recorder, instruction, sources) ? folded(recorder, instruction)
        : logic_of(instruction) ? combine(recorder, logic_of(instruction), sources[0], sources[1])
                                : add_step(recorder, instruction, sources);
    if (instruction->writes_exec && !settle_exec(recorder, &outcome))
        return false;
    if (instruction->writes_exec && logic_of(instruction))
        outcome.scc = value_constant(recorder, recorder->wave->registers.scc);
    if (op->role && !record_pointer_role(recorder, outcome.result.low))
        return false;
    if (saves_exec) {
        scalar_write(recorder, SGPR_EXEC, outcome.result.low);
        scalar_write(recorder, SGPR_EXEC + 1, outcome.result.high);
        outcome.result = exec;
    }
    for (unsigned dword = 0; dword < instruction->dst.dwords; dword++)
        scalar_write(recorder, instruction->dst.index + dword,
                     dword ? outcome.result.high : outcome.result.low);
    if (outcome.scc)
        scalar_write(recorder, SCALAR_SCC, outcome.scc);
    return true;
}
