/* The library's table of buffers. The device alone knows which allocation a stray address is near,
 * and what kernels have allocated, so it is asked about any address that the table lacks. */
#include "simulator/runtime/buffer.h"

#include "simulator/runtime/call.h"
#include "simulator/runtime/finding.h"
#include "simulator/runtime/guard.h"
#include "simulator/runtime/host_marks.h"
#include "simulator/runtime/pool.h"
#include "simulator/runtime/track.h"
#include "simulator/support/heap.h"

#include <inttypes.h>
#include <search.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A tree, in order of address. Overlapping buffers compare as equal. */
static void *buffers;
static uint64_t bytes_used, bytes_used_on[MOST_DEVICES];
static size_t host_visible_count;
/* All memory that has ever been registered lies between these. */
static _Atomic uint64_t registered_from = UINT64_MAX, registered_to;

static uint64_t last_address(const struct buffer *buffer) {
    return buffer->address + (buffer->size ? buffer->size - 1 : 0);
}

static int compare(const void *left, const void *right) {
    const struct buffer *a = left, *b = right;
    return last_address(a) < b->address ? -1 : last_address(b) < a->address;
}

static struct buffer *find(uint64_t address, uint64_t size) {
    struct buffer **found =
        tfind(&(struct buffer){.address = address, .size = size}, &buffers, compare);
    return found ? *found : NULL;
}

struct buffer *buffer_of(const struct allocation_reply *allocation) {
    struct buffer *buffer = find(allocation->address, 1);
    if (!buffer) {
        buffer = HEAP_NEW(struct buffer);
        *buffer = (struct buffer){.address = allocation->address,
                                  .size = allocation->size,
                                  .kind = allocation->kind,
                                  .number = allocation->number,
                                  .ordinal = allocation->ordinal,
                                  .allocated_at = host_site_of(allocation->allocated_at)};
        tsearch(buffer, &buffers, compare);
    }
    buffer->freed = allocation->freed;
    buffer->freed_at = host_site_of(allocation->freed_at);
    return buffer;
}

/* While a crash is being explained the device may be busy, and then nothing is found. */
static struct allocation_reply ask_about(uint64_t address) {
    if (link_is_busy() || !call_try_lock())
        return (struct allocation_reply){0};
    struct reply reply =
        link_ask_briefly((struct request){.kind = REQUEST_FIND, .memory.address = address});
    call_unlock();
    return reply.allocation;
}

bool buffer_may_be_at(uint64_t address) {
    return is_device_address(address) || (address >= registered_from && address <= registered_to);
}

struct buffer *buffer_near(uint64_t address) {
    struct buffer *buffer = buffer_may_be_at(address) ? find(address, 1) : NULL;
    /* A kernel may have freed what a kernel allocated. */
    if (!is_device_address(address) || (buffer && buffer->kind != MEMORY_HEAP))
        return buffer;
    struct allocation_reply allocation = ask_about(address);
    return allocation.number ? buffer_of(&allocation) : buffer;
}

struct buffer *buffer_holding(uint64_t address) {
    struct buffer *buffer = buffer_near(address);
    return buffer && buffer_holds(buffer, address, 1) ? buffer : NULL;
}

unsigned buffer_element_size(const struct buffer *buffer) {
    return ask_about(buffer->address).element_size;
}

bool buffer_any_host_visible(void) {
    return host_visible_count;
}

static uint64_t left_of(uint64_t total, uint64_t used) {
    return total > used ? total - used : 0;
}

uint64_t buffer_bytes_left(unsigned ordinal) {
    uint64_t allowed = left_of(the_options()->memory, bytes_used),
             there = left_of(the_gpu()->memory_bytes, bytes_used_on[ordinal]);
    return allowed < there ? allowed : there;
}

/* The device has a view of its own, so the host's can be protected. */
static void map_for_host(const struct response *response) {
    const struct allocation_reply *allocation = &response->reply.allocation;
    if (response->descriptor < 0 ||
        mmap((void *)allocation->address, allocation->size, PROT_READ | PROT_WRITE,
             MAP_SHARED | MAP_FIXED | MAP_NORESERVE, response->descriptor,
             (off_t)allocation->descriptor_offset) == MAP_FAILED)
        report_out_of_memory();
    close(response->descriptor);
}

static bool is_mapped_for_host(const struct buffer *buffer) {
    return buffer->kind == MEMORY_PINNED || buffer->kind == MEMORY_MANAGED || buffer->exposed;
}

static struct buffer *ask_for(enum request_kind kind, struct memory_request memory) {
    memory.call = host_call_of(call_site());
    struct response response =
        link_ask((struct request){.kind = kind, .memory = memory}, (struct payload){0});
    if (!response.reply.allocation.number)
        return NULL;
    struct buffer *buffer = buffer_of(&response.reply.allocation);
    if (is_mapped_for_host(buffer))
        map_for_host(&response);
    if (is_mapped_for_host(buffer) && the_options()->checks)
        host_marks_fence_buffer(buffer->address, buffer->size);
    buffer->call = call_name();
    host_visible_count += buffer_is_host_visible(buffer);
    if (buffer->kind != MEMORY_REGISTERED) {
        bytes_used += buffer->size;
        bytes_used_on[buffer->ordinal] += buffer->size;
    }
    return buffer;
}

struct buffer *buffer_allocate(enum memory_kind kind, unsigned ordinal, uint64_t size) {
    if (size > left_of(the_gpu()->memory_bytes, bytes_used_on[ordinal]))
        return NULL;
    struct buffer *buffer =
        size <= buffer_bytes_left(ordinal)
            ? ask_for(REQUEST_ALLOCATE,
                      (struct memory_request){.kind = kind, .ordinal = ordinal, .size = size})
            : NULL;
    if (buffer || !the_options()->checks)
        return buffer;
    finding_send(finding_at(FINDING_LIMIT, call_site(),
                            "%s asked for %" PRIu64 " bytes with %" PRIu64
                            " already allocated, which is more than this run can have.",
                            call_name(), size, bytes_used),
                 "Is the size what you meant, and is memory freed once it is no longer needed?");
    stop_program();
}

struct buffer *buffer_register(uint8_t *host, uint64_t size) {
    uint64_t address = (uintptr_t)host, last = address + size - 1;
    if (find(address, size) || is_device_address(address) || is_device_address(last))
        return NULL;
    struct buffer *buffer =
        ask_for(REQUEST_REGISTER, (struct memory_request){.address = address, .size = size});
    if (!buffer)
        report_out_of_memory();
    registered_from = address < registered_from ? address : registered_from;
    registered_to = last > registered_to ? last : registered_to;
    return buffer;
}

bool buffer_expose(struct buffer *buffer) {
    if (buffer->exposed || link_is_busy())
        return buffer->exposed;
    struct response response =
        link_ask((struct request){.kind = REQUEST_EXPOSE, .memory.address = buffer->address},
                 (struct payload){0});
    buffer->exposed = response.reply.allocation.number;
    if (buffer->exposed)
        map_for_host(&response);
    return buffer->exposed;
}

void buffer_free(struct buffer *buffer, const struct host_site *site) {
    tracks_forget(buffer);
    guard_forget(buffer);
    pool_leave(buffer);
    host_visible_count -= buffer_is_host_visible(buffer);
    if (is_mapped_for_host(buffer)) {
        munmap((void *)buffer->address, buffer->size);
        host_marks_forget_buffer(buffer->address, buffer->size);
    }
    link_ask_briefly((struct request){
        .kind = REQUEST_FREE, .memory = {.address = buffer->address, .call = host_call_of(site)}});
    buffer->freed = true;
    buffer->freed_at = site;
    if (buffer->kind != MEMORY_REGISTERED) {
        bytes_used -= buffer->size;
        bytes_used_on[buffer->ordinal] -= buffer->size;
        return;
    }
    tdelete(buffer, &buffers, compare);
    free(buffer);
}

struct buffer_list {
    ARRAY(struct buffer *) list;
};

static void collect(const void *node, VISIT visit, void *data) {
    struct buffer *buffer = *(struct buffer *const *)node;
    if ((visit == postorder || visit == leaf) && buffer->call && !buffer->permanent &&
        !buffer->freed)
        ARRAY_PUSH(((struct buffer_list *)data)->list, buffer);
}

static int compare_sites(const void *left, const void *right) {
    const struct buffer *a = (*(struct buffer *const *)left);
    const struct buffer *b = (*(struct buffer *const *)right);
    struct place one = host_site_place(a->allocated_at), other = host_site_place(b->allocated_at);
    if (one.line != other.line || one.column != other.column)
        return one.line != other.line ? one.line - other.line : one.column - other.column;
    return one.file && other.file ? strcmp(one.file, other.file) : !other.file - !one.file;
}

void buffer_free_all(unsigned ordinal) {
    struct buffer_list all = {0};
    twalk_r(buffers, collect, &all);
    for (size_t i = 0; i < all.list.count; i++)
        if (all.list.items[i]->ordinal == ordinal)
            buffer_free(all.list.items[i], call_site());
    free(all.list.items);
}

static void report_leak(const struct buffer *first, size_t count, uint64_t bytes) {
    if (first->kind == MEMORY_REGISTERED)
        return;
    const struct host_site *site = first->allocated_at;
    const char *library = finding_library_call(site);
    if (library) {
        if (finding_is_new(FINDING_LEAK, site))
            finding_send(report_finding(FINDING_LEAK, host_site_place(site),
                                        "%s took %" PRIu64 " bytes that were never given back.",
                                        library, bytes),
                         "Which call destroys the handle or the plan that keeps this memory?");
        return;
    }
    finding_send(
        count == 1
            ? finding_at(FINDING_LEAK, site, "The %" PRIu64 " bytes from this %s were never freed.",
                         bytes, first->call)
            : finding_at(FINDING_LEAK, site,
                         "%zu buffers from this %s, %" PRIu64 " bytes in all, were never freed.",
                         count, first->call, bytes),
        "Where is this memory used for the last time?");
}

void buffer_report_leaks(void) {
    struct buffer_list all = {0};
    twalk_r(buffers, collect, &all);
    struct buffer **items = all.list.items;
    if (items)
        qsort(items, all.list.count, sizeof *items, compare_sites);
    for (size_t first = 0, next; first < all.list.count; first = next) {
        uint64_t bytes = 0;
        for (next = first; next < all.list.count && !compare_sites(items + first, items + next);
             next++)
            bytes += items[next]->size;
        report_leak(items[first], next - first, bytes);
    }
    free(items);
}
