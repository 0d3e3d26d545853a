/* Records the steps of one block. A step is what one wavefront does on one line with one set of
 * lanes. */
#include "simulator/check/frames.h"
#include "simulator/check/launch_record.h"
#include "simulator/check/names.h"
#include "simulator/check/observers.h"
#include "simulator/loader/name.h"

#include <search.h>

/* An instruction's place in the record's `code`. */
struct listed_op {
    const struct decoded_op *op;
    size_t index;
};

struct trace {
    struct trace_record record;
    struct recorded_step *open; /* the last step, while it can still be added to; or NULL */
    const struct wave *wave;    /* whose step that is */
    ARRAY(const struct decoded_op *) waiting; /* instructions that belong to the next step */
    void *listed_ops;                         /* a tsearch() tree */
    size_t accesses;
    struct frames frames;
};

static enum interest on_launch_starts(const struct observer *self, struct launch *launch) {
    const struct trace_options *wanted = &launch->device->options.trace.value;
    if (wanted->launch != launch->number)
        return INTEREST_NONE;
    struct trace *trace = launch_state_of(self, launch);
    memcpy(trace->record.index, wanted->block, sizeof trace->record.index);
    return INTEREST_IN_ORDER;
}

static bool watches_block(const struct observer *self, const struct block *block) {
    const struct trace *trace = launch_state_of(self, block->launch);
    return memcmp(trace->record.index, block->index, sizeof block->index) == 0;
}

/* NULL once nothing more can be recorded. */
static struct trace *trace_of(const struct observer *self, const struct wave *wave) {
    struct trace *trace = launch_state_of(self, wave->launch);
    return trace->record.truncated ? NULL : trace;
}

static int by_offset(const void *left, const void *right) {
    const struct listed_op *a = left, *b = right;
    return (a->op->offset > b->op->offset) - (a->op->offset < b->op->offset);
}

static size_t index_in_code(struct trace *trace, const struct decoded_op *op) {
    struct listed_op *const *found =
        tfind(&(struct listed_op){.op = op}, &trace->listed_ops, by_offset);
    if (found)
        return (*found)->index;
    struct listed_op *listed = HEAP_NEW(struct listed_op);
    *listed = (struct listed_op){op, trace->record.code.count};
    if (!tsearch(listed, &trace->listed_ops, by_offset))
        report_out_of_memory();
    char text[256];
    instruction_print(&op->instruction, text, sizeof text);
    ARRAY_PUSH(trace->record.code, name_intern(text, strlen(text)));
    return listed->index;
}

/* Returns NULL if the record is full. */
static struct recorded_step *add_step(struct trace *trace, struct recorded_step step) {
    struct trace_record *record = &trace->record;
    record->truncated |=
        record->steps.count == TRACE_MOST_STEPS || trace->accesses >= TRACE_MOST_ACCESSES;
    return record->truncated ? NULL : ARRAY_PUSH(record->steps, step);
}

static bool continues_step(const struct trace *trace, const struct wave *wave, struct place place) {
    return trace->open && trace->wave == wave &&
           (!place.file ||
            (place.file == trace->open->place.file && place.line == trace->open->place.line));
}

/* Makes the open step one of this line and these lanes, unless the record is full. */
static void enter_step(struct trace *trace, const struct wave *wave, struct place place,
                       lane_mask lanes) {
    if (!continues_step(trace, wave, place) || trace->open->lanes != lanes) {
        trace->open = add_step(trace, (struct recorded_step){.wave = wave->first_thread / LANES,
                                                             .place = place,
                                                             .lanes = lanes});
        trace->wave = wave;
    }
    for (size_t i = 0; trace->open && i < trace->waiting.count; i++)
        if (trace->open->instructions.count < TRACE_MOST_INSTRUCTIONS_IN_STEP)
            ARRAY_PUSH(trace->open->instructions, index_in_code(trace, trace->waiting.items[i]));
    trace->waiting.count = 0;
}

/* Gives the open step the variables as they are now, at an instruction of its own. */
static void note_variables(struct trace *trace, const struct wave *wave, struct site *site) {
    if (!trace->open || trace->wave != wave)
        return;
    if (site_is_learners(site) && site_place(site).column != 0)
        trace->open->frame = frames_at(&trace->frames, wave, site);
    frames_catch_up(&trace->frames, wave, trace->open->frame, &trace->open->rows);
}

/* Moves, spills and scalar work run with any lanes on, and a header's function may branch in its
 * own way. */
static bool shows_the_lanes(const struct wave *wave, struct decoded_op *op) {
    const struct instruction *instruction = &op->instruction;
    bool computes = instruction->action == ACTION_VECTOR &&
                    (instruction->flow == FLOW_COMPUTE || instruction->flow == FLOW_AND_OR ||
                     instruction->flow == FLOW_COMPARE || instruction->flow == FLOW_MATRIX);
    return (computes || instruction->action == ACTION_CALL) &&
           site_is_learners(wave_site(wave, op));
}

static void on_instruction(const struct observer *self, struct wave *wave, struct decoded_op *op,
                           lane_mask exec) {
    struct trace *trace = trace_of(self, wave);
    if (!trace)
        return;
    struct place place = site_place(wave_site(wave, op));
    enum wave_state state = wave->history.state;
    if (trace->waiting.count < TRACE_MOST_INSTRUCTIONS_IN_STEP)
        ARRAY_PUSH(trace->waiting, op);
    if (state != WAVE_READY || (exec && shows_the_lanes(wave, op)))
        enter_step(trace, wave, place, exec & wave->present);
    else if (continues_step(trace, wave, place))
        enter_step(trace, wave, place, trace->open->lanes);
    if (continues_step(trace, wave, place) &&
        (frames_can_change(wave, op) || (!trace->open->frame && shows_the_lanes(wave, op))))
        note_variables(trace, wave, wave_site(wave, op));
    if (state != WAVE_READY && trace->open)
        trace->open->then = state == WAVE_ENDED ? STEP_ENDS : STEP_WAITS;
    bool loops =
        op->instruction.action == ACTION_BRANCH && op->instruction.offset < 0 && wave->op != op + 1;
    if (state != WAVE_READY || (loops && site_is_learners(wave_site(wave, op))))
        trace->open = NULL;
}

/* A call is heard before it is made, and only now turns out to be a barrier. */
static void on_barrier_reached(const struct observer *self, struct wave *wave,
                               struct decoded_op *op) {
    struct trace *trace = launch_state_of(self, wave->launch);
    if (op->instruction.action == ACTION_BARRIER)
        return;
    if (trace->open)
        trace->open->then = STEP_WAITS;
    trace->open = NULL;
}

static void on_barrier_opens(const struct observer *self, struct block *block) {
    struct trace *trace = launch_state_of(self, block->launch);
    trace->open = NULL;
    add_step(trace, (struct recorded_step){.release = true});
}

/* Takes the access over. A header's function stays in the step of the line that called it. */
static void add_access(struct trace *trace, const struct access_event *event,
                       struct recorded_access access) {
    struct wave *wave = event->wave;
    struct place place = site_place(event->site);
    bool keeps_lanes = continues_step(trace, wave, place) && !site_is_learners(event->site);
    trace->accesses++;
    enter_step(trace, wave, place,
               keeps_lanes ? trace->open->lanes : registers_exec(&wave->registers));
    if (trace->open)
        ARRAY_PUSH(trace->open->accesses, access);
    else
        recorded_access_release(&access);
    note_variables(trace, wave, event->site);
}

static struct recorded_access access_of(const struct access_event *event, enum step_space space) {
    return (struct recorded_access){
        .space = space, .touch = recorded_touch(event->touch), .size = event->bytes};
}

/* Lanes must be added in order. */
static void add_lane(struct recorded_access *access, unsigned lane, int64_t offset,
                     uint64_t value) {
    access->lanes |= (lane_mask)1 << lane;
    ARRAY_PUSH(access->offsets, (uint64_t)offset);
    ARRAY_PUSH(access->values, value);
}

static uint64_t value_of(const struct access_event *event, unsigned lane) {
    uint32_t(*rows)[LANES] = event->values;
    if (!rows)
        return 0;
    return event->bytes > DWORD_BYTES
               ? (uint64_t)rows[1][lane] << 32 | rows[0][lane]
               : rows[0][lane] & UINT32_MAX >> 8 * (DWORD_BYTES - event->bytes);
}

/* A buffer goes by the name of its parameter, since offsets count from its start. The source may
 * reach it through another pointer, though, whose type then says what the bits are. */
static struct recorded_access describe_global(const struct access_event *event,
                                              const struct global_run *first) {
    const struct allocation *allocation = first->allocation;
    if (allocation->kind == MEMORY_IMAGE) {
        struct recorded_access access = access_of(event, STEP_CONSTANT);
        int64_t start = 0;
        access.name = names_global_at(event->site, first->offset, &start);
        access.kind = names_kind_in(event->site, access.name, first->offset - start, event->bytes);
        return access;
    }
    struct recorded_access access = access_of(event, STEP_GLOBAL);
    access.name = allocation->name;
    access.allocation = allocation->number;
    access.bytes = (int64_t)allocation->size;
    access.kind =
        names_kind_in(event->site, names_at_column(event->site), first->offset, event->bytes);
    const struct kernel *kernel = event->wave->launch->request.kernel;
    if (!access.kind && access.name && first->offset >= 0)
        access.kind = variables_kind_in(kernel->object, kernel->entry, access.name,
                                        (uint64_t)first->offset, event->bytes);
    return access;
}

static void note_buffer(struct trace *trace, const struct allocation *allocation) {
    ARRAY_EACH(buffer, trace->record.buffers)
        if (buffer->address == allocation->address)
            return;
    ARRAY_PUSH(trace->record.buffers,
               (struct recorded_address){allocation->name, allocation->address, allocation->size});
}

/* The device library reads its own settings, such as __oclc_daz_opt, as it goes. */
static bool is_librarys_own(const struct recorded_access *access) {
    return access->space == STEP_CONSTANT && access->name && strncmp(access->name, "__", 2) == 0;
}

/* One access is listed for each allocation that the lanes touched. */
static void on_global_access(const struct observer *self, const struct access_event *event) {
    struct trace *trace = trace_of(self, event->wave);
    if (!trace || event->site->op->instruction.action == ACTION_SCALAR_LOAD)
        return;
    const struct global_run *runs = event->global->runs, *end = observers_end_of_runs(event);
    lane_mask listed = 0;
    for (const struct global_run *first = runs; first < end; first++) {
        if (listed >> first->run.lane & 1)
            continue;
        struct recorded_access access = describe_global(event, first);
        if (is_librarys_own(&access))
            continue;
        note_buffer(trace, first->allocation);
        for (const struct global_run *part = first; part < end; part++)
            for (unsigned i = 0; part->allocation == first->allocation && i < part->run.count; i++)
                add_lane(&access, part->run.lane + i,
                         part->offset + (part->run.uniform ? 0 : i * event->bytes),
                         value_of(event, part->run.lane + i));
        listed |= access.lanes;
        add_access(trace, event, access);
    }
}

static void on_shared_access(const struct observer *self, const struct access_event *event) {
    /* A block whose scratch is watched goes the full way, which gives each part its own event. */
    assert(event->shared.parts == 1);
    struct trace *trace = trace_of(self, event->wave);
    if (!trace)
        return;
    struct recorded_access access = access_of(event, STEP_SHARED);
    access.name = names_at_column(event->site);
    access.kind = names_kind_in(event->site, access.name, 0, event->bytes);
    /* An offset below the start of shared memory shows as a negative one. */
    EACH_LANE_IN(lane, event->lanes | event->outside)
        add_lane(&access, (unsigned)lane,
                 (int32_t)(event->shared.offsets[lane] + event->shared.biases[0]),
                 value_of(event, (unsigned)lane));
    add_access(trace, event, access);
}

static uint64_t scratch_value(const struct scratch *scratch, unsigned lane, uint32_t offset,
                              unsigned size) {
    uint64_t value = 0;
    for (uint32_t at = offset + size; at-- > offset;) {
        uint32_t dword =
            at / DWORD_BYTES < scratch->used ? scratch->rows[at / DWORD_BYTES][lane] : 0;
        value = value << 8 | (dword >> 8 * (at % DWORD_BYTES) & UINT8_MAX);
    }
    return value;
}

/* A variable may be stored in pieces, of which only the last shows its new value. */
static void drop_earlier_piece(struct trace *trace, const struct recorded_access *now) {
    struct recorded_access_array *all = trace->open ? &trace->open->accesses : NULL;
    struct recorded_access *last = all && all->count ? &all->items[all->count - 1] : NULL;
    if (last && last->space == STEP_VARIABLE && last->name == now->name &&
        last->lanes == now->lanes)
        recorded_access_release(&all->items[--all->count]);
}

/* These lanes have all stored at `offset`. One store may set several members or elements. */
static void add_assignments(struct trace *trace, const struct access_event *event, lane_mask lanes,
                            uint32_t offset) {
    for (uint32_t at = offset, start; at < offset + event->bytes; at++) {
        struct local_value local;
        if (!names_local_at(event->wave, event->site->op, at, &local, &start))
            continue;
        struct recorded_access access = {.space = STEP_VARIABLE,
                                         .touch = MAP_WRITE,
                                         .size = local.size,
                                         .name = local.name,
                                         .kind = local.kind};
        EACH_LANE_IN(lane, lanes)
            add_lane(&access, (unsigned)lane, start,
                     scratch_value(&event->wave->scratch, (unsigned)lane, start, local.size));
        if (event->bytes < local.size &&
            continues_step(trace, event->wave, site_place(event->site)))
            drop_earlier_piece(trace, &access);
        add_access(trace, event, access);
        at = start + local.size - 1;
    }
}

/* A function's prologue, which stores its parameters, has a line but no column. */
static void on_scratch_access(const struct observer *self, const struct access_event *event) {
    struct trace *trace = trace_of(self, event->wave);
    if (!trace || event->touch != TOUCH_WRITE || !event->wave->launch->strict ||
        event->site->op->instruction.memory.space != SPACE_FLAT ||
        site_place(event->site).column == 0)
        return;
    for (lane_mask left = event->lanes; left;) {
        uint32_t offset = event->scratch.offsets[__builtin_ctzll(left)];
        lane_mask together = left & lanes_holding(event->scratch.offsets, offset);
        add_assignments(trace, event, together, offset);
        left &= ~together;
    }
}

static void on_launch_finishes(const struct observer *self, struct launch *launch) {
    struct trace *trace = launch_state_of(self, launch);
    trace->record.heading = launch_heading(launch);
    struct trace_record whole = trace->record;
    whole.frames = trace->frames.list;
    device_send(launch->device, trace_record_json(&whole));
}

static void on_launch_ends(const struct observer *self, struct launch *launch) {
    struct trace *trace = launch_state_of(self, launch);
    trace_record_release(&trace->record);
    tdestroy(trace->listed_ops, free);
    ARRAY_FREE(trace->waiting);
    frames_free(&trace->frames);
}

const struct observer_type trace_observer = {
    .state = {.launch = sizeof(struct trace)},
    .launch_starts = on_launch_starts,
    .launch_finishes = on_launch_finishes,
    .launch_ends = on_launch_ends,
    .watches_block = watches_block,
    .instruction = on_instruction,
    .access = {[GLOBAL_MEMORY] = on_global_access,
               [SHARED_MEMORY] = on_shared_access,
               [SCRATCH_MEMORY] = on_scratch_access},
    .barrier_reached = on_barrier_reached,
    .barrier_opens = on_barrier_opens,
};
