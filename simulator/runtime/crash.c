/* What a signal says about the learner's mistake. */
#include "simulator/runtime/crash.h"

#include "simulator/runtime/buffer.h"
#include "simulator/runtime/call.h"
#include "simulator/runtime/error.h"
#include "simulator/runtime/event.h"
#include "simulator/runtime/finding.h"
#include "simulator/runtime/host_heap.h"
#include "simulator/runtime/queue.h"
#include "simulator/runtime/refusal.h"
#include "simulator/runtime/transfer.h"

#include "simulator/runtime/host_memory.h"
#include "simulator/runtime/link.h"
#include <assert.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { NEAR_NULL = 1 << 16, NEAR_STACK = 1 << 16 };

static void report(enum finding_kind kind, const struct buffer *buffer, struct phrase message,
                   const char *advice) {
    const struct host_site *site = host_site_capture();
    if (kind == FINDING_DEVICE_POINTER_ON_HOST && !finding_is_new(kind, site))
        return;
    struct finding_record *finding = finding_start(kind, site, message.text);
    if (kind == FINDING_DEVICE_POINTER_ON_HOST && host_site_is_in_library(site))
        advice =
            "Which of this call's arguments does the library read or write on the host? Single "
            "numbers, such as a factor or a result, usually go by a host address.";
    if (buffer)
        finding_relate_buffer(finding, buffer);
    /* A program asks for such memory in order to share it with the host. */
    if (kind == FINDING_DEVICE_POINTER_ON_HOST && !buffer->freed &&
        (buffer->flags == HIP_FINE_GRAINED || buffer->flags == HIP_UNCACHED))
        finding->severity = SEVERITY_WARNING;
    finding_send(finding, advice);
}

static void report_buffer(const struct crash *crash, const struct buffer *buffer) {
    const char *verb = crash->written ? "wrote" : "read";
    struct phrase whole = finding_buffer(buffer);
    uint64_t offset = crash->address - buffer->address;
    struct phrase part = offset < buffer->size ? finding_range(buffer, offset, 1)
                         : (int64_t)offset < 0 ? (struct phrase){"before the start"}
                                               : (struct phrase){"past the end"};
    if (host_heap_is_in_free(crash->instruction))
        report(FINDING_INVALID_FREE, buffer, phrase("free() or delete was given %s.", whole.text),
               "They take only what malloc() or new returned. Which call matches this allocation?");
    else if (!buffer_is_host_visible(buffer))
        report(FINDING_DEVICE_POINTER_ON_HOST, buffer,
               phrase("The host %s %s of %s.", verb, part.text, whole.text),
               "That address is for kernels and HIP calls. A few machines let the host use it, "
               "slowly; on the rest this crashes. Where does the host keep its own copy of this "
               "data?");
    else if (buffer->freed)
        report(FINDING_USE_AFTER_FREE, buffer,
               phrase("The host %s %s of %s, which was freed%s.", verb, part.text, whole.text,
                      finding_line(buffer->freed_at).text),
               "Where is this buffer used for the last time?");
    else
        report(FINDING_OUT_OF_BOUNDS, buffer,
               phrase("The host %s %s of %s.", verb, part.text, whole.text),
               "How many elements does it have, and how far does this index go?");
}

static void report_transfer(const struct work *work, const struct crash *crash) {
    const struct transfer *transfer = &work->transfer;
    bool is_destination = !buffer_near(transfer->shape.to.address) &&
                          (crash->written || buffer_near(transfer->shape.from.address));
    uint64_t start = is_destination ? transfer->shape.to.address : transfer->shape.from.address;
    bool starts_well = host_memory_is_mapped(start) && crash->address != start;
    struct finding_record *finding = report_finding(
        FINDING_OUT_OF_BOUNDS, host_site_place(work->site),
        starts_well ? "%s copies %" PRIu64 " bytes, which is more than its %s on the host holds."
                    : "%s copies %" PRIu64 " bytes, but its %s does not point to usable memory.",
        work->call, transfer_bytes(&transfer->shape), is_destination ? "destination" : "source");
    finding_send(finding, "Where does that pointer get its value, and how many bytes are there?");
}

static void report_bad_access(const struct crash *crash) {
    const struct buffer *buffer = crash->code > 0 ? buffer_near(crash->address) : NULL;
    const char *verb = crash->written ? "wrote" : "read";
    if (transfer_in_progress())
        report_transfer(transfer_in_progress(), crash);
    else if (buffer)
        report_buffer(crash, buffer);
    else if (crash->code == SI_KERNEL || crash->code <= 0)
        report(FINDING_CRASH, NULL, (struct phrase){"The host used a pointer that is no address."},
               "Where does the pointer on this line get its value?");
    else if (crash->address - crash->stack + NEAR_STACK < (uint64_t)2 * NEAR_STACK ||
             (crash->address > crash->stack && !host_memory_is_mapped(crash->stack)))
        report(FINDING_CRASH, NULL, (struct phrase){"The host ran out of stack."},
               "Is there a very large local array, or a recursion that does not end?");
    else if (crash->address < NEAR_NULL)
        report(FINDING_CRASH, NULL, phrase("The host %s through a null pointer.", verb),
               "Where should the pointer on this line get its value?");
    else
        report(FINDING_CRASH, NULL,
               phrase("The host %s memory that is not the program's to %s.", verb,
                      crash->written ? "write" : "read"),
               "Is an index on this line out of range, or a pointer not set?");
}

/* Whether a C library function of this name is on the stack. */
static bool is_inside(const char *prefix) {
    const struct host_site *site = host_site_capture();
    const uint8_t *address;
    for (size_t depth = 0; (address = host_site_return_address(site, depth)); depth++) {
        Dl_info info;
        if (dladdr(address - 1, &info) && info.dli_sname && strstr(info.dli_sname, prefix))
            return true;
    }
    return false;
}

static _Thread_local bool assert_has_failed;

/* Stands in front of the C library's, which from glibc 2.41 leaves no frame of its name. */
EXPORT void __assert_fail(const char *assertion, const char *file, unsigned line,
                          const char *function) {
    __typeof__(__assert_fail) *next = dlsym(RTLD_NEXT, "__assert_fail");
    assert_has_failed = true;
    next(assertion, file, line, function);
    abort();
}

static void report_abort(void) {
    if (assert_has_failed)
        report(FINDING_CRASH, NULL, (struct phrase){"An assert failed in the host code."},
               "Its condition is in the program's error output. What made it false?");
    else if (is_inside("terminate"))
        report(FINDING_CRASH, NULL, (struct phrase){"An exception was thrown and never caught."},
               "The program's error output names it. What made this line throw?");
    else if (is_inside("free") || is_inside("alloc"))
        report(
            FINDING_CRASH, NULL,
            (struct phrase){"The C library found the host's heap damaged, or a bad pointer freed."},
            "The cause may be earlier. Is a host array written past its end, or freed twice?");
    else
        report(FINDING_CRASH, NULL, (struct phrase){"The program was aborted."},
               "What does its error output say just before?");
}

bool crash_outlive(const struct crash *crash) {
    struct buffer *buffer = crash->code > 0 ? buffer_holding(crash->address) : NULL;
    if (!buffer || buffer->kind != MEMORY_DEVICE || transfer_in_progress() ||
        crash->address == crash->instruction || host_heap_is_in_free(crash->instruction))
        return false;
    call_lock();
    report_buffer(crash, buffer);
    bool open = !buffer->freed && (buffer->exposed || queue_is_idle()) && buffer_expose(buffer);
    call_unlock();
    return open;
}

void crash_report(const struct crash *crash) {
    if (crash->signal == SIGSEGV || crash->signal == SIGBUS)
        report_bad_access(crash);
    else if (crash->signal == SIGABRT)
        report_abort();
    else if (crash->signal == SIGFPE)
        report(FINDING_CRASH, NULL, (struct phrase){"The host divided an integer by zero."},
               "For which input is the divisor on this line 0?");
    else
        report(
            FINDING_CRASH, NULL,
            (struct phrase){"The host reached a place that the compiler took to be unreachable."},
            "Does a function end without returning its value?");
    crash_report_causes();
}

void crash_report_causes(void) {
    refusal_report();
    error_report_unchecked();
    event_report_unanswered();
}

void crash_report_endless(void) {
    report(FINDING_HANG, NULL,
           (struct phrase){"The host code used up its time, and was here when it was stopped."},
           "What should end the loop around this line, and does it ever happen?");
}
