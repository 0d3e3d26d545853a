/* Copies and fills. */
#ifndef SIMULATOR_RUNTIME_TRANSFER_H
#define SIMULATOR_RUNTIME_TRANSFER_H

#include "simulator/runtime/work.h"

struct transfer transfer_linear(uint64_t to, uint64_t from, size_t size, enum hip_copy_kind kind);
struct transfer transfer_3d(const struct hip_copy_3d *copy);
/* Makes a fill of it. */
struct transfer transfer_with_pattern(struct transfer transfer, uint64_t pattern, unsigned size);

/* Where its memory really is, whatever its kind says. */
struct route {
    bool from_device, to_device;
    bool peer;     /* the two sides are on different devices */
    bool pageable; /* a side is the host's own, unpinned memory */
};
struct route transfer_route(const struct transfer *transfer);

/* What ROCm would return. Reports the mistakes in it. */
enum hip_error transfer_check(const struct work *work);
/* Whether its kind contradicts its pointers. ROCm goes by the pointers. */
bool transfer_is_misdirected(const struct transfer *transfer);
/* Whether it hands the host bytes that should have been written. */
bool transfer_should_be_written(const struct transfer *transfer);
/* Warns of those that the device found nothing had written. */
void transfer_report_unwritten(const struct work *work, struct unwritten gaps,
                               struct place leftovers);

/* It has passed transfer_check(). The times are estimates. */
void transfer_run(const struct operation *operation, double start, double seconds);
/* The transfer that this thread is in the middle of, or NULL. For a signal handler. */
const struct work *transfer_in_progress(void);

double transfer_seconds(const struct transfer *transfer);

#endif
