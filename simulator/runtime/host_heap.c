/* Stands in front of malloc() and its relatives. The table is small and takes no lock: where two
 * blocks meet in one slot, the larger is kept. */
#include "simulator/runtime/host_heap.h"

#include "simulator/runtime/call.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum { SLOT_BITS = 10, CLAIMED = 1, LENGTH_OF_FREE = 256 };

static struct slot {
    _Atomic uintptr_t start;
    _Atomic size_t size;
} slots[1 << SLOT_BITS];

static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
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
    next.free = dlsym(RTLD_NEXT, "free");
    return true;
}

static struct slot *slot_of(const void *block) {
    return &slots[(uintptr_t)block * 0x9e3779b97f4a7c15 >> (64 - SLOT_BITS)];
}

/* A program's large arrays are about to be filled, and their page faults would cost more than a
 * small kernel does. */
static void ask_for_huge_pages(void *block, size_t size) {
    enum { PAGE = 4096, HUGE_PAGE = 2 << 20 };
    int saved_errno = errno;
    if (block && size >= HUGE_PAGE)
        madvise((char *)block - (uintptr_t)block % PAGE, size + (uintptr_t)block % PAGE,
                MADV_HUGEPAGE);
    errno = saved_errno;
}

static void *remember(void *block, size_t size) {
    ask_for_huge_pages(block, size);
    struct slot *slot = slot_of(block);
    uintptr_t old = slot->start;
    if (block && old != CLAIMED && (!old || size >= slot->size) &&
        atomic_compare_exchange_strong(&slot->start, &old, CLAIMED)) {
        atomic_store_explicit(&slot->size, size, memory_order_release);
        atomic_store_explicit(&slot->start, (uintptr_t)block, memory_order_release);
    }
    return block;
}

static void forget(void *block) {
    struct slot *slot = slot_of(block);
    uintptr_t start = (uintptr_t)block;
    if (block && slot->start == start)
        atomic_compare_exchange_strong(&slot->start, &start, 0);
}

EXPORT void *malloc(size_t size) {
    return find_next() ? remember(next.malloc(size), size) : NULL;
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

bool host_heap_block(uint64_t address, uint64_t *start, uint64_t *size) {
    for (size_t i = 0; i < sizeof slots / sizeof *slots; i++) {
        *start = slots[i].start;
        *size = slots[i].size;
        if (*start > CLAIMED && address - *start < *size && slots[i].start == *start)
            return true;
    }
    return false;
}

bool host_heap_is_in_free(uint64_t instruction) {
    return instruction - (uintptr_t)next.free < LENGTH_OF_FREE;
}
