/* Opening the files that the host program is made of, each once. */
#include "simulator/runtime/host_binary.h"

#include "simulator/support/heap.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <unistd.h>

struct opened {
    const struct link_map *map;
    struct host_binary binary;
};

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

static bool matches(const char *path, const char *const *patterns) {
    while (*patterns && fnmatch(*patterns, path, 0) != 0)
        patterns++;
    return *patterns;
}

/* A cluster keeps ROCm anywhere, so its libraries are known by name. */
static bool is_rocm(const char *path) {
    return matches(path, (const char *[]){"*/libroc*.so*", "*/libhip*.so*", "*/librccl.so*", NULL});
}

static bool is_installed_library(const char *path) {
    return is_rocm(path) ||
           matches(path, (const char *[]){"/usr/lib*", "/lib*/*", "/opt/rocm*", NULL});
}

static struct host_binary open_once(const struct link_map *map) {
    static ARRAY(struct opened) all;
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].map == map)
            return all.items[i].binary;
    Elf *elf = open_elf(map->l_name);
    struct host_binary binary = {map->l_addr, elf, line_table_new(elf),
                                 is_installed_library(map->l_name), is_rocm(map->l_name)};
    if (binary.is_library)
        line_table_mark_library(binary.lines);
    return ARRAY_PUSH(all, (struct opened){map, binary})->binary;
}

struct host_binary host_binary_at(uintptr_t address) {
    /* Recursive, because a signal handler may ask while its own thread is in here. */
    static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    Dl_info info;
    struct link_map *map;
    if (!dladdr1((void *)address, &info, (void **)&map, RTLD_DL_LINKMAP))
        return (struct host_binary){0};
    pthread_mutex_lock(&lock);
    struct host_binary binary = open_once(map);
    pthread_mutex_unlock(&lock);
    return binary;
}
