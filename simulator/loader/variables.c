/* Looking variables up in DWARF, and walking their types down to single values. */
#include "simulator/loader/variables.h"

#include "simulator/loader/contents.h"
#include "simulator/loader/die.h"
#include "simulator/loader/line_table.h"
#include "simulator/loader/name.h"
#include "simulator/support/heap.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The file is the learner's, so its types may be circular. */
enum { MOST_TYPES_VISITED = 256, MOST_DIMENSIONS = 8, LONGEST_NAME = 96 };

/* The way from a variable down to the value that holds one of its bytes. */
struct walk {
    char name[LONGEST_NAME];
    unsigned types_visited;
    enum value_kind kind;
    uint64_t size, offset_in_value;
    Dwarf_Die type;
};

static enum value_kind kind_of(Dwarf_Die *type) {
    Dwarf_Word encoding;
    if (die_is_pointer(type))
        return VALUE_POINTER;
    if (dwarf_tag(type) == DW_TAG_enumeration_type)
        return VALUE_SIGNED;
    if (!die_number(type, DW_AT_encoding, &encoding))
        return VALUE_UNKNOWN;
    return encoding == DW_ATE_float                                      ? VALUE_REAL
           : encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? VALUE_SIGNED
                                                                         : VALUE_UNSIGNED;
}

static bool walk_type(struct walk *walk, Dwarf_Die *type, uint64_t offset);

static bool walk_array(struct walk *walk, Dwarf_Die *array, uint64_t offset) {
    Dwarf_Die element, range;
    uint64_t size = die_type(array, &element) ? die_size(&element) : 0;
    if (!size || dwarf_child(array, &range) != 0)
        return false;
    Dwarf_Word counts[MOST_DIMENSIONS], indices[MOST_DIMENSIONS], index = offset / size;
    unsigned dimensions = 0;
    do {
        if (dimensions == MOST_DIMENSIONS ||
            !die_number(&range, DW_AT_count, &counts[dimensions]) || !counts[dimensions++])
            return false;
    } while (dwarf_siblingof(&range, &range) == 0);
    for (unsigned i = dimensions; i-- > 0; index /= counts[i])
        indices[i] = index % counts[i];
    for (unsigned i = 0; i < dimensions; i++) {
        size_t length = strlen(walk->name);
        snprintf(walk->name + length, sizeof walk->name - length, "[%" PRIu64 "]", indices[i]);
    }
    /* A vector of three has room for a fourth. */
    return index == 0 && walk_type(walk, &element, offset % size);
}

/* With `unnamed` it tries base classes and anonymous members, and without it the rest. */
static bool walk_members(struct walk *walk, Dwarf_Die *structure, uint64_t offset, bool unnamed) {
    size_t length = strlen(walk->name);
    Dwarf_Die member, type;
    for (int missing = dwarf_child(structure, &member); !missing;
         missing = dwarf_siblingof(&member, &member)) {
        int tag = dwarf_tag(&member);
        const char *name = dwarf_diename(&member);
        Dwarf_Word start = 0;
        die_number(&member, DW_AT_data_member_location, &start);
        if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || unnamed != !name ||
            offset < start || dwarf_hasattr(&member, DW_AT_declaration) ||
            dwarf_hasattr(&member, DW_AT_bit_size) || !die_type(&member, &type))
            continue;
        if (name)
            snprintf(walk->name + length, sizeof walk->name - length, ".%s", name);
        if (walk_type(walk, &type, offset - start))
            return true;
        walk->name[length] = '\0';
    }
    return false;
}

/* HIP's float3 and its kin are a base class that holds a union. In ROCm 5 and 6 its members x, y, z
 * and w may each be an accessor that overlays the whole vector, so the type cannot say which is
 * which. The number of the component does. */
static bool walk_hip_vector(struct walk *walk, Dwarf_Die *vector, uint64_t offset) {
    static const char components[] = "xyzw";
    Dwarf_Die parameter, element;
    Dwarf_Word rank = 0;
    uint64_t size = 0;
    for (int missing = dwarf_child(vector, &parameter); !missing;
         missing = dwarf_siblingof(&parameter, &parameter)) {
        if (dwarf_tag(&parameter) == DW_TAG_template_type_parameter &&
            die_type(&parameter, &element))
            size = die_size(&element);
        else if (dwarf_tag(&parameter) == DW_TAG_template_value_parameter)
            die_number(&parameter, DW_AT_const_value, &rank);
    }
    if (!size || offset / size >= rank || rank > strlen(components))
        return false;
    size_t length = strlen(walk->name);
    snprintf(walk->name + length, sizeof walk->name - length, ".%c", components[offset / size]);
    return walk_type(walk, &element, offset % size);
}

static bool walk_type(struct walk *walk, Dwarf_Die *type, uint64_t offset) {
    static const char hip_vector[] = "HIP_vector_type<";
    uint64_t size = die_size(type);
    if (offset >= size || ++walk->types_visited > MOST_TYPES_VISITED)
        return false;
    const char *name = dwarf_diename(type);
    switch (dwarf_tag(type)) {
    case DW_TAG_array_type: return walk_array(walk, type, offset);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
        if (name && strncmp(name, hip_vector, strlen(hip_vector)) == 0)
            return walk_hip_vector(walk, type, offset);
        return walk_members(walk, type, offset, true) || walk_members(walk, type, offset, false);
    default:
        walk->kind = kind_of(type);
        walk->size = size;
        walk->type = *type;
        walk->offset_in_value = offset;
        return walk->kind != VALUE_UNKNOWN && size <= sizeof(uint64_t);
    }
}

static bool find_in_scope(Dwarf_Die *scope, int64_t frame_offset, struct local_value *found) {
    Dwarf_Die variable, type;
    for (int missing = dwarf_child(scope, &variable); !missing;
         missing = dwarf_siblingof(&variable, &variable)) {
        int64_t start;
        if (!die_is_variable(&variable) || !die_frame_offset(&variable, &start) ||
            frame_offset < start || !die_type(&variable, &type))
            continue;
        struct walk walk = {0};
        snprintf(walk.name, sizeof walk.name, "%s", dwarf_diename(&variable));
        if (!walk_type(&walk, &type, (uint64_t)(frame_offset - start)))
            continue;
        *found = (struct local_value){.name = name_intern(walk.name, strlen(walk.name)),
                                      .kind = walk.kind,
                                      .frame_offset = frame_offset - (int64_t)walk.offset_in_value,
                                      .size = (unsigned)walk.size};
        return true;
    }
    return false;
}

bool variables_find_local(struct code_object *object, uint64_t code_offset, int64_t frame_offset,
                          struct local_value *found) {
    struct scopes scopes;
    line_table_lock_scopes(object->lines, code_offset, &scopes);
    bool is_found = false;
    for (unsigned frame = 0; !is_found && scopes.count-- > 1;) {
        Dwarf_Die *scope = &scopes.items[scopes.count];
        is_found = find_in_scope(scope, frame_offset, found);
        found->source_frame = frame;
        frame += dwarf_tag(scope) == DW_TAG_inlined_subroutine;
    }
    line_table_unlock(object->lines);
    return is_found;
}

static void describe_type(Dwarf_Die type, struct recorded_variable *value) {
    static const char stars[] = " ****";
    int depth = 0;
    bool has_type = true;
    for (; has_type && depth < (int)strlen(stars) - 1 && die_is_pointer(&type); depth++) {
        has_type = die_type(&type, &type);
        if (has_type && !depth)
            value->pointee_size = (unsigned)die_size(&type);
    }
    const char *own = has_type ? dwarf_diename(&type) : "void";
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "%s%.*s", own ? own : "unnamed", depth ? depth + 1 : 0, stars);
    value->type = name_intern(name, strlen(name));
}

static void list_values(Dwarf_Die *variable, Dwarf_Die *type, uint32_t start,
                        struct recorded_frame *frame) {
    enum { MOST_BYTES = TRACE_MOST_VALUES_IN_VARIABLE * sizeof(double) };
    uint64_t size = die_size(type), offset = 0;
    for (unsigned listed = 0;
         offset < size && offset < MOST_BYTES && listed < TRACE_MOST_VALUES_IN_VARIABLE; offset++) {
        struct walk walk = {0};
        snprintf(walk.name, sizeof walk.name, "%s", dwarf_diename(variable));
        if (!walk_type(&walk, type, offset) || walk.offset_in_value)
            continue;
        struct recorded_variable value = {.name = name_intern(walk.name, strlen(walk.name)),
                                          .kind = walk.kind,
                                          .is_parameter =
                                              dwarf_tag(variable) == DW_TAG_formal_parameter,
                                          .offset = start + (unsigned)offset,
                                          .size = (unsigned)walk.size};
        describe_type(walk.type, &value);
        ARRAY_PUSH(frame->variables, value);
        offset += walk.size - 1;
        listed++;
    }
    frame->more |= offset < size;
}

static void list_scope(Dwarf_Die *scope, uint32_t base, struct recorded_frame *frame) {
    Dwarf_Die variable, type;
    DIE_EACH_CHILD(variable, scope) {
        int64_t start;
        Dwarf_Word line = 0;
        if (dwarf_tag(&variable) == DW_TAG_variable)
            die_number(&variable, DW_AT_decl_line, &line);
        if (die_is_variable(&variable) && line <= (Dwarf_Word)frame->place.line &&
            die_frame_offset(&variable, &start) && start >= 0 && die_type(&variable, &type))
            list_values(&variable, &type, base + (uint32_t)start, frame);
    }
}

void variables_list(struct code_object *object, uint64_t code_offset, unsigned source_frame,
                    uint32_t base, struct recorded_frame *frame) {
    struct scopes scopes;
    line_table_lock_scopes(object->lines, code_offset, &scopes);
    unsigned inlined = 0;
    for (size_t i = 1; i < scopes.count; i++)
        inlined += dwarf_tag(&scopes.items[i]) == DW_TAG_inlined_subroutine;
    for (size_t i = 1; i < scopes.count; i++) {
        inlined -= dwarf_tag(&scopes.items[i]) == DW_TAG_inlined_subroutine;
        if (inlined == source_frame)
            list_scope(&scopes.items[i], base, frame);
    }
    line_table_unlock(object->lines);
}

enum value_kind variables_kind_in(struct code_object *object, uint64_t code_offset,
                                  const char *name, uint64_t offset, unsigned size) {
    struct scopes scopes;
    line_table_lock_scopes(object->lines, code_offset, &scopes);
    Dwarf_Die variable, type;
    struct walk walk = {0};
    bool is_known = die_look_up(&scopes, name, &variable) && die_is_variable(&variable) &&
                    die_type(&variable, &type) &&
                    (!die_is_pointer(&type) || die_type(&type, &type)) && die_size(&type) &&
                    walk_type(&walk, &type, offset % die_size(&type));
    line_table_unlock(object->lines);
    return is_known && walk.size == size && walk.offset_in_value == 0 ? walk.kind : VALUE_UNKNOWN;
}
