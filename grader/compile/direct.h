/* The fast path: runs the compiler's steps from a recipe, without hipcc in front of them.
 *
 * A HIP source is compiled twice: for the GPU (the device side) and for the CPU (the host side).
 * The host side normally waits for the device side, whose code it embeds as a "fat binary". Here it
 * embeds a placeholder instead, so both can be compiled at once, and one host side serves every
 * flavour. Copying a flavour's fat binary over the placeholder gives an ordinary program. */
#ifndef GRADER_COMPILE_DIRECT_H
#define GRADER_COMPILE_DIRECT_H

#include "grader/compile/recipe.h"

/* The result of compiling and linking one side. Empty when zeroed. */
struct side {
    struct process_outcome outcome; /* of its last step, with all that its steps printed */
    struct text bytes;              /* the fat binary, or the program with the placeholder */
    struct words depends;           /* the files that it was made from, but for the staged ones */
    size_t room;                    /* in the placeholder */
};

enum { DIRECT_USUAL_ROOM = 512 << 10 };

/* `name` tells this side's files from those of the others. */
struct side direct_device(const struct compile *compile, const struct recipe *recipe,
                          const char *name);
struct side direct_host(const struct compile *compile, const struct recipe *recipe, size_t room);
/* The same, not linked: its bytes are an object. */
struct side direct_host_object(const struct compile *compile, const struct recipe *recipe,
                               size_t room);
struct process_outcome direct_link(const struct compile *compile, const struct recipe *recipe,
                                   const struct words *objects, const char *program);
/* Adds the host's program, with the device's fat binary in its placeholder, to `program`. */
bool direct_join(const struct side *host, const struct side *device, struct text *program);
void side_free(struct side *side);

#endif
