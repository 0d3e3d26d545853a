/* Names the line that made a NaN or an infinity which then reached the host.
 *
 * Values are not followed one by one. Each wavefront and each block remembers the line behind its
 * latest infinity and its latest NaN, and arithmetic on one passes that line on to its result. When
 * one is stored to global memory, its buffer gets a mark with that line. The finding is made if the
 * value is still there when the host gets those bytes.
 *
 * An infinity that the program wrote as a constant, or was given, has no such line. So a distance
 * of INFINITY, or a mask of -INFINITY, is not reported. */
#include "simulator/check/observers.h"

#include "simulator/check/incident_words.h"
#include "simulator/device/float_result.h"
#include "simulator/device/state.h"
#include "simulator/isa/opcode.h"
#include "simulator/isa/operand.h"
#include "simulator/support/report.h"

#include <inttypes.h>

enum number { NUMBER_INFINITE, NUMBER_NAN, NUMBER_FINITE };
static const char *const number_words[] = {"an infinity", "a NaN"};

enum {
    MAGNITUDE = 0x7fffffff,
    FLOAT_NAN = 0x7fc00000,
    DOUBLE_NAN = 0x7ff80000,
    MOST_MARKS = 32,
};

/* Where a value that is not finite first came from. `site` is NULL if there is none. */
struct source {
    struct site *site;
    enum number made;
    uint64_t block;
    unsigned thread;
};

struct sources {
    struct source of[NUMBER_FINITE];
};

struct watching_wave {
    struct sources sources;
    struct source earlier_infinity; /* the one before the latest, from another site */
    size_t math_depth; /* of the call of the outermost maths function that it is in, or 0 */
    lane_mask given[NUMBER_FINITE]; /* the lanes that passed such a value to that function */
};

/* The part of a buffer to which such values were stored. */
struct mark {
    const struct allocation *allocation;
    uint64_t low, end;
    struct source source;
    uint64_t stored_by; /* the lowest block */
    const char *kernel; /* that made the value; NULL while that is the running launch */
    char who[80];
    uint64_t launch;
    struct optional_triple block, thread;
};

struct worker_marks {
    ARRAY(struct mark) marks;
};

struct watching_device {
    struct mark marks[MOST_MARKS];
    unsigned count;
};

/* The highest dword of an infinity or a NaN, less its sign. */
static uint32_t magnitude_of(enum number number, bool wide) {
    if (number == NUMBER_INFINITE)
        return wide ? DOUBLE_EXPONENT : FLOAT_EXPONENT;
    return wide ? DOUBLE_NAN : FLOAT_NAN;
}

/* Goes by the highest dword, and knows only the NaN that arithmetic makes. Any other pattern could
 * as well be a negative integer. */
static enum number number_in(uint32_t highest, bool wide) {
    uint32_t bits = highest & MAGNITUDE;
    if (bits == magnitude_of(NUMBER_INFINITE, wide))
        return NUMBER_INFINITE;
    return bits == magnitude_of(NUMBER_NAN, wide) ? NUMBER_NAN : NUMBER_FINITE;
}

/* The first such value in these bytes of the allocation. `*at` gets its offset, and `*size` 4 or 8.
 */
static enum number find_number(const struct allocation *allocation, uint64_t low, uint64_t end,
                               uint64_t *at, unsigned *size) {
    for (uint64_t offset = (low + DWORD_BYTES - 1) / DWORD_BYTES * DWORD_BYTES;
         offset + DWORD_BYTES <= end; offset += DWORD_BYTES) {
        uint32_t dword = dword_at(allocation->bytes + offset);
        bool wide = number_in(dword, false) == NUMBER_FINITE;
        if (number_in(dword, wide) == NUMBER_FINITE ||
            (wide &&
             (offset % sizeof(double) == 0 || dword_at(allocation->bytes + offset - DWORD_BYTES))))
            continue;
        *at = wide ? offset - DWORD_BYTES : offset;
        *size = wide ? sizeof(double) : sizeof(float);
        return number_in(dword, wide);
    }
    return NUMBER_FINITE;
}

static struct source source_of(const struct observer *self, const struct wave *wave,
                               enum number number) {
    const struct watching_wave *own = wave_state_of(self, wave);
    const struct sources *blocks = block_state_of(self, wave->block);
    return own->sources.of[number].site ? own->sources.of[number] : blocks->of[number];
}

static void remember(struct source *kept, struct source source) {
    if (kept->site != source.site)
        *kept = source;
}

/* One lane has computed `result` from operands, of which `given` is the furthest from finite. */
static void computed(const struct observer *self, struct wave *wave, struct decoded_op *op,
                     unsigned lane, enum number given, enum number result) {
    if (result == NUMBER_FINITE)
        return;
    struct source source =
        given == NUMBER_FINITE ? (struct source){0} : source_of(self, wave, given);
    if (!source.site &&
        (given == NUMBER_FINITE || (given == NUMBER_INFINITE && result == NUMBER_NAN)))
        source = (struct source){wave_site(wave, op), result, wave->block->number,
                                 wave->first_thread + lane};
    if (!source.site)
        return;
    struct watching_wave *own = wave_state_of(self, wave);
    struct sources *blocks = block_state_of(self, wave->block);
    if (result == NUMBER_INFINITE && own->sources.of[result].site != source.site)
        own->earlier_infinity = own->sources.of[result];
    remember(&own->sources.of[result], source);
    remember(&blocks->of[result], source);
}

static enum number operand_number(const struct float_event *event, unsigned position,
                                  unsigned lane) {
    const struct instruction *instruction = &event->op->instruction;
    const struct operand *operand = &instruction->src[position];
    const struct registers *registers = &event->wave->registers;
    enum value_type type = instruction_opcode(instruction)->sources[position];
    bool wide = type == TYPE_F64;
    if (!wide && type != TYPE_F32)
        return NUMBER_FINITE;
    uint32_t highest;
    if (operand->kind == OPERAND_VECTOR) {
        unsigned row = operand->index + wide, in_dst = row - instruction->dst.index;
        highest = in_dst < instruction->dst.dwords ? event->previous[in_dst][lane]
                                                   : registers->vgpr[row][lane];
    } else {
        highest = wide ? (uint32_t)(operand_pair(registers, operand) >> 32)
                       : operand_dword(registers, operand);
    }
    uint32_t exponent = wide ? DOUBLE_EXPONENT : FLOAT_EXPONENT;
    if ((highest & exponent) != exponent)
        return NUMBER_FINITE;
    return number_in(highest, wide) == NUMBER_INFINITE ? NUMBER_INFINITE : NUMBER_NAN;
}

static void on_not_finite(const struct observer *self, const struct float_event *event) {
    const struct instruction *instruction = &event->op->instruction;
    struct watching_wave *own = wave_state_of(self, event->wave);
    if (own->math_depth)
        return;
    unsigned number = instruction_opcode(instruction)->number;
    unsigned first = number == OPCODE_DIVIDE_FIXUP_32 || number == OPCODE_DIVIDE_FIXUP_64;
    bool wide = instruction->dst.dwords == 2;
    EACH_LANE_IN(lane, event->lanes) {
        enum number given = NUMBER_FINITE;
        unsigned infinities = 0;
        for (unsigned i = first; i < 3 && given != NUMBER_NAN; i++)
            if (operand_number(event, i, lane) != NUMBER_FINITE)
                infinities += (given = operand_number(event, i, lane)) == NUMBER_INFINITE;
        /* Of two infinities that meet, the one that was made first is the one to look at. */
        if (infinities > 1 && own->earlier_infinity.site) {
            own->sources.of[NUMBER_INFINITE] = own->earlier_infinity;
            own->earlier_infinity = (struct source){0};
        }
        uint32_t highest = event->wave->registers.vgpr[instruction->dst.index + wide][lane];
        computed(self, event->wave, event->op, lane, given, number_in(highest, wide));
    }
}

static lane_mask lanes_with(enum number number, const uint32_t *highest, bool wide) {
    uint32_t found[LANES], wanted = magnitude_of(number, wide);
    EACH_LANE(lane)
        found[lane] = -(uint32_t)((highest[lane] & MAGNITUDE) == wanted);
    return lanes_to_mask(found);
}

/* A maths function counts as one step. Inside, it makes infinities that it throws away, and picks
 * its own from constants. */
static void on_routine_starts(const struct observer *self, struct wave *wave, struct decoded_op *op,
                              uint32_t (*rows)[LANES]) {
    struct watching_wave *own = wave_state_of(self, wave);
    if (op->routine == ROUTINE_BALLOT || own->math_depth)
        return;
    bool wide = op->routine == ROUTINE_DOUBLE_MATH;
    own->math_depth = wave->calls.count;
    for (enum number number = 0; number < NUMBER_FINITE; number++) {
        own->given[number] = 0;
        for (unsigned i = 0; i < ROUTINE_ARGUMENTS; i++)
            own->given[number] |= lanes_with(number, rows[(i << wide) + wide], wide);
    }
}

static void on_routine_returns(const struct observer *self, struct wave *wave,
                               struct decoded_op *op, uint32_t (*rows)[LANES]) {
    struct watching_wave *own = wave_state_of(self, wave);
    if (own->math_depth != wave->calls.count)
        return;
    own->math_depth = 0;
    bool wide = op->routine == ROUTINE_DOUBLE_MATH;
    EACH_LANE_IN(lane,
                 registers_exec(&wave->registers) & (lanes_with(NUMBER_INFINITE, rows[wide], wide) |
                                                     lanes_with(NUMBER_NAN, rows[wide], wide))) {
        enum number given = own->given[NUMBER_NAN] >> lane & 1        ? NUMBER_NAN
                            : own->given[NUMBER_INFINITE] >> lane & 1 ? NUMBER_INFINITE
                                                                      : NUMBER_FINITE;
        computed(self, wave, op, lane, given, number_in(rows[wide][lane], wide));
    }
}

static struct mark *find_mark(struct mark *marks, size_t count,
                              const struct allocation *allocation) {
    for (size_t i = 0; i < count; i++)
        if (marks[i].allocation == allocation)
            return &marks[i];
    return NULL;
}

static void merge_mark(struct mark *into, const struct mark *more) {
    uint64_t low = into->low < more->low ? into->low : more->low;
    uint64_t end = into->end > more->end ? into->end : more->end;
    if (more->stored_by < into->stored_by)
        *into = *more;
    into->low = low;
    into->end = end;
}

static void mark_store(const struct observer *self, const struct access_event *event,
                       const struct global_run *run) {
    struct mark mark = {.allocation = run->allocation,
                        .low = (uint64_t)run->offset,
                        .end = (uint64_t)run->offset + run_bytes(run->run, event->bytes),
                        .stored_by = event->wave->block->number};
    uint64_t at;
    unsigned size;
    enum number number = find_number(mark.allocation, mark.low, mark.end, &at, &size);
    if (number == NUMBER_FINITE || !(mark.source = source_of(self, event->wave, number)).site)
        return;
    struct worker_marks *worker = worker_state_of(self, event->wave->worker);
    struct mark *kept = find_mark(worker->marks.items, worker->marks.count, mark.allocation);
    if (kept)
        merge_mark(kept, &mark);
    else
        ARRAY_PUSH(worker->marks, mark);
}

/* A block that reads from a marked buffer takes over its source. */
static void inherit(struct sources *sources, const struct mark *mark) {
    for (enum number number = 0; mark && number < NUMBER_FINITE; number++)
        if (!sources->of[number].site)
            sources->of[number] = mark->source;
}

static void on_global_access(const struct observer *self, const struct access_event *event) {
    struct watching_device *device = self->device_state;
    struct sources *sources = block_state_of(self, event->wave->block);
    bool stores = event->touch >= TOUCH_ATOMIC;
    if (stores ? !sources->of[NUMBER_INFINITE].site && !sources->of[NUMBER_NAN].site
               : !device->count)
        return;
    EACH_RUN(run, event) {
        if (!(run_lanes(run->run) & event->lanes) || run_lanes(run->run) & event->outside)
            continue;
        if (stores)
            mark_store(self, event, run);
        else
            inherit(sources, find_mark(device->marks, device->count, run->allocation));
    }
}

/* The host has got the bytes from `low` to `end`. Returns whether the value was among them. */
static bool report(const struct mark *mark, uint64_t low, uint64_t end, host_call copy) {
    const struct allocation *allocation = mark->allocation;
    uint64_t at;
    unsigned size;
    enum number number = allocation->freed
                             ? NUMBER_FINITE
                             : find_number(allocation, low > mark->low ? low : mark->low,
                                           end < mark->end ? end : mark->end, &at, &size);
    if (number == NUMBER_FINITE)
        return false;
    struct place place = site_place(mark->source.site);
    struct phrase element = allocation->name
                                ? phrase("%s[%" PRIu64 "]", allocation->name, at / size)
                                : phrase("element %" PRIu64 " of a buffer", at / size);
    struct finding_record *finding = report_finding(
        FINDING_NOT_A_NUMBER, place, "Here %s made %s. It reached the host as %s in %s.", mark->who,
        number_words[mark->source.made], number_words[number], element.text);
    finding->kernel = mark->kernel;
    finding->launch = (struct optional_integer){true, (int64_t)mark->launch};
    finding->block = mark->block;
    finding->thread = mark->thread;
    report_add_related(finding, device_place_of(allocation->device, copy), "copied here");
    report_set_advice(
        finding,
        mark->source.made == NUMBER_INFINITE
            ? "A result too large for its type gives an infinity, and so does a division by "
              "zero. What are this thread's operands?"
            : "0 / 0, the root or logarithm of a negative number, and one infinity less "
              "another each give a NaN. What are this thread's operands?");
    device_send(allocation->device, report_finish(finding));
    return true;
}

static void on_copied_to_host(const struct observer *self, const struct allocation *from,
                              uint64_t offset, uint64_t size, host_call call) {
    struct watching_device *device = self->device_state;
    struct mark *mark = find_mark(device->marks, device->count, from);
    if (mark && report(mark, offset, offset + size, call))
        *mark = device->marks[--device->count];
}

/* The source may be an earlier launch's, whose mark has the words for its thread. */
static void name_thread(const struct watching_device *device, const struct launch *launch,
                        struct mark *mark) {
    for (const struct mark *old = device->marks; old < device->marks + device->count; old++)
        if (old->source.site == mark->source.site) {
            mark->kernel = old->kernel;
            mark->launch = old->launch;
            mark->block = old->block;
            mark->thread = old->thread;
            memcpy(mark->who, old->who, sizeof mark->who);
            return;
        }
    mark->kernel = kernel_name(launch->request.kernel);
    mark->launch = launch->number;
    mark->block = incident_position_in(launch->request.grid, mark->source.block);
    mark->thread = incident_position_in(launch->request.block, mark->source.thread);
    snprintf(mark->who, sizeof mark->who, "%.*s", (int)sizeof mark->who - 1,
             incident_thread_words(launch, mark->source.block, mark->source.thread).text);
}

static void keep_mark(struct watching_device *device, const struct mark *mark) {
    for (unsigned i = device->count; i--;)
        if (device->marks[i].allocation->freed)
            device->marks[i] = device->marks[--device->count];
    struct mark *kept = find_mark(device->marks, device->count, mark->allocation);
    if (kept)
        merge_mark(kept, mark);
    else if (device->count < MOST_MARKS)
        device->marks[device->count++] = *mark;
}

/* After a stray read, or one of memory that nothing wrote, an overflow is only the effect. */
static bool computed_with_garbage(const struct launch *launch) {
    for (unsigned i = 0; i < launch->worker_count; i++)
        ARRAY_EACH(noted, launch->workers[i].incidents)
            if (noted->incident.type <= INCIDENT_UNDEFINED)
                return true;
    return false;
}

static void on_launch_finishes(const struct observer *self, struct launch *launch) {
    if (computed_with_garbage(launch))
        return;
    struct worker_marks *all = worker_state_of(self, &launch->workers[0]);
    for (unsigned i = 1; i < launch->worker_count; i++) {
        struct worker_marks *worker = worker_state_of(self, &launch->workers[i]);
        ARRAY_EACH(mark, worker->marks) {
            struct mark *kept = find_mark(all->marks.items, all->marks.count, mark->allocation);
            if (kept)
                merge_mark(kept, mark);
            else
                ARRAY_PUSH(all->marks, *mark);
        }
    }
    ARRAY_EACH(mark, all->marks) {
        if (!site_place(mark->source.site).file)
            continue;
        name_thread(self->device_state, launch, mark);
        if (memory_is_host_visible(mark->allocation->kind))
            report(mark, mark->low, mark->end, NO_HOST_CALL);
        else
            keep_mark(self->device_state, mark);
    }
}

static void on_launch_ends(const struct observer *self, struct launch *launch) {
    for (unsigned i = 0; i < launch->worker_count; i++) {
        struct worker_marks *worker = worker_state_of(self, &launch->workers[i]);
        ARRAY_FREE(worker->marks);
    }
}

const struct observer_type not_a_number_observer = {
    .state = {.device = sizeof(struct watching_device),
              .worker = sizeof(struct worker_marks),
              .block = sizeof(struct sources),
              .wave = sizeof(struct watching_wave)},
    .launch_finishes = on_launch_finishes,
    .launch_ends = on_launch_ends,
    .routine_starts = on_routine_starts,
    .routine_returns = on_routine_returns,
    .not_finite = on_not_finite,
    .access = {[GLOBAL_MEMORY] = on_global_access},
    .copied_to_host = on_copied_to_host,
};
