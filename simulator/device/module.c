/* Loading a code object into device memory, and decoding it as it runs. */
#include "simulator/device/module.h"

#include "simulator/device/builtin.h"
#include "simulator/device/float_result.h"
#include "simulator/device/idiom.h"
#include "simulator/device/shortcut.h"
#include "simulator/device/swap_loop.h"
#include "simulator/device/variable_map.h"
#include "simulator/isa/opcode.h"
#include "simulator/support/heap.h"

#include <fnmatch.h>
#include <pthread.h>

enum { INSTRUCTION_ALIGNMENT = 4 };

struct module {
    struct code_object *object;
    struct allocation *image;
    uint64_t text_offset, text_size;
    struct decoded_op *_Atomic *ops;    /* by offset into the text */
    ARRAY(struct decoded_op *) decoded; /* the arrays that hold them */
    pthread_mutex_t decoding;
    bool is_strict;
    struct variable_maps *variable_maps; /* NULL unless its pointers are checked */
};

static size_t index_bytes(const struct module *module) {
    return (module->text_size / INSTRUCTION_ALIGNMENT + 1) * sizeof *module->ops;
}

struct module *module_load(struct device *device, struct code_object *object) {
    struct module *module = HEAP_NEW(struct module);
    module->object = object;
    module->image =
        memory_allocate(device, MEMORY_IMAGE, code_object_image_size(object), NO_HOST_CALL);
    if (!module->image)
        report_out_of_memory();
    code_object_place(object, module->image->bytes, module->image->address);
    code_object_text(object, &module->text_offset, &module->text_size);
    module->ops = heap_map_sparse(index_bytes(module));
    pthread_mutex_init(&module->decoding, NULL);
    module->is_strict = device->options.build == PROGRAM_STRICT &&
                        code_object_symbol(object, "__ubsan_handle_out_of_bounds");
    if (device->options.checks && module->is_strict)
        module->variable_maps = variable_maps_new();
    ARRAY_PUSH(device->modules, module);
    return module;
}

static void decode_afresh(struct module *module) {
    if (!module->decoded.count)
        return;
    heap_unmap((void *)module->ops, index_bytes(module));
    module->ops = heap_map_sparse(index_bytes(module));
}

void module_keep_waits(struct device *device) {
    if (device->observers.hear_instructions)
        return;
    device->observers.hear_instructions = true;
    ARRAY_EACH(module, device->modules)
        decode_afresh(*module);
}

void module_free(struct module *module) {
    for (size_t i = 0; i < module->decoded.count; i++)
        free(module->decoded.items[i]);
    ARRAY_FREE(module->decoded);
    heap_unmap((void *)module->ops, index_bytes(module));
    pthread_mutex_destroy(&module->decoding);
    if (module->variable_maps)
        variable_maps_free(module->variable_maps);
    free(module);
}

struct device *module_device(const struct module *module) {
    return module->image->device;
}

struct allocation *module_image(const struct module *module) {
    return module->image;
}

struct code_object *module_object(const struct module *module) {
    return module->object;
}

bool module_is_strict(const struct module *module) {
    return module->is_strict;
}

struct variable_maps *module_variable_maps(const struct module *module) {
    return module->variable_maps;
}

static struct decoded_op *_Atomic *slot_of(const struct module *module, uint64_t offset) {
    uint64_t inside = offset - module->text_offset;
    bool valid = inside < module->text_size && inside % INSTRUCTION_ALIGNMENT == 0;
    return valid ? &module->ops[inside / INSTRUCTION_ALIGNMENT] : NULL;
}

static void decode_at(const struct module *module, uint64_t offset,
                      struct instruction *instruction) {
    instruction_decode(module->image->bytes + offset,
                       module->text_offset + module->text_size - offset, instruction);
}

bool module_decode_at(const struct module *module, uint64_t offset,
                      struct instruction *instruction) {
    if (!slot_of(module, offset))
        return false;
    decode_at(module, offset, instruction);
    return true;
}

static bool falls_through(const struct instruction *instruction) {
    switch (instruction->action) {
    case ACTION_BRANCH: return instruction->condition != CONDITION_ALWAYS;
    case ACTION_SET_PC:
    case ACTION_END:
    case ACTION_UNSUPPORTED: return false;
    default: return true;
    }
}

/* In ordinary instructions. */
static unsigned weight_of(const struct module *module, const struct instruction *instruction) {
    if (instruction->flow != FLOW_MATRIX)
        return 1;
    return instruction->modifiers.opcode->matrix.cycles /
           module_device(module)->gpu.cycles_per_instruction;
}

static enum routine routine_named(const char *symbol) {
    static const struct {
        const char *pattern;
        enum routine routine;
    } routines[] = {{"_Z*[0-9]__ballot*", ROUTINE_BALLOT},
                    {"__ocml*_f32", ROUTINE_FLOAT_MATH},
                    {"__ocml*_f64", ROUTINE_DOUBLE_MATH}};
    for (size_t i = 0; i < sizeof routines / sizeof *routines; i++)
        if (fnmatch(routines[i].pattern, symbol, 0) == 0)
            return routines[i].routine;
    return ROUTINE_NONE;
}

/* A sum that begins with the program counter only finds a function or a variable's start. */
static void give_role(struct decoded_op *op, const struct decoded_op *before) {
    op->role = pointer_role_of(&op->instruction);
    if (op->instruction.action == ACTION_SCALAR && before &&
        (before->instruction.action == ACTION_GET_PC ||
         (op->role == ROLE_ADDS_HIGH && !before->role &&
          pointer_role_of(&before->instruction) == ROLE_ADDS_LOW)))
        op->role = ROLE_NONE;
    if (op->role && op->shortcut != SHORTCUT_NONE)
        op->shortcut = SHORTCUT_POINTER;
}

/* Unoptimised code leaves the first 32 alone, so they need no clearing for each wavefront. */
static void note_agprs(struct device *device, const struct instruction *instruction) {
    const struct operand *dst = &instruction->dst;
    unsigned first = instruction->writes_mode ? 0
                     : dst->kind == OPERAND_VECTOR && dst->index + dst->dwords > FIRST_AGPR
                         ? GREATER(dst->index, FIRST_AGPR) - FIRST_AGPR
                         : FIRST_AGPR;
    for (unsigned unused = device->unused_agprs;
         first < unused && !atomic_compare_exchange_weak(&device->unused_agprs, &unused, first);)
        continue;
}

/* Decodes up to the first jump that is always taken, or up to code that is decoded already. */
static void decode_run(struct module *module, uint64_t first) {
    ARRAY(struct decoded_op) run = {0};
    bool keep_waits = module_device(module)->observers.hear_instructions;
    const struct code_symbol *symbol = code_object_symbol_at(module->object, first);
    bool watched = module_device(module)->options.checks && module->is_strict;
    enum routine routine = watched && symbol ? routine_named(symbol->name) : ROUTINE_NONE;
    uint16_t left_out = 0;
    for (uint64_t offset = first;;) {
        struct decoded_op op = {
            .offset = offset, .module = module, .weight = left_out, .routine = routine};
        if (!slot_of(module, offset) || *slot_of(module, offset)) {
            op.instruction.action = ACTION_BRANCH;
            op.shortcut = SHORTCUT_BRANCH;
            ARRAY_PUSH(run, op);
            break;
        }
        decode_at(module, offset, &op.instruction);
        offset += op.instruction.length;
        op.weight += weight_of(module, &op.instruction);
        note_agprs(module_device(module), &op.instruction);
        op.narrows_exec = instruction_narrows_exec(&op.instruction);
        op.result_is_watched = watched && !routine && float_result_can_be_watched(&op.instruction);
        op.may_feed_swap = swap_loop_may_add_at(module, op.offset, &op.instruction);
        op.shortcut = op.result_is_watched || op.may_feed_swap ? SHORTCUT_NONE
                                                               : shortcut_for(&op.instruction);
        if (module->variable_maps)
            give_role(&op, run.count ? &run.items[run.count - 1] : NULL);
        op.suits_opening = shortcut_suits_opening(&op);
        bool idle = op.instruction.action == ACTION_WAIT || op.instruction.action == ACTION_NOTHING;
        left_out = idle && !keep_waits && op.weight < UINT8_MAX ? op.weight : 0;
        if (left_out)
            continue;
        ARRAY_PUSH(run, op);
        if (!falls_through(&op.instruction))
            break;
    }
    if (symbol && symbol->offset == first)
        builtin_recognise(symbol->name, &run.items[0]);
    for (size_t i = 0; i < run.count; i++)
        run.items[i].idiom = idiom_at(&run.items[i], run.count - i);
    for (size_t i = 0; i < run.count; i++)
        if (run.items[i].instruction.length)
            *slot_of(module, run.items[i].offset) = &run.items[i];
    *slot_of(module, first) = &run.items[0];
    ARRAY_PUSH(module->decoded, run.items);
}

struct decoded_op *module_op_at(struct module *module, uint64_t offset) {
    struct decoded_op *_Atomic *slot = slot_of(module, offset);
    if (slot && !*slot) {
        pthread_mutex_lock(&module->decoding);
        if (!*slot)
            decode_run(module, offset);
        pthread_mutex_unlock(&module->decoding);
    }
    return slot ? *slot : NULL;
}

static enum compilers_test test_handled_by(const char *function) {
    if (!strstr(function, "__ubsan_handle_"))
        return TEST_NONE;
    return strstr(function, "_overflow") || strstr(function, "_shift_") ? TEST_OF_ARITHMETIC
                                                                        : TEST_OF_INDEX;
}

/* The compiler puts the call of its handler straight after the test's branch. A variable that is
 * read on the way shows that the comparison is the program's own, as in `count += a < b`. */
static enum compilers_test test_at(const struct module *module, uint64_t offset) {
    enum { REACH = 200 };
    unsigned branches = 0;
    uint64_t base = 0;
    for (unsigned i = 0; i < REACH && slot_of(module, offset); i++) {
        struct instruction instruction;
        decode_at(module, offset, &instruction);
        offset += instruction.length;
        branches +=
            instruction.action == ACTION_BRANCH && instruction.condition != CONDITION_ALWAYS;
        if (branches > 1 || instruction.action == ACTION_CALL ||
            instruction.action == ACTION_SET_PC)
            return TEST_NONE;
        if (instruction.action == ACTION_LOAD && instruction.memory.space == SPACE_FLAT)
            return TEST_NONE;
        if (base && instruction.src[1].kind == OPERAND_CONSTANT) {
            const struct code_symbol *symbol = code_object_symbol_at(
                module->object, base + (uint64_t)(int32_t)instruction.src[1].value);
            if (symbol && symbol->is_function)
                return test_handled_by(symbol->name);
        }
        base = instruction.action == ACTION_GET_PC ? offset : 0;
    }
    return TEST_NONE;
}

enum compilers_test module_test_of(struct decoded_op *op) {
    if (op->test == TEST_UNKNOWN)
        op->test = test_at(op->module, op->offset);
    return op->test;
}
