/* Pages that hold bytes in flight are protected. A fault on other bytes of such a page is harmless:
 * the page is opened for one instruction, and closed again. */
#include "simulator/runtime/guard.h"

#include "simulator/runtime/call.h"
#include "simulator/runtime/in_flight.h"
#include "simulator/runtime/signals.h"
#include "simulator/support/heap.h"

#include "simulator/runtime/host_memory.h"
#include "simulator/runtime/link.h"
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, MOST_PAGES_OF_AN_INSTRUCTION = 8 };

/* A step costs microseconds. After so many a page stays open until other work is queued on it. */
enum { MOST_STEPS_IN_A_ROW = 2 * PAGE, MOST_STEPS = 1 << 18 };

enum level { OPEN, READ_ONLY, CLOSED };

struct guard {
    uint64_t start; /* of its first page */
    size_t pages;
    uint8_t *wanted, *actual; /* a level for each page */
    size_t first_raised, end_raised;
    size_t first_changed, end_changed; /* where the two may differ */
    bool registered;
};

static ARRAY(struct guard *) changed, registered;
static bool is_suspended;
static _Atomic bool in_use;

static _Thread_local uint64_t stepping[MOST_PAGES_OF_AN_INSTRUCTION];
static _Thread_local size_t stepping_count;

/* Registered memory shares its first and last page with the host's other data. */
static struct guard *new_guard(const struct buffer *buffer) {
    struct guard *guard = HEAP_NEW(struct guard);
    guard->registered = buffer->kind == MEMORY_REGISTERED;
    guard->start = (buffer->address + PAGE - 1) / PAGE * PAGE;
    uint64_t end = buffer->address + buffer->size + (guard->registered ? 0 : PAGE - 1);
    guard->pages = end > guard->start ? (end - guard->start) / PAGE : 0;
    guard->wanted = heap_zeroed(guard->pages, 1);
    guard->actual = heap_zeroed(guard->pages, 1);
    if (guard->registered)
        ARRAY_PUSH(registered, guard);
    in_use = true;
    signals_claim();
    return guard;
}

static void widen(size_t *first, size_t *end, size_t new_first, size_t new_end) {
    if (*first == *end || new_first < *first)
        *first = new_first;
    if (new_end > *end)
        *end = new_end;
}

static void mark_changed(struct guard *guard, size_t first, size_t end) {
    if (first == end)
        return;
    if (!guard->end_changed)
        ARRAY_PUSH(changed, guard);
    widen(&guard->first_changed, &guard->end_changed, first, end);
}

/* The pages that a range touches. */
static void find_pages(const struct guard *guard, uint64_t address, uint64_t size, size_t *first,
                       size_t *end) {
    *first = address > guard->start ? (address - guard->start) / PAGE : 0;
    *end = address + size > guard->start ? (address + size - guard->start + PAGE - 1) / PAGE : 0;
    *end = *end < guard->pages ? *end : guard->pages;
    *first = *first < *end ? *first : *end;
}

void guard_raise(struct buffer *buffer, uint64_t offset, uint64_t size, bool written) {
    if (!buffer_is_host_visible(buffer) || buffer->is_signal)
        return;
    if (!buffer->guard)
        buffer->guard = new_guard(buffer);
    struct guard *guard = buffer->guard;
    size_t first, end;
    find_pages(guard, buffer->address + offset, size, &first, &end);
    for (size_t page = first; page < end; page++)
        if (written || guard->wanted[page] == OPEN)
            guard->wanted[page] = written ? CLOSED : READ_ONLY;
    if (first < end)
        widen(&guard->first_raised, &guard->end_raised, first, end);
    mark_changed(guard, first, end);
}

static void lower(struct guard *guard, size_t first, size_t end) {
    memset(guard->wanted + first, OPEN, end - first);
    mark_changed(guard, first, end);
}

void guard_lower(struct buffer *buffer) {
    struct guard *guard = buffer->guard;
    lower(guard, guard->first_raised, guard->end_raised);
    guard->first_raised = guard->end_raised = 0;
}

void guard_lower_pages(struct buffer *buffer, uint64_t *offset, uint64_t *end) {
    struct guard *guard = buffer->guard;
    size_t first, last;
    find_pages(guard, buffer->address + *offset, *end - *offset, &first, &last);
    lower(guard, first, last);
    *offset = guard->start - buffer->address + first * PAGE;
    *end = *offset + (last - first) * PAGE;
}

static void protect(struct guard *guard, size_t first, size_t end, enum level level) {
    static const int access[] = {PROT_READ | PROT_WRITE, PROT_READ, PROT_NONE};
    if (mprotect((void *)(guard->start + first * PAGE), (end - first) * PAGE, access[level]) == 0)
        memset(guard->actual + first, (int)level, end - first);
}

static void apply(struct guard *guard) {
    for (size_t page = guard->first_changed, end; page < guard->end_changed; page = end) {
        bool differs = false;
        for (end = page; end < guard->end_changed && guard->wanted[end] == guard->wanted[page];
             end++)
            differs |= guard->actual[end] != guard->wanted[end];
        if (differs)
            protect(guard, page, end, guard->wanted[page]);
    }
    guard->first_changed = guard->end_changed = 0;
}

void guard_apply(void) {
    for (size_t i = changed.count; i--;) {
        if (is_suspended && changed.items[i]->registered)
            continue;
        apply(changed.items[i]);
        changed.items[i] = changed.items[--changed.count];
    }
}

void guard_suspend_registered(bool suspended) {
    is_suspended = suspended;
    for (size_t i = 0; suspended && i < registered.count; i++) {
        struct guard *guard = registered.items[i];
        if (guard->end_raised)
            protect(guard, guard->first_raised, guard->end_raised, OPEN);
        mark_changed(guard, guard->first_raised, guard->end_raised);
    }
    guard_apply();
}

void guard_forget(struct buffer *buffer) {
    struct guard *guard = buffer->guard;
    if (!guard)
        return;
    guard_lower(buffer);
    apply(guard);
    for (size_t i = changed.count; i--;)
        if (changed.items[i] == guard)
            changed.items[i] = changed.items[--changed.count];
    for (size_t i = registered.count; i--;)
        if (registered.items[i] == guard)
            registered.items[i] = registered.items[--registered.count];
    free(guard->wanted);
    free(guard->actual);
    free(guard);
    buffer->guard = NULL;
}

/* It needs no lock. */
static bool can_be_guarded(uint64_t address) {
    return in_use && buffer_may_be_at(address);
}

/* The buffer that guards this page, or NULL. */
static struct buffer *guarding(uint64_t address) {
    struct buffer *buffer = buffer_near(address);
    return buffer && buffer->guard && (address - buffer->guard->start) / PAGE < buffer->guard->pages
               ? buffer
               : NULL;
}

static bool may_step(uint64_t page_address) {
    static uint64_t steps, steps_in_a_row, last_page;
    steps_in_a_row = page_address == last_page ? steps_in_a_row + 1 : 0;
    last_page = steps_in_a_row < MOST_STEPS_IN_A_ROW ? page_address : 0;
    return last_page && ++steps < MOST_STEPS && stepping_count < MOST_PAGES_OF_AN_INSTRUCTION;
}

static enum guard_outcome handle(struct buffer *buffer, uint64_t address, bool written,
                                 bool atomic) {
    static _Thread_local uint64_t retried;
    struct guard *guard = buffer->guard;
    size_t page = (address - guard->start) / PAGE;
    if (guard->actual[page] == OPEN) {
        /* Another thread has opened it meanwhile, unless the memory itself is gone. */
        bool again = retried == address && !host_memory_is_mapped(address);
        retried = address;
        return again ? GUARD_NOT_OURS : GUARD_RETRY;
    }
    if (in_flight_check_host(buffer, address - buffer->address, 1, written, atomic)) {
        guard_lower(buffer);
    } else if (may_step(address / PAGE * PAGE)) {
        protect(guard, page, page + 1, OPEN);
        stepping[stepping_count++] = address;
        return GUARD_STEP;
    }
    lower(guard, page, page + 1);
    guard_apply();
    return GUARD_RETRY;
}

enum guard_outcome guard_fault(uint64_t address, bool written, bool atomic) {
    if (!can_be_guarded(address))
        return GUARD_NOT_OURS;
    call_lock();
    struct buffer *buffer = guarding(address);
    enum guard_outcome outcome = buffer ? handle(buffer, address, written, atomic) : GUARD_NOT_OURS;
    call_unlock();
    return outcome;
}

bool guard_stepped(void) {
    if (!stepping_count)
        return false;
    call_lock();
    while (stepping_count) {
        uint64_t address = stepping[--stepping_count];
        struct buffer *buffer = guarding(address);
        size_t page = buffer ? (address - buffer->guard->start) / PAGE : 0;
        if (buffer)
            mark_changed(buffer->guard, page, page + 1);
    }
    guard_apply();
    call_unlock();
    return true;
}

void guard_open(const void *bytes, size_t size, bool written) {
    uint64_t address = (uintptr_t)bytes;
    if (!size || !buffer_may_be_at(address))
        return;
    call_lock();
    struct buffer *buffer = buffer_near(address);
    bool is_device_pointer = buffer && !buffer_is_host_visible(buffer);
    if (buffer && buffer->guard && buffer_holds(buffer, address, 1)) {
        size_t first, end;
        /* A read() may be given more room than it will fill. */
        in_flight_check_host(buffer, address - buffer->address, written ? 1 : size, written, false);
        find_pages(buffer->guard, address, size, &first, &end);
        lower(buffer->guard, first, end);
        guard_apply();
    }
    call_unlock();
    /* A device pointer gets its finding from the fault. */
    if (is_device_pointer)
        (void)*(const volatile uint8_t *)bytes;
}
