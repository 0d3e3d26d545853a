/* Accesses to global memory: finding the buffer, and what happens outside every buffer. */
#include "simulator/device/access.h"

#include "simulator/check/observe.h"
#include "simulator/device/dispatch.h"

#include <stdio.h>

/* A kernel that touches more buffers than this gets its older ones listed again. */
enum { SEARCHED_BUFFERS = 256 };

__attribute__((noinline)) static struct buffer_use *
search_buffers(struct worker *worker, uint64_t address, uint64_t size) {
    size_t count = worker->buffers.count;
    for (size_t i = count; i > 0 && count - i < SEARCHED_BUFFERS; i--)
        if (memory_holds(worker->buffers.items[i - 1].allocation, address, size))
            return &worker->buffers.items[worker->last_buffer = i - 1];
    struct allocation *allocation = memory_near(address);
    if (!allocation || !memory_holds(allocation, address, size))
        return NULL;
    worker->last_buffer = count;
    return LIST_ADD(worker->buffers,
                    (struct buffer_use){.allocation = allocation, .low = UINT64_MAX});
}

static inline struct buffer_use *buffer_holding(struct worker *worker, uint64_t address,
                                                uint64_t size) {
    struct buffer_use *last =
        worker->buffers.count ? &worker->buffers.items[worker->last_buffer] : NULL;
    return last && memory_holds(last->allocation, address, size)
               ? last
               : search_buffers(worker, address, size);
}

static void aim_at(struct region *region, const struct allocation *allocation) {
    region->race.allocation = allocation;
    region->race.shadow = allocation->shadow;
    region->race.memory = allocation->bytes;
    region->written = allocation->written;
}

/* Hardware notices nothing until an access leaves the mapped pages. */
static void stray_as_on_hardware(struct access *access, struct run run, uint64_t address) {
    const struct allocation *near = memory_near(address);
    bool mapped = near && !near->freed && near->kind != MEMORY_REGISTERED &&
                  address - near->address + MEMORY_SLACK <=
                      near->size + 2 * MEMORY_SLACK - WIDEST_SCALAR_ACCESS;
    if (!mapped) {
        fprintf(stderr,
                "Memory access fault by GPU node-1 (Agent handle: 0x1) on address %#lx. Reason: "
                "Page not present or supervisor privilege.\n",
                address & ~UINT64_C(0xfff));
        abort();
    }
    struct region region = {.race = {.allocation = near, .memory = near->bytes - MEMORY_SLACK}};
    region_access(&region, access, run, address - near->address + MEMORY_SLACK);
}

__attribute__((cold)) static void stray(struct access *access, struct run run, uint64_t address) {
    struct wave *wave = access->wave;
    wave->history.work += RUN_WORK;
    if (!wave->launch->checks) {
        stray_as_on_hardware(access, run, address);
        return;
    }
    const struct allocation *near = memory_near(address);
    if (near && near->kind == MEMORY_INTERNAL)
        near = NULL;
    struct incident incident = {.type = !near         ? INCIDENT_NOWHERE
                                        : near->freed ? INCIDENT_FREED
                                                      : INCIDENT_BEYOND_BUFFER,
                                .site = wave_site(wave, access->step),
                                .touch = access->touch,
                                .allocation = near,
                                .offset = (int64_t)(address - (near ? near->address : 0)),
                                .bytes = access->bytes};
    /* The optimiser widens a scalar load when it knows that the extra bytes lie in the same page.
     */
    incident.doubtful = !wave->launch->strict && near &&
                        access->step->instruction.action == ACTION_SCALAR_LOAD &&
                        incident.type == INCIDENT_BEYOND_BUFFER &&
                        access->step->instruction.memory.bytes > sizeof(double);
    incident_note(wave, run_lanes(run), &incident);
    if (near && wave->launch->watched)
        observe_global(access, run, near, incident.offset);
    access_deny(access, run_lanes(run));
}

static inline void note_use(struct buffer_use *buffer, const struct access *access, struct run run,
                            uint64_t offset) {
    uint64_t end = offset + run_bytes(run, access->bytes);
    buffer->low = offset < buffer->low ? offset : buffer->low;
    buffer->high = end > buffer->high ? end : buffer->high;
    *(access->touch < TOUCH_ATOMIC ? &buffer->load_bytes : &buffer->store_bytes) +=
        run.count * access->bytes;
    if (!buffer->element_size || access->bytes < buffer->element_size)
        buffer->element_size = access->bytes;
}

/* What one instruction has touched so far. */
struct reach {
    uint64_t low, high;
    lane_mask data, constants;
};

static inline bool access_run(struct region *region, struct access *access, struct run run,
                              struct reach *reach) {
    uint64_t address = access_address(access, run.lane), size = run_bytes(run, access->bytes);
    struct buffer_use *buffer = buffer_holding(access->wave->worker, address, size);
    if (!buffer)
        return false;
    const struct allocation *allocation = buffer->allocation;
    uint64_t offset = address - allocation->address;
    aim_at(region, allocation);
    if (allocation->kind != MEMORY_INTERNAL) {
        if (!region->race.site)
            region->race.site = wave_site(access->wave, access->step);
        note_use(buffer, access, run, offset);
        if (access->tainted && access->touch == TOUCH_WRITE && !allocation->leftovers &&
            taint_whole(&access->taints[0]) & run_lanes(run))
            buffer->allocation->leftovers = access->taints[0].site;
        *(allocation->kind == MEMORY_IMAGE && access->touch < TOUCH_ATOMIC ? &reach->constants
                                                                           : &reach->data) |=
            run_lanes(run);
        reach->low = address < reach->low ? address : reach->low;
        reach->high = address + size > reach->high ? address + size : reach->high;
        if (access->wave->launch->watched)
            observe_global(access, run, allocation, (int64_t)offset);
    } else if (access->touch != TOUCH_READ) {
        dispatch_note_touch(access->wave, address, access->touch);
    }
    region_access(region, access, run, offset);
    return true;
}

void access_global(struct access *access, lane_mask lanes) {
    struct wave *wave = access->wave;
    struct launch *launch = wave->launch;
    struct region region = {.race = {.wave = wave,
                                     .arena = &wave->worker->arena,
                                     .generation = launch->generation,
                                     .bytes = access->bytes,
                                     .touch = access->touch,
                                     .locking = launch->parallel}};
    struct reach reach = {.low = UINT64_MAX};
    for (struct runs runs =
             runs_find(access->low, access->high, lanes, access->bytes, access->touch);
         runs.left;) {
        struct run run = runs_next(&runs);
        if (access_run(&region, access, run, &reach))
            continue;
        EACH_LANE_IN(lane, run_lanes(run)) {
            struct run one = {.lane = (unsigned)lane, .count = 1};
            if (!access_run(&region, access, one, &reach))
                stray(access, one, access_address(access, one.lane));
        }
    }
    if (reach.high)
        access_remember(access, reach.low, reach.high);
    if (launch->counts && reach.constants)
        counts_for(wave, access->step)->constant_loads +=
            (unsigned)__builtin_popcountll(reach.constants);
    if (launch->counts && reach.data)
        counts_global(access, reach.data);
}

static uint64_t scalar_address(const struct registers *registers,
                               const struct instruction *instruction) {
    enum { DESCRIPTOR_DWORDS = 4, DESCRIPTOR_ADDRESS_BITS = 48 };
    const struct operand *base = &instruction->src[0], *extra = &instruction->memory.scalar_offset;
    uint64_t address = registers_pair(registers, base->index);
    if (base->dwords == DESCRIPTOR_DWORDS)
        address &= (UINT64_C(1) << DESCRIPTOR_ADDRESS_BITS) - 1;
    address +=
        extra->kind == OPERAND_SCALAR ? registers->sgpr[extra->index] : (uint32_t)extra->value;
    return (address + (uint64_t)(int64_t)instruction->offset) & ~(uint64_t)(DWORD_BYTES - 1);
}

/* Whether every byte of a wide load may be read without looking at its parts. */
static unsigned scalar_piece(struct wave *wave, uint64_t address, unsigned left) {
    unsigned piece = left < WIDEST_ACCESS ? left : WIDEST_ACCESS;
    return piece <= sizeof(double) || buffer_holding(wave->worker, address, piece) ? piece
                                                                                   : DWORD_BYTES;
}

/* The program's own data is checked as if every active lane had read it. */
__attribute__((noinline)) static void load_scalars_checked(struct wave *wave, struct step *step,
                                                           uint64_t address) {
    const struct operand *dst = &step->instruction.dst;
    lane_mask lanes = registers_exec(&wave->registers);
    for (unsigned done = 0; done < dst->dwords;) {
        uint32_t low[LANES], high[LANES], result[WIDEST_ACCESS / DWORD_BYTES][LANES];
        struct access access = {
            .wave = wave,
            .step = step,
            .touch = TOUCH_READ,
            .low = low,
            .high = high,
            .result = result,
            .bytes = scalar_piece(wave, address, (dst->dwords - done) * DWORD_BYTES)};
        EACH_LANE(lane) {
            low[lane] = (uint32_t)address;
            high[lane] = (uint32_t)(address >> 32);
        }
        struct buffer_use *buffer =
            lanes ? NULL : buffer_holding(wave->worker, address, access.bytes);
        if (lanes)
            access_global(&access, lanes);
        for (unsigned i = 0; i < access_dwords(&access); i++, done++, address += DWORD_BYTES) {
            uint32_t *to = &wave->registers.sgpr[dst->index + done];
            /* With no lane active the load still happens, but no thread asked for it. */
            *to = lanes ? result[i][__builtin_ctzll(lanes)] : 0;
            if (buffer)
                memcpy(to, buffer->allocation->bytes + (address - buffer->allocation->address),
                       sizeof *to);
            bool undefined = access.tainted && taint_whole(&access.taints[i]);
            wave->scalar_undefined[dst->index + done] = undefined;
            if (undefined) {
                wave->scalar_taint = access.taints[i];
                taint_spoil(&wave->scalar_taint, ALL_LANES);
                wave->history.tainted = true;
            }
        }
    }
}

void access_scalar_load(struct wave *wave, struct step *step) {
    const struct operand *dst = &step->instruction.dst;
    uint64_t address = scalar_address(&wave->registers, &step->instruction);
    const uint8_t *arguments =
        dispatch_bytes(wave->launch->dispatch, address, dst->dwords * DWORD_BYTES);
    if (!arguments) {
        load_scalars_checked(wave, step, address);
        return;
    }
    for (unsigned i = 0; i < dst->dwords; i++)
        memcpy(&wave->registers.sgpr[dst->index + i], arguments + i * DWORD_BYTES, DWORD_BYTES);
    if (wave->history.tainted)
        memset(&wave->scalar_undefined[dst->index], 0, dst->dwords);
}
