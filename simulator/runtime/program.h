/* The program's fat binaries, and the kernels and variables that it has registered from them. A
 * binary is opened when it is first used; one that cannot be ends the program as `unsupported`. */
#ifndef SIMULATOR_RUNTIME_PROGRAM_H
#define SIMULATOR_RUNTIME_PROGRAM_H

#include "simulator/loader/code_object.h"
#include "simulator/runtime/hip.h"
#include "simulator/runtime/link.h"

/* A fat binary or a code object. Each device that uses it has a copy, with variables of its own. */
struct binary;

struct function {
    struct binary *binary;
    const struct kernel *kernel;
};

/* The device's number for its copy. One that the program loaded itself is on only the device that
 * was current then, and gives 0 for any other. */
uint64_t program_module(struct binary *binary, unsigned ordinal);
/* One that the program loads itself. The image is copied. */
struct binary *program_load(const uint8_t *image, size_t size);
/* By mangled name. Its `kernel` is NULL if there is none. */
struct function program_kernel(struct binary *binary, const char *name);
/* A variable, by mangled name. Either result may be NULL. */
bool program_locate(struct binary *binary, const char *name, uint64_t *address, size_t *size);

/* By the address that stands for a kernel on the host. NULL if there is none. */
const struct function *program_function(const void *host);

/* Replaces the host's address of a variable with the device's address of `offset` in it, checking
 * that `size` bytes fit there. */
enum hip_error program_resolve(uint64_t *address, size_t offset, size_t size);
/* The name of the device variable that this host address stands for, or NULL. */
const char *program_variable_name(uint64_t host);

#endif
