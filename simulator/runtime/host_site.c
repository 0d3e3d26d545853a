/* Call stacks of the host program, and their lines. */
#include "simulator/runtime/host_site.h"

#include "simulator/protocol/learners_file.h"
#include "simulator/runtime/host_binary.h"
#include "simulator/runtime/link.h"
#include "simulator/support/heap.h"

#include <dlfcn.h>
#include <pthread.h>
#include <search.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

enum { DEEPEST_STACK = 32, DEEPEST_INLINING = 64 };

struct host_site {
    size_t depth;
    /* Each lies inside the instruction that made the call or was interrupted. */
    uintptr_t addresses[DEEPEST_STACK];
    bool placed, in_header, in_library;
    struct place place;
};

/* Recursive, because a signal handler may ask while its own thread is in here. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* The sites have a lock of their own, because malloc() takes it, under any lock of its caller's. */
static pthread_mutex_t sites_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static _Thread_local __attribute__((tls_model("initial-exec"))) volatile bool is_capturing;

/* The linker defines these around the simulator's own code. */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char __etext[] __attribute__((visibility("hidden")));

/* A library's code lies between its start and its data. */
static uintptr_t left_out_start, left_out_end;

void host_site_leave_out(uintptr_t data) {
    Dl_info library;
    if (!dladdr((void *)data, &library))
        return;
    left_out_start = (uintptr_t)library.dli_fbase;
    left_out_end = data;
}

bool host_site_is_ours(uintptr_t address) {
    return (address >= (uintptr_t)__ehdr_start && address < (uintptr_t)__etext) ||
           (address >= left_out_start && address < left_out_end);
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data) {
    struct host_site *site = data;
    int interrupted;
    uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    if (address && !host_site_is_ours(address))
        site->addresses[site->depth++] = address - !interrupted;
    return site->depth < DEEPEST_STACK ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static int compare(const void *left, const void *right) {
    const struct host_site *a = left, *b = right;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return memcmp(a->addresses, b->addresses, a->depth * sizeof *a->addresses);
}

static void lock_sites(void) {
    pthread_mutex_lock(&sites_lock);
}

static void unlock_sites(void) {
    pthread_mutex_unlock(&sites_lock);
}

static void renew_sites_lock(void) {
    sites_lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(lock_sites, unlock_sites, renew_sites_lock);
}

static const struct host_site *intern(const struct host_site *key) {
    static void *sites;
    lock_sites();
    struct host_site **found = tfind(key, &sites, compare);
    struct host_site *site = found ? *found : HEAP_NEW(struct host_site);
    if (!found) {
        *site = *key;
        tsearch(site, &sites, compare);
    }
    unlock_sites();
    return site;
}

const struct host_site *host_site_capture(void) {
    struct host_site key = {0};
    bool was_capturing = is_capturing;
    is_capturing = true;
    _Unwind_Backtrace(add_frame, &key);
    const struct host_site *site = intern(&key);
    is_capturing = was_capturing;
    return site;
}

const struct host_site *host_site_beside(const struct host_site *site,
                                         const struct host_site *other) {
    size_t shared = 0;
    while (shared < site->depth && shared < other->depth &&
           site->addresses[site->depth - 1 - shared] == other->addresses[other->depth - 1 - shared])
        shared++;
    if (!shared || shared == site->depth)
        return site;
    struct host_site key = {.depth = shared + 1};
    memcpy(key.addresses, site->addresses + site->depth - key.depth,
           key.depth * sizeof *key.addresses);
    const struct host_site *outer = intern(&key);
    return host_site_place(outer).file ? outer : site;
}

bool host_site_is_capturing(void) {
    return is_capturing;
}

/* The stub that clang writes for a kernel has the kernel's line, not the launch's. */
static bool is_learners(const struct source_frame *frame) {
    return frame->line && is_learners_file(&the_options()->sources, frame->file) &&
           !(frame->function && strstr(frame->function, "__device_stub__"));
}

static struct place find_place(struct host_site *site) {
    for (size_t i = 0; i < site->depth; i++) {
        struct host_binary binary = host_binary_at(site->addresses[i]);
        site->in_library |= binary.is_rocm;
        /* Reading a large library's DWARF would take seconds, and find no line of the learner's. */
        if (!binary.elf || binary.is_rocm)
            continue;
        struct source_frame frames[DEEPEST_INLINING];
        size_t count = line_table_frames(binary.lines, site->addresses[i] - binary.base, frames,
                                         DEEPEST_INLINING);
        site->in_header |= !i && count && frames[0].line && !is_learners(&frames[0]);
        for (size_t j = 0; j < count; j++) {
            const char *file = frames[j].file;
            if (is_learners(&frames[j]))
                return (struct place){file, frames[j].line, frames[j].column};
            site->in_library |= !binary.is_library && is_library_file(file) &&
                                !is_learners_file(&the_options()->sources, file);
        }
    }
    return (struct place){0};
}

struct place host_site_place(const struct host_site *site) {
    if (!site)
        return (struct place){0};
    struct host_site *cache = (struct host_site *)site;
    pthread_mutex_lock(&lock);
    if (!site->placed)
        cache->place = find_place(cache);
    cache->placed = true;
    pthread_mutex_unlock(&lock);
    return site->place;
}

bool host_site_is_direct(const struct host_site *site) {
    host_site_place(site);
    return !site->in_header && !site->in_library;
}

bool host_site_is_in_library(const struct host_site *site) {
    host_site_place(site);
    return site && site->in_library;
}

bool host_site_is_outside(const struct host_site *site, uintptr_t function) {
    const struct host_site *now = host_site_capture();
    if (gettid() != getpid() || !site->depth || !now->depth || site->depth == DEEPEST_STACK ||
        site->addresses[site->depth - 1] != now->addresses[now->depth - 1])
        return false;
    for (size_t i = 0; i < site->depth; i++)
        if ((uintptr_t)_Unwind_FindEnclosingFunction((char *)site->addresses[i] + 1) == function)
            return false;
    return true;
}

const uint8_t *host_site_return_address(const struct host_site *site, size_t depth) {
    return depth < site->depth ? (const uint8_t *)site->addresses[depth] + 1 : NULL;
}
