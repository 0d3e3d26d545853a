/* A gfx90a code object: its memory image, kernels, symbols and line tables. */
#ifndef SIMULATOR_LOADER_CODE_OBJECT_H
#define SIMULATOR_LOADER_CODE_OBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct code_object;

struct kernel_argument {
    const char
        *value_kind;  /* as in the metadata: "global_buffer", "by_value", "hidden_block_count_x" */
    const char *name; /* as in the source, without ".coerce"; NULL if unknown */
    uint32_t offset, size; /* inside kernarg_size */
};

/* The 64 bytes at a kernel's .kd symbol, as LLVM's AMDGPUUsage describes them. */
struct kernel_descriptor {
    uint32_t group_segment_fixed_size, private_segment_fixed_size, kernarg_size;
    uint8_t reserved0[4];
    int64_t kernel_code_entry_byte_offset;
    uint8_t reserved1[20];
    uint32_t compute_pgm_rsrc3, compute_pgm_rsrc1, compute_pgm_rsrc2;
    uint16_t kernel_code_properties, kernarg_preload;
    uint8_t reserved2[4];
};

struct kernel {
    struct code_object *object;
    const char *symbol; /* mangled */
    uint64_t entry;     /* an offset into the image, as are all offsets here */
    struct kernel_descriptor descriptor;
    const struct kernel_argument *arguments; /* the explicit ones first, in order */
    size_t argument_count, explicit_count;
    uint32_t kernarg_size, max_block_size, vgprs, sgprs;
    bool dynamic_stack;
};

struct code_symbol {
    const char *name; /* mangled */
    uint64_t offset, size;
    bool is_function;
};

/* One level of an inline chain. Strings live as long as the process, and equal files are one
 * pointer. */
struct source_frame {
    const char *function; /* its plain name, as "atomicAdd" or "__shfl_down"; NULL if unknown */
    const char *file;     /* NULL if unknown */
    int line, column;     /* 0 if unknown */
};

/* Copies and checks an ELF code object of at most `size` bytes. On failure gives NULL, and in
 * `*problem` a clause that says why, which the caller frees. */
struct code_object *code_object_open(const uint8_t *bytes, size_t size, char **problem);
void code_object_close(struct code_object *object);
/* Says that it came in an installed library, so that none of its files is taken for the learner's.
 */
void code_object_mark_library(struct code_object *object);
bool code_object_is_library(const struct code_object *object);
/* Whether it was built for gfx90a:sramecc-, which is not how an MI210 is set up. */
bool code_object_is_without_ecc(const struct code_object *object);

/* By mangled name; NULL if there is none. */
const struct kernel *code_object_kernel(const struct code_object *object, const char *symbol);
const struct code_symbol *code_object_symbol(const struct code_object *object, const char *name);
/* Kernels count from 0, in the order of the metadata. NULL past the last. */
const struct kernel *code_object_kernel_at(const struct code_object *object, uint64_t number);
uint64_t kernel_number(const struct kernel *kernel);

/* The bytes that it was opened from. */
const uint8_t *code_object_file(const struct code_object *object, size_t *size);

size_t code_object_image_size(const struct code_object *object);
/* Fills `image`, which is zeroed, and relocates it to stand at the device address `base`. */
void code_object_place(const struct code_object *object, uint8_t *image, uint64_t base);
/* The part of the image that holds instructions. */
void code_object_text(const struct code_object *object, uint64_t *offset, uint64_t *size);

/* The function or variable that covers the offset, or NULL. */
const struct code_symbol *code_object_symbol_at(const struct code_object *object, uint64_t offset);

/* The source of the instruction at `offset`, innermost first, through the inline chain up to the
 * real function. Gives at least that function where there is a symbol. Any thread may call it. */
size_t code_object_frames(struct code_object *object, uint64_t offset, struct source_frame *frames,
                          size_t most);

/* The kernel's name as in the source, without its parameters. */
const char *kernel_name(const struct kernel *kernel);

#endif
