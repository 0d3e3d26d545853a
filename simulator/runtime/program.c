/* What the compiler's start-up code registers, and HIP's functions for symbols. */
#include "simulator/runtime/program.h"

#include "simulator/loader/bundle.h"
#include "simulator/loader/name.h"
#include "simulator/runtime/buffer.h"
#include "simulator/runtime/call.h"
#include "simulator/runtime/finding.h"
#include "simulator/runtime/handle.h"
#include "simulator/runtime/host_binary.h"
#include "simulator/runtime/host_memory.h"
#include "simulator/runtime/link.h"
#include "simulator/runtime/ordinal.h"
#include "simulator/runtime/refusal.h"
#include "simulator/support/heap.h"

#include <search.h>
#include <string.h>
#include <sys/stat.h>

enum { WRAPPER_MAGIC = 0x48495046 };

struct fat_binary_wrapper {
    uint32_t magic, version;
    const uint8_t *bundle;
};

/* A binary on one device. `module` is 0 until it is needed there. */
struct copy {
    uint64_t module;
    struct buffer *image;
};

struct binary {
    const uint8_t *bundle;      /* NULL in one that the program loads itself */
    struct code_object *object; /* NULL until it is used */
    bool is_library;
    unsigned home; /* the device of one that the program loads itself */
    struct copy copies[MOST_DEVICES];
    ARRAY(struct symbol *) managed;
};

/* A kernel or a variable. */
struct symbol {
    uint64_t host;
    struct binary *binary;
    const char *name; /* mangled */
    size_t size;
    bool is_variable, is_managed;
    struct function function; /* of a kernel, once it is used */
};

static ARRAY(struct binary *) binaries;
static void *symbols;

static int compare(const void *left, const void *right) {
    const struct symbol *a = left, *b = right;
    return (a->host > b->host) - (a->host < b->host);
}

static struct symbol *find_symbol(uint64_t host) {
    struct symbol **found = tfind(&(struct symbol){.host = host}, &symbols, compare);
    return found ? *found : NULL;
}

static struct symbol *add_symbol(struct symbol symbol) {
    struct symbol *kept = find_symbol(symbol.host);
    if (kept) {
        *kept = symbol;
        return kept;
    }
    kept = HEAP_NEW(struct symbol);
    *kept = symbol;
    tsearch(kept, &symbols, compare);
    return kept;
}

static _Noreturn void refuse(const char *why) {
    finding_send(report_finding(FINDING_UNSUPPORTED, host_site_place(call_site()),
                                "The simulator cannot run this program's GPU code: %s.", why),
                 "Build it again with hipcc --offload-arch=gfx90a.");
    stop_program();
}

static void bind_managed(const struct symbol *variable, uint64_t module) {
    link_ask((struct request){.kind = REQUEST_BIND, .bind = {module, variable->host}},
             (struct payload){(const uint8_t *)variable->name, strlen(variable->name)});
}

/* The device takes the program's own code from the grader's copy of the file. A library's code, or
 * what the program loads for itself, has to be sent. */
static struct reply load_on_device(const struct binary *binary, unsigned ordinal) {
    const struct host_options *options = the_options();
    struct stat program;
    struct request request = {.kind = REQUEST_LOAD,
                              .load = {.ordinal = ordinal, .is_library = binary->is_library}};
    struct payload code = {0};
    if (binary->bundle && options->program_inode && stat("/proc/self/exe", &program) == 0 &&
        program.st_ino == options->program_inode && program.st_dev == options->program_device)
        request.load.program_offset = host_memory_program_offset(binary->bundle);
    if (!request.load.program_offset)
        code.bytes = code_object_file(binary->object, &code.size);
    return link_ask(request, code).reply;
}

/* The library opens the code too, to learn its kernels' arguments and its variables' names. */
static void open_image(struct binary *binary, const uint8_t *image, size_t size) {
    char *problem = NULL;
    binary->object = bundle_open(image, size, &problem);
    if (!binary->object)
        refuse(problem);
}

static struct code_object *object_of(struct binary *binary) {
    if (binary->object)
        return binary->object;
    if (!binary->bundle)
        refuse("its fat binary is missing or damaged");
    binary->is_library = host_binary_at((uintptr_t)binary->bundle).is_library;
    open_image(binary, binary->bundle, host_memory_readable(binary->bundle));
    return binary->object;
}

static const struct copy *copy_on(struct binary *binary, unsigned ordinal) {
    struct code_object *object = object_of(binary);
    struct copy *copy = &binary->copies[binary->bundle ? ordinal : binary->home];
    if (copy->module)
        return copy;
    struct reply reply = load_on_device(binary, (unsigned)(copy - binary->copies));
    *copy = (struct copy){reply.module, buffer_of(&reply.allocation)};
    copy->image->object = object;
    ARRAY_EACH(variable, binary->managed)
        bind_managed(*variable, copy->module);
    return copy;
}

uint64_t program_module(struct binary *binary, unsigned ordinal) {
    const struct copy *copy = copy_on(binary, ordinal);
    return copy->image->ordinal == ordinal ? copy->module : 0;
}

/* rocBLAS loads its products from files, and rocFFT compiles its kernels as it runs. */
struct binary *program_load(const uint8_t *image, size_t size) {
    struct binary *binary = HEAP_NEW(struct binary);
    binary->home = ordinal_current();
    binary->is_library =
        host_binary_at((uintptr_t)host_site_return_address(call_site(), 0)).is_rocm;
    open_image(binary, image, size);
    return binary;
}

/* With -fgpu-rdc, several source files register one bundle, and share its variables. */
EXPORT struct binary *__hipRegisterFatBinary(const struct fat_binary_wrapper *wrapper) {
    const uint8_t *bundle = wrapper->magic == WRAPPER_MAGIC ? wrapper->bundle : NULL;
    struct binary *binary = NULL;
    call_lock();
    for (size_t i = 0; bundle && i < binaries.count; i++)
        if (binaries.items[i]->bundle == bundle)
            binary = binaries.items[i];
    if (!binary) {
        binary = *ARRAY_PUSH(binaries, HEAP_NEW(struct binary));
        binary->bundle = bundle;
    }
    call_unlock();
    return binary;
}

/* Its symbols stay, as destructors that run later may still use them. */
EXPORT void __hipUnregisterFatBinary(struct binary *binary) {
    call_lock();
    for (size_t i = 0; i < binaries.count; i++)
        if (binaries.items[i] == binary)
            binaries.items[i] = binaries.items[--binaries.count];
    call_unlock();
}

/* This and the next are passed further arguments, which ROCm ignores too. */
EXPORT void __hipRegisterFunction(struct binary *binary, uint64_t host, const char *name) {
    call_lock();
    add_symbol((struct symbol){.host = host, .binary = binary, .name = name});
    call_unlock();
}

EXPORT void __hipRegisterVar(struct binary *binary, uint64_t host, const char *name) {
    call_lock();
    add_symbol((struct symbol){.host = host, .binary = binary, .name = name, .is_variable = true});
    call_unlock();
}

EXPORT void __hipRegisterManagedVar(struct binary *binary, uint64_t *pointer,
                                    const uint8_t *initial, const char *name, size_t size) {
    call_begin(__func__);
    struct buffer *buffer = buffer_allocate(MEMORY_MANAGED, 0, size ? size : 1);
    if (!buffer)
        report_out_of_memory();
    buffer->permanent = true;
    memcpy((uint8_t *)buffer->address, initial, size);
    *pointer = buffer->address;
    struct symbol *variable = add_symbol((struct symbol){.host = *pointer,
                                                         .binary = binary,
                                                         .name = name,
                                                         .size = size,
                                                         .is_variable = true,
                                                         .is_managed = true});
    ARRAY_PUSH(binary->managed, variable);
    for (unsigned i = 0; i < MOST_DEVICES; i++)
        if (binary->copies[i].module)
            bind_managed(variable, binary->copies[i].module);
    call_end(hipSuccess);
}

/* Declaring one does no harm; using it is unsupported. */
EXPORT void __hipRegisterTexture(void) {}
EXPORT void __hipRegisterSurface(void) {}

struct function program_kernel(struct binary *binary, const char *name) {
    return (struct function){binary, code_object_kernel(object_of(binary), name)};
}

const struct function *program_function(const void *host) {
    struct symbol *symbol = find_symbol((uintptr_t)host);
    if (!symbol || symbol->is_variable)
        return NULL;
    if (!symbol->function.kernel)
        symbol->function = program_kernel(symbol->binary, symbol->name);
    return symbol->function.kernel ? &symbol->function : NULL;
}

const char *program_variable_name(uint64_t host) {
    const struct symbol *symbol = find_symbol(host);
    return symbol && symbol->is_variable ? name_of_symbol(symbol->name) : NULL;
}

bool program_locate(struct binary *binary, const char *name, uint64_t *address, size_t *size) {
    const struct code_symbol *symbol = code_object_symbol(object_of(binary), name);
    if (!symbol || symbol->is_function)
        return false;
    (void)GIVE(address, copy_on(binary, ordinal_current())->image->address + symbol->offset);
    (void)GIVE(size, symbol->size);
    return true;
}

static enum hip_error locate(uint64_t host, uint64_t *address, size_t *size) {
    const struct symbol *symbol = find_symbol(host);
    if (!symbol || !symbol->is_variable)
        return hipErrorInvalidSymbol;
    if (!symbol->is_managed)
        return program_locate(symbol->binary, symbol->name, address, size) ? hipSuccess
                                                                           : hipErrorInvalidSymbol;
    (void)GIVE(address, host);
    (void)GIVE(size, symbol->size);
    return hipSuccess;
}

enum hip_error program_resolve(uint64_t *address, size_t offset, size_t size) {
    uint64_t host = *address;
    size_t whole = 0;
    enum hip_error status = locate(host, address, &whole);
    *address += offset;
    if (status != hipSuccess || (offset <= whole && size <= whole - offset))
        return status;
    refusal_hold(finding_at(FINDING_OUT_OF_BOUNDS, call_site(),
                            "%s copies %zu bytes at offset %zu of %s, which has %zu bytes.",
                            call_name(), size, offset, program_variable_name(host), whole),
                 "The size and the offset are in bytes. How large is the variable declared?");
    return hipErrorInvalidValue;
}

HIP_API hipGetSymbolAddress(uint64_t *address, uint64_t symbol) {
    return CALL(address ? locate(symbol, address, NULL) : hipErrorInvalidValue);
}

HIP_API hipGetSymbolSize(size_t *size, uint64_t symbol) {
    return CALL(size ? locate(symbol, NULL, size) : hipErrorInvalidValue);
}

HIP_API hipGetFuncBySymbol(hip_handle *handle, const void *host) {
    call_begin(__func__);
    struct function *function = (struct function *)program_function(host);
    return call_end(function ? GIVE(handle, handle_new(HANDLE_FUNCTION, function))
                             : hipErrorInvalidDeviceFunction);
}
