/* Putting an incident into words: what happened in the learner's terms, and a question to go on
 * with. */
#include "simulator/check/incident_words.h"

#include "simulator/device/state.h"
#include "simulator/loader/source.h"
#include "simulator/support/phrase.h"

#include "simulator/check/bounds_words.h"
#include "simulator/check/library_words.h"
#include "simulator/check/names.h"
#include <ctype.h>
#include <inttypes.h>

enum finding_kind incident_kind(const struct incident *incident) {
    switch (incident->type) {
    case INCIDENT_HOST_POINTER: return FINDING_HOST_POINTER_ON_DEVICE;
    case INCIDENT_OTHER_GPU: return FINDING_WRONG_DEVICE;
    case INCIDENT_FREED: return FINDING_USE_AFTER_FREE;
    case INCIDENT_BAD_FREE: return FINDING_INVALID_FREE;
    case INCIDENT_OVERFLOW: return FINDING_INDEX_OVERFLOW;
    case INCIDENT_BAD_SHIFT:
    case INCIDENT_ZERO_DIVISOR: return FINDING_BAD_ARITHMETIC;
    case INCIDENT_MISALIGNED: return FINDING_MISALIGNED;
    case INCIDENT_ALIASED: return FINDING_RESTRICT_ALIAS;
    case INCIDENT_OVERLAPPING: return FINDING_SHARED_OVERLAP;
    case INCIDENT_UNDEFINED:
        return incident->origin == ORIGIN_IDLE_LANE ? FINDING_INACTIVE_LANE : FINDING_UNINITIALIZED;
    case INCIDENT_RACE: return FINDING_RACE;
    case INCIDENT_LOCK_STEP: return FINDING_WAVE_SYNCHRONOUS;
    case INCIDENT_SKIPPED_THEN_READ:
    case INCIDENT_SKIPPED_THEN_BARRIER:
    case INCIDENT_TWO_BARRIERS: return FINDING_DIVERGENT_BARRIER;
    case INCIDENT_NARROW_VOTES:
    case INCIDENT_SHORT_LADDER: return FINDING_WAVE_SIZE;
    case INCIDENT_TRAP: return incident->text ? FINDING_ASSERTION : FINDING_CRASH;
    case INCIDENT_STACK_OVERFLOW:
    case INCIDENT_WILD_JUMP: return FINDING_CRASH;
    case INCIDENT_ENDLESS:
    case INCIDENT_LIVELOCK:
    case INCIDENT_DEADLOCK: return FINDING_HANG;
    case INCIDENT_UNSUPPORTED: return FINDING_UNSUPPORTED;
    default: return FINDING_OUT_OF_BOUNDS;
    }
}

struct subject {
    const struct launch *launch;
    const struct incident *incident;
    struct place place;
    struct phrase who; /* "Thread 232 of block 3" */
};

#define FINDING(subject, ...) \
    report_finding(incident_kind((subject)->incident), (subject)->place, __VA_ARGS__)

struct optional_triple incident_position_in(const triple sizes, uint64_t number) {
    return (struct optional_triple){true,
                                    {(uint32_t)(number % sizes[0]),
                                     (uint32_t)(number / sizes[0] % sizes[1]),
                                     (uint32_t)(number / sizes[0] / sizes[1])}};
}

static struct phrase position_words(const triple sizes, uint64_t number) {
    struct optional_triple position = incident_position_in(sizes, number);
    const uint32_t *at = position.value;
    return sizes[2] > 1   ? phrase("(%u, %u, %u)", at[0], at[1], at[2])
           : sizes[1] > 1 ? phrase("(%u, %u)", at[0], at[1])
                          : phrase("%u", at[0]);
}

struct phrase incident_thread_words(const struct launch *launch, uint64_t block, unsigned thread) {
    return phrase("thread %s of block %s", position_words(launch->request.block, thread).text,
                  position_words(launch->request.grid, block).text);
}

static const char *verb(enum touch touch) {
    return touch == TOUCH_WRITE ? "wrote" : touch == TOUCH_ATOMIC ? "atomically updated" : "read";
}

static struct phrase on_line(struct place place, const char *before) {
    return place.file ? phrase("%son line %d", before, place.line) : phrase("%s", "");
}

static struct place allocated_at(const struct allocation *allocation) {
    return device_place_of(allocation->device, allocation->allocated_at);
}

static struct place freed_at(const struct allocation *allocation) {
    return device_place_of(allocation->device, allocation->freed_at);
}

static struct place launched_at(const struct launch *launch) {
    return device_place_of(launch->device, launch->request.call);
}

static struct phrase aside(const char *what, struct place place) {
    return place.file ? phrase(" (%s on line %d)", what, place.line) : phrase("%s", "");
}

static struct phrase or_nothing(const char *name) {
    return phrase("%s", name ? name : "");
}

static struct phrase name_in_source(struct site *site) {
    return or_nothing(site ? names_at_column(site) : NULL);
}

static const char *buffer_name(const struct allocation *allocation) {
    if (allocation->kind == MEMORY_IMAGE)
        return "the memory of the __device__ and __constant__ variables";
    return allocation->name                  ? allocation->name
           : allocation->kind == MEMORY_HEAP ? "a block from malloc"
                                             : "a buffer";
}

static bool is_whole_element(const struct incident *incident) {
    return incident->allocation->kind != MEMORY_IMAGE && incident->offset % incident->bytes == 0;
}

static struct phrase element_words(const struct incident *incident) {
    const struct allocation *allocation = incident->allocation;
    if (!is_whole_element(incident))
        return phrase("%u bytes at byte %" PRId64 " of %s", incident->bytes, incident->offset,
                      buffer_name(allocation));
    int64_t index = incident->offset / incident->bytes;
    return allocation->name ? phrase("%s[%" PRId64 "]", allocation->name, index)
                            : phrase("element %" PRId64 " of %s", index, buffer_name(allocation));
}

static void advise_on_overrun(struct finding_record *finding, const struct subject *subject,
                              uint64_t elements) {
    const struct incident *incident = subject->incident;
    const struct launch *launch = subject->launch;
    uint64_t threads = launch->blocks * launch->block_size,
             own = incident->block * launch->block_size + incident->thread;
    int64_t index = incident->offset / incident->bytes;
    bool is_own_index = index >= 0 && (uint64_t)index == own && threads > elements;
    if (is_own_index && threads - elements < launch->block_size)
        report_set_advice(finding,
                          "%" PRIu64 " threads ran for %" PRIu64
                          " element%s. What should the last %" PRIu64 " do?",
                          threads, elements, plural(elements), threads - elements);
    else if (is_own_index)
        report_set_advice(finding,
                          "%" PRIu64 " threads ran for %" PRIu64
                          " element%s. Is the buffer as large as the data? Sizes are in bytes. And "
                          "should every thread have an element?",
                          threads, elements, plural(elements));
    else if (index < 0)
        report_set_advice(finding, "The index is negative. Which threads stand at the lower edge?");
    else
        report_set_advice(
            finding,
            "Work this thread's index out by hand. Is the index wrong, or the size of the buffer?");
    finding->range = (struct optional_buffer_range){true,
                                                    {buffer_name(incident->allocation),
                                                     (int64_t)elements, index, (int64_t)threads,
                                                     launch->block_size, (int64_t)launch->blocks}};
}

static struct finding_record *beyond_buffer(const struct subject *subject) {
    const struct incident *incident = subject->incident;
    const struct allocation *allocation = incident->allocation;
    bool in_elements = is_whole_element(incident) && allocation->size % incident->bytes == 0;
    uint64_t size = in_elements ? allocation->size / incident->bytes : allocation->size;
    struct finding_record *finding =
        FINDING(subject, "%s %s %s, but %s has %" PRIu64 " %s%s%s.", subject->who.text,
                verb(incident->touch), element_words(incident).text,
                allocation->name ? allocation->name : "it", size, in_elements ? "element" : "byte",
                plural(size), aside("allocated", allocated_at(allocation)).text);
    report_add_related(finding, allocated_at(allocation), "allocated here");
    if (in_elements)
        advise_on_overrun(finding, subject, size);
    else
        report_set_advice(finding, "Sizes are in bytes. How many does the data need?");
    return finding;
}

/* The compiler gives a type such as 'float[16][17]'; the first bound is the one that was broken. */
static struct finding_record *array_index(const struct subject *subject) {
    const struct incident *incident = subject->incident;
    struct phrase name = name_in_source(incident->site);
    const char *bound = strchr(incident->text, '[');
    struct finding_record *finding =
        FINDING(subject, "%s used index %" PRId64 " in %s, where the indices run from 0 to %lld.",
                subject->who.text, incident->values[0],
                *name.text ? name.text : phrase("an array of type %s", incident->text).text,
                bound ? strtoll(bound + 1, NULL, 10) - 1 : 0);
    report_set_advice(finding,
                      "Which threads stand at the edge of the array, and what should they use?");
    return finding;
}

static struct finding_record *with_advice(struct finding_record *finding, const char *advice) {
    report_set_advice(finding, "%s", advice);
    return finding;
}

static struct finding_record *beyond_shared(const struct subject *subject) {
    const struct incident *incident = subject->incident;
    unsigned size = subject->launch->shared_bytes;
    struct finding_record *finding = FINDING(
        subject,
        "%s %s %u bytes at byte %" PRId64 " of shared memory, but its block has %u bytes of it.",
        subject->who.text, verb(incident->touch), incident->bytes, incident->offset, size);
    report_add_related(finding, launched_at(subject->launch), "launched here");
    return with_advice(finding, "Check the index against the size. For extern __shared__, the "
                                "launch's third argument gives that size, in bytes.");
}

static struct finding_record *outside_every_buffer(const struct subject *subject) {
    enum { NEAR_NULL = 1 << 28 };
    const struct incident *incident = subject->incident;
    const char *who = subject->who.text, *did = verb(incident->touch);
    struct finding_record *finding;
    if (incident->type == INCIDENT_HOST_POINTER)
        finding = with_advice(
            FINDING(subject, "%s %s the host's memory, which the GPU cannot reach.", who, did),
            "Which of the pointers that the kernel gets, or finds inside its data, did not come "
            "from hipMalloc?");
    else if ((uint64_t)incident->offset < NEAR_NULL)
        finding = with_advice(FINDING(subject, "%s %s memory through a null pointer.", who, did),
                              "Was the pointer allocated before the launch, and did that succeed?");
    else
        finding = with_advice(
            FINDING(subject, "%s %s an address that is far from every buffer.", who, did),
            "Was the pointer ever set? If so, how large can the index become?");
    report_add_related(finding, launched_at(subject->launch), "launched here");
    return finding;
}

static struct finding_record *on_other_gpu(const struct subject *subject) {
    const struct incident *incident = subject->incident;
    const struct allocation *allocation = incident->allocation;
    unsigned own = subject->launch->image->ordinal;
    struct finding_record *finding = FINDING(
        subject,
        "%s %s %s, which is on device %u%s. The kernel runs on device %u, which has no peer "
        "access to that.",
        subject->who.text, verb(incident->touch), element_words(incident).text, allocation->ordinal,
        aside("allocated", allocated_at(allocation)).text, own);
    report_add_related(finding, allocated_at(allocation), "allocated here");
    report_add_related(finding, launched_at(subject->launch), "launched here");
    return with_advice(finding,
                       "Which device was current at the allocation, and which at the "
                       "launch? If they should differ, copy the data or enable peer access.");
}

static struct finding_record *freed(const struct subject *subject) {
    const struct incident *incident = subject->incident;
    const struct allocation *allocation = incident->allocation;
    struct finding_record *finding = FINDING(
        subject, "%s %s %s, which had been freed%s.", subject->who.text, verb(incident->touch),
        element_words(incident).text, on_line(freed_at(allocation), " ").text);
    report_add_related(finding, freed_at(allocation), "freed here");
    report_add_related(finding, allocated_at(allocation), "allocated here");
    return with_advice(finding, "Which is the last launch that needs this buffer?");
}

static struct finding_record *undefined_value(const struct subject *subject) {
    static const char *const uses[] = {[USE_BRANCH] = "It then decided a condition",
                                       [USE_ADDRESS] = "It then formed an address",
                                       [USE_STORE] = "It then went into a stored result",
                                       [USE_ATOMIC] = "An atomic then built on it",
                                       [USE_BITS] = "An atomic then changed only some of its bits"};
    const struct incident *incident = subject->incident;
    struct phrase name = name_in_source(incident->site), what;
    const char *advice;
    if (incident->origin == ORIGIN_IDLE_LANE) {
        what = phrase("got a value by shuffle from a lane that did not take part");
        advice = "A lane that skips a shuffle gives nothing. Which lanes reach this line, and "
                 "which are read from?";
    } else if (incident->origin == ORIGIN_VARIABLE) {
        const char *declared = names_local_in_frame(incident->site, incident->offset);
        name = declared ? or_nothing(declared) : name;
        what = phrase("used %s before anything was assigned to it",
                      *name.text ? name.text : "a variable");
        advice = "A variable does not start at zero. What should its first value be, on every path "
                 "to this line?";
    } else if (incident->origin == ORIGIN_SHARED) {
        what =
            phrase("read a part of %s that its block had not given a defined value",
                   *name.text ? phrase("%s, in shared memory,", name.text).text : "shared memory");
        advice = "Shared memory starts with leftovers in every block. Which thread should write "
                 "this cell, and before which barrier?";
    } else {
        what = phrase("read a part of %s%s that nothing had written",
                      buffer_name(incident->allocation),
                      aside("allocated", allocated_at(incident->allocation)).text);
        advice = "Fresh device memory holds leftovers. What should have filled it before this "
                 "launch, and with how many bytes?";
    }
    struct place use = site_place(incident->other);
    bool elsewhere = use.file && use.line != subject->place.line;
    struct finding_record *finding =
        FINDING(subject, "%s %s. %s%s.", subject->who.text, what.text, uses[incident->use],
                elsewhere ? on_line(use, " ").text : "");
    if (elsewhere)
        report_add_related(finding, use, "used here");
    if (incident->allocation)
        report_add_related(finding, allocated_at(incident->allocation), "allocated here");
    return with_advice(finding, advice);
}

static struct phrase contested_cell(const struct incident *incident) {
    struct phrase name =
        name_in_source(incident->touch == TOUCH_WRITE ? incident->other : incident->site);
    if (incident->allocation && incident->allocation->kind != MEMORY_IMAGE) {
        struct incident whole = *incident;
        whole.offset -= whole.offset % whole.bytes;
        return element_words(&whole);
    }
    int64_t start;
    if (incident->allocation)
        name = or_nothing(names_global_at(incident->site, incident->offset, &start));
    const char *memory = incident->allocation ? "a __device__ variable" : "shared memory";
    return *name.text ? phrase("a cell of %s (%s)", name.text, memory)
                      : phrase("a cell of %s", memory);
}

/* For threads that pass data by a flag, a ticket or a lock, but not in the right way. */
static const char *handover_advice(const struct incident *incident) {
    if (!incident->was_fenced)
        return "An atomic or a volatile flag does not order the accesses around it. The thread "
               "that "
               "hands the data over needs __threadfence() after its last access to the data, and "
               "before it raises the flag, takes its ticket or gives back the lock.";
    return "The other thread has a fence, but what this one waited for does not come after it. The "
           "order must be the data, __threadfence(), __syncthreads() if another thread gives the "
           "signal, and then the signal. Is it, and do both use the same flag or lock?";
}

static const char *race_advice(const struct launch *launch, const struct incident *incident) {
    if (incident->type == INCIDENT_LOCK_STEP)
        return "It works only while the two run in lock-step, which the compiler does not promise "
               "and other GPUs do not give. What would order them?";
    switch (incident->race) {
    case RACE_READ_THEN_ATOMIC:
        return "The cell can change between the plain read and the atomic, so the two are not one "
               "step. Which single atomic does both? Each returns the value that it found.";
    case RACE_STALE_READ:
        return "A plain read may be served an old value from this block's cache. Put "
               "__threadfence() after the atomic or flag that says the data is ready, and before "
               "this read.";
    case RACE_BARE_FLAG:
        return "That is fine for a flag that may be seen late and says nothing about other data. "
               "If "
               "it does announce data, put __threadfence() between the data and the flag.";
    case RACE_TEST_AND_SET:
        return "All of them store the same value, so the cell ends up right. But several can pass "
               "the test. If only one should, make the test and the store one atomicCAS.";
    case RACE_PEEK:
        return "That is fine if the plain read only spares some atomics, and the atomic's result "
               "has the last word.";
    default: break;
    }
    if (incident->signal)
        return handover_advice(incident);
    if (incident->block != incident->other_block && launch->request.cooperative)
        return "Between two grid barriers, blocks run in any order. Which barrier lies between "
               "these "
               "two accesses? In a loop, follow them into the next round too.";
    if (incident->touch != TOUCH_ATOMIC && incident->other_touch != TOUCH_ATOMIC &&
        site_place(incident->site).line == site_place(incident->other).line)
        return "Should these threads share the cell at all? If they must, what stops one from "
               "undoing the other's work, or from reading too soon?";
    if (incident->block != incident->other_block)
        return "Blocks run in any order, and __syncthreads() does not reach across them. What does "
               "the end of a kernel guarantee?";
    return "Either may come first. What would make every thread of the block finish one step "
           "before any begins the next?";
}

static struct finding_record *conflict(const struct subject *subject) {
    const struct incident *incident = subject->incident;
    struct place other = site_place(incident->other);
    struct finding_record *finding = FINDING(
        subject, "%s %s %s, which %s %s%s, %s.", subject->who.text, verb(incident->touch),
        contested_cell(incident).text,
        incident_thread_words(subject->launch, incident->other_block, incident->other_thread).text,
        verb(incident->other_touch), on_line(other, " ").text,
        incident->race == RACE_STALE_READ ? "and has no fence after waiting for that"
        : incident->type == INCIDENT_RACE
            ? "and nothing puts the two in order"
            : "and only their being in one wavefront puts the two in order");
    report_add_related(finding, other,
                       incident->other_touch >= TOUCH_ATOMIC ? "the other thread wrote here"
                                                             : "the other thread read here");
    if (incident->signal && incident->signal != incident->site)
        report_add_related(finding, site_place(incident->signal), "this thread waited here");
    const struct launch_request *request = &subject->launch->request;
    finding->other_block = incident_position_in(request->grid, incident->other_block);
    finding->other_thread = incident_position_in(request->block, incident->other_thread);
    finding->offset = (struct optional_integer){true, incident->offset};
    if (incident->allocation)
        finding->allocation = (struct optional_integer){true, incident->allocation->number};
    return with_advice(finding, race_advice(subject->launch, incident));
}

static struct finding_record *divergent_barrier(const struct subject *subject) {
    const struct incident *incident = subject->incident;
    struct place then = site_place(incident->other);
    bool reads = incident->type == INCIDENT_SKIPPED_THEN_READ;
    struct finding_record *finding = FINDING(
        subject,
        "%s skipped this barrier while others of its block waited at it, and went on to %s%s.",
        subject->who.text, reads ? "read shared memory" : "a barrier", on_line(then, " ").text);
    report_add_related(finding, then, reads ? "read here" : "waited here");
    return with_advice(finding, "All threads of a block that go on must pass the same barriers. "
                                "Which condition or loop keeps this one away?");
}

static struct finding_record *aliased(const struct subject *subject) {
    const struct incident *incident = subject->incident;
    struct finding_record *finding =
        FINDING(subject,
                "%s %s memory that the kernel reaches through both %s and %s, and changes. "
                "__restrict__ promises that this never happens.",
                subject->who.text, verb(incident->touch), incident->text, incident->other_text);
    report_add_related(finding, launched_at(subject->launch), "launched here");
    return with_advice(finding, "The optimiser may reorder these accesses. Should the launch get "
                                "two buffers, or the kernel drop its promise?");
}

/* The cure is at the later of the two declarations. */
static struct finding_record *overlapping(const struct subject *subject) {
    const struct incident *incident = subject->incident;
    struct place store = subject->place, read = site_place(incident->other),
                 declared = {store.file, 0, 0};
    if (store.file && store.file == read.file)
        declared.line =
            GREATER(source_extern_array_line(store.file, incident->other_text, store.line),
                    source_extern_array_line(read.file, incident->text, read.line));
    struct finding_record *finding =
        report_finding(FINDING_SHARED_OVERLAP, declared.line ? declared : store,
                       "%s and %s are the same memory, since every extern __shared__ array starts "
                       "at the same byte. %s read %s%s, and got what was stored in %s%s.",
                       incident->text, incident->other_text, subject->who.text, incident->text,
                       on_line(read, " ").text, incident->other_text, on_line(store, " ").text);
    report_add_related(finding, store, "overwritten here");
    report_add_related(finding, read, "read here");
    return with_advice(finding,
                       "Declare one array, and point into it. Where should the second part begin?");
}

static struct finding_record *trap(const struct subject *subject) {
    const char *text = subject->incident->text;
    if (!text)
        return with_advice(
            FINDING(subject, "%s aborted the kernel.", subject->who.text),
            "Does this line call abort(), or leave a function without returning its value?");
    const char *start = strchr(text, '`'), *end = strrchr(text, '\'');
    struct phrase claim = start && end > start ? phrase("%.*s", (int)(end - start - 1), start + 1)
                                               : phrase("%.*s", (int)strcspn(text, "\n"), text);
    return with_advice(
        FINDING(subject, "%s failed the assertion %s.", subject->who.text, claim.text),
        "What are this thread's values here, and where did they come from?");
}

static struct finding_record *words(const struct subject *subject) {
    const struct incident *incident = subject->incident;
    const char *who = subject->who.text;
    switch (incident->type) {
    case INCIDENT_ARRAY_INDEX: return array_index(subject);
    case INCIDENT_BEYOND_VARIABLE:
        return bounds_words(incident, subject->place, who, verb(incident->touch));
    case INCIDENT_BEYOND_BUFFER: return beyond_buffer(subject);
    case INCIDENT_BEYOND_SHARED: return beyond_shared(subject);
    case INCIDENT_BEYOND_STACK:
        return with_advice(
            FINDING(subject, "%s %s outside its own variables.", who, verb(incident->touch)),
            "Check the index into the thread's own array. Atomics cannot be used on one.");
    case INCIDENT_NOWHERE:
    case INCIDENT_HOST_POINTER: return outside_every_buffer(subject);
    case INCIDENT_OTHER_GPU: return on_other_gpu(subject);
    case INCIDENT_FREED: return freed(subject);
    case INCIDENT_BAD_FREE:
        return with_advice(
            FINDING(subject, "%s freed a pointer that is not a live block from malloc in a kernel.",
                    who),
            "Which one thread owns the block?");
    case INCIDENT_OVERFLOW:
        return with_advice(FINDING(subject,
                                   "%s computed %" PRId64 " %c %" PRId64
                                   ", which does not fit in the type %s.",
                                   who, incident->values[0], incident->operation,
                                   incident->values[1], incident->text),
                           "The operands' type decides how wide the arithmetic is, not the "
                           "variable that takes the result. How wide must it be?");
    case INCIDENT_BAD_SHIFT:
        return with_advice(FINDING(subject,
                                   "%s shifted a value of the type %s by %" PRId64
                                   ", but only 0 to %" PRId64 " are allowed.",
                                   who, incident->text, incident->values[1],
                                   incident->values[0] - 1),
                           "The left operand's type decides how wide a shift is: 1 has 32 bits, "
                           "and 1ull has 64. What range can the count have here?");
    case INCIDENT_ZERO_DIVISOR:
        return with_advice(FINDING(subject,
                                   "%s divided by zero, in %" PRId64 " / 0 or its remainder.", who,
                                   incident->values[0]),
                           "A GPU does not stop at this, but goes on with a meaningless number. "
                           "When is the divisor 0, and what should the result be then?");
    case INCIDENT_MISALIGNED:
        return with_advice(
            FINDING(subject,
                    "%s %s %u bytes at byte %" PRId64
                    " of %s, but their address must be a multiple of %" PRId64 ".",
                    who, verb(incident->touch), incident->bytes, incident->offset,
                    incident->allocation ? buffer_name(incident->allocation) : incident->text,
                    incident->values[0]),
            "An MI210 forgives this in most loads and stores, but not in atomics, and NVIDIA's "
            "GPUs stop the kernel. Which offset or row length moves the pointer off the boundary?");
    case INCIDENT_ALIASED: return aliased(subject);
    case INCIDENT_OVERLAPPING: return overlapping(subject);
    case INCIDENT_UNDEFINED: return undefined_value(subject);
    case INCIDENT_RACE:
    case INCIDENT_LOCK_STEP: return conflict(subject);
    case INCIDENT_SKIPPED_THEN_READ:
    case INCIDENT_SKIPPED_THEN_BARRIER:
    case INCIDENT_TWO_BARRIERS: return divergent_barrier(subject);
    case INCIDENT_NARROW_VOTES:
        return with_advice(FINDING(subject,
                                   "%s got the ballot 0x%016" PRIx64
                                   ", and treated it as 32 bits. Lanes 32 to 63 voted too.",
                                   who, (uint64_t)incident->values[0]),
                           "A wavefront of the MI210 has 64 lanes. Which type, and which "
                           "functions, keep a bit for each?");
    case INCIDENT_SHORT_LADDER:
        return with_advice(FINDING(subject,
                                   "%s combined values by shuffles over distances of 1 to 16. That "
                                   "spans 32 lanes, so half of its wavefront is left out.",
                                   who),
                           "A wavefront of the MI210 has 64 lanes. What is the longest distance, "
                           "in terms of warpSize?");
    case INCIDENT_TRAP: return trap(subject);
    case INCIDENT_STACK_OVERFLOW:
        return with_advice(FINDING(subject, "%s ran out of stack.", who),
                           "Does the recursion always reach its base case? If it is only deep, "
                           "ask for more stack with hipDeviceSetLimit(hipLimitStackSize, bytes).");
    case INCIDENT_WILD_JUMP:
        return with_advice(
            FINDING(subject, "%s called an address that holds no device code.", who),
            "Was the function pointer, or the object with virtual functions, made on the host?");
    case INCIDENT_ENDLESS:
        return with_advice(
            FINDING(subject, "%s was still looping here when its budget of instructions ran out.",
                    who),
            "Follow the loop's variable through its last few rounds: does it ever meet the "
            "condition? For a kernel that is only long, raise the budget.");
    case INCIDENT_LIVELOCK:
        return with_advice(
            FINDING(
                subject,
                "%s keeps looping here, and all that the running threads test only repeats itself.",
                who),
            "Which value should end this loop, and who should change it? A block cannot wait for "
            "one that has no room to start.");
    case INCIDENT_DEADLOCK:
        return with_advice(
            FINDING(subject, "%s waits here for something that no running thread will do.", who),
            "Lanes of one wavefront cannot wait for each other, and a block cannot wait for one "
            "that has no room to start. Who should end this wait?");
    default:
        return with_advice(
            FINDING(subject, "The kernel needs %s, which the simulator lacks.", incident->text),
            "This is our limit and no mistake of yours. Run it on a GPU, with --on gpu or --on "
            "slurm.");
    }
}

json_t *incident_finding(const struct launch *launch, const struct incident *incident,
                         struct place place) {
    struct subject subject = {launch, incident, place,
                              incident_thread_words(launch, incident->block, incident->thread)};
    subject.who.text[0] = (char)toupper(subject.who.text[0]);
    struct finding_record *finding = library_words(launch, incident, place);
    if (finding)
        return report_finish(finding);
    finding = words(&subject);
    if (incident->tolerable) {
        finding->severity = SEVERITY_WARNING;
    } else if (incident->doubtful) {
        finding->severity = SEVERITY_WARNING;
        report_set_advice(finding, "This code is optimised, and the optimiser may have caused "
                                   "that. Run its source without -O to be sure.");
        finding->doubtful = true;
    }
    finding->kernel = kernel_name(launch->request.kernel);
    finding->block = incident_position_in(launch->request.grid, incident->block);
    finding->thread = incident_position_in(launch->request.block, incident->thread);
    finding->launch = (struct optional_integer){true, (int64_t)launch->number};
    finding->count = (int64_t)incident->threads;
    return report_finish(finding);
}
