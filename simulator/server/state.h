/* What the parts of the server share. Private to this folder. */
#ifndef SIMULATOR_SERVER_STATE_H
#define SIMULATOR_SERVER_STATE_H

#include "simulator/device/launch.h"
#include "simulator/server/server.h"
#include "simulator/support/heap.h"

#include <pthread.h>

struct loaded_module {
    struct code_object *object;
    struct module *module;
};

/* The device's copy of registered memory that lies in another process. */
struct mirror {
    struct allocation *allocation;
    uint8_t *before; /* the host's bytes as they were fetched, to tell what kernels have changed */
    bool in_use;     /* a launch that is not over has touched it */
};

/* See allowance.h. */
struct allowance {
    double seconds, told_seconds, for_watching;
    bool may_watch; /* there has been memory that the host can see */
};

struct server {
    struct device_sink sink; /* first, so that the device's calls can find the rest */
    struct device *device;
    const struct options *options;
    struct host *host;
    struct server_channels channels;
    bool refusing;
    bool host_touched_device; /* the library has reported that */

    ARRAY(struct loaded_module) modules;

    ARRAY(struct launch *) waiting; /* by number less one; NULL where one has ended */
    size_t waiting_count;
    struct launch *last; /* it is over, and kept until the next so that its footprint can be had */

    ARRAY(struct mirror) mirrors;
    pthread_mutex_t mirror_lock; /* any worker may be the first to touch one */
    bool is_launching;
    struct allowance allowance;

    ARRAY(struct allocation *) probed; /* with a probe: the live buffers, oldest first */
    uint64_t probed_launches, dumped_bytes;
    ARRAY(struct probe_excerpt) excerpts; /* of `probed`, begun before the running launch */
    bool excerpts_cut;
    struct deliveries *deliveries; /* NULL until there is something to follow */
};

/* Each of these gives false to refuse the request. */
typedef bool server_handler(struct server *server, const struct request *request,
                            struct payload payload, struct response *response);
server_handler serve_allocate, serve_register, serve_free, serve_expose, serve_find;
server_handler serve_load, serve_bind;
server_handler serve_transfer, serve_test;
server_handler serve_launch, serve_footprint;

/* Sends a record of the device's own, and releases it. */
void server_send(struct server *server, json_t *record);
struct place server_place_of(struct server *server, host_call call);
/* False if the slot's time is not a number, or its device none. `after` is borrowed from the
 * payload. */
bool server_schedule(struct slot slot, double seconds, struct payload after,
                     struct schedule *schedule);

struct allocation_reply allocation_reply_of(const struct allocation *allocation);
/* The module of that number, or NULL. */
const struct loaded_module *modules_find(const struct server *server, uint64_t number);
/* Whether all of the range lies in one variable of the module that has this image. */
bool modules_is_variable(const struct server *server, const struct allocation *image,
                         uint64_t offset, uint64_t size);
void launches_finish(struct server *server);

/* The names of the files that a reply mentions. Empty when zeroed. */
struct file_names {
    ARRAY(const char *) files;
};
struct packed_place file_names_add(struct file_names *names, struct place place);
/* Appends them to the response's payload, and frees them. */
void file_names_attach(struct file_names *names, struct response *response);

/* Gathers pieces, and moves them a batch at a time. */
struct mover {
    struct host *host;
    enum piece_direction direction;
    size_t count;
    struct piece pieces[MOST_PIECES];
};
void mover_start(struct mover *mover, struct host *host, enum piece_direction direction);
void mover_add(struct mover *mover, struct piece piece);
void mover_finish(struct mover *mover);

#endif
