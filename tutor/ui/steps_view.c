/* The screen of the wavefront stepper. */
#include "tutor/sheet/steps_sheet.h"
#include "tutor/ui/insight_view.h"

#include <string.h>

struct steps_view {
    struct insight_view base;
    struct steps steps;
    struct step_position moment;
    int64_t thread;  /* to go to once loaded, or -1 */
    int line;        /* of a finding to go to once loaded, or 0 */
    triple position; /* of its thread */
    int seeking;     /* the direction in which other blocks are being searched for `wanted`, or 0 */
    size_t side;     /* of the races, two to each: the one that `r` goes to next */
    bool seeks_side; /* its block is being recorded */
    char wanted[DISPLAY_LEAST_COLUMNS]; /* what `/` last looked for */
};

static const struct block_step *step_now(const struct steps_view *self) {
    return &self->steps.list.items[self->moment.step];
}

/* Records that block of the launch that is shown. */
static void record_block(struct steps_view *self, int64_t block) {
    struct record_wish *wish = &self->base.wish;
    wish->has_launch = wish->has_block = true;
    wish->launch = self->steps.shape.number;
    position_split(block, self->steps.shape.grid, wish->block);
    insight_view_record(&self->base);
}

static void go_to_side(struct steps_view *self) {
    size_t index = self->side % (2 * self->steps.races.count);
    const struct race_side *side = &self->steps.races.items[index / 2].sides[index % 2];
    struct insight_view *base = &self->base;
    if (side->block != self->steps.block && !self->seeks_side) {
        self->seeks_side = true;
        record_block(self, side->block);
        return;
    }
    self->seeks_side = false;
    self->side = index + 1;
    char *thread = position_name(side->thread, self->steps.shape.block);
    display_say(base->view.display, ROLE_WARNING,
                "Race %zu of %zu, %s access: thread %s, line %d%s", index / 2 + 1,
                self->steps.races.count, index % 2 ? "second" : "first", thread, side->line,
                side->recorded ? "" : ", past the recording's end");
    free(thread);
    if (side->recorded) {
        self->moment.step = side->step;
        self->moment.lane = (int)(side->thread % RECORDING_LANES);
    }
}

static void go_to_thread(struct steps_view *self) {
    bool found = false;
    self->moment.lane = (int)(self->thread % RECORDING_LANES);
    ARRAY_EACH(step, self->steps.list)
        ARRAY_EACH(access, step->accesses)
            if (!found && step->wave == self->thread / RECORDING_LANES &&
                access->space == STEP_GLOBAL && access->lanes >> self->moment.lane & 1) {
                self->moment.step = (size_t)(step - self->steps.list.items);
                found = true;
            }
}

static bool go_to_goal(struct steps_view *self, int64_t from, int direction) {
    struct step_hit hit =
        steps_seek(&self->steps, self->moment.recording, self->wanted, from, direction);
    if (!hit.lanes)
        return false;
    self->moment.step = hit.step;
    if (!(hit.lanes >> self->moment.lane & 1))
        self->moment.lane = __builtin_ctzll(hit.lanes);
    return true;
}

/* A search that finds nothing leaves the stepper where it stood. */
static void end_search(struct steps_view *self, struct step_position before) {
    struct display *display = self->base.view.display;
    struct record_wish *wish = &self->base.wish;
    wish->goal = NULL;
    position_split(self->steps.block, self->steps.shape.grid, wish->block);
    if (self->moment.recording->goal_missed) {
        self->moment.step = before.step < self->steps.list.count ? before.step : 0;
        self->moment.lane = before.lane;
        display_say(
            display, ROLE_WARNING, "No %s step of this launch has %s. %s looks the other way.",
            self->seeking > 0 ? "later" : "earlier", self->wanted, self->seeking > 0 ? "N" : "n");
    } else if (!go_to_goal(self, self->seeking > 0 ? -1 : INT64_MAX, self->seeking)) {
        display_say(display, ROLE_WARNING,
                    "It happens in this block, but past the recording's end.");
    }
    self->seeking = 0;
}

static bool load(struct insight_view *view, struct error *error) {
    struct steps_view *self = (struct steps_view *)view;
    const struct recording *recording = &view->recorder.recording;
    if (!steps_make(recording, &self->steps, error))
        return false;
    struct step_position before = self->moment;
    self->moment = (struct step_position){.recording = recording, .steps = &self->steps};
    self->moment.step = steps_notable(&self->steps, recording, &self->moment.lane);
    if (self->thread >= 0)
        go_to_thread(self);
    int64_t thread = position_number(self->position, self->steps.shape.block);
    if (self->line && thread >= 0 &&
        steps_find_line(&self->steps, thread, self->line, &self->moment.step))
        self->moment.lane = (int)(thread % RECORDING_LANES);
    self->thread = -1;
    self->line = 0;
    if (self->seeking)
        end_search(self, before);
    if (self->seeks_side && self->steps.races.count)
        go_to_side(self);
    self->seeks_side = false;
    return true;
}

static void unload(struct insight_view *view) {
    steps_free(&((struct steps_view *)view)->steps);
}

static void fill(struct insight_view *base) {
    const struct steps_view *self = (struct steps_view *)base;
    struct view *view = &base->view;
    size_t arrays = self->steps.shared.count;
    steps_sheet_add_moment(&view->main.sheet, &self->moment, view->height, !view->side.sheet.width);
    if (!view->side.sheet.width)
        return;
    variables_sheet_add(&view->side.sheet, &self->moment, 0);
    if (arrays)
        shared_sheet_add(&view->side.sheet, &self->moment, view->height / 2 / (int)arrays + 1,
                         false);
    sheet_gap(&view->side.sheet);
    steps_sheet_add_instructions(&view->side.sheet, &self->moment);
}

static void fill_instructions(struct view *view) {
    steps_sheet_add_instructions(&view->main.sheet, &((struct steps_view *)view->below)->moment);
}

static void fill_shared(struct view *view) {
    shared_sheet_add(&view->main.sheet, &((struct steps_view *)view->below)->moment,
                     GPU_LARGEST_SHARED, false);
    if (!view->main.sheet.lines.count)
        sheet_say(&view->main.sheet, ROLE_TEXT, "This block uses no shared memory.");
}

static void open_detail(struct steps_view *self, bool instructions) {
    static const struct view_kind kinds[] = {
        {.shared_bindings = overlay_bindings, .fill = fill_shared},
        {.shared_bindings = overlay_bindings, .fill = fill_instructions}};
    struct view *view = NEW(struct view);
    view->kind = &kinds[instructions];
    view->title =
        text_format("%s step %zu", instructions ? "Instructions of" : "Shared memory after",
                    self->moment.step + 1);
    display_push(self->base.view.display, view);
}

static void step_by(struct steps_view *self, int64_t steps) {
    int64_t wanted = (int64_t)self->moment.step + steps, last = (int64_t)self->steps.list.count - 1;
    if (wanted > last && self->steps.truncated)
        display_say(self->base.view.display, ROLE_TEXT,
                    "The block goes on, but the recording is full.");
    self->moment.step = (size_t)(wanted < 0 ? 0 : wanted > last ? last : wanted);
}

static void step_to_barrier(struct steps_view *self, int direction) {
    size_t before;
    do {
        before = self->moment.step;
        step_by(self, direction);
    } while (self->moment.step != before && !step_now(self)->release);
}

/* To the next wavefront's nearest visit to this line, or else to its nearest step. */
static void next_wave(struct steps_view *self) {
    const struct block_step *now = step_now(self), *best = now;
    int least = INT32_MAX;
    ARRAY_EACH(step, self->steps.list) {
        int distance = 2 * abs(step->barriers - now->barriers) + (step->line != now->line);
        if (!step->release && step->wave == (now->wave + 1) % self->steps.waves &&
            distance < least) {
            least = distance;
            best = step;
        }
    }
    self->moment.step = (size_t)(best - self->steps.list.items);
}

/* The finding knows the line that made the value, whichever launch that was in. */
static bool go_to_first_nan(struct steps_view *self) {
    ARRAY_EACH(finding, self->moment.recording->findings) {
        if (finding->kind != FINDING_NOT_A_NUMBER || !finding->block.present)
            continue;
        struct record_wish *wish = &self->base.wish;
        wish->has_launch = wish->has_block = true;
        wish->launch = finding->launch.value;
        for (size_t axis = 0; axis < RECORDING_AXES; axis++)
            wish->block[axis] = finding->block.value[axis];
        memcpy(self->position, finding->thread.value, sizeof self->position);
        self->line = finding->place.line;
        insight_view_record(&self->base);
        return true;
    }
    return false;
}

static void find_again(struct steps_view *self, int direction) {
    struct display *display = self->base.view.display;
    struct goal goal = goal_parse(self->wanted);
    bool is_place = goal.kind == GOAL_TEXT || goal.kind == GOAL_LINE;
    const char *unknown =
        goal.kind == GOAL_CONDITION ? goal_unknown_name(&goal, &self->steps.trace.frames) : NULL;
    if (!*self->wanted) {
        display_say(display, ROLE_WARNING, "Press / first.");
        return;
    }
    if ((goal.kind == GOAL_NAN && go_to_first_nan(self)) ||
        go_to_goal(self, (int64_t)self->moment.step, direction) ||
        ((is_place || goal.kind == GOAL_NAN) &&
         go_to_goal(self, direction > 0 ? -1 : INT64_MAX, direction)))
        return;
    if (unknown) {
        display_say(display, ROLE_WARNING, "This block has no variable %s. d lists them.", unknown);
    } else if (goal.kind == GOAL_TEXT || goal.kind == GOAL_NAN) {
        display_say(display, ROLE_WARNING,
                    is_place ? "No step of this block is on such a line."
                             : "This block has no NaN.");
    } else {
        self->seeking = direction;
        self->base.wish.goal = self->wanted;
        self->base.wish.backwards = direction < 0;
        record_block(self, self->steps.block);
    }
}

static void find(struct view *view, const char *typed) {
    struct steps_view *self = (struct steps_view *)view;
    snprintf(self->wanted, sizeof self->wanted, "%s", typed);
    find_again(self, 1);
}

static void choose_block(struct view *view, const char *typed) {
    struct steps_view *self = (struct steps_view *)view;
    int64_t position[RECORDING_AXES];
    int64_t block =
        position_parse(typed, position) ? position_within(position, self->steps.shape.grid) : -1;
    if (block < 0) {
        char *last = position_name(self->steps.shape.blocks - 1, self->steps.shape.grid);
        display_say(view->display, ROLE_WARNING, "There is no such block. The last is %s.", last);
        free(last);
        return;
    }
    record_block(self, block);
}

static void other_launch(struct steps_view *self, int direction) {
    int64_t launch = self->steps.shape.number + direction;
    if (launch < 0 || launch >= (int64_t)recording_count(self->moment.recording, RECORD_LAUNCH)) {
        display_say(self->base.view.display, ROLE_TEXT, "There is no other launch that way.");
        return;
    }
    self->base.wish = (struct record_wish){.steps = true, .has_launch = true, .launch = launch};
    self->side = 0;
    insight_view_record(&self->base);
}

static bool request_move(struct steps_view *self, enum request request) {
    enum { PAGE = 10, ALL = INT32_MAX };
    int lanes = __builtin_popcountll(steps_present(&self->steps, step_now(self)->wave));
    int lane = self->moment.lane < lanes ? self->moment.lane : lanes - 1;
    switch (request) {
    case REQUEST_LEFT: self->moment.lane = (lane + lanes - 1) % lanes; break;
    case REQUEST_RIGHT: self->moment.lane = (lane + 1) % lanes; break;
    case REQUEST_UP:
    case REQUEST_SCROLL_UP: step_by(self, -1); break;
    case REQUEST_ENTER:
    case REQUEST_DOWN:
    case REQUEST_SCROLL_DOWN: step_by(self, 1); break;
    case REQUEST_HALF_UP: step_by(self, -PAGE); break;
    case REQUEST_HALF_DOWN: step_by(self, PAGE); break;
    case REQUEST_PAGE_UP: step_to_barrier(self, -1); break;
    case REQUEST_PAGE_DOWN: step_to_barrier(self, 1); break;
    case REQUEST_TOP: step_by(self, -ALL); break;
    case REQUEST_BOTTOM: step_by(self, ALL); break;
    default: return false;
    }
    return true;
}

static bool request(struct insight_view *view, enum request request) {
    struct steps_view *self = (struct steps_view *)view;
    struct display *display = view->view.display;
    switch (request) {
    case REQUEST_NEXT_WAVE: next_wave(self); break;
    case REQUEST_INSTRUCTIONS:
    case REQUEST_SHARED_MEMORY: open_detail(self, request == REQUEST_INSTRUCTIONS); break;
    case REQUEST_VARIABLES: variables_view_open(display, &self->moment); break;
    case REQUEST_CHOOSE_BLOCK: display_ask(display, "Block: ", "", choose_block); break;
    case REQUEST_NEXT_LAUNCH: other_launch(self, 1); break;
    case REQUEST_PREVIOUS_LAUNCH: other_launch(self, -1); break;
    case REQUEST_FIND:
        display_ask(display, "Run to (a line, i == 9, out[5] or nan): ", "", find);
        break;
    case REQUEST_NEXT: find_again(self, 1); break;
    case REQUEST_PREVIOUS: find_again(self, -1); break;
    case REQUEST_RACE:
        if (self->steps.races.count)
            go_to_side(self);
        else
            display_say(display, ROLE_TEXT, "No race was found in this launch.");
        break;
    default: return !view->view.side_has_keys && request_move(self, request);
    }
    return true;
}

static bool offers(const struct insight_view *view, enum request request) {
    const struct steps_view *self = (const struct steps_view *)view;
    switch (request) {
    case REQUEST_RACE: return self->steps.races.count > 0;
    case REQUEST_SHARED_MEMORY: return self->steps.shared.count > 0 && view->view.side.sheet.width;
    case REQUEST_NEXT_WAVE: return self->steps.waves > 1 && !self->steps.races.count;
    case REQUEST_NEXT_LAUNCH: return recording_count(self->moment.recording, RECORD_LAUNCH) > 1;
    default: return true;
    }
}

static const struct binding bindings[] = {
    {REQUEST_DOWN, {PRESS_DOWN, 'j'}, "step", "A step forwards; so goes the mouse wheel"},
    {REQUEST_UP, {PRESS_UP, 'k'}, NULL, "A step back"},
    {REQUEST_RIGHT, {PRESS_RIGHT, 'l'}, "lane", "The next lane"},
    {REQUEST_LEFT, {PRESS_LEFT, 'h'}, NULL, "The lane before"},
    {REQUEST_RACE, {'r'}, "race", "To each of a race's two accesses in turn"},
    {REQUEST_VARIABLES, {'d'}, "variables", "The call stack and its variables, in one lane or all"},
    {REQUEST_FIND, {'/'}, "run to", NULL},
    {REQUEST_NEXT_WAVE, {'w'}, "wavefront", "The next wavefront, at this line"},
    {REQUEST_INSTRUCTIONS, {'a'}, NULL, "The gfx90a instructions of this step"},
    {REQUEST_BACK, {PRESS_ESCAPE, 'q'}, "close", NULL},
    {REQUEST_SHARED_MEMORY, {'v'}, "shared", "All the values in shared memory"},
    {REQUEST_PAGE_DOWN, {PRESS_PAGE_DOWN, ' '}, NULL, "On to where a barrier opens"},
    {REQUEST_PAGE_UP, {PRESS_PAGE_UP, 'b'}, NULL, "Back to the barrier before"},
    {REQUEST_CHOOSE_BLOCK, {'B'}, "block", "Another block"},
    {REQUEST_NEXT_LAUNCH, {']'}, "launch", "The next launch"},
    {REQUEST_PREVIOUS_LAUNCH, {'['}, NULL, "The launch before"},
    {REQUEST_FIND, {'/'}, NULL, "Run to a line, a condition, a write or a NaN; then n and N"},
    {REQUEST_NEXT, {'n'}, NULL, NULL},
    {REQUEST_PREVIOUS, {'N'}, NULL, NULL},
    {0},
};

void steps_view_open_at(struct ui *ui, struct record_wish wish, int64_t thread) {
    static const struct insight_screen screen = {.opener = REQUEST_VIEW_STEPS,
                                                 .title = "Stepper",
                                                 .load = load,
                                                 .unload = unload,
                                                 .fill = fill,
                                                 .request = request,
                                                 .offers = offers,
                                                 .bindings = bindings,
                                                 .has_side = true};
    struct steps_view *self = NEW(struct steps_view);
    self->thread = thread;
    wish.steps = true;
    insight_view_open(ui, &self->base, &screen, wish);
}

void steps_view_open(struct ui *ui) {
    steps_view_open_at(ui, (struct record_wish){0}, -1);
}

void steps_view_open_finding(struct ui *ui, const struct finding *finding) {
    struct record_wish wish = {.has_launch = true, .has_block = true, .launch = finding->launch};
    memcpy(wish.block, finding->block, sizeof wish.block);
    steps_view_open_at(ui, wish, -1);
    struct steps_view *self = (struct steps_view *)ui->display.view;
    self->line = finding->line;
    for (size_t axis = 0; axis < RECORDING_AXES; axis++)
        self->position[axis] = (uint32_t)finding->thread[axis];
}
