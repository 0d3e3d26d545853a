/* Frames from DWARF, and values from scratch. */
#include "simulator/check/frames.h"

#include "simulator/loader/variables.h"
#include "simulator/protocol/learners_file.h"

static bool are_alike(const struct recorded_frame *one, const struct recorded_frame *other) {
    bool alike = one->caller == other->caller && one->place.file == other->place.file &&
                 one->place.line == other->place.line &&
                 one->variables.count == other->variables.count;
    for (size_t i = 0; alike && i < one->variables.count; i++)
        alike = one->variables.items[i].offset == other->variables.items[i].offset;
    return alike;
}

/* Takes the frame over, and gives its number. */
static unsigned keep(struct frames *frames, struct recorded_frame frame) {
    size_t number = frames->list.count;
    while (number && !are_alike(&frames->list.items[number - 1], &frame))
        number--;
    if (number || frames->list.count == TRACE_MOST_FRAMES) {
        recorded_frame_release(&frame);
        return (unsigned)number;
    }
    ARRAY_PUSH(frames->list, frame);
    return (unsigned)frames->list.count;
}

/* `site` lies `depth` calls deep. */
static unsigned describe(struct frames *frames, const struct wave *wave, const struct site *site,
                         size_t depth) {
    enum { DEEPEST_INLINING = 64 };
    unsigned caller = site->caller && depth ? describe(frames, wave, site->caller, depth - 1) : 0;
    uint32_t base =
        depth == wave->calls.count ? wave_frame(wave) : wave->caller_frames.items[depth];
    struct code_object *object = module_object(site->op->module);
    struct source_frame inlined[DEEPEST_INLINING];
    for (size_t i = code_object_frames(object, site->op->offset, inlined, DEEPEST_INLINING);
         i-- > 0;) {
        if (!is_learners_file(&wave->launch->device->options.sources, inlined[i].file))
            continue;
        struct recorded_frame frame = {.function = inlined[i].function,
                                       .place = {inlined[i].file, inlined[i].line, 0},
                                       .caller = caller};
        variables_list(object, site->op->offset, (unsigned)i, base, &frame);
        caller = keep(frames, frame);
    }
    return caller;
}

unsigned frames_at(struct frames *frames, const struct wave *wave, struct site *site) {
    if (!wave->launch->strict)
        return 0;
    while (frames->by_site.count <= site->number)
        ARRAY_PUSH(frames->by_site, 0);
    unsigned *known = &frames->by_site.items[site->number];
    if (!*known)
        *known = describe(frames, wave, site, wave->calls.count) + 1;
    return *known - 1;
}

/* A dword counts as set once any of its bytes is, since the rest may be padding. */
static struct local_row read_row(const struct scratch *scratch, uint32_t row) {
    struct local_row now = {0};
    if (row >= scratch->used)
        return now;
    memcpy(now.values, scratch->rows[row], sizeof now.values);
    for (unsigned byte = 0; byte < DWORD_BYTES; byte++)
        now.defined |= scratch->taints ? ~scratch->taints[row].undefined[byte] : UINT64_MAX;
    return now;
}

static void note_change(struct recorded_row_array *changed, uint32_t row,
                        const struct local_row *now) {
    struct recorded_row change = {.row = row, .defined = now->defined};
    unsigned count = LANES;
    while (count > 1 && now->values[count - 1] == now->values[count - 2])
        count--;
    for (unsigned lane = 0; lane < count; lane++)
        ARRAY_PUSH(change.values, now->values[lane]);
    ARRAY_EACH(earlier, *changed)
        if (earlier->row == row) {
            recorded_row_release(earlier);
            *earlier = change;
            return;
        }
    ARRAY_PUSH(*changed, change);
}

static void catch_up_row(struct locals *locals, const struct wave *wave, uint32_t row,
                         struct recorded_row_array *changed) {
    struct local_row now = read_row(&wave->scratch, row);
    while (locals->count <= row)
        ARRAY_PUSH(*locals, (struct local_row){0});
    if (memcmp(&locals->items[row], &now, sizeof now) == 0)
        return;
    locals->items[row] = now;
    if (changed)
        note_change(changed, row, &now);
}

void frames_catch_up(struct frames *frames, const struct wave *wave, unsigned frame,
                     struct recorded_row_array *changed) {
    for (; frame; frame = frames->list.items[frame - 1].caller)
        ARRAY_EACH(variable, frames->list.items[frame - 1].variables)
            for (uint32_t row = variable->offset / DWORD_BYTES;
                 row * DWORD_BYTES < variable->offset + variable->size && row < TRACE_MOST_ROWS;
                 row++)
                catch_up_row(&frames->locals[wave->first_thread / LANES], wave, row, changed);
}

struct wave_view frames_view(const struct frames *frames, const struct wave *wave, unsigned frame) {
    struct wave_view view = {.frames = &frames->list,
                             .frame = frame,
                             .locals = &frames->locals[wave->first_thread / LANES],
                             .wave = wave->first_thread / LANES};
    memcpy(view.grid, wave->launch->request.grid, sizeof view.grid);
    memcpy(view.block, wave->launch->request.block, sizeof view.block);
    memcpy(view.index, wave->block->index, sizeof view.index);
    return view;
}

void frames_free(struct frames *frames) {
    recorded_frame_array_release(&frames->list);
    ARRAY_FREE(frames->by_site);
    for (size_t i = 0; i < MOST_WAVES; i++)
        ARRAY_FREE(frames->locals[i]);
}
