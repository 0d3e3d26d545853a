/* Most launches keep their threads apart: in a given buffer, a byte is only read, or only updated
 * by atomics, or belongs to one thread. No race is possible there, and a few bits for each byte can
 * prove that far more cheaply than the race checker's shadow can.
 *
 * So a launch *speculates* that all its buffers are like that (touch_map.h). If one is not, the
 * launch is undone and run again with more allowed in that buffer (`enum sharing`), and in the end
 * the observers get its accesses in order. The buffer remembers this for the kernel's next
 * launches. A launch can speculate only while it can be undone, so before anything that cannot be,
 * such as malloc, it starts again without speculating.
 */
#ifndef SIMULATOR_DEVICE_SPECULATION_H
#define SIMULATOR_DEVICE_SPECULATION_H

#include "simulator/device/state.h"

/* Whether the launch's next attempt should speculate. */
bool speculation_is_worthwhile(const struct launch *launch);
/* How this attempt expects its threads to share the allocation. It does not speculate on one that
 * has SHARING_ANY. */
enum sharing speculation_on(const struct launch *launch, const struct allocation *allocation);

/* Any worker may call these. Each ends the attempt soon, and says what the next must do instead. */
void speculation_fail(struct launch *launch, struct allocation *allocation, enum lesson lesson);
void speculation_give_up(struct launch *launch);

/* Before something that cannot be undone. If this returns false, it must not be done, and the
 * wavefront has been stopped. */
bool speculation_allows_lasting_effect(struct wave *wave);
/* After an access to these addresses that polls, or by which a thread may hear of a fence. Marks
 * cannot tell either from an update. */
void speculation_meet_signal(struct worker *worker, uint64_t low, uint64_t end);
/* At a compare-and-swap in global memory. */
void speculation_meet_swap(struct launch *launch);

/* Whether it is the plain read with which HIP's atomicAdd() or the like begins its loop. */
static inline bool speculation_reads_for_swap(const struct launch *launch, struct site *site) {
    return RARELY(launch->schedule.expects_swaps) && site_is_in_atomic_function(site);
}

/* Whether an observer may leave out of its history what it is unlikely to need. If it does need
 * that, it fails the speculation with LESSON_FORGOTTEN. */
static inline bool speculation_may_forget(const struct launch *launch) {
    return launch->schedule.speculates && !launch->entry->needs_full_history;
}

/* Between two attempts. */
void speculation_learn(struct launch *launch);

#endif
