/* Reading a code object's ELF file. Nothing in it is trusted. */
#include "simulator/loader/contents.h"
#include "simulator/loader/line_table.h"
#include "simulator/loader/name.h"

#include <gelf.h>
#include <string.h>

/* From LLVM's AMDGPUUsage. */
enum { MACHINE_MASK = 0xff, MACHINE_GFX90A = 0x3f, NOTE_METADATA = 32 };
enum { SRAM_ECC_MASK = 0xc00, SRAM_ECC_OFF = 0x800 };
enum { ABI_OF_VERSION_4 = 2, ABI_OF_VERSION_6 = 4 };
enum {
    RELOCATE_NONE = 0,
    RELOCATE_ABS32_LO = 1,
    RELOCATE_ABS32_HI = 2,
    RELOCATE_ABS64 = 3,
    RELOCATE_ABS32 = 6,
    RELOCATE_RELATIVE64 = 13,
};

static const uint64_t LARGEST_IMAGE = 1ULL << 36;
static const uint64_t LARGEST_TEXT = 1ULL << 30;

static bool fits(uint64_t offset, uint64_t size, uint64_t whole) {
    return offset <= whole && size <= whole - offset;
}

/* The linker puts the section headers last, so they tell where the file ends. */
static const char *read_header(struct code_object *object, const uint8_t *bytes, size_t size) {
    Elf64_Ehdr header;
    if (size < sizeof header)
        return "its code object is cut short";
    memcpy(&header, bytes, sizeof header);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_ident[EI_DATA] != ELFDATA2LSB || header.e_machine != EM_AMDGPU ||
        header.e_type != ET_DYN)
        return "it holds no linked AMD GPU code";
    if ((header.e_flags & MACHINE_MASK) != MACHINE_GFX90A)
        return "its code is for another GPU than gfx90a";
    if (header.e_ident[EI_ABIVERSION] < ABI_OF_VERSION_4 ||
        header.e_ident[EI_ABIVERSION] > ABI_OF_VERSION_6)
        return "its code object version is not 4, 5 or 6";
    object->is_without_ecc = (header.e_flags & SRAM_ECC_MASK) == SRAM_ECC_OFF;
    uint64_t table_size = header.e_shnum * sizeof(Elf64_Shdr);
    if (!header.e_shnum || header.e_shoff % 8 || header.e_phoff % 8 ||
        !fits(header.e_shoff, table_size, size))
        return "its code object is cut short";
    object->file_size = header.e_shoff + table_size;
    for (size_t i = 0; i < header.e_shnum; i++) {
        Elf64_Shdr section;
        memcpy(&section, bytes + header.e_shoff + i * sizeof section, sizeof section);
        if (section.sh_type == SHT_NOBITS)
            continue;
        if (!fits(section.sh_offset, section.sh_size, size))
            return "its code object is cut short";
        if (section.sh_offset + section.sh_size > object->file_size)
            object->file_size = section.sh_offset + section.sh_size;
    }
    object->file = memcpy(heap_zeroed(object->file_size, 1), bytes, object->file_size);
    elf_version(EV_CURRENT);
    object->elf = elf_memory((char *)object->file, object->file_size);
    return object->elf ? NULL : "its ELF header is damaged";
}

static const char *read_segments(struct code_object *object) {
    GElf_Phdr header;
    for (int i = 0; gelf_getphdr(object->elf, i, &header); i++) {
        if (header.p_type != PT_LOAD)
            continue;
        if (!fits(header.p_offset, header.p_filesz, object->file_size) ||
            header.p_filesz > header.p_memsz ||
            !fits(header.p_vaddr, header.p_memsz, LARGEST_IMAGE))
            return "a segment of its code object is damaged";
        ARRAY_PUSH(object->segments,
                   (struct segment){header.p_vaddr, header.p_offset, header.p_filesz});
        if (header.p_vaddr + header.p_memsz > object->image_size)
            object->image_size = header.p_vaddr + header.p_memsz;
        if (header.p_flags & PF_X) {
            if (object->text_size || header.p_vaddr % 4 || header.p_filesz > LARGEST_TEXT)
                return "its instructions are not in one aligned segment";
            object->text_offset = header.p_vaddr;
            object->text_size = header.p_filesz;
        }
    }
    return object->image_size ? NULL : "its code object has nothing to load";
}

/* The next section of a type, with its header and data; NULL after the last. */
static Elf_Data *next_section(Elf *elf, Elf_Scn **section, uint32_t type, GElf_Shdr *header) {
    while ((*section = elf_nextscn(elf, *section)))
        if (gelf_getshdr(*section, header) && header->sh_type == type)
            return elf_getdata(*section, NULL);
    return NULL;
}

static int compare_offsets(const void *left, const void *right) {
    const struct code_symbol *a = left, *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->size > b->size) - (a->size < b->size);
}

static int compare_names(const void *left, const void *right) {
    const struct code_symbol *const *a = left, *const *b = right;
    return strcmp((*a)->name, (*b)->name);
}

static const char *read_symbols(struct code_object *object) {
    Elf_Scn *section = NULL;
    GElf_Shdr header;
    Elf_Data *data = next_section(object->elf, &section, SHT_SYMTAB, &header);
    if (!data && !section)
        data = next_section(object->elf, &section, SHT_DYNSYM, &header);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        int type = GELF_ST_TYPE(symbol.st_info);
        if ((type != STT_FUNC && type != STT_OBJECT) || symbol.st_shndx == SHN_UNDEF ||
            symbol.st_shndx >= SHN_LORESERVE)
            continue;
        const char *name = elf_strptr(object->elf, header.sh_link, symbol.st_name);
        if (!name || !fits(symbol.st_value, symbol.st_size, object->image_size))
            return "its symbol table is damaged";
        ARRAY_PUSH(object->symbols,
                   (struct code_symbol){name, symbol.st_value, symbol.st_size, type == STT_FUNC});
    }
    size_t count = object->symbols.count;
    if (count)
        qsort(object->symbols.items, count, sizeof *object->symbols.items, compare_offsets);
    object->symbols_by_name = heap_zeroed(count, sizeof *object->symbols_by_name);
    for (size_t i = 0; i < count; i++)
        object->symbols_by_name[i] = &object->symbols.items[i];
    qsort(object->symbols_by_name, count, sizeof *object->symbols_by_name, compare_names);
    return NULL;
}

static const char *add_relocation(struct code_object *object, const GElf_Rela *entry,
                                  Elf_Data *symbols) {
    struct relocation relocation = {entry->r_offset, (uint64_t)entry->r_addend, 8, 0};
    uint64_t type = GELF_R_TYPE(entry->r_info);
    switch (type) {
    case RELOCATE_NONE: return NULL;
    case RELOCATE_ABS64:
    case RELOCATE_RELATIVE64: break;
    case RELOCATE_ABS32:
    case RELOCATE_ABS32_LO:
    case RELOCATE_ABS32_HI:
        relocation.size = 4;
        relocation.shift = type == RELOCATE_ABS32_HI ? 32 : 0;
        break;
    default: return "it has a kind of relocation that the simulator does not know";
    }
    if (!fits(relocation.offset, relocation.size, object->image_size))
        return "a relocation lies outside its code object";
    if (type != RELOCATE_RELATIVE64) {
        GElf_Sym symbol;
        if (!symbols || !gelf_getsym(symbols, (int)GELF_R_SYM(entry->r_info), &symbol))
            return "a relocation names no symbol";
        if (symbol.st_shndx == SHN_UNDEF)
            return GELF_ST_BIND(symbol.st_info) == STB_WEAK
                       ? NULL
                       : "its device code uses a symbol that it does not define";
        relocation.target += symbol.st_value;
    }
    ARRAY_PUSH(object->relocations, relocation);
    return NULL;
}

static const char *read_relocations(struct code_object *object) {
    Elf_Scn *section = NULL;
    GElf_Shdr header;
    const char *problem = NULL;
    for (Elf_Data *data; (data = next_section(object->elf, &section, SHT_RELA, &header));) {
        if (!(header.sh_flags & SHF_ALLOC))
            continue;
        Elf_Data *symbols = elf_getdata(elf_getscn(object->elf, header.sh_link), NULL);
        GElf_Rela entry;
        for (int i = 0; !problem && gelf_getrela(data, i, &entry); i++)
            problem = add_relocation(object, &entry, symbols);
    }
    return problem;
}

static const char *read_notes(struct code_object *object) {
    Elf_Scn *section = NULL;
    GElf_Shdr header;
    const char *problem = NULL;
    bool found = false;
    for (Elf_Data *data; (data = next_section(object->elf, &section, SHT_NOTE, &header));) {
        GElf_Nhdr note;
        size_t name, body;
        for (size_t at = 0; !problem && (at = gelf_getnote(data, at, &note, &name, &body));) {
            if (note.n_type != NOTE_METADATA)
                continue;
            found = true;
            problem = metadata_read(object, (const char *)data->d_buf + body, note.n_descsz);
        }
    }
    return found ? problem : "its code object has no metadata";
}

struct code_object *code_object_open(const uint8_t *bytes, size_t size, char **problem) {
    static const char *(*const steps[])(struct code_object *) = {read_segments, read_symbols,
                                                                 read_relocations, read_notes};
    struct code_object *object = HEAP_NEW(struct code_object);
    const char *why = read_header(object, bytes, size);
    for (size_t i = 0; !why && i < sizeof steps / sizeof *steps; i++)
        why = steps[i](object);
    if (why) {
        *problem = heap_format("%s", why);
        code_object_close(object);
        return NULL;
    }
    object->lines = line_table_new(object->elf);
    return object;
}

void code_object_mark_library(struct code_object *object) {
    object->is_library = true;
    line_table_mark_library(object->lines);
}

bool code_object_is_library(const struct code_object *object) {
    return object->is_library;
}

bool code_object_is_without_ecc(const struct code_object *object) {
    return object->is_without_ecc;
}

void code_object_close(struct code_object *object) {
    for (size_t i = 0; i < object->kernels.count; i++)
        free((struct kernel_argument *)object->kernels.items[i].arguments);
    line_table_free(object->lines);
    elf_end(object->elf);
    free(object->kernels.items);
    free(object->symbols_by_name);
    free(object->symbols.items);
    free(object->relocations.items);
    free(object->segments.items);
    free(object->file);
    free(object);
}

const uint8_t *code_object_file(const struct code_object *object, size_t *size) {
    *size = object->file_size;
    return object->file;
}

const struct kernel *code_object_kernel_at(const struct code_object *object, uint64_t number) {
    return number < object->kernels.count ? &object->kernels.items[number] : NULL;
}

uint64_t kernel_number(const struct kernel *kernel) {
    return (uint64_t)(kernel - kernel->object->kernels.items);
}

const struct kernel *code_object_kernel(const struct code_object *object, const char *symbol) {
    for (size_t i = 0; i < object->kernels.count; i++)
        if (strcmp(object->kernels.items[i].symbol, symbol) == 0)
            return &object->kernels.items[i];
    return NULL;
}

const struct code_symbol *code_object_symbol(const struct code_object *object, const char *name) {
    const struct code_symbol *key = &(struct code_symbol){.name = name};
    const struct code_symbol **found =
        bsearch(&key, object->symbols_by_name, object->symbols.count, sizeof key, compare_names);
    return found ? *found : NULL;
}

size_t code_object_image_size(const struct code_object *object) {
    return object->image_size;
}

void code_object_place(const struct code_object *object, uint8_t *image, uint64_t base) {
    for (size_t i = 0; i < object->segments.count; i++) {
        const struct segment *segment = &object->segments.items[i];
        memcpy(image + segment->offset, object->file + segment->file_offset, segment->size);
    }
    for (size_t i = 0; i < object->relocations.count; i++) {
        const struct relocation *relocation = &object->relocations.items[i];
        uint64_t value = (base + relocation->target) >> relocation->shift;
        memcpy(image + relocation->offset, &value, relocation->size);
    }
}

void code_object_text(const struct code_object *object, uint64_t *offset, uint64_t *size) {
    *offset = object->text_offset;
    *size = object->text_size;
}

const struct code_symbol *code_object_symbol_at(const struct code_object *object, uint64_t offset) {
    size_t low = 0, high = object->symbols.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (object->symbols.items[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    const struct code_symbol *symbol = low ? &object->symbols.items[low - 1] : NULL;
    return symbol && offset - symbol->offset < symbol->size ? symbol : NULL;
}

size_t code_object_frames(struct code_object *object, uint64_t offset, struct source_frame *frames,
                          size_t most) {
    size_t count = line_table_frames(object->lines, offset, frames, most);
    const struct code_symbol *symbol = code_object_symbol_at(object, offset);
    if (!symbol || !most)
        return count;
    if (!count)
        frames[count++] = (struct source_frame){0};
    /* Line tables alone do not name a function into which nothing was inlined. */
    if (!frames[count - 1].function)
        frames[count - 1].function = name_of_symbol(symbol->name);
    return count;
}

const char *kernel_name(const struct kernel *kernel) {
    return name_of_symbol(kernel->symbol);
}
