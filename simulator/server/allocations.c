/* The requests that make, find and free memory. */
#include "simulator/server/mirror.h"
#include "simulator/server/probe.h"

struct allocation_reply allocation_reply_of(const struct allocation *allocation) {
    return (struct allocation_reply){.address = allocation->address,
                                     .size = allocation->size,
                                     .number = allocation->number,
                                     .ordinal = allocation->ordinal,
                                     .kind = allocation->kind,
                                     .freed = allocation->freed,
                                     .element_size = memory_element_size(allocation),
                                     .allocated_at = allocation->allocated_at,
                                     .freed_at = allocation->freed_at};
}

static void give(struct allocation *allocation, struct response *response) {
    response->reply.allocation = allocation_reply_of(allocation);
    response->descriptor =
        memory_take_descriptor(allocation, &response->reply.allocation.descriptor_offset);
}

static void record_allocation(struct server *server, const struct allocation *allocation) {
    if (server->options->counts)
        server_send(server,
                    allocate_record_json(&(struct allocate_record){
                        allocation->number, allocation->size,
                        allocation->kind == MEMORY_DEVICE    ? "device"
                        : allocation->kind == MEMORY_MANAGED ? "managed"
                                                             : "pinned",
                        server_place_of(server, allocation->allocated_at), allocation->ordinal}));
}

static bool is_possible_size(const struct server *server, uint64_t size) {
    return size > 0 && size <= device_gpu(server->device)->memory_bytes;
}

bool serve_allocate(struct server *server, const struct request *request, struct payload payload,
                    struct response *response) {
    (void)payload;
    const struct memory_request *wanted = &request->memory;
    if ((unsigned)wanted->kind > MEMORY_MANAGED || !is_possible_size(server, wanted->size) ||
        wanted->ordinal >= server->options->devices)
        return false;
    struct allocation *allocation =
        memory_allocate(server->device, wanted->kind, wanted->size, wanted->call);
    if (!allocation)
        return true;
    allocation->ordinal = wanted->ordinal;
    give(allocation, response);
    probe_note_allocation(server, allocation);
    record_allocation(server, allocation);
    return true;
}

bool serve_register(struct server *server, const struct request *request, struct payload payload,
                    struct response *response) {
    (void)payload;
    const struct memory_request *wanted = &request->memory;
    uint64_t last = wanted->address + wanted->size - 1;
    /* Among the device's addresses, it would make an overrun of the buffer beside it look right. */
    if (!is_possible_size(server, wanted->size) || last < wanted->address ||
        is_device_address(wanted->address) || is_device_address(last))
        return false;
    struct allocation *allocation = mirror_register(server, wanted);
    if (!allocation)
        return true;
    give(allocation, response);
    record_allocation(server, allocation);
    return true;
}

/* The live allocation that starts at the request's address, or NULL. */
static struct allocation *named(const struct server *server, const struct request *request) {
    struct allocation *allocation = memory_near(server->device, request->memory.address);
    return allocation && !allocation->freed && allocation->address == request->memory.address
               ? allocation
               : NULL;
}

bool serve_free(struct server *server, const struct request *request, struct payload payload,
                struct response *response) {
    (void)payload, (void)response;
    struct allocation *allocation = named(server, request);
    if (!allocation || allocation->kind > MEMORY_REGISTERED)
        return false;
    probe_note_free(server, allocation);
    if (server->options->counts)
        server_send(server, free_record_json(&(struct free_record){allocation->number}));
    mirror_forget(server, allocation);
    memory_free(allocation, request->memory.call);
    return true;
}

/* All of an exposed buffer counts as written. So a host that keeps quiet about having touched it
 * could hide a kernel's reads of unwritten values. */
bool serve_expose(struct server *server, const struct request *request, struct payload payload,
                  struct response *response) {
    (void)payload;
    struct allocation *allocation = named(server, request);
    if (!allocation || allocation->kind != MEMORY_DEVICE || allocation->exposed ||
        !(server->host_touched_device || server->host->is_this_process))
        return false;
    if (!server->waiting_count && memory_expose(allocation))
        give(allocation, response);
    return true;
}

bool serve_find(struct server *server, const struct request *request, struct payload payload,
                struct response *response) {
    (void)payload;
    const struct allocation *allocation = memory_near(server->device, request->memory.address);
    if (allocation)
        response->reply.allocation = allocation_reply_of(allocation);
    return true;
}
