/* Follows the bytes that kernels write until they reach the host. */
#include "simulator/server/delivery.h"

#include "simulator/device/buffer_use.h"
#include "simulator/loader/variables.h"

#include <stdio.h>
#include <string.h>
#include <sys/uio.h>

/* What kernels have left in an allocation. */
struct product {
    const struct allocation *allocation;
    const struct kernel *writer; /* the last; NULL once the host has put its own bytes there */
    uint64_t overwritten;        /* by the host since then */
    struct probe_delivery about;
};

/* One for each allocation and kernel, so that a buffer which serves two kernels in turn counts
 * twice. */
struct delivery {
    const struct allocation *allocation;
    const struct kernel *writer;
    struct probe_delivery about;
    uint8_t *bytes; /* as many as the allocation has */
};

struct deliveries {
    ARRAY(struct product) products;
    ARRAY(struct delivery) made;
    uint64_t bytes;
    bool cut;
};

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t most(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static struct product *product_of(struct server *server, const struct allocation *allocation) {
    if (!server->deliveries)
        server->deliveries = HEAP_NEW(struct deliveries);
    ARRAY_EACH(product, server->deliveries->products)
        if (product->allocation == allocation)
            return product;
    return ARRAY_PUSH(server->deliveries->products, (struct product){.allocation = allocation});
}

static void deliver(struct deliveries *all, const struct product *product, uint64_t low,
                    uint64_t high) {
    const struct allocation *allocation = product->allocation;
    /* There is no telling when the host looks at memory that it shares, so the last state counts.
     */
    const struct kernel *writer = memory_is_host_visible(allocation->kind) ? NULL : product->writer;
    struct delivery *delivery = NULL;
    ARRAY_EACH(earlier, all->made)
        if (earlier->allocation == allocation && earlier->writer == writer)
            delivery = earlier;
    all->cut |= !delivery && allocation->size > PROBE_DUMP_BYTES - all->bytes;
    if (all->cut)
        return;
    if (!delivery) {
        all->bytes += allocation->size;
        delivery = ARRAY_PUSH(
            all->made,
            (struct delivery){allocation, writer, {.low = low}, heap_zeroed(allocation->size, 1)});
    }
    memcpy(delivery->bytes + low, allocation->bytes + low, high - low);
    low = least(low, delivery->about.low), high = most(high, delivery->about.high);
    delivery->about = product->about;
    delivery->about.low = low, delivery->about.high = high;
}

static void find_type(const struct kernel *kernel, const struct buffer_use *use,
                      struct probe_delivery *about) {
    const char *name = use->allocation->name;
    about->element_size = use->element_size;
    snprintf(about->name, sizeof about->name, "%s", name ? name : "");
    for (unsigned size = 1; name && size <= sizeof(uint64_t); size *= 2) {
        enum value_kind kind = variables_kind_in(kernel->object, kernel->entry, name, 0, size);
        if (kind == VALUE_UNKNOWN)
            continue;
        about->element_size = size;
        about->kind = kind == VALUE_REAL     ? DELIVERY_REAL
                      : kind == VALUE_SIGNED ? DELIVERY_SIGNED
                                             : DELIVERY_UNSIGNED;
    }
}

static void see_stores(struct server *server, const struct launch *launch,
                       const struct buffer_use *use) {
    struct product *product = product_of(server, use->allocation);
    struct probe_delivery *about = &product->about;
    about->written_low = product->writer ? least(about->written_low, use->low) : use->low;
    about->written_high = product->writer ? most(about->written_high, use->high) : use->high;
    about->blocks = launch->blocks;
    if (product->writer != launch->request.kernel)
        find_type(launch->request.kernel, use, about);
    product->writer = launch->request.kernel;
    product->overwritten = 0;
    if (memory_is_host_visible(use->allocation->kind))
        deliver(server->deliveries, product, use->low, use->high);
}

void deliveries_see_launch(struct server *server, const struct launch *launch) {
    if (server->options->probe.mode != PROBE_DELIVERIES)
        return;
    size_t count;
    struct buffer_use *uses = buffers_of(launch, &count);
    for (size_t i = 0; i < count; i++) {
        const struct allocation *allocation = uses[i].allocation;
        if (uses[i].store_bytes && !allocation->freed && allocation->kind != MEMORY_INTERNAL)
            see_stores(server, launch, &uses[i]);
    }
    free(uses);
}

void deliveries_see_transfer(struct server *server, struct stretch to, struct stretch from,
                             uint64_t bytes) {
    struct product source = *product_of(server, from.allocation);
    bool arrives = !to.allocation || memory_is_host_visible(to.allocation->kind);
    if (source.writer && arrives)
        deliver(server->deliveries, &source, from.offset, from.offset + bytes);
    if (arrives)
        return;
    struct product *target = product_of(server, to.allocation);
    struct probe_delivery *about = &target->about;
    uint64_t low = to.offset, high = to.offset + bytes;
    if (source.writer) {
        if (target->writer)
            low = least(low, about->written_low), high = most(high, about->written_high);
        *target = (struct product){to.allocation, source.writer, 0, source.about};
        about->written_low = low, about->written_high = high;
        return;
    }
    low = most(low, about->written_low), high = least(high, about->written_high);
    target->overwritten += high > low ? high - low : 0;
    /* Less than that may be a halo or a boundary. */
    if (2 * target->overwritten > about->written_high - about->written_low)
        target->writer = NULL;
}

void deliveries_finish(struct server *server) {
    struct deliveries *all = server->deliveries;
    if (!all)
        return;
    ARRAY_EACH(delivery, all->made) {
        uint64_t size = delivery->about.high - delivery->about.low, padding = 0;
        struct iovec parts[] = {{&delivery->about, sizeof delivery->about},
                                {delivery->bytes + delivery->about.low, size},
                                {&padding, PROBE_PADDED(size) - size}};
        all->cut |= writev(server->channels.dumps, parts, sizeof parts / sizeof *parts) <= 0;
        free(delivery->bytes);
    }
    if (all->cut)
        server_send(server, record_new(RECORD_DUMP_CUT));
    ARRAY_FREE(all->made);
    ARRAY_FREE(all->products);
    free(all);
    server->deliveries = NULL;
}
