/* A site is an instruction together with the calls that led to it. The atomic inside atomicAdd(),
 * for example, has a site for each line that calls it. Getting a site is cheap. Its source line is
 * looked up only when it is first asked for. */
#ifndef SIMULATOR_DEVICE_SITE_H
#define SIMULATOR_DEVICE_SITE_H

#include "simulator/device/module.h"

/* What becomes of a result. One that is tested decides a comparison, masked or offset at most. */
enum __attribute__((packed)) fate { FATE_UNKNOWN, FATE_DROPPED, FATE_USED, FATE_TESTED };

/* Equal sites are one pointer, which lives as long as its device. */
struct site {
    struct site *caller, *next_of_op;
    struct decoded_op *op;
    uint32_t number; /* counts from 1 */
    /* What the source says about its access. Each is 0 until a checker has needed it. */
    _Atomic uint8_t alignment;
    _Atomic uint8_t parameter, extern_array; /* counting from 1: see check/names.h */
    const char *_Atomic indexed_argument;
    _Atomic enum fate fate; /* check/result_fate.c works it out when it is first needed */
    _Atomic enum known is_learners, is_in_library, is_in_atomic_function, is_in_atomic_add;
    _Atomic enum known result_is_unused; /* see unused_result.h */
    atomic_bool is_placed;
    struct place place;
};

/* Any thread may call these. */

/* `calls` holds the `depth` calls that the wavefront is in, outermost first. */
struct site *site_reached(struct decoded_op *const *calls, size_t depth, struct decoded_op *op);
/* NULL for a number that no site has. */
struct site *site_numbered(struct device *device, uint32_t number);
/* For device_free(). */
void site_free_all(struct device *device);

/* The innermost line that is the learner's. NULL gives an unknown place. */
struct place site_place(struct site *site);
/* The site itself, or the call that led from its line into a header. */
struct site *site_of_learners_line(struct site *site);
/* For a call such as `atomicAdd(&a[i], 1)` or `atomicAdd(a + i, 1)`, the name `a`; else "". */
const char *site_indexed_argument(struct site *site);
/* Whether the instruction itself is on a line of the learner's. */
bool site_is_learners(struct site *site);
/* Whether it lies in a library other than HIP's own headers, such as rocPRIM. */
bool site_is_in_library(struct site *site);
/* Whether it does, and no line of the learner's led to it: it is in the library's own kernel. */
bool site_is_in_librarys_kernel(struct site *site);
/* Whether the kernel is in no source of the learner's, or has no lines that could tell. */
bool kernel_is_foreign(const struct device *device, const struct kernel *kernel);
/* Whether it lies in a header's function whose name begins with `prefix`, such as "atomic". */
bool site_is_within(const struct site *site, const char *prefix);
/* Whether it lies in any of HIP's atomic functions, or in an atomicAdd(). */
bool site_is_in_atomic_function(struct site *site);
bool site_is_in_atomic_add(struct site *site);
/* Whether a comparison is a __ballot, __any or __all. Only its source tells it from any other. */
bool site_op_is_ballot(struct decoded_op *op);
/* Whether `first` stands before `second` in the source, as seen from the kernel. */
bool site_precedes(const struct site *first, const struct site *second);

#endif
