/* Choosing what a launch speculates on, and learning from its failures. */
#include "simulator/device/speculation.h"

#include "simulator/device/touch_map.h"

/* An early failure costs next to nothing. Later ones may each cost a whole launch. */
enum { EARLY_WORK = 1000000, EARLY_PART = 16, MOST_LATE_FAILURES = 2, MOST_FAILURES = 16 };
/* A launch that has neither is soon over. */
enum { SEVERAL_BLOCKS = 4, LARGE_BUFFER = 256 << 10 };
enum { FEW_BYTES = 64 };

bool speculation_is_worthwhile(const struct launch *launch) {
    return launch->checks && launch->shortcuts &&
           (launch->blocks >= SEVERAL_BLOCKS || launch->dispatch.largest_buffer >= LARGE_BUFFER) &&
           !launch->request.cooperative && launch->entry && !launch->entry->defeats_speculation;
}

/* REMEMBERED_SHARERS if the kernel is not among them. */
static unsigned find_sharer(const struct buffer_habits *habits, const struct kernel *kernel) {
    unsigned i = 0;
    while (i < REMEMBERED_SHARERS && habits->sharers[i] != kernel)
        i++;
    return i;
}

enum sharing speculation_on(const struct launch *launch, const struct allocation *allocation) {
    /* Registered memory may begin at any byte. A touch map numbers its entries with 32 bits. */
    if (!launch->schedule.speculates || allocation->kind == MEMORY_INTERNAL ||
        allocation->kind == MEMORY_REGISTERED || allocation->size / WORD_CELLS > UINT32_MAX)
        return SHARING_ANY;
    /* It is likely to be a total, which only the last block works on. */
    if (launch->entry->has_signals && allocation->size <= FEW_BYTES)
        return SHARING_ANY;
    unsigned sharer = find_sharer(&allocation->habits, launch->request.kernel);
    return sharer < REMEMBERED_SHARERS ? allocation->habits.sharings[sharer] : SHARING_NONE;
}

void speculation_fail(struct launch *launch, struct allocation *allocation, enum lesson lesson) {
    assert(launch->schedule.speculates);
    pthread_mutex_lock(&launch->device->lock);
    bool is_known = false;
    ARRAY_EACH(failure, launch->schedule.failures)
        is_known |= failure->allocation == allocation && failure->lesson == lesson;
    if (!is_known)
        ARRAY_PUSH(launch->schedule.failures, (struct failure){allocation, lesson});
    pthread_mutex_unlock(&launch->device->lock);
    launch->schedule.has_failed = true;
}

void speculation_give_up(struct launch *launch) {
    speculation_fail(launch, NULL, LESSON_NEVER);
}

bool speculation_allows_lasting_effect(struct wave *wave) {
    struct block_schedule *schedule = &wave->launch->schedule;
    if (!schedule->speculates) {
        schedule->undoable = false;
        return true;
    }
    speculation_give_up(wave->launch);
    wave->history.halted = true;
    return false;
}

void speculation_meet_signal(struct worker *worker, uint64_t low, uint64_t end) {
    struct launch *launch = worker->launch;
    if (!launch->entry->has_signals)
        speculation_fail(launch, NULL, LESSON_SIGNALS);
    ARRAY_EACH(buffer, worker->buffers) {
        struct allocation *allocation = buffer->allocation;
        /* Such a buffer is likely to hold the blocks' results, which would fail only at the end. */
        bool is_handed_on =
            buffer->store_bytes && allocation->size < launch->blocks * launch->block_size;
        if (buffer->touches && (is_handed_on || (allocation->address < end &&
                                                 low < allocation->address + allocation->size)))
            speculation_fail(launch, allocation, LESSON_SHARED);
    }
}

void speculation_meet_swap(struct launch *launch) {
    if (launch->schedule.speculates && !launch->schedule.expects_swaps)
        speculation_fail(launch, NULL, LESSON_SWAPS);
}

static void note_sharer(struct buffer_habits *habits, const struct kernel *kernel,
                        enum sharing sharing) {
    unsigned sharer = find_sharer(habits, kernel);
    if (sharer == REMEMBERED_SHARERS)
        sharer = habits->next_sharer++ % REMEMBERED_SHARERS;
    else if (habits->sharings[sharer] > sharing)
        return;
    habits->sharers[sharer] = kernel;
    habits->sharings[sharer] = sharing;
}

static void learn(struct launch *launch, struct failure failure) {
    const struct kernel *kernel = launch->request.kernel;
    struct buffer_habits *habits = failure.allocation ? &failure.allocation->habits : NULL;
    switch (failure.lesson) {
    case LESSON_NEVER: launch->entry->defeats_speculation = true; break;
    case LESSON_ORDER: launch->needs_one_worker = true; break;
    case LESSON_FORGOTTEN: launch->entry->needs_full_history = true; break;
    case LESSON_SIGNALS: launch->entry->has_signals = true; break;
    case LESSON_SWAPS: launch->device->has_swapped = true; break;
    case LESSON_NARROW: habits->has_narrow_elements = true; break;
    case LESSON_SAME_STORES: note_sharer(habits, kernel, SHARING_SAME_STORES); break;
    case LESSON_OWNERS: note_sharer(habits, kernel, SHARING_OWNERS); break;
    case LESSON_SHARED: note_sharer(habits, kernel, SHARING_ANY); break;
    }
}

void speculation_learn(struct launch *launch) {
    uint64_t done = launch->schedule.blocks_done;
    bool is_late =
        done >= launch->blocks / EARLY_PART && (done > 0 || launch->workers[0].work > EARLY_WORK);
    /* The read that begins a swap's loop looks like a clash until swaps are expected. */
    bool meets_swaps = false;
    ARRAY_EACH(failure, launch->schedule.failures)
        meets_swaps |= failure->lesson == LESSON_SWAPS;
    ARRAY_EACH(failure, launch->schedule.failures)
        if (!meets_swaps || failure->lesson == LESSON_SWAPS)
            learn(launch, *failure);
    launch->late_failures += is_late;
    if (++launch->failures >= MOST_FAILURES || launch->late_failures > MOST_LATE_FAILURES)
        launch->entry->defeats_speculation = true;
}
