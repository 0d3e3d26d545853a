/* Allocation inside the simulator. */
#include "simulator/support/heap.h"

#include "simulator/support/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

static void *required(void *block) {
    if (!block)
        report_out_of_memory();
    return block;
}

void *heap_zeroed(size_t count, size_t size) {
    return required(calloc(count ? count : 1, size));
}

void *heap_aligned(size_t alignment, size_t bytes) {
    return required(aligned_alloc(alignment, bytes));
}

char *heap_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return required(length < 0 ? NULL : text);
}

void *heap_grow(void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity)
        return items;
    *capacity = 2 * count + 4;
    return required(reallocarray(items, *capacity, size));
}

enum { MOST_UNUSED = 32 << 20 };

static size_t rounded_up(size_t bytes) {
    return (bytes + HEAP_HUGE_PAGE - 1) / HEAP_HUGE_PAGE * HEAP_HUGE_PAGE;
}

void heap_use_huge_pages(void *start, size_t bytes, size_t room) {
    enum { PAGE = 4096 };
    static _Atomic size_t unused;
    size_t spare = rounded_up(bytes) - bytes, before = (uintptr_t)start % PAGE;
    if (bytes % HEAP_HUGE_PAGE >= HEAP_WORTH_A_HUGE_PAGE && bytes + spare <= room &&
        atomic_fetch_add(&unused, spare) + spare <= MOST_UNUSED)
        bytes += spare;
    int saved_errno = errno;
    if (bytes >= HEAP_HUGE_PAGE)
        madvise((char *)start - before, bytes + before, MADV_HUGEPAGE);
    errno = saved_errno;
}

static size_t mapped_size(size_t bytes) {
    return bytes >= HEAP_WORTH_A_HUGE_PAGE ? rounded_up(bytes) : bytes ? bytes : 1;
}

static char *map_pages(size_t bytes) {
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *heap_try_map(size_t bytes) {
    size_t size = mapped_size(bytes);
    if (bytes < HEAP_WORTH_A_HUGE_PAGE)
        return map_pages(size);
    char *wide = bytes < SIZE_MAX / 2 ? map_pages(size + HEAP_HUGE_PAGE) : NULL;
    if (!wide)
        return NULL;
    size_t skipped = -(uintptr_t)wide % HEAP_HUGE_PAGE;
    if (skipped)
        munmap(wide, skipped);
    munmap(wide + skipped + size, HEAP_HUGE_PAGE - skipped);
    heap_use_huge_pages(wide + skipped, bytes, size);
    return wide + skipped;
}

void *heap_map(size_t bytes) {
    return required(heap_try_map(bytes));
}

void *heap_map_sparse(size_t bytes) {
    return required(map_pages(mapped_size(bytes)));
}

void heap_unmap(void *pages, size_t bytes) {
    if (pages)
        munmap(pages, mapped_size(bytes));
}

enum { LEAST_MAPPED_TABLE = 64 << 10 };

void *heap_try_table(size_t bytes) {
    return bytes >= LEAST_MAPPED_TABLE ? heap_try_map(bytes) : calloc(bytes ? bytes : 1, 1);
}

void *heap_table(size_t bytes) {
    return required(heap_try_table(bytes));
}

void heap_free_table(void *table, size_t bytes) {
    if (bytes >= LEAST_MAPPED_TABLE)
        heap_unmap(table, bytes);
    else
        free(table);
}
