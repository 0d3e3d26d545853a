/* Call stacks of the host program, and their lines. */
#include "simulator/loader/host_site.h"

#include "simulator/loader/line_table.h"
#include "simulator/support/heap.h"
#include "simulator/support/options.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <pthread.h>
#include <search.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>
#include <unwind.h>

enum { DEEPEST_STACK = 32, DEEPEST_INLINING = 64 };

struct host_site {
    size_t depth;
    /* Each lies inside the instruction that made the call or was interrupted. */
    uintptr_t addresses[DEEPEST_STACK];
    bool placed;
    struct place place;
};

/* The program, or one of its libraries. */
struct binary {
    const struct link_map *map;
    Elf *elf; /* NULL if the file cannot be read */
    struct line_table *lines;
};

/* Recursive, because a signal handler may ask while its own thread is in here. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* The linker defines these around the simulator's own code. */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char __etext[] __attribute__((visibility("hidden")));

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data) {
    struct host_site *site = data;
    int interrupted;
    uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    if (address && (address < (uintptr_t)__ehdr_start || address >= (uintptr_t)__etext))
        site->addresses[site->depth++] = address - !interrupted;
    return site->depth < DEEPEST_STACK ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static int compare(const void *left, const void *right) {
    const struct host_site *a = left, *b = right;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return memcmp(a->addresses, b->addresses, a->depth * sizeof *a->addresses);
}

const struct host_site *host_site_capture(void) {
    static void *sites;
    struct host_site key = {0};
    _Unwind_Backtrace(add_frame, &key);
    pthread_mutex_lock(&lock);
    struct host_site **found = tfind(&key, &sites, compare);
    struct host_site *site = found ? *found : HEAP_NEW(struct host_site);
    if (!found) {
        *site = key;
        tsearch(site, &sites, compare);
    }
    pthread_mutex_unlock(&lock);
    return site;
}

static Elf *open_elf(const char *path) {
    int file = open(*path ? path : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file < 0 && !*path)
        file = open((const char *)getauxval(AT_EXECFN), O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    if (elf)
        elf_cntl(elf, ELF_C_FDREAD);
    close(file);
    return elf;
}

static const struct binary *binary_at(uintptr_t address) {
    static LIST(struct binary) binaries;
    Dl_info info;
    struct link_map *map;
    if (!dladdr1((void *)address, &info, (void **)&map, RTLD_DL_LINKMAP))
        return NULL;
    for (size_t i = 0; i < binaries.count; i++)
        if (binaries.items[i].map == map)
            return &binaries.items[i];
    Elf *elf = open_elf(map->l_name);
    return LIST_ADD(binaries, (struct binary){map, elf, line_table_new(elf)});
}

/* The stub that clang writes for a kernel has the kernel's line, not the launch's. */
static bool is_learners(const struct source_frame *frame) {
    return frame->line && options_is_learners(frame->file) &&
           !(frame->function && strstr(frame->function, "__device_stub__"));
}

static struct place find_place(const struct host_site *site) {
    for (size_t i = 0; i < site->depth; i++) {
        const struct binary *binary = binary_at(site->addresses[i]);
        if (!binary || !binary->elf)
            continue;
        struct source_frame frames[DEEPEST_INLINING];
        size_t count = line_table_frames(binary->lines, site->addresses[i] - binary->map->l_addr,
                                         frames, DEEPEST_INLINING);
        for (size_t j = 0; j < count; j++)
            if (is_learners(&frames[j]))
                return (struct place){frames[j].file, frames[j].line, frames[j].column};
    }
    return (struct place){0};
}

struct place host_site_place(const struct host_site *site) {
    if (!site)
        return (struct place){0};
    struct host_site *cache = (struct host_site *)site;
    pthread_mutex_lock(&lock);
    if (!site->placed)
        cache->place = find_place(site);
    cache->placed = true;
    pthread_mutex_unlock(&lock);
    return site->place;
}

const uint8_t *host_site_return_address(const struct host_site *site, size_t depth) {
    return depth < site->depth ? (const uint8_t *)site->addresses[depth] + 1 : NULL;
}

/* The largest, where one symbol names a part of another. */
static GElf_Sym find_variable(Elf *elf, uint64_t address) {
    GElf_Sym found = {0}, symbol;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        for (int i = 0; gelf_getsym(data, i, &symbol); i++)
            if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_size > found.st_size &&
                address - symbol.st_value < symbol.st_size)
                found = symbol;
    }
    return found;
}

bool host_site_variable(uint64_t address, uint64_t *start, uint64_t *size) {
    pthread_mutex_lock(&lock);
    const struct binary *binary = binary_at(address);
    GElf_Sym symbol = {0};
    if (binary && binary->elf) {
        symbol = find_variable(binary->elf, address - binary->map->l_addr);
        *start = binary->map->l_addr + symbol.st_value;
        *size = symbol.st_size;
    }
    pthread_mutex_unlock(&lock);
    return symbol.st_size;
}

struct frame_search {
    uint64_t address, end;
};

/* The return address is the last word below each frame's canonical address. */
static _Unwind_Reason_Code pass_frame(struct _Unwind_Context *context, void *data) {
    struct frame_search *search = data;
    uint64_t end = _Unwind_GetCFA(context) - sizeof(uintptr_t);
    if (end <= search->address)
        return _URC_NO_REASON;
    search->end = end;
    return _URC_END_OF_STACK;
}

uint64_t host_site_frame_end(uint64_t address) {
    struct frame_search search = {address, 0};
    if (address > (uintptr_t)&search)
        _Unwind_Backtrace(pass_frame, &search);
    return search.end;
}
