/* One piece of work for a Slurm job, in a folder that the nodes share:
 *   order.json   what to do      files/     the snapshot
 *   result.json  once it is done  id, log    the job's */
#ifndef GRADER_SLURM_ORDER_H
#define GRADER_SLURM_ORDER_H

#include "grader/process/watcher.h"
#include "grader/slurm/queue.h"
#include "grader/source/snapshot.h"
#include "grader/verdict/result.h"

/* Empty when zeroed. */
struct order {
    char *folder;
    json_t *details; /* order.json */
    char *id;        /* once it is submitted */
};

/* Makes the folder of a new order, whose details hold the settings. */
bool order_create(struct order *order, const struct settings *settings, struct error *error);
bool order_open(struct order *order, const char *folder, struct error *error);
char *order_path(const struct order *order, const char *name);

/* The files go below files/`place`, byte for byte, and their names into the details. */
bool order_put_files(struct order *order, const char *place, const struct snapshot *files,
                     struct error *error);
bool order_get_files(const struct order *order, const char *place, struct snapshot *files,
                     struct error *error);

/* Writes the details. */
bool order_save(const struct order *order, struct error *error);
/* Hands a saved order to Slurm. */
bool order_submit(struct order *order, const struct settings *settings, struct error *error);

/* On the node: leaves the result for whoever waits, or comes later. */
bool order_put_result(const struct order *order, const struct result *result, struct error *error);
/* False while there is none. */
bool order_get_result(const struct order *order, struct result *result);
/* For a job that will leave no result: says why, in Slurm's words, and stops a stuck one. */
struct result order_give_up(const struct order *order, const struct queue_status *status);

/* Waits for the result, telling the watcher how the job stands. Cancellation stops the job, unless
 * it is a hang-up and the order is `collectable`. False if the job may still be going on, and so
 * the folder must stay. */
bool order_wait(const struct order *order, bool collectable, const struct watcher *watcher,
                struct result *result);

void order_remove(const struct order *order);
void order_free(struct order *order);

#endif
