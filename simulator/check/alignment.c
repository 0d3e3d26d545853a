/* Finds wide and atomic accesses off their alignment, in a strict build.
 *
 * The machine code cannot tell a float4 from a struct of four floats, which may lie at any multiple
 * of 4. So when an address is no multiple of its access's size, the types on the line decide. */
#include "simulator/check/observers.h"

#include "simulator/check/names.h"
#include "simulator/loader/meaning.h"
#include "simulator/loader/source.h"

/* `rest` follows a type's name. */
static bool ends_a_cast(const char *rest) {
    rest += strspn(rest, " ");
    if (strncmp(rest, "const", strlen("const")) == 0)
        rest += strlen("const");
    size_t between = strspn(rest, " *&");
    return strcspn(rest, "*&") < between && (rest[between] == ')' || rest[between] == '>');
}

/* A cast to a type of the access's size settles it. Otherwise the line must have a pointer to
 * something large enough, and the least demanding of all that is large enough counts. */
static uint64_t demand_of_line(const struct site *site, char *line, unsigned bytes) {
    uint64_t of_casts = UINT64_MAX, of_all = UINT64_MAX;
    bool has_pointer = false;
    size_t length;
    for (char *at = line; (length = source_next_name(&at)); at += length) {
        char *name = heap_format("%.*s", (int)length, at);
        struct meaning meaning =
            meaning_of(module_object(site->op->module), site->op->offset, name);
        free(name);
        if (meaning.size < bytes)
            continue;
        bool is_cast = meaning.kind == MEANS_TYPE && ends_a_cast(at + length);
        if (is_cast && meaning.size == bytes)
            of_casts = LESSER(of_casts, meaning.alignment);
        has_pointer |= is_cast || meaning.kind == MEANS_POINTER;
        of_all = LESSER(of_all, meaning.alignment);
    }
    return of_casts != UINT64_MAX ? of_casts : has_pointer ? of_all : 1;
}

static unsigned work_out_demand(struct site *site, enum touch touch, unsigned bytes) {
    if (site_is_in_library(site))
        return 1;
    if (touch == TOUCH_ATOMIC)
        return bytes;
    char *line = names_line_of(site);
    uint64_t demand = line && !strstr(line, "memcpy") && !strstr(line, "memset")
                          ? demand_of_line(site_of_learners_line(site), line, bytes)
                          : 1;
    free(line);
    return (unsigned)LESSER(demand, bytes & -bytes);
}

static bool is_misaligned(const struct access_event *event, uint64_t address) {
    struct site *site = event->site;
    if (!site->alignment)
        site->alignment = (uint8_t)work_out_demand(site, event->touch, event->bytes);
    return address % site->alignment != 0;
}

/* `where` has the offset, and the allocation or else the memory's name. */
static void note(const struct access_event *event, lane_mask lanes, struct incident where) {
    where.type = INCIDENT_MISALIGNED;
    where.site = event->site;
    where.touch = event->touch;
    where.values[0] = event->site->alignment;
    where.bytes = event->bytes;
    incident_note(event->wave, lanes, &where);
}

/* A strict build has shared variables of its own, which push the dynamic memory off the boundary
 * that it would otherwise start at. So being aligned to that start is enough. */
static void examine_shared(const struct access_event *event, unsigned lane, uint32_t offset) {
    struct decoded_op *op = event->site->op;
    uint32_t fixed = event->wave->launch->request.kernel->descriptor.group_segment_fixed_size;
    if (!is_misaligned(event, offset) || (offset >= fixed && !is_misaligned(event, offset - fixed)))
        return;
    struct incident where = {.text = "shared memory", .offset = offset};
    struct area area;
    if (offset >= fixed)
        where = (struct incident){.text = "the dynamic shared memory", .offset = offset - fixed};
    else if (module_variable_maps(op->module) &&
             variable_map_find(event->wave, op, (uint64_t)APERTURE_SHARED << 32 | offset, &area) &&
             area.variable)
        where = (struct incident){.text = area.variable->name,
                                  .offset = offset - (uint32_t)area.address};
    note(event, (lane_mask)1 << lane, where);
}

static unsigned low_bits(const struct access_event *event) {
    unsigned demand = event->site->alignment;
    return (demand ? demand : event->bytes & -event->bytes) - 1u;
}

static void on_global_access(const struct observer *self, const struct access_event *event) {
    (void)self;
    unsigned mask = low_bits(event);
    if (!(event->global->bits & mask))
        return;
    EACH_RUN(part, event) {
        uint64_t address = part->allocation->address + (uint64_t)part->offset;
        /* The compiler's own constants are in the image, and it copies them as it likes. */
        if (address & mask &&
            (part->allocation->kind != MEMORY_IMAGE || event->touch == TOUCH_ATOMIC) &&
            is_misaligned(event, address))
            note(event, run_lanes(part->run) & event->lanes,
                 (struct incident){.allocation = part->allocation, .offset = part->offset});
    }
}

static void on_shared_access(const struct observer *self, const struct access_event *event) {
    (void)self;
    uint32_t bias = event->shared.biases[0];
    if (!((event->shared.pattern->bits | bias) & low_bits(event)))
        return;
    EACH_LANE_IN(lane, event->lanes)
        if ((event->shared.offsets[lane] + bias) & low_bits(event))
            examine_shared(event, (unsigned)lane, event->shared.offsets[lane] + bias);
}

static enum interest on_launch_starts(const struct observer *self, struct launch *launch) {
    (void)self;
    return launch->strict ? INTEREST_ANY_ORDER : INTEREST_NONE;
}

const struct observer_type alignment_observer = {
    .launch_starts = on_launch_starts,
    .access = {[GLOBAL_MEMORY] = on_global_access, [SHARED_MEMORY] = on_shared_access},
};
