/* Checking a launch, and packing its arguments. */
#include "simulator/runtime/kernel_call.h"

#include "simulator/loader/occupancy.h"
#include "simulator/runtime/call.h"
#include "simulator/runtime/finding.h"
#include "simulator/runtime/host_access.h"
#include "simulator/runtime/link.h"
#include "simulator/runtime/ordinal.h"
#include "simulator/runtime/settings.h"
#include "simulator/support/heap.h"

#include <string.h>

enum { EXTRA_BUFFER = 1, EXTRA_SIZE, EXTRA_END };

static enum hip_error refuse(const struct kernel_call *call, enum hip_error status,
                             struct phrase what, const char *advice) {
    const char *name = call->function ? kernel_name(call->function->kernel) : NULL;
    struct finding_record *finding =
        finding_at(FINDING_INVALID_LAUNCH, call_site(), "%s did not run: %s.",
                   name ? name : "The kernel", what.text);
    if (finding && name)
        finding->kernel = name;
    finding_send(finding, advice);
    return status;
}

static double volume(struct dim3 size) {
    return (double)size.x * size.y * size.z;
}

static struct phrase shape(struct dim3 size) {
    if (size.y == 1 && size.z == 1)
        return phrase("%u", size.x);
    if (size.z == 1)
        return phrase("%u x %u = %.0f", size.x, size.y, volume(size));
    return phrase("%u x %u x %u = %.0f", size.x, size.y, size.z, volume(size));
}

/* The codes differ between generations, as in ROCm 5.2, 6.2 and 7. */
static enum hip_error check_shape(const struct kernel_call *call) {
    struct dim3 grid = call->grid, block = call->block;
    if (!volume(block))
        return refuse(call,
                      hip_generation == 5 ? hipErrorInvalidValue : hipErrorInvalidConfiguration,
                      phrase("its blocks have %s threads", shape(block).text),
                      "Each dimension of a block is at least 1. Where does the 0 come from?");
    if (!volume(grid))
        return refuse(call,
                      hip_generation < 7 ? hipErrorInvalidValue : hipErrorInvalidConfiguration,
                      phrase("its grid has %s blocks", shape(grid).text),
                      "Each dimension of a grid is at least 1. What does the formula for the grid "
                      "give when the input is small?");
    if (volume(block) > the_gpu()->max_block_size)
        return refuse(call,
                      hip_generation == 6 ? hipErrorInvalidValue : hipErrorInvalidConfiguration,
                      phrase("its blocks have %s threads, and the MI210 allows at most %u",
                             shape(block).text, the_gpu()->max_block_size),
                      "The number of blocks comes first, then the threads in each. How else can "
                      "these threads be divided?");
    if ((uint64_t)grid.x * block.x > UINT32_MAX || (uint64_t)grid.y * block.y > UINT32_MAX ||
        (uint64_t)grid.z * block.z > UINT32_MAX)
        return refuse(
            call, hipErrorInvalidConfiguration,
            phrase("%s blocks of %s threads are more than the 4294967295 threads "
                   "that one dimension can have",
                   shape(grid).text, shape(block).text),
            "Is the number of blocks what you meant? A negative number becomes a huge one.");
    return hipSuccess;
}

static enum hip_error check_resources(const struct kernel_call *call) {
    const struct kernel *kernel = call->function->kernel;
    unsigned block_size = (unsigned)volume(call->block);
    uint32_t fixed = kernel->descriptor.group_segment_fixed_size;
    if (block_size > kernel->max_block_size)
        return refuse(call, hipErrorLaunchFailure,
                      phrase("its blocks have %s threads, but it was compiled for at most %u",
                             shape(call->block).text, kernel->max_block_size),
                      "What does the kernel's __launch_bounds__ promise?");
    if (call->shared_bytes > the_gpu()->shared_bytes ||
        call->shared_bytes + fixed > the_gpu()->shared_bytes)
        return refuse(call, hipErrorInvalidValue,
                      phrase("each block asks for %zu bytes of dynamic shared memory%s, and "
                             "the MI210 has %u",
                             call->shared_bytes,
                             fixed ? phrase(" beside %u static ones", fixed).text : "",
                             the_gpu()->shared_bytes),
                      "The size is for one block, not for the grid. How much does a block need?");
    if (!call->cooperative)
        return hipSuccess;
    unsigned most = the_gpu()->compute_units *
                    occupancy_blocks_per_unit(the_gpu(), kernel, block_size, call->shared_bytes);
    if (volume(call->grid) > most)
        return refuse(call, hipErrorCooperativeLaunchTooLarge,
                      phrase("its cooperative grid has %s blocks, and the MI210 holds only "
                             "%u of them at once",
                             shape(call->grid).text, most),
                      "All its blocks must run together. Which call tells how many fit?");
    return hipSuccess;
}

static bool pack_extra(void **extra, uint8_t *packed, size_t room) {
    const uint8_t *buffer = NULL;
    const size_t *size = NULL;
    for (; (uintptr_t)extra[0] == EXTRA_BUFFER || (uintptr_t)extra[0] == EXTRA_SIZE; extra += 2) {
        if ((uintptr_t)extra[0] == EXTRA_BUFFER)
            buffer = extra[1];
        else
            size = extra[1];
    }
    if ((uintptr_t)extra[0] != EXTRA_END || !buffer || !size)
        return false;
    memcpy(packed, buffer, *size < room ? *size : room);
    return true;
}

static bool pack(const struct kernel_call *call, uint8_t *packed) {
    const struct kernel *kernel = call->function->kernel;
    if (!kernel->explicit_count)
        return true;
    const struct kernel_argument *last = &kernel->arguments[kernel->explicit_count - 1];
    if (!call->arguments)
        return call->extra && pack_extra(call->extra, packed, last->offset + last->size);
    for (size_t i = 0; i < kernel->explicit_count; i++) {
        if (!call->arguments[i])
            return false;
        memcpy(packed + kernel->arguments[i].offset, call->arguments[i], kernel->arguments[i].size);
    }
    return !call->extra;
}

/* HIP reads as many bytes as each parameter has, whatever the pointer points to. */
static bool check_pointer(const struct kernel_call *call, size_t index) {
    const struct kernel *kernel = call->function->kernel;
    struct host_object object;
    bool in_list =
        !host_access_is_wrong((uintptr_t)&call->arguments[index], sizeof(void *), &object);
    if (in_list && !host_access_is_wrong((uintptr_t)call->arguments[index],
                                         kernel->arguments[index].size, &object))
        return true;
    struct phrase what = host_access_describe(&object, in_list ? 1 : sizeof(void *));
    if (object.dead)
        host_access_report_dead(
            call_site(),
            phrase("%s reads argument %zu of %s from", call_name(), index + 1, kernel_name(kernel)),
            &object);
    else if (in_list)
        refuse(call, hipErrorInvalidValue,
               phrase("its parameter %zu has %u bytes, but the pointer for it is to %s", index + 1,
                      (unsigned)kernel->arguments[index].size, what.text),
               "Nothing converts an argument that is passed by its address. Does that variable "
               "have exactly the parameter's type?");
    else
        refuse(call, hipErrorInvalidValue,
               phrase("it has %zu parameters, but the list of arguments is %s",
                      (size_t)kernel->explicit_count, what.text),
               "The list needs a pointer for each parameter. Which one is missing?");
    return false;
}

static _Thread_local bool next_is_compilers;

void kernel_call_expect_compilers(void) {
    next_is_compilers = true;
}

static bool check_pointers(const struct kernel_call *call, bool is_compilers) {
    if (!call->arguments || is_compilers || !the_options()->checks)
        return true;
    for (size_t i = 0; i < call->function->kernel->explicit_count; i++)
        if (!check_pointer(call, i))
            return false;
    return true;
}

/* ROCm shrinks a block that is larger than the grid. */
static bool count_blocks(uint32_t *threads, uint32_t *block) {
    if (!*threads || !*block)
        return true;
    *block = *threads < *block ? *threads : *block;
    bool is_whole = *threads % *block == 0;
    *threads /= *block;
    return is_whole;
}

enum hip_error kernel_call_count_blocks(struct kernel_call *call) {
    struct dim3 threads = call->grid, block = call->block;
    if (count_blocks(&call->grid.x, &call->block.x) &&
        count_blocks(&call->grid.y, &call->block.y) && count_blocks(&call->grid.z, &call->block.z))
        return hipSuccess;
    if (hip_generation == 5)
        call_unsupported("launches whose last block is only a part of one");
    return refuse(call, hipErrorInvalidValue,
                  phrase("its %s threads are no whole number of blocks of %s", shape(threads).text,
                         shape(block).text),
                  "This call takes the grid in threads, not in blocks. Is it rounded up?");
}

static enum hip_error refuse_module(const struct kernel_call *call, unsigned ordinal) {
    finding_send(finding_at(FINDING_WRONG_DEVICE, call_site(),
                            "%s did not run: its module was not loaded on device %u.",
                            kernel_name(call->function->kernel), ordinal),
                 "A module belongs to the device that was current when it was loaded. Does each "
                 "device have one?");
    return hipErrorInvalidDevice;
}

enum hip_error kernel_call_prepare(const struct kernel_call *call, unsigned ordinal,
                                   struct work *work) {
    bool is_compilers = next_is_compilers;
    next_is_compilers = false;
    if (!call->function)
        return refuse(
            call, hipErrorInvalidDeviceFunction,
            (struct phrase){"the function given is not a kernel with code for the device"},
            "Is it declared __global__, and compiled for the device too?");
    enum hip_error status = check_shape(call);
    if (status != hipSuccess || (status = check_resources(call)) != hipSuccess)
        return status;
    uint64_t module = program_module(call->function->binary, ordinal);
    if (!module)
        return refuse_module(call, ordinal);
    if (!check_pointers(call, is_compilers))
        return hipErrorInvalidValue;
    uint8_t *packed = heap_zeroed(call->function->kernel->kernarg_size, 1);
    if (!pack(call, packed)) {
        free(packed);
        return refuse(call, hipErrorInvalidValue, (struct phrase){"its arguments are missing"},
                      "The launch takes an array with a pointer to each argument.");
    }
    *work = work_new(WORK_LAUNCH);
    work->launch = (struct kernel_work){
        .function = call->function,
        .launch = {.module = module,
                   .kernel = kernel_number(call->function->kernel),
                   .grid = {call->grid.x, call->grid.y, call->grid.z},
                   .block = {call->block.x, call->block.y, call->block.z},
                   .dynamic_shared_bytes = (uint32_t)call->shared_bytes,
                   .cooperative = call->cooperative,
                   .stack_bytes = settings_stack_bytes(ordinal),
                   .peers = ordinal_peers(ordinal),
                   .call = host_call_of(work->site)},
        .arguments = packed,
    };
    return hipSuccess;
}
