/* hiprtc, which compiles kernels while the program runs. The real library does the work. We stand
 * in front of it because it would ask the real runtime which GPU to compile for, and so that the
 * kernels get the lines that findings need. */
#include "simulator/runtime/call.h"
#include "simulator/runtime/host_binary.h"
#include "simulator/runtime/link.h"
#include "simulator/support/heap.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* Before ROCm 5.3, and on Debian 13, hiprtc is part of the runtime. These are the names that the
 * linker uses, which the simulator's folder does not have. */
static const char *const LIBRARY_NAMES[] = {"libhiprtc.so", "libamdhip64.so"};

static void *real_library;

/* dlopen() would not search the folders that the program's own file names. */
static void *open_as_program_would(const char *name) {
    void *program = dlopen(NULL, RTLD_LAZY), *library = NULL;
    Dl_serinfo size;
    dlinfo(program, RTLD_DI_SERINFOSIZE, &size);
    Dl_serinfo *folders = memcpy(heap_zeroed(size.dls_size, 1), &size, sizeof size);
    dlinfo(program, RTLD_DI_SERINFO, folders);
    const Dl_serpath *paths = folders->dls_serpath;
    for (unsigned i = 0; i < folders->dls_cnt && !library; i++) {
        char *path = heap_format("%s/%s", paths[i].dls_name, name);
        library = dlopen(path, RTLD_LAZY);
        free(path);
    }
    free(folders);
    return library ? library : dlopen(name, RTLD_LAZY);
}

static void open_real_library(void) {
    for (size_t i = 0; i < sizeof LIBRARY_NAMES / sizeof *LIBRARY_NAMES && !real_library; i++)
        real_library = open_as_program_would(LIBRARY_NAMES[i]);
}

static void *real_function(const char *name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_real_library);
    void *function = real_library ? dlsym(real_library, name) : NULL;
    if (!function) {
        call_lock();
        call_unsupported("hiprtc of its own, and ROCm's is not installed with its headers");
    }
    return function;
}

#define REAL(name) ((__typeof__(&name))real_function(#name))

typedef struct rtc_program *rtc_program;
typedef int rtc_result;

#define FORWARD(name, parameters, ...)  \
    EXPORT rtc_result name parameters { \
        return REAL(name)(__VA_ARGS__); \
    }
/* clang-format off */
FORWARD(hiprtcVersion, (int *major, int *minor), major, minor)
FORWARD(hiprtcAddNameExpression, (rtc_program program, const char *name), program, name)
FORWARD(hiprtcDestroyProgram, (rtc_program *program), program)
FORWARD(hiprtcGetLoweredName, (rtc_program program, const char *name, const char **lowered),
        program, name, lowered)
FORWARD(hiprtcGetProgramLog, (rtc_program program, char *log), program, log)
FORWARD(hiprtcGetProgramLogSize, (rtc_program program, size_t *size), program, size)
FORWARD(hiprtcGetCode, (rtc_program program, char *code), program, code)
FORWARD(hiprtcGetCodeSize, (rtc_program program, size_t *size), program, size)
FORWARD(hiprtcGetBitcode, (rtc_program program, char *code), program, code)
FORWARD(hiprtcGetBitcodeSize, (rtc_program program, size_t *size), program, size)
/* clang-format on */

EXPORT const char *hiprtcGetErrorString(rtc_result result) {
    return REAL(hiprtcGetErrorString)(result);
}

/* The linker always asks the real runtime for its GPU. */
EXPORT void hiprtcLinkCreate(void) {
    call_lock();
    call_unsupported("hiprtc's linker");
}
#define LINKER_TOO(name) EXPORT void name(void) __attribute__((alias("hiprtcLinkCreate")));
LINKER_TOO(hiprtcLinkAddData)
LINKER_TOO(hiprtcLinkAddFile)
LINKER_TOO(hiprtcLinkComplete)
LINKER_TOO(hiprtcLinkDestroy)

#define IS_CALLED_BY_ROCM host_binary_at((uintptr_t)__builtin_return_address(0)).is_rocm

/* The line on which the file holds the source word for word, as in a raw string; or 0. */
static int line_within(const char *path, const char *source) {
    FILE *file = fopen(path, "re");
    char *text = NULL;
    size_t capacity = 0;
    const char *found =
        file && getdelim(&text, &capacity, '\0', file) > 0 ? strstr(text, source) : NULL;
    int line = found != NULL;
    for (const char *at = text; found && at < found; at++)
        line += *at == '\n';
    free(text);
    if (file)
        fclose(file);
    return line;
}

/* The compiler would name a temporary file. */
static char *with_own_lines(const char *source, const char *name) {
    struct place caller = host_site_place(host_site_capture());
    int line = caller.file ? line_within(caller.file, source) : 0;
    name = line ? caller.file : name && *name ? name : "hiprtc source";
    if (strpbrk(name, "\"\\\n"))
        return heap_format("%s", source);
    return heap_format("#line %d \"%s\"\n%s", line ? line : 1, name, source);
}

EXPORT rtc_result hiprtcCreateProgram(rtc_program *program, const char *source, const char *name,
                                      int header_count, const char **headers,
                                      const char **header_names) {
    char *placed = source && !IS_CALLED_BY_ROCM ? with_own_lines(source, name) : NULL;
    rtc_result result = REAL(hiprtcCreateProgram)(program, placed ? placed : source, name,
                                                  header_count, headers, header_names);
    free(placed);
    return result;
}

EXPORT rtc_result hiprtcCompileProgram(rtc_program program, int count, const char *const *given) {
    ARRAY(const char *) options = {0};
    bool names_gpu = false;
    for (int i = 0; given && i < count; i++) {
        ARRAY_PUSH(options, given[i]);
        names_gpu |= strstr(given[i], "--offload-arch") || strstr(given[i], "--gpu-architecture");
    }
    if (!names_gpu)
        ARRAY_PUSH(options, "--gpu-architecture=gfx90a");
    if (!IS_CALLED_BY_ROCM)
        ARRAY_PUSH(options, "-gline-tables-only");
    rtc_result result = REAL(hiprtcCompileProgram)(program, (int)options.count, options.items);
    ARRAY_FREE(options);
    return result;
}
