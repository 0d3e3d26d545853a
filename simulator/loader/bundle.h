/* Finding the gfx90a code in a fat binary. */
#ifndef SIMULATOR_LOADER_BUNDLE_H
#define SIMULATOR_LOADER_BUNDLE_H

#include "simulator/loader/code_object.h"

/* Takes clang's offload bundle, compressed or not, or a bare code object, and reads at most `size`
 * bytes of it. Fails as code_object_open() does. */
struct code_object *bundle_open(const uint8_t *bytes, size_t size, char **problem);
/* Whether it so much as starts like one of those. */
bool bundle_is_recognised(const uint8_t *bytes, size_t size);

#endif
