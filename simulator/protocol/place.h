/* A place in the source. */
#ifndef SIMULATOR_PROTOCOL_PLACE_H
#define SIMULATOR_PROTOCOL_PLACE_H

#include "simulator/protocol/schema.h"

/* A line of the learner's source, with `file` as the compiler saw it, or NULL when it is unknown.
 * In JSON it is the keys `file`, `line` and `column`, among those of the object that it belongs to.
 */
struct place {
    const char *file;
    int line, column;
};
SCHEMA_TYPE(place, struct place)

#endif
