/* PROBE_DELIVERIES: what kernels made that reached the host. */
#ifndef SIMULATOR_SERVER_DELIVERY_H
#define SIMULATOR_SERVER_DELIVERY_H

#include "simulator/server/state.h"

/* Some bytes of an allocation. It is NULL for the host's own memory, and for a fill's pattern. */
struct stretch {
    const struct allocation *allocation;
    uint64_t offset;
};

void deliveries_see_launch(struct server *server, const struct launch *launch);
void deliveries_see_transfer(struct server *server, struct stretch to, struct stretch from,
                             uint64_t bytes);
/* Dumps them, and forgets them. */
void deliveries_finish(struct server *server);

#endif
