/* Stands in front of malloc() and its relatives. The table takes no lock and never grows: a full
 * bucket keeps its largest blocks. What the simulator allocates during a call stays out of it. */
#include "simulator/runtime/host_heap.h"

#include "simulator/runtime/call.h"
#include "simulator/support/heap.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdatomic.h>

enum { BUCKET_BITS = 9, SLOTS_IN_BUCKET = 8, CLAIMED = 1, LENGTH_OF_FREE = 256 };

static struct slot {
    _Atomic uintptr_t start;
    _Atomic size_t size;
} slots[SLOTS_IN_BUCKET << BUCKET_BITS];

static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    void *(*memalign)(size_t, size_t);
    void (*free)(void *);
} next;

/* An old dlsym() calls calloc(), and copes with getting nothing. */
static bool find_next(void) {
    static volatile bool finding;
    if (next.free || finding)
        return next.free;
    finding = true;
    next.malloc = dlsym(RTLD_NEXT, "malloc");
    next.calloc = dlsym(RTLD_NEXT, "calloc");
    next.realloc = dlsym(RTLD_NEXT, "realloc");
    next.memalign = dlsym(RTLD_NEXT, "memalign");
    next.free = dlsym(RTLD_NEXT, "free");
    return true;
}

static struct slot *bucket_of(uintptr_t start) {
    return &slots[(start * 0x9e3779b97f4a7c15 >> (64 - BUCKET_BITS)) * SLOTS_IN_BUCKET];
}

/* An empty slot, or else that of the smallest block. */
static struct slot *least_needed(struct slot *bucket) {
    struct slot *least = bucket;
    for (struct slot *slot = bucket; slot < bucket + SLOTS_IN_BUCKET; slot++) {
        if (!slot->start)
            return slot;
        if (slot->size < least->size)
            least = slot;
    }
    return least;
}

static void *remember(void *block, size_t size) {
    /* A program's large arrays are about to be filled, and their page faults would cost more than a
     * small kernel does. */
    if (block && size >= HEAP_HUGE_PAGE)
        heap_use_huge_pages(block, size, malloc_usable_size(block));
    if (!block || call_is_under_way())
        return block;
    struct slot *slot = least_needed(bucket_of((uintptr_t)block));
    uintptr_t old = slot->start;
    if (old != CLAIMED && (!old || size >= slot->size) &&
        atomic_compare_exchange_strong(&slot->start, &old, CLAIMED)) {
        atomic_store_explicit(&slot->size, size, memory_order_release);
        atomic_store_explicit(&slot->start, (uintptr_t)block, memory_order_release);
    }
    return block;
}

static void forget(void *block) {
    struct slot *bucket = bucket_of((uintptr_t)block);
    for (size_t i = 0; block && i < SLOTS_IN_BUCKET; i++) {
        uintptr_t start = (uintptr_t)block;
        if (bucket[i].start == start)
            atomic_compare_exchange_strong(&bucket[i].start, &start, 0);
    }
}

EXPORT void *malloc(size_t size) {
    if (!find_next())
        return NULL;
    return remember(
        size >= HEAP_HUGE_PAGE ? next.memalign(HEAP_HUGE_PAGE, size) : next.malloc(size), size);
}

EXPORT void *calloc(size_t nmemb, size_t size) {
    return find_next() ? remember(next.calloc(nmemb, size), nmemb * size) : NULL;
}

EXPORT void *realloc(void *ptr, size_t size) {
    forget(ptr);
    return find_next() ? remember(next.realloc(ptr, size), size) : NULL;
}

EXPORT void free(void *ptr) {
    forget(ptr);
    if (find_next())
        next.free(ptr);
}

static bool search(const struct slot *among, size_t count, uint64_t address, uint64_t *start,
                   uint64_t *size) {
    for (const struct slot *slot = among; slot < among + count; slot++) {
        uintptr_t first = slot->start;
        if (first <= CLAIMED)
            continue;
        size_t length = slot->size;
        if (address - first < length && slot->start == first) {
            *start = first;
            *size = length;
            return true;
        }
    }
    return false;
}

/* Most copies begin at the start of a block. */
bool host_heap_block(uint64_t address, uint64_t *start, uint64_t *size) {
    return search(bucket_of(address), SLOTS_IN_BUCKET, address, start, size) ||
           search(slots, sizeof slots / sizeof *slots, address, start, size);
}

bool host_heap_is_in_free(uint64_t instruction) {
    return instruction - (uintptr_t)next.free < LENGTH_OF_FREE;
}
