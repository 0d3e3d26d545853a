/* What the fast path and the slow path share. Only files in this folder include it. */
#ifndef GRADER_COMPILE_COMPILE_H
#define GRADER_COMPILE_COMPILE_H

#include "grader/compile/build.h"
#include "grader/process/process.h"

/* One build, as its threads see it. Only `abandon` changes once they run. */
struct compile {
    struct build_request request;
    char *folder; /* for what the compiler writes */
    /* The flags, sorted by the step that wants them. */
    struct words preprocessor, libraries, other;
    char *harness, *driver, *host_hooks; /* tame paths of ours */
    const char
        *here; /* if set, the learner's own files count among a side's `depends`, from here */
    struct mounts mounts;
    atomic_bool abandon;
};

/* Runs one of the compiler's commands where the sources are, under the limits and the sandbox.
 * All that it prints is in `errors`. `also_readable` may be NULL. */
struct process_outcome compile_step(const struct compile *compile, const struct words *command,
                                    const char *also_readable);

/* Adds the flags that make that flavour, and then the request's `other` flags. */
void compile_add_flags(const struct compile *compile, enum flavour flavour, struct words *command);
/* Adds the -L and -l flags. */
void compile_add_libraries(const struct compile *compile, struct words *command);

/* Adds the paths in a Makefile rule that a compiler wrote. Relative ones are put below `here`, or
 * left out if that is NULL. */
void compile_read_depends(const char *rule_path, const char *here, struct words *paths);

/* Builds one flavour with one call of hipcc or nvcc, as a person would. */
struct process_outcome compile_whole(const struct compile *compile, enum flavour flavour,
                                     const char *program);

#endif
