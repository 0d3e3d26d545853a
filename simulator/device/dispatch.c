/* A kernel's packet, arguments and first registers, as LLVM's AMDGPUUsage lays them out. */
#include "simulator/device/dispatch.h"

#include "simulator/device/hostcall.h"

struct packet {
    uint16_t header, dimensions, block[3], reserved;
    uint32_t grid_in_threads[3], private_bytes, shared_bytes;
    uint64_t kernel_object, arguments, reserved2, completion_signal;
};

struct queue {
    uint8_t hsa_queue[0x40];
    uint32_t shared_aperture, private_aperture;
};

struct grid_information {
    uint64_t multi_grid_barrier;
    uint32_t grid_number, grids;
    uint64_t threads_before, threads;
    uint32_t barrier[2], blocks;
};

/* Room is left after the arguments, which the compiler may read in wider pieces. */
enum { SLOT_BYTES = 128 << 10, ARGUMENT_PADDING = 64 };

struct layout {
    struct packet packet;
    struct queue queue;
    struct grid_information grid;
    alignas(256) uint8_t arguments[];
};

static const struct allocation *take_slot(struct device *device) {
    if (device->spare_dispatch_slots.count)
        return device->spare_dispatch_slots.items[--device->spare_dispatch_slots.count];
    const struct allocation *slot =
        memory_allocate(device, MEMORY_INTERNAL, SLOT_BYTES, NO_HOST_CALL);
    if (!slot)
        report_out_of_memory();
    return slot;
}

void dispatch_release(struct launch *launch) {
    ARRAY_PUSH(launch->device->spare_dispatch_slots, launch->dispatch.slot);
}

static unsigned dimensions(const struct launch_request *request) {
    return request->grid[2] * request->block[2] > 1   ? 3
           : request->grid[1] * request->block[1] > 1 ? 2
                                                      : 1;
}

/* Any that is not named here is zero. */
static uint64_t hidden_argument(const struct launch *launch, const char *kind) {
    const struct launch_request *request = &launch->request;
    uint64_t base = launch->dispatch.address;
    const struct {
        const char *kind;
        uint64_t value;
    } known[] = {
        {"hidden_block_count_x", request->grid[0]},
        {"hidden_block_count_y", request->grid[1]},
        {"hidden_block_count_z", request->grid[2]},
        {"hidden_group_size_x", request->block[0]},
        {"hidden_group_size_y", request->block[1]},
        {"hidden_group_size_z", request->block[2]},
        {"hidden_grid_dims", dimensions(request)},
        {"hidden_dynamic_lds_size", request->dynamic_shared_bytes},
        {"hidden_private_base", APERTURE_PRIVATE},
        {"hidden_shared_base", APERTURE_SHARED},
        {"hidden_queue_ptr", base + offsetof(struct layout, queue)},
        {"hidden_multigrid_sync_arg",
         request->cooperative ? base + offsetof(struct layout, grid) : 0},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcmp(kind, known[i].kind) == 0)
            return known[i].value;
    return strcmp(kind, "hidden_hostcall_buffer") == 0 ? hostcall_buffer(launch->device) : 0;
}

static void note_buffer(struct launch *launch, const struct kernel_argument *argument,
                        const uint8_t *value) {
    uint64_t address;
    memcpy(&address, value, sizeof address);
    struct allocation *allocation = memory_near(launch->device, address);
    if (!allocation || allocation->kind == MEMORY_IMAGE ||
        (allocation->address != address && !memory_holds(allocation, address, 1)))
        return;
    allocation->name = allocation->address == address ? argument->name : NULL;
    launch->dispatch.largest_buffer = GREATER(launch->dispatch.largest_buffer, allocation->size);
}

static void place_arguments(struct launch *launch, uint8_t *arguments, size_t size) {
    const struct kernel *kernel = launch->request.kernel;
    memcpy(arguments, launch->request.arguments, size);
    /* Backwards, so that a buffer that is passed twice gets the first of its names. */
    for (size_t i = kernel->argument_count; i-- > 0;) {
        const struct kernel_argument *argument = &kernel->arguments[i];
        if ((uint64_t)argument->offset + argument->size > size)
            continue;
        if (i >= kernel->explicit_count && argument->size <= sizeof(uint64_t)) {
            uint64_t value = hidden_argument(launch, argument->value_kind);
            memcpy(arguments + argument->offset, &value, argument->size);
        } else if (argument->size == sizeof(uint64_t) &&
                   strcmp(argument->value_kind, "global_buffer") == 0 &&
                   !code_object_is_library(kernel->object)) {
            note_buffer(launch, argument, arguments + argument->offset);
        }
    }
}

static void find_user_sgprs(struct launch *launch) {
    enum { SWIZZLED_BY_LANE = INT32_MIN };
    uint64_t base = launch->dispatch.address;
    /* In the order of their bits in kernel_code_properties. Every wavefront's scratch begins at
     * zero. */
    const struct {
        unsigned dwords;
        uint64_t value;
    } offered[] = {
        {4, (uint64_t)(uint32_t)SWIZZLED_BY_LANE << 32},
        {2, base + offsetof(struct layout, packet)},
        {2, base + offsetof(struct layout, queue)},
        {2, base + offsetof(struct layout, arguments)},
        {2, launch->number},
        {2, 0},
        {1, (uint64_t)launch->scratch_rows * DWORD_BYTES},
    };
    unsigned next = 0;
    for (unsigned bit = 0; bit < sizeof offered / sizeof *offered; bit++) {
        if (!(launch->request.kernel->descriptor.kernel_code_properties >> bit & 1))
            continue;
        memcpy(&launch->dispatch.user_sgprs[next], &offered[bit].value, sizeof offered[bit].value);
        next += offered[bit].dwords;
    }
}

static void find_thread_ids(struct launch *launch) {
    enum { AXIS_BITS = 10, AXES_SHIFT = 11, AXES_MASK = 3 };
    const uint32_t *block = launch->request.block;
    unsigned axes =
        1 + (launch->request.kernel->descriptor.compute_pgm_rsrc2 >> AXES_SHIFT & AXES_MASK);
    uint32_t wanted = axes < 3 ? (1u << axes * AXIS_BITS) - 1 : UINT32_MAX;
    unsigned thread = 0;
    for (uint32_t z = 0; z < block[2]; z++)
        for (uint32_t y = 0; y < block[1]; y++)
            for (uint32_t x = 0; x < block[0]; x++, thread++)
                launch->dispatch.thread_ids[thread / LANES][thread % LANES] =
                    (x | y << AXIS_BITS | z << 2 * AXIS_BITS) & wanted;
}

void dispatch_prepare(struct launch *launch) {
    const struct launch_request *request = &launch->request;
    struct dispatch *dispatch = &launch->dispatch;
    dispatch->slot = take_slot(launch->device);
    dispatch->address = dispatch->slot->address;
    dispatch->bytes = dispatch->slot->bytes;
    size_t room = SLOT_BYTES - sizeof(struct layout) - ARGUMENT_PADDING;
    size_t argument_bytes =
        request->kernel->kernarg_size < room ? request->kernel->kernarg_size : room;
    dispatch->size = (uint32_t)(sizeof(struct layout) + argument_bytes + ARGUMENT_PADDING);
    struct layout *layout = memset(dispatch->bytes, 0, dispatch->size);
    layout->packet =
        (struct packet){.dimensions = (uint16_t)dimensions(request),
                        .private_bytes = launch->scratch_rows * DWORD_BYTES,
                        .shared_bytes = launch->shared_bytes,
                        .arguments = dispatch->address + offsetof(struct layout, arguments)};
    for (unsigned axis = 0; axis < 3; axis++) {
        layout->packet.block[axis] = (uint16_t)request->block[axis];
        layout->packet.grid_in_threads[axis] = request->grid[axis] * request->block[axis];
    }
    layout->queue =
        (struct queue){.shared_aperture = APERTURE_SHARED, .private_aperture = APERTURE_PRIVATE};
    layout->grid = (struct grid_information){.grids = 1,
                                             .threads = launch->blocks * launch->block_size,
                                             .blocks = (uint32_t)launch->blocks};
    place_arguments(launch, layout->arguments, argument_bytes);
    find_user_sgprs(launch);
    find_thread_ids(launch);
}

void dispatch_note_touch(struct wave *wave, uint64_t address, enum touch touch, uint32_t operand) {
    if (address != wave->launch->dispatch.address + offsetof(struct layout, grid.barrier) ||
        wave->launch->schedule.parallel)
        return;
    /* Each block adds one as it arrives. The last then opens the barrier with a second atomic. */
    if (touch == TOUCH_ATOMIC && operand == 1)
        NOTIFY(wave->listeners, grid_barrier_reached, wave);
    NOTIFY(wave->listeners, grid_barrier_left, wave);
    wave->history.polled = touch == TOUCH_COHERENT_READ;
}

const uint8_t *dispatch_argument(const struct dispatch *dispatch,
                                 const struct kernel_argument *argument) {
    return dispatch_bytes(dispatch,
                          dispatch->address + offsetof(struct layout, arguments) + argument->offset,
                          argument->size);
}
