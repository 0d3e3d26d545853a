/* What a built program's file tells us. */
#include "grader/run/binary.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void read_dynamic(Elf *elf, Elf_Scn *section, size_t strings, struct binary *binary) {
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry); i++) {
        const char *name =
            entry.d_tag == DT_NEEDED ? elf_strptr(elf, strings, entry.d_un.d_val) : NULL;
        binary->has_rpath |= entry.d_tag == DT_RPATH;
        if (name && text_starts_with(name, "libamdhip64.so"))
            snprintf(binary->hip_library, sizeof binary->hip_library, "%s", name);
    }
}

static void read_elf(int fd, struct binary *binary) {
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    GElf_Ehdr header;
    bool ours = elf && gelf_getehdr(elf, &header) && header.e_machine == EM_X86_64;
    binary->kind = !ours ? BINARY_FOREIGN : header.e_entry ? BINARY_PROGRAM : BINARY_NONE;
    for (Elf_Scn *section = NULL; ours && (section = elf_nextscn(elf, section));) {
        GElf_Shdr about;
        if (gelf_getshdr(section, &about) && about.sh_type == SHT_DYNAMIC)
            read_dynamic(elf, section, about.sh_link, binary);
    }
    elf_end(elf);
}

struct binary binary_inspect(const char *path) {
    struct binary binary = {.kind = BINARY_NONE};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return binary;
    char start[SELFMAG] = "";
    if (pread(fd, start, sizeof start, 0) > 0 && memcmp(start, ELFMAG, SELFMAG) == 0)
        read_elf(fd, &binary);
    else if (memcmp(start, "#!", 2) == 0)
        binary.kind = BINARY_SCRIPT;
    close(fd);
    return binary;
}

struct search {
    const struct stage *stage;
    const char *file;
    int line;
};

static bool consider(struct search *search, const char *file, int line) {
    if (!search->file && file && line > 0 && stage_is_learners(search->stage, file))
        *search = (struct search){search->stage, file, line};
    return search->file != NULL;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) == 0 ? value : 0;
}

/* The calls that were inlined at the address, innermost first. */
static void search_inlined(struct search *search, Dwarf_Files *files, Dwarf_Die *parent,
                           Dwarf_Addr address) {
    Dwarf_Die die;
    for (int end = dwarf_child(parent, &die); !end; end = dwarf_siblingof(&die, &die)) {
        if (dwarf_haspc(&die, address) <= 0)
            continue;
        search_inlined(search, files, &die, address);
        if (dwarf_tag(&die) == DW_TAG_inlined_subroutine)
            consider(search, dwarf_filesrc(files, number_of(&die, DW_AT_call_file), NULL, NULL),
                     (int)number_of(&die, DW_AT_call_line));
    }
}

/* Unit by unit, since clang writes no table of addresses. */
static void search_address(struct search *search, Dwarf *dwarf, Dwarf_Addr address) {
    Dwarf_Die unit;
    for (Dwarf_CU *at = NULL; dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, NULL) == 0;) {
        Dwarf_Line *row = dwarf_haspc(&unit, address) > 0 ? dwarf_getsrc_die(&unit, address) : NULL;
        Dwarf_Files *files;
        int line = 0;
        if (row && dwarf_lineno(row, &line) == 0 &&
            !consider(search, dwarf_linesrc(row, NULL, NULL), line) &&
            dwarf_getsrcfiles(&unit, &files, NULL) == 0)
            search_inlined(search, files, &unit, address);
    }
}

void binary_find_line(const char *path, const json_t *stack, const struct stage *stage, char **file,
                      int *line) {
    int fd = json_array_size(stack) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    Dwarf *dwarf = fd < 0 ? NULL : dwarf_begin(fd, DWARF_C_READ);
    struct search search = {.stage = stage};
    for (size_t i = 0; dwarf && !search.file && i < json_array_size(stack); i++)
        search_address(&search, dwarf,
                       (Dwarf_Addr)json_integer_value(json_array_get(stack, i)) - 1);
    if (search.file) {
        text_replace(file, text_printable(search.file, strlen(search.file)));
        *line = search.line;
    }
    dwarf_end(dwarf);
    if (fd >= 0)
        close(fd);
}
