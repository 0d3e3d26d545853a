/* What threads did, as text and as JSON. */
#include "tutor/cli/insight.h"

#include "grader/base/json.h"
#include "grader/process/cancel.h"
#include "tutor/sheet/map_sheet.h"
#include "tutor/sheet/picture_sheet.h"
#include "tutor/sheet/profile_sheet.h"
#include "tutor/sheet/steps_sheet.h"
#include "tutor/sheet/timeline_sheet.h"
#include "tutor/sheet/wrong_value_sheet.h"

enum { MOST_NUMBER = 1 << 30, PICTURE_ROWS = 32, MOMENT_HEIGHT = 27, SHARED_ROWS = 256 };

static bool parse_position(const struct invocation *invocation, enum flag_id flag,
                           int64_t position[RECORDING_AXES], struct error *error) {
    const char *value = invocation_value(invocation, flag);
    return !value || position_parse(value, position) ||
           error_refuse(error, "%s takes a number, or X,Y or X,Y,Z, not '%s'.", flag_name(flag),
                        value);
}

bool insight_parse(struct insight *insight, const struct invocation *invocation,
                   struct error *error) {
    *insight = (struct insight){.profile = invocation_has(invocation, FLAG_PROFILE),
                                .timeline = invocation_has(invocation, FLAG_TIMELINE),
                                .element = invocation_value(invocation, FLAG_ELEMENT),
                                .has_thread = invocation_has(invocation, FLAG_THREAD)};
    struct record_wish *wish = &insight->wish;
    uint64_t launch = 1;
    if (!invocation_number(invocation, FLAG_LAUNCH, 1, MOST_NUMBER, &launch, error) ||
        !invocation_number(invocation, FLAG_COLUMNS, 1, MOST_NUMBER, &insight->columns, error) ||
        !invocation_number(invocation, FLAG_STEP, 1, MOST_NUMBER, &insight->step, error) ||
        !parse_position(invocation, FLAG_BLOCK, wish->block, error) ||
        !parse_position(invocation, FLAG_THREAD, insight->thread, error))
        return false;
    wish->steps = invocation_has(invocation, FLAG_STEPS) || insight->step;
    wish->map = invocation_has(invocation, FLAG_MAP) || insight->element || insight->columns ||
                (insight->has_thread && !wish->steps);
    wish->counts = insight->profile || insight->timeline;
    wish->picture = invocation_has(invocation, FLAG_PICTURE);
    wish->has_launch = invocation_has(invocation, FLAG_LAUNCH);
    wish->has_block = invocation_has(invocation, FLAG_BLOCK);
    wish->launch = (int64_t)launch - 1;
    if (wish->has_block && !wish->steps && !insight->has_thread)
        return error_refuse(error, "--block goes with --steps or --thread.");
    return !wish->has_launch || wish->map || wish->steps ||
           error_refuse(error, "--launch goes with --map or --steps.");
}

bool insight_is_wanted(const struct insight *insight) {
    return insight->wish.map || insight->wish.steps || insight->wish.counts ||
           insight->wish.picture;
}

static void put(const struct insight *insight, const struct recording *recording, const char *key,
                json_t *part) {
    json_put_text(part, "case", *recording->test_case ? recording->test_case : NULL);
    json_object_set_new(insight->json, key, part);
}

static void complain(const struct insight *insight, const char *key, const char *message) {
    if (insight->json)
        json_object_set_new(insight->json, key,
                            json_pack("{so}", "unavailable", json_printable(message)));
    if (insight->sheet) {
        sheet_gap(insight->sheet);
        sheet_say(insight->sheet, ROLE_WARNING, "%s", message);
    }
}

static void add_map(const struct insight *insight, const struct recording *recording,
                    size_t index) {
    struct map map = map_make(recording, index, (int64_t)insight->columns);
    struct map_focus focus = {.thread = -1};
    int64_t block = position_within(insight->wish.block, map.shape.grid),
            thread = position_within(insight->thread, map.shape.block);
    if (insight->has_thread && block >= 0 && thread >= 0)
        focus.thread = block * map.shape.block_size + thread;
    bool lost = insight->element && !map_focus_parse(&focus, &map, insight->element);
    sheet_gap(insight->sheet);
    map_sheet_add_head(insight->sheet, recording, &map, index);
    map_sheet_add_all(insight->sheet, &map, &focus);
    if (lost)
        sheet_say(insight->sheet, ROLE_WARNING,
                  "'%s' is no element of these buffers. Write it as NAME[INDEX].",
                  insight->element);
    if (insight->has_thread && focus.thread < 0)
        sheet_say(insight->sheet, ROLE_WARNING,
                  "This launch has no such thread. --thread counts within the block of --block.");
    map_free(&map);
}

static void show_map(const struct insight *insight, const struct recording *recording) {
    enum { FEW_LAUNCHES = 4 };
    size_t count = map_count(recording), chosen = (size_t)insight->wish.launch;
    if (chosen >= count) {
        complain(insight, "map",
                 count ? "There is no map of that launch." : "No kernel ran, so there is no map.");
        return;
    }
    if (insight->json)
        put(insight, recording, "map", map_to_json(recording, (int64_t)insight->columns));
    if (!insight->sheet)
        return;
    bool all = !insight->wish.has_launch && count <= FEW_LAUNCHES;
    chosen = insight->wish.has_launch || all ? chosen : map_most_notable(recording);
    for (size_t index = chosen; index < (all ? count : chosen + 1); index++)
        add_map(insight, recording, index);
    if (!all && !insight->wish.has_launch)
        sheet_say(insight->sheet, ROLE_QUIET, "--launch N shows another launch.");
}

static void add_steps(const struct insight *insight, const struct recording *recording,
                      const struct steps *steps) {
    int64_t thread = position_within(insight->thread, steps->shape.block);
    struct step_position moment = {recording, steps, insight->step - 1,
                                   thread < 0 ? 0 : (int)(thread % RECORDING_LANES)};
    sheet_gap(insight->sheet);
    if (!insight->step) {
        steps_log_add(insight->sheet, recording, steps);
    } else if (moment.step >= steps->list.count) {
        sheet_say(insight->sheet, ROLE_WARNING, "There are only %zu steps.", steps->list.count);
    } else {
        steps_sheet_add_moment(insight->sheet, &moment, MOMENT_HEIGHT, false);
        variables_sheet_add(insight->sheet, &moment, 0);
        shared_sheet_add(insight->sheet, &moment, SHARED_ROWS, false);
        steps_sheet_add_instructions(insight->sheet, &moment);
    }
}

static void show_steps(const struct insight *insight, const struct recording *recording) {
    struct steps steps;
    struct error error;
    if (!steps_make(recording, &steps, &error)) {
        complain(insight, "steps", error.message);
        return;
    }
    if (insight->json)
        put(insight, recording, "steps", steps_to_json(&steps));
    if (insight->sheet)
        add_steps(insight, recording, &steps);
    steps_free(&steps);
}

static void show_profile(const struct insight *insight, const struct recording *recording,
                         const struct result *result) {
    struct profile profile = profile_make(recording);
    if (insight->json)
        put(insight, recording, "profile", profile_to_json(&profile, recording));
    if (insight->sheet) {
        sheet_gap(insight->sheet);
        profile_sheet_add_budgets(insight->sheet, result);
        profile_sheet_add(insight->sheet, recording, &profile);
    }
    if (insight->sheet && insight->against) {
        json_t *now = profile_to_json(&profile, recording);
        against_sheet_add(insight->sheet, insight->against, now);
        json_decref(now);
    }
    profile_free(&profile);
}

static void show_timeline(const struct insight *insight, const struct recording *recording) {
    struct timeline timeline = timeline_make(recording);
    if (insight->json)
        put(insight, recording, "timeline", timeline_to_json(&timeline));
    if (insight->sheet) {
        sheet_gap(insight->sheet);
        timeline_sheet_add_chart(insight->sheet, recording, &timeline, SIZE_MAX, SIZE_MAX);
        sheet_gap(insight->sheet);
        timeline_sheet_add_list(insight->sheet, &timeline, 0, SIZE_MAX, SIZE_MAX);
    }
    timeline_free(&timeline);
}

static void show_trouble(const struct insight *insight, struct record_wish wish,
                         const char *trouble) {
    const char *const keys[] = {wish.map ? "map" : NULL, wish.steps ? "steps" : NULL,
                                wish.counts && insight->profile ? "profile" : NULL,
                                wish.counts && insight->timeline ? "timeline" : NULL};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i])
            complain(&(struct insight){.json = insight->json}, keys[i], trouble);
    complain(&(struct insight){.sheet = insight->sheet}, NULL, trouble);
}

void insight_show(const struct insight *insight, struct record_wish wish,
                  const struct recording *recording, const struct result *result) {
    if (*recording->trouble) {
        show_trouble(insight, wish, recording->trouble);
        return;
    }
    if ((wish.map || wish.steps) && recording->optimised && insight->sheet) {
        sheet_gap(insight->sheet);
        sheet_say(insight->sheet, ROLE_WARNING,
                  "This is not the strict build, so accesses may be merged, moved or left out.");
    }
    if (wish.map)
        show_map(insight, recording);
    if (wish.steps)
        show_steps(insight, recording);
    if (wish.counts && insight->profile)
        show_profile(insight, recording, result);
    if (wish.counts && insight->timeline)
        show_timeline(insight, recording);
    if (wish.picture && insight->sheet &&
        !picture_sheet_add(insight->sheet, recording, PICTURE_ROWS))
        show_trouble(insight, wish, "There is no matrix among the results to draw.");
}

void insight_show_answer(const struct insight *insight, const struct check_request *request,
                         const struct result *result) {
    struct record_wish small = insight->wish;
    small.counts = small.picture = false;
    bool preview = insight->sheet && !insight_is_wanted(insight) && record_merits_preview(result);
    const struct record_wish wishes[] = {
        preview ? (struct record_wish){.map = true, .explains = true} : small,
        {.counts = insight->wish.counts},
        {.picture = insight->wish.picture && insight->sheet}};
    for (const struct record_wish *wish = wishes; wish < wishes + COUNT_OF(wishes); wish++) {
        if (cancel_requested() || !insight_is_wanted(&(struct insight){.wish = *wish}))
            continue;
        struct recording recording = recording_open(record_answer(request, result, *wish));
        if (!preview)
            insight_show(insight, *wish, &recording, result);
        else if (map_sheet_add_preview(insight->sheet, &recording))
            sheet_say(insight->sheet, ROLE_QUIET, "Add --map or --steps to see more.");
        if (preview)
            wrong_value_sheet_add(insight->sheet, &recording);
        recording_free(&recording);
    }
}
