/* What the learner calls the memory that an instruction touched, and what its bits mean. */
#ifndef SIMULATOR_CHECK_NAMES_H
#define SIMULATOR_CHECK_NAMES_H

#include "simulator/device/state.h"
#include "simulator/loader/variables.h"

/* The part of a learner's variable that holds this byte of scratch. The variable may belong to any
 * of the functions that the wavefront is in. `*start` gets the part's own offset in scratch. */
bool names_local_at(const struct wave *wave, const struct decoded_op *op, uint32_t offset,
                    struct local_value *found, uint32_t *start);
/* Likewise, but only in the frame of the site's own function. NULL if there is none. */
const char *names_local_in_frame(const struct site *site, int64_t frame_offset);

/* The __device__ or __constant__ variable that holds this byte of the site's code object, or NULL.
 * `*start` gets the variable's offset. */
const char *names_global_at(const struct site *site, int64_t offset, int64_t *start);

/* The identifier that stands where the line table says that the site is, or NULL. This is the only
 * way to name an array in shared memory, since the compiler's DWARF gives those no address. */
const char *names_at_column(struct site *site);

/* The text of the site's line, which the caller frees; or NULL. */
char *names_line_of(struct site *site);
/* The index of the name that the site's access goes through, or `count` if the source does not show
 * one. The answer is remembered, so a site must always be asked about the same names. */
size_t names_parameter_used(struct site *site, const char *const *names, size_t count);
size_t names_extern_array_used(struct site *site, const char *const *names, size_t count);

/* The kind of `size` bytes at `offset` in the array of this name, or behind the pointer, as the
 * learner's code sees the name at that site. A NULL name has none. */
enum value_kind names_kind_in(struct site *site, const char *name, int64_t offset, unsigned size);

#endif
