/* What the loader keeps of a code object. Private to this folder. */
#ifndef SIMULATOR_LOADER_CONTENTS_H
#define SIMULATOR_LOADER_CONTENTS_H

#include "simulator/loader/code_object.h"
#include "simulator/support/heap.h"

#include <libelf.h>

/* Bytes of the file that belong at `offset` in the image. */
struct segment {
    uint64_t offset, file_offset, size;
};

/* A word of the image that holds an address: (base + target) >> shift, cut to `size` bytes. */
struct relocation {
    uint64_t offset, target;
    uint8_t size, shift;
};

struct code_object {
    uint8_t *file;
    size_t file_size;
    Elf *elf;
    uint64_t image_size, text_offset, text_size;
    ARRAY(struct segment) segments;
    ARRAY(struct relocation) relocations;
    ARRAY(struct code_symbol) symbols; /* by offset */
    const struct code_symbol **symbols_by_name;
    ARRAY(struct kernel) kernels;
    struct line_table *lines;
    bool is_library, is_without_ecc;
};

/* Fills in `kernels` from the MessagePack note. Gives NULL, or what is wrong. */
const char *metadata_read(struct code_object *object, const char *note, size_t size);

#endif
