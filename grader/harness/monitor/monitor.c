/* The monitor's state, its records, and its start and end. */
#include "grader/harness/monitor/monitor.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <inttypes.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_RECORD = 2048, MOST_FRAMES = 48, MOST_FINDINGS = 200, SIGNAL_STACK = 256 << 10 };

struct monitor monitor;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct { uintptr_t bias, low, high; } program;

bool hiptutor_monitor_after_call(void) EXPORTED;

void monitor_lock(void) {
    pthread_mutex_lock(&lock);
}

void monitor_unlock(void) {
    pthread_mutex_unlock(&lock);
}

void *monitor_next(const char *name) {
    void *function = dlsym(RTLD_NEXT, name);
    if (function)
        return function;
    monitor_finding("unsupported", NULL, NULL, "This GPU runtime has no function %s.", name);
    _exit(EXIT_FAILURE);
}

struct site monitor_site(void) {
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES);
    struct site site = {0};
    for (int i = 0; i < count && site.depth < SITE_DEPTH; i++) {
        uintptr_t address = (uintptr_t)frames[i];
        if (address >= program.low && address < program.high)
            site.offsets[site.depth++] = address - program.bias;
    }
    return site;
}

void monitor_record(const char *format, ...) {
    char line[LONGEST_RECORD];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line - 1, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= (int)sizeof line - 1)
        return;
    line[length] = '\n';
    if (write(EXCHANGE_RECORD_DESCRIPTOR, line, (size_t)length + 1) < 0)
        return;
}

struct site_text {
    char numbers[SITE_DEPTH * 21 + 1];
};

static struct site_text site_text(const struct site *site) {
    struct site_text text = {""};
    for (int i = 0, used = 0; site && i < site->depth; i++)
        used += snprintf(text.numbers + used, sizeof text.numbers - (size_t)used, "%s%" PRIuPTR,
                         i ? "," : "", site->offsets[i]);
    return text;
}

void monitor_finding(const char *kind, const struct site *site, const struct allocation *allocation,
                     const char *format, ...) {
    static _Atomic int reported;
    if (reported++ >= MOST_FINDINGS)
        return;
    char message[LONGEST_RECORD / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    monitor_record("{\"record\":\"finding\",\"kind\":\"%s\",\"message\":\"%s\",\"stack\":[%s],"
                   "\"allocation_stack\":[%s]}",
                   kind, message, site_text(site).numbers,
                   site_text(allocation ? &allocation->site : NULL).numbers);
}

/* ROCm ends a program with abort(), from a thread of its own, when a kernel faults. */
static bool aborted_by_runtime(void) {
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES);
    for (int i = 0; i < count; i++) {
        Dl_info object;
        if ((uintptr_t)frames[i] >= program.low && (uintptr_t)frames[i] < program.high)
            return false;
        if (dladdr(frames[i], &object) &&
            (strstr(object.dli_fname, "libhsa-runtime") || strstr(object.dli_fname, "libamdhip64")))
            return true;
    }
    return false;
}

static const struct allocation *device_allocation_at(const unsigned char *address) {
    for (const struct allocation *at = monitor.allocations; at; at = at->next)
        if (at->kind == MEMORY_DEVICE && address >= at->start && address < at->start + at->bytes)
            return at;
    return NULL;
}

static void on_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    struct site site = monitor_site();
    const struct allocation *touched =
        number == SIGSEGV ? device_allocation_at(info->si_addr) : NULL;
    if (number == SIGABRT && monitor.launches && aborted_by_runtime())
        monitor_record("{\"record\":\"fault\",\"stack\":[%s]}",
                       site_text(&monitor.last_launch).numbers);
    else if (number == SIGXCPU)
        monitor_finding("hang", &site, NULL, "The host code was still here when its time ran out.");
    else if (touched)
        monitor_finding("device-pointer-on-host", &site, touched,
                        "Host code touched device memory. Copy it to the host first.");
    else
        monitor_finding("crash", &site, NULL, "The host code died here: %s.", strsignal(number));
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_signals(void) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU};
    static char stack[SIGNAL_STACK];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < sizeof fatal / sizeof fatal[0]; i++)
        sigaction(fatal[i], &action, NULL);
}

/* The first object is the program itself. */
static int find_program(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    program.bias = object->dlpi_addr;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X) {
            program.low = program.bias + segment->p_vaddr;
            program.high = program.low + segment->p_memsz;
        }
    }
    return 1;
}

__attribute__((constructor)) static void start(void) {
    char *options = getenv(EXCHANGE_MONITOR_VARIABLE);
    if (!options)
        return;
    monitor.mode = (enum monitor_mode)strtol(options, &options, 10);
    monitor.chosen_launch = strtoull(options, &options, 10);
    monitor.chosen_allocation = strtoull(options, &options, 10);
    dl_iterate_phdr(find_program, NULL);
    if (monitor.mode == MONITOR_GUARD) {
        /* The first backtrace loads a library, which a signal handler could not. */
        monitor_site();
        catch_signals();
    }
    monitor_record("{\"record\":\"monitor\"}");
}

void monitor_last_look(void) {
    if (monitor.mode == MONITOR_GUARD && monitor.unchecked_launches)
        guard_inspect(NEXT(API(DeviceSynchronize))(), true);
    monitor_lock();
    for (struct allocation *at = monitor.allocations; at; at = at->next)
        probe_watch(at);
    monitor_unlock();
}

bool hiptutor_monitor_after_call(void) {
    if (monitor.mode == MONITOR_TIME)
        return probe_report_time();
    monitor_last_look();
    return false;
}
