/* Names from DWARF, from the symbol table and, for shared memory, from the source. */
#include "simulator/check/names.h"

#include "simulator/loader/meaning.h"
#include "simulator/loader/name.h"
#include "simulator/loader/source.h"
#include "simulator/protocol/learners_file.h"
#include <ctype.h>
#include <stdlib.h>

enum { LONGEST_NAME = 100 };

static struct code_object *object_of(const struct decoded_op *op) {
    return module_object(op->module);
}

static bool find_learners_local(const struct decoded_op *op, int64_t frame_offset,
                                struct local_value *found) {
    enum { DEEPEST_INLINING = 64 };
    struct source_frame frames[DEEPEST_INLINING];
    return variables_find_local(object_of(op), op->offset, frame_offset, found) &&
           found->source_frame <
               code_object_frames(object_of(op), op->offset, frames, DEEPEST_INLINING) &&
           is_learners_file(&module_device(op->module)->options.sources,
                            frames[found->source_frame].file);
}

bool names_local_at(const struct wave *wave, const struct decoded_op *op, uint32_t offset,
                    struct local_value *found, uint32_t *start) {
    uint32_t frame = wave_frame(wave);
    /* The stack grows upwards. */
    for (size_t depth = wave->calls.count; offset < frame;) {
        op = wave->calls.items[--depth];
        frame = wave->caller_frames.items[depth];
    }
    if (!find_learners_local(op, offset - frame, found))
        return false;
    *start = frame + (uint32_t)found->frame_offset;
    return true;
}

const char *names_local_in_frame(const struct site *site, int64_t frame_offset) {
    struct local_value found;
    return find_learners_local(site->op, frame_offset, &found) ? found.name : NULL;
}

const char *names_global_at(const struct site *site, int64_t offset, int64_t *start) {
    const struct code_symbol *symbol = code_object_symbol_at(object_of(site->op), (uint64_t)offset);
    /* The compiler's own constants, such as a string or an array's initialiser, have a dot. */
    if (!symbol || symbol->is_function || strchr(symbol->name, '.'))
        return NULL;
    *start = (int64_t)symbol->offset;
    return name_of_symbol(symbol->name);
}

enum value_kind names_kind_in(struct site *site, const char *name, int64_t offset, unsigned size) {
    while (site->caller && !site_is_learners(site))
        site = site->caller;
    return name && offset >= 0 ? variables_kind_in(object_of(site->op), site->op->offset, name,
                                                   (uint64_t)offset, size)
                               : VALUE_UNKNOWN;
}

char *names_line_of(struct site *site) {
    struct place place = site_place(site);
    return place.file ? source_line(place.file, place.line) : NULL;
}

/* From `x` in `p[i].x` or `p->x` back to `p`. */
static const char *owner_of_member(const char *line, const char *at) {
    for (;;) {
        if (*at && at > line && at[-1] == '.')
            at = source_name_before(line, at - 1);
        else if (*at && at > line + 1 && at[-2] == '-' && at[-1] == '>')
            at = source_name_before(line, at - 2);
        else
            return at;
    }
}

static const char *name_at_column(struct site *site, bool of_owner) {
    struct place place = site_place(site);
    char *line = place.column > 0 && site_is_learners(site) ? names_line_of(site) : NULL;
    const char *name = NULL;
    if (line && (size_t)place.column <= strlen(line)) {
        const char *at = source_at_column(line, place.column);
        at = of_owner ? owner_of_member(line, at) : at;
        size_t length = 0;
        while (!isdigit((unsigned char)*at) && source_is_in_name(at[length]))
            length++;
        /* An argument that is passed by value has the column of the call. */
        if (length && length <= LONGEST_NAME && at[length + strspn(at + length, " ")] != '(')
            name = name_intern(at, length);
    }
    free(line);
    return name;
}

const char *names_at_column(struct site *site) {
    return name_at_column(site, false);
}

/* Whether a name at a site means what the caller has in mind, and not some other variable. */
typedef bool name_test(const struct site *site, const char *name);

static bool is_in_kernel(const struct site *site, const char *name) {
    (void)name;
    return !site->caller;
}

static bool is_no_variable(const struct site *site, const char *name) {
    return meaning_of(object_of(site->op), site->op->offset, name).kind == MEANS_NOTHING;
}

static size_t only_one_in(const char *text, const struct site *site, const char *const *names,
                          size_t count, name_test *is_meant) {
    size_t found = count, mentioned = 0;
    for (size_t i = 0; i < count; i++)
        if (source_mentions(text, names[i]) && is_meant(site, names[i]) && !mentioned++)
            found = i;
    return mentioned == 1 ? found : count;
}

/* A function is taken to work on the only one of the names that its call mentions. */
static size_t name_used(struct site *site, const char *const *names, size_t count,
                        name_test *is_meant) {
    size_t found = count;
    for (const char *name = name_at_column(site, true); site && found == count; name = NULL) {
        site = site_of_learners_line(site);
        char *line = name ? NULL : names_line_of(site);
        found = only_one_in(name ? name : line, site, names, count, is_meant);
        free(line);
        site = site->caller;
    }
    return found;
}

size_t names_parameter_used(struct site *site, const char *const *names, size_t count) {
    if (!site->parameter)
        site->parameter = (uint8_t)(name_used(site, names, count, is_in_kernel) + 1);
    return site->parameter - 1u;
}

size_t names_extern_array_used(struct site *site, const char *const *names, size_t count) {
    if (!site->extern_array)
        site->extern_array = (uint8_t)(name_used(site, names, count, is_no_variable) + 1);
    return site->extern_array - 1u;
}
