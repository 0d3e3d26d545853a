/* Allocation inside the simulator. */
#include "simulator/support/heap.h"

#include "simulator/support/report.h"

#include <stdarg.h>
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

static void *map_pages(size_t bytes) {
    void *pages = mmap(NULL, bytes ? bytes : 1, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

/* A page fault costs more than clearing a huge page's share of memory does. */
void *heap_try_map(size_t bytes) {
    enum { HUGE_PAGE = 2 << 20 };
    void *pages = map_pages(bytes);
    if (pages && bytes >= HUGE_PAGE)
        madvise(pages, bytes, MADV_HUGEPAGE);
    return pages;
}

void *heap_map(size_t bytes) {
    return required(heap_try_map(bytes));
}

void *heap_map_sparse(size_t bytes) {
    return required(map_pages(bytes));
}

void heap_unmap(void *pages, size_t bytes) {
    if (pages)
        munmap(pages, bytes ? bytes : 1);
}
